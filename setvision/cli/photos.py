"""From the photos named on a command line to their results."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from glob import glob
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from setvision.errors import CardError, PhotoError, SetvisionError
from setvision.files import SAMPLE_PHOTO, shipped
from setvision.game.cards import Card
from setvision.game.notation import name_of
from setvision.game.variants import STANDARD, Variant
from setvision.pictures.file_kinds import pictures_in
from setvision.pictures.photo import Photo, decode, read_file, read_stream
from setvision.wording import listed

if TYPE_CHECKING:
    from setvision.api.photo import Result

Correction = tuple[int | None, Card | None]
STANDARD_INPUT = "-"
_REFUSAL_SECONDS = 0.02


@dataclass(frozen=True)
class ReadingOptions:
    """How the user asked for photos to be read."""

    reader: str = "both"
    area: Sequence[float] | None = None
    corrections: Sequence[Correction] = ()
    variant: Variant = STANDARD
    red: str | None = None


def sample_photo() -> str:
    return str(shipped(SAMPLE_PHOTO))


def expand(names: Sequence[str]) -> list[str]:
    """Each pattern and folder replaced by its pictures. One with none stays, to be reported in its turn."""
    sources = []
    for name in chain.from_iterable(map(_matches, names)):
        try:
            is_folder = name not in (STANDARD_INPUT, "") and Path(name).is_dir()
            sources += [str(path) for path in pictures_in(Path(name))] if is_folder else [name]
        except (PhotoError, OSError):
            sources.append(name)
    return sources


def _matches(name: str) -> list[str]:
    """Windows' shells leave a pattern such as *.jpg to the program."""
    is_pattern = any(wildcard in name for wildcard in "*?") and not os.path.lexists(name)
    return (sorted(glob(name)) if is_pattern else []) or [name]  # noqa: PTH207 (Path.glob takes no absolute pattern)


def results(sources: Sequence[str], reading: ReadingOptions) -> Iterator[tuple[str, Result | SetvisionError]]:
    """Each photo's result or error, in order. The next photo is decoded while this one is read."""
    with ThreadPoolExecutor(1) as decoder:
        ahead = _start_loading(decoder, sources[0])
        for source, following in zip(sources, [*sources[1:], None], strict=True):
            loading = ahead
            if following is not None:
                ahead = _start_loading(decoder, following)
            try:
                yield source, _result(source, loading, reading)
            except SetvisionError as error:
                yield source, error


def _start_loading(decoder: ThreadPoolExecutor, source: str) -> Future[tuple[bytes, Photo]] | None:
    """None for standard input, which the main thread reads so that Ctrl-C can end the wait."""
    return None if source == STANDARD_INPUT else decoder.submit(_load, source)


def _load(source: str) -> tuple[bytes, Photo]:
    if source == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise PhotoError("Cannot read standard input: nothing is piped in. Name a photo instead.")
        content = read_stream(sys.stdin.buffer, "standard input")
        return content, decode(content, "standard input")
    if os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        pictures_in(Path(source))  # It raises the reason why this folder was not expanded.
    content = read_file(Path(source))
    return content, decode(content, source)


def _result(source: str, loading: Future[tuple[bytes, Photo]] | None, reading: ReadingOptions) -> Result:
    if loading and not wait([loading], _REFUSAL_SECONDS).done:
        import_module("setvision.api.photo")  # Slow, so it overlaps the decoding, but a refusal does not wait for it.
    content, photo = loading.result() if loading else _load(source)
    from setvision.api.photo import analyse, table_of

    result = analyse(source, photo, content, reading.reader, reading.area, reading.variant, reading.red)
    for card_id, card in reading.corrections:
        result = result.corrected(card_id, card)
    for _, card in reading.corrections:
        if card and len(ids := [seen.id for seen in result.cards if seen.card == card and seen.certain]) > 1:
            name = name_of(card, table_of(result).red)
            raise CardError(f"The same card is there twice: {name}, as cards {listed(ids)}. Correct or drop one.")
    return result
