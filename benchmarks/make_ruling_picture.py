"""Make docs/ruling.jpg from the page and the rendered sample: `python -m benchmarks.make_ruling_picture`."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import cv2
import numpy as np

import setvision
from setvision.files import SAMPLE_FILM, shipped
from setvision.pictures.arrays import Pixels
from setvision.pictures.encoding import as_jpeg
from tests.support.browsing import browser, expect, press
from tests.support.serving import Served, serving

_WRONG_TAKE_SECONDS = 13.5  # Its cards are off the table, and not yet on their way back.
_FRAME_SECONDS = 0.1
_SCREEN = {"width": 390, "height": 890}
_GAP = 24


def _send(served: Served, frames: Iterable[Pixels]) -> None:
    """A corner flickers as a sensor's noise would, or the still table would count as a frozen picture."""
    for number, frame_bgr in enumerate(frames):
        due = time.monotonic() + _FRAME_SECONDS
        frame_bgr[:8, :8] = 60 + 8 * (number % 2)
        served.ask("/page/frame", as_jpeg(frame_bgr, max(frame_bgr.shape), 90))
        time.sleep(max(0, due - time.monotonic()))


@contextmanager
def _still_filming(served: Served, frame_bgr: Pixels) -> Iterator[None]:
    done = threading.Event()
    thread = threading.Thread(target=_send, args=(served, (frame_bgr for _ in iter(done.is_set, True))))
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _screenshots(served: Served) -> list[bytes]:
    with browser() as open_page:
        page = open_page(f"{served.url}/#game", _SCREEN, device_scale_factor=1.5)
        expect(page.locator("#evidence tr.broken").first).to_be_visible()
        expect(page.locator("#table img")).to_be_visible()
        ruling = page.screenshot()
        press(page, "Replay 2")
        expect(page.locator(".replay .clock")).not_to_be_empty()
        expect(page.locator(".replay .loading")).to_be_empty()
        return [ruling, page.screenshot()]


def main() -> None:
    frames = [frame for at, frame in setvision.frames(shipped(SAMPLE_FILM)) if at <= _WRONG_TAKE_SECONDS]
    with serving("--no-record", "--players", "South,North") as served:
        _send(served, frames)
        with _still_filming(served, frames[-1]):
            shots = _screenshots(served)
    pictures = [np.asarray(cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_COLOR)) for shot in shots]
    framed = [np.pad(picture, ((_GAP, _GAP), (_GAP, _GAP), (0, 0)), constant_values=60) for picture in pictures]
    cv2.imwrite("docs/ruling.jpg", np.hstack(framed), [cv2.IMWRITE_JPEG_QUALITY, 85])


if __name__ == "__main__":
    main()
