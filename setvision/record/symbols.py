"""How a card is drawn, in the report and on the page. The server sends these to the page as a script."""

import json

INKS = {"red": "#d62d20", "orange": "#e8650d", "green": "#0a8a43", "purple": "#6a2ca0", "plain": "#46424f"}
"""The plain one draws a feature without its colour."""
PATHS = {
    "diamond": "M10 1 19 20 10 39 1 20Z",
    "rectangle": "M2 2H18V38H2Z",
    "oval": "M2 10a8 8 0 0 1 16 0V30a8 8 0 0 1-16 0Z",
    "squiggle": "M3 3C14-2 21 8 16 19 13 27 22 33 17 37 6 42-1 32 4 21 7 13-2 7 3 3Z",
}
"""SVG paths, each 20 wide and 40 tall."""
MARKS = {
    "red": "M10 17.5C-3 9 5 0 10 6.5 15 0 23 9 10 17.5Z",
    "green": "M10 1 14 7.5H12.5L17 14H11.5V18.5H8.5V14H3L7.5 7.5H6Z",
    "purple": "".join(
        f"M{x - 3.3:g} {y}a3.3 3.3 0 1 0 6.6 0 3.3 3.3 0 1 0-6.6 0" for x, y in ((6, 7), (14, 7), (10, 14))
    ),
}
"""For colour-blind players: a heart, a tree and grapes, 20 wide and tall. None is like a card's own shapes."""


def as_script() -> str:
    named = {"INKS": INKS, "PATHS": PATHS, "MARKS": MARKS}
    return "".join(f"export const {name} = {json.dumps(value)};\n" for name, value in named.items())
