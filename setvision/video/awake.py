"""Keep the computer awake while it films: nobody touches it during a game."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

MAY_SLEEP = "Cannot keep this computer awake. Set it not to sleep, or it will stop watching."


@contextmanager
def staying_awake(tell: Callable[[str], None], screen: bool = False) -> Iterator[None]:
    """Enter and leave it on one thread. With `screen`, the display stays lit too."""
    from wakepy import keep

    screen |= sys.platform == "win32"  # There a laptop goes into Modern Standby once its display is off.
    with (keep.presenting if screen else keep.running)(on_fail="pass") as mode:
        if not mode.active:
            tell(MAY_SLEEP)
        yield
