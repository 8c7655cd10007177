"""Answers go to standard output, and messages and progress to standard error. Nothing is read as markup."""

from __future__ import annotations

import errno
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from setvision.wording import printable

CLAIM_FAILS = 1
BAD_INPUT = 2
UNSURE = 3


class ClosedPipeError(Exception):
    """Whatever read standard output has gone. Click would turn the OSError into exit code 1, a verdict."""


def prepare_streams() -> None:
    """Let a console that lacks a letter show an escape for it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(line: str = "") -> None:
    try:
        print(printable(line), flush=True)
    except OSError as error:
        if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL.
            raise ClosedPipeError from error
        raise


def say_json(fields: Mapping[str, Any]) -> None:
    say(json.dumps(fields))


def say_columns(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def command() -> str:
    """What the user types to run this program. In a clone there is no "setvision"."""
    return os.environ.get("SETVISION_COMMAND") or "setvision"


def as_typed(advice: str) -> str:
    return advice.replace('"setvision ', f'"{command()} ')


def tell(line: str, end: str = "\n") -> None:
    print(printable(as_typed(line)), end=end, file=sys.stderr, flush=True)


@contextmanager
def progress(description: str, total: float | None, wanted: bool = True) -> Iterator[Callable[[float], None]]:
    """A function that moves a bar to the amount done. The bar shows only on a terminal."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)
