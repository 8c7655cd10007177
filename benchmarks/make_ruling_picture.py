"""Photograph the page for docs/ruling.jpg, as it referees the rendered sample: `python -m benchmarks.make_ruling_picture`."""

from __future__ import annotations

from types import SimpleNamespace

import cv2
import numpy as np

import setvision
from setvision.files import SAMPLE_FILM, shipped
from tests.support.browsing import browser, expect, press
from tests.support.game_page import game_url, open_filming_page, play, start_filming, start_game
from tests.support.serving import serving

_WRONG_TAKE_SECONDS = 13.5  # Its cards are off the table, and not yet on their way back.
_SCREEN = {"width": 390, "height": 800}
_GAP = 24


def main() -> None:
    frames = [frame for time, frame in setvision.frames(shipped(SAMPLE_FILM)) if time <= _WRONG_TAKE_SECONDS]
    with serving("--no-record", "--players", "South,North") as served, browser() as open_page:
        table = SimpleNamespace(still=lambda: frames[:1])
        page = open_filming_page(open_page, game_url(served), table, _SCREEN, device_scale_factor=1.5)
        start_filming(page)
        start_game(page)
        play(page, frames)
        expect(page.locator("#evidence tr.broken").first).to_be_visible()
        shots = [page.screenshot()]
        press(page, "Replay 2")
        expect(page.locator(".replay .clock")).not_to_be_empty()
        expect(page.locator(".replay .loading")).to_be_empty()
        shots.append(page.screenshot())
    pictures = [np.asarray(cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_COLOR)) for shot in shots]
    framed = [np.pad(picture, ((_GAP, _GAP), (_GAP, _GAP), (0, 0)), constant_values=60) for picture in pictures]
    cv2.imwrite("docs/ruling.jpg", np.hstack(framed), [cv2.IMWRITE_JPEG_QUALITY, 85])


if __name__ == "__main__":
    main()
