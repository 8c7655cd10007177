"""How a card is drawn, in the report and on the page. The server sends these to the page as a script."""

import json

INKS = {"red": "#d62d20", "orange": "#e8650d", "green": "#0a8a43", "purple": "#6a2ca0"}
PATHS = {
    "diamond": "M10 1 19 20 10 39 1 20Z",
    "rectangle": "M2 2H18V38H2Z",
    "oval": "M2 10a8 8 0 0 1 16 0V30a8 8 0 0 1-16 0Z",
    "squiggle": "M3 3C14-2 21 8 16 19 13 27 22 33 17 37 6 42-1 32 4 21 7 13-2 7 3 3Z",
}
"""SVG paths, each 20 wide and 40 tall."""


def as_script() -> str:
    return f"export const INKS = {json.dumps(INKS)};\nexport const PATHS = {json.dumps(PATHS)};\n"
