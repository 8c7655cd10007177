"""Put the stand-ins in place. This runs before the rest of the package is imported."""

from __future__ import annotations

import concurrent.futures
import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from setvision.errors import SourceError
from setvision.standalone.stand_ins import cv2, pillow
from setvision.standalone.stand_ins.kernels import Array


class _InlineExecutor(concurrent.futures.Executor):
    """A browser's Python has no threads, so work is done as it is handed in."""

    def __init__(self, *_: object, **__: object) -> None:
        """There are no threads to count or to name."""

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> concurrent.futures.Future[Any]:
        future: concurrent.futures.Future[Any] = concurrent.futures.Future()
        try:
            future.set_result(work(*arguments, **keywords))
        except Exception as error:
            future.set_exception(error)
        return future


async def _run_inline(work: Callable[..., Any], *arguments: Any, **_: object) -> Any:
    return work(*arguments)


class _FileLock:
    """The tab holds one lock, over all its records."""

    def __init__(self, *_: object, **__: object) -> None:
        """There is nobody to keep out."""

    acquire = release = __enter__ = __exit__ = __init__


def _count_pairs(levels: Array, distances: Array, _angles: Array, count: int, pairs: Array) -> None:
    """scikit-image's co-occurrences, at one distance along the rows."""
    step = int(distances[0])
    codes = levels[:, :-step].astype(np.intp) * count + levels[:, step:]
    pairs[:, :, 0, 0] = np.bincount(codes.ravel(), minlength=count * count).reshape(count, count)


def _open_no_source(*_: object) -> NoReturn:
    raise SourceError("This page films with the device's own camera.")


def _provide(name: str, **contents: object) -> None:
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(contents)


def install() -> None:
    vars(concurrent.futures)["ThreadPoolExecutor"] = _InlineExecutor
    _provide("anyio.to_interpreter")  # It would import a part of Python that Pyodide lacks.
    vars(import_module("anyio.to_thread"))["run_sync"] = _run_inline
    sys.modules["cv2"] = cv2
    # All but Image are only imported here. They serve colour profiles, playing films and overlays, on a computer.
    fonts = SimpleNamespace(FreeTypeFont=type, ImageFont=type)
    _provide("PIL", Image=pillow, ImageCms=None, ImageDraw=None, ImageFont=fonts, JpegImagePlugin=None)
    _provide("filelock", FileLock=_FileLock, Timeout=TimeoutError)
    _provide("platformdirs", user_data_path=None)  # The worker names the data folder.
    _provide("skimage.feature._texture", _glcm_loop=_count_pairs)
    _provide("setvision.video.sources", open_source=_open_no_source)

    from setvision.record import film  # It imports those above.
    from setvision.standalone.stand_ins.film import InlineFilmRecorder

    vars(film)["FilmRecorder"] = InlineFilmRecorder
