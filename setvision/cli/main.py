"""The program's entry: its commands, and the one place where errors and Ctrl-C become exit codes.

Commands import what they need when they run, so that `--help` and typed `check` start without OpenCV.
"""

from __future__ import annotations

import gc
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated

import typer

from setvision import __version__
from setvision.cli import check, doctor, find, output, referee, report, serve, watch
from setvision.errors import SetvisionError, os_cause

_INTERRUPTED = 130
_PIPE_CLOSED = 141

app = typer.Typer(
    help="Read physical SET cards from a photo or a camera, find the sets and referee the game.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (find.find, check.check, watch.watch, referee.referee, report.report, serve.serve, doctor.doctor):
    app.command()(_command)


def _show_version(asked: bool) -> None:
    if asked:
        output.say(f"setvision {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Typer reads the program's own options from this signature."""


def main(arguments: Sequence[str]) -> int:
    """Run a command and return its exit code."""
    try:
        return int(app(list(arguments), prog_name="setvision", standalone_mode=False) or 0)
    except (KeyboardInterrupt, typer.Abort):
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
