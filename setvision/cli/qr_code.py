"""A QR code in the terminal, black on white whatever the terminal's own colours."""

from __future__ import annotations

import sys

import segno
from rich.console import Console
from rich.text import Text

# The first sixteen colours follow the terminal's theme, and these do not.
_BLACK, _WHITE = "color(16)", "color(231)"
_HALVES = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}
_BORDER = 3


def show_qr_code(address: str) -> None:
    rows = [list(row) for row in segno.make_qr(address).matrix_iter(border=_BORDER)]
    if (sys.stderr.encoding or "").lower().startswith("utf"):
        pairs = zip(rows[::2], [*rows[1::2], rows[0]], strict=False)  # An odd last row gets more border below it.
        lines = [
            Text("".join(_HALVES[halves] for halves in zip(*pair, strict=True)), f"{_BLACK} on {_WHITE}")
            for pair in pairs
        ]
    else:
        lines = [Text.assemble(*(("  ", f"on {_BLACK if dark else _WHITE}") for dark in row)) for row in rows]
    legacy = Console(stderr=True).legacy_windows
    console = Console(stderr=True, force_terminal=True, no_color=False, color_system="windows" if legacy else "256")
    for line in lines:
        console.print(line, soft_wrap=True)
