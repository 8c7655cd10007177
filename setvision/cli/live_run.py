"""What `watch` and `referee` share: opening the source and the window, and closing them whatever happens."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from setvision.cli import output
from setvision.files import SAMPLE_FILM, shipped
from setvision.video.awake import staying_awake
from setvision.video.frames import Source
from setvision.video.live_source import LiveSource
from setvision.video.sources import open_source
from setvision.window.display import Window

# A closed terminal sends SIGHUP, or on Windows SIGBREAK.
_STOPPING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def opened(source_name: str, sample: bool, no_window: bool) -> Iterator[tuple[Source, Window | None]]:
    with ExitStack() as stack:
        for number in _STOPPING_SIGNALS if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) is not signal.SIG_IGN:  # As under nohup.
                stack.callback(signal.signal, number, signal.signal(number, _unwind))
        source = stack.enter_context(closing(open_source(str(shipped(SAMPLE_FILM)) if sample else source_name)))
        if isinstance(source, LiveSource):
            output.tell(f"Watching {source.name}: {source.mode}.")
            stack.enter_context(staying_awake(output.tell, screen=not no_window))
        yield source, None if no_window else stack.enter_context(closing(Window("Add --no-window to run without one.")))


def _unwind(number: int, _: object) -> None:
    """Stop as Ctrl-C does, so that a video being written is finished."""
    sys.exit(128 + number)
