"""A real Chromium for the page's tests. Importing this skips the test module where there is none."""

import os
import shutil
from contextlib import contextmanager

import cv2
import pytest

from setvision.files import SAMPLE_FILM, shipped
from tests.support.serving import wait_until

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
if not CHROMIUM:
    pytest.skip("there is no Chromium on PATH or in $CHROMIUM", allow_module_level=True)

expect = playwright.expect
expect.set_options(timeout=40_000)

PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1366, "height": 768}
CAMERA_RATE = 30  # Chromium's fake camera plays MJPEG at this rate, in a loop.

_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--use-fake-ui-for-media-stream",
)
# What Safari 15.0 lacks is taken away from every page, so that a use of it fails a test.
_AS_SAFARI_15 = """
delete AbortSignal.timeout; delete AbortSignal.any; delete window.structuredClone; delete Object.hasOwn;
delete Object.groupBy; delete Promise.withResolvers;
for (const name of ["findLast", "findLastIndex", "toSorted", "toReversed", "toSpliced", "with"])
  delete Array.prototype[name];
"""


@contextmanager
def browser(film=None, sound=None, flags=()):
    """A function that opens a page as another device would. An error in any page's script fails the test.

    `film` (see `as_camera_film`) is what its camera shows, and `sound`, a WAV file, what its microphone hears.
    """
    flags = [*_FLAGS, *flags]
    flags += ["--use-fake-device-for-media-stream"] if film or sound else []
    flags += [f"--use-file-for-fake-video-capture={film}"] if film else []
    flags += [f"--use-file-for-fake-audio-capture={sound}"] if sound else []
    errors = []
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=CHROMIUM, args=flags)

        def open_page(url, viewport=PHONE, **options):
            """`options` are those of Playwright's `new_context`, such as `color_scheme="dark"`."""
            context = chromium.new_context(viewport=viewport, ignore_https_errors=True, **options)
            context.add_init_script(_AS_SAFARI_15)
            context.on("weberror", lambda failure: errors.append(failure.error))
            page = context.new_page()
            page.goto(url)
            return page

        try:
            yield open_page
        finally:
            chromium.close()
    assert not errors


def as_camera_film(path, seconds, lead_in=3, hold=40):
    """The start of the sample clip, between long stills, in the format that Chromium's fake camera plays."""
    clip, frames = cv2.VideoCapture(str(shipped(SAMPLE_FILM))), []
    rate = round(clip.get(cv2.CAP_PROP_FPS))
    for _ in range(round(seconds * rate)):
        frames.append(cv2.imencode(".jpg", clip.read()[1])[1].tobytes())
    moving = [frame * (CAMERA_RATE // rate) for frame in frames]
    path.write_bytes(b"".join([frames[0] * CAMERA_RATE * lead_in, *moving, frames[-1] * CAMERA_RATE * hold]))
    return path


def in_view(locator):
    """Whether all of an element is on the screen without scrolling."""
    box, screen = locator.bounding_box(), locator.page.viewport_size
    return (
        box is not None
        and min(box["x"], box["y"]) >= 0
        and box["x"] + box["width"] <= screen["width"] + 1
        and box["y"] + box["height"] <= screen["height"] + 1
    )


def press(within, *names):
    """Click the buttons with exactly these names, in turn."""
    for name in names:
        within.get_by_role("button", name=name, exact=True).click()


def pause_before_a_tap(page):
    """As a person does, so that it is not taken for half of a double tap."""
    page.wait_for_timeout(460)


def tap_cards(page, *ids, **options):
    for card_id in ids:
        page.get_by_role("button", name=f"Card {card_id}:").click(**options)


class Held(list):
    def __init__(self, page):
        self.page = page

    def wait(self):
        wait_until(lambda: self.page.wait_for_timeout(10) or self)


@contextmanager
def hold(page, pattern):
    """A slow link: the next request that matches is held back until the block ends."""
    held = Held(page)
    page.route(pattern, lambda route: route.fallback() if held else held.append(route))
    yield held
    held.wait()
    held[0].continue_()
