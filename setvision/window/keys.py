"""Names for the keys that OpenCV reports. Beyond ASCII, each system numbers them in its own way."""

from __future__ import annotations

ESCAPE, ENTER, SPACE = "Esc", "Enter", "Space"
LEFT, UP, RIGHT, DOWN, PAGE_UP, PAGE_DOWN, HOME, END = "Left", "Up", "Right", "Down", "PgUp", "PgDn", "Home", "End"
FEATURE_KEYS = ("F1", "F2", "F3", "F4")

_NAMED = (LEFT, UP, RIGHT, DOWN, PAGE_UP, PAGE_DOWN, HOME, END, *FEATURE_KEYS)
_X11 = (0xFF51, 0xFF52, 0xFF53, 0xFF54, 0xFF55, 0xFF56, 0xFF50, 0xFF57, 0xFFBE, 0xFFBF, 0xFFC0, 0xFFC1)
_MACOS = (0xF702, 0xF700, 0xF703, 0xF701, 0xF72C, 0xF72D, 0xF729, 0xF72B, 0xF704, 0xF705, 0xF706, 0xF707)
_WINDOWS = tuple(code << 16 for code in (0x25, 0x26, 0x27, 0x28, 0x21, 0x22, 0x24, 0x23, 0x70, 0x71, 0x72, 0x73))
_NAMES = {
    **{code: name for codes in (_X11, _MACOS, _WINDOWS) for code, name in zip(codes, _NAMED, strict=True)},
    **{0xFFB0 + digit: str(digit) for digit in range(10)},  # X11's number pad.
    **{10: ENTER, 13: ENTER, 0xFF8D: ENTER, 27: ESCAPE, 32: SPACE},
}


def key_name(code: int) -> str | None:
    """A character in lower case, or one of the names here, for a code from `cv2.waitKeyEx`. None for any other."""
    if code < 0:
        return None
    code = code & 0xFFFF or code  # GTK puts Shift and Num Lock in the bits that Windows uses for named keys.
    return _NAMES.get(code) or (chr(code).lower() if 32 < code < 127 else None)
