"""The program's entry, and the one place where errors and Ctrl-C become exit codes."""

from __future__ import annotations

import gc
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from setvision.cli import output
from setvision.cli.shortcut import plain_find
from setvision.errors import SetvisionError, os_cause

_INTERRUPTED = 130
_PIPE_CLOSED = 141


def __getattr__(name: str) -> object:
    """`app` is Typer's application, loaded when it is first wanted."""
    if name == "app":
        return import_module("setvision.cli.commands").app
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _dispatch(arguments: Sequence[str]) -> int:
    if (given := plain_find(arguments)) is not None:
        from setvision.cli.finding import Finding

        return Finding(**given).run()
    from setvision.cli.commands import dispatch

    return dispatch(list(arguments))


def main(arguments: Sequence[str]) -> int:
    """Run a command and return its exit code."""
    try:
        return _dispatch(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except output.ClosedPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains as it exits.
        return _PIPE_CLOSED
    except Exception as error:
        if (message := _plain_message(error)) is None:
            raise
        for line in message.splitlines() if not arguments else [message]:
            output.tell(line)
        return output.BAD_INPUT


def _plain_message(error: Exception) -> str | None:
    if isinstance(error, SetvisionError):
        return str(error)
    if isinstance(error, ImportError) and ".so" in str(error):
        return f"OpenCV cannot start ({error}). On Debian or Ubuntu, run: sudo apt install libgl1 libglib2.0-0 libxcb1"
    if isinstance(error, ImportError) and "DLL load failed" in str(error):
        return (
            f"OpenCV cannot start ({error}). Install the Visual C++ runtime and, on Windows N, the Media Feature Pack."
        )
    if isinstance(error, MemoryError) or "Insufficient memory" in str(error):  # The second is how OpenCV says it.
        return "This computer has too little memory for that. Close other programs, or use a smaller copy."
    if isinstance(error, OSError):
        return f"Cannot use {error.filename or 'a file'}: {os_cause(error)}."
    # Typer has moved its usage errors between releases, so they are known by their method.
    if callable(describe := getattr(error, "format_message", None)):
        return str(describe())
    return None


def run() -> None:
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # FFmpeg's own messages can hold a URL's password.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and the matrices here are tiny.
    warnings.filterwarnings("ignore", module=r"PIL\.")
    gc.set_threshold(50_000)  # Imports make many objects and no garbage, and collecting them slows the start.
    output.prepare_streams()
    code = main(sys.argv[1:])
    gc.freeze()  # Spares a last pass over every imported object.
    sys.exit(code)
