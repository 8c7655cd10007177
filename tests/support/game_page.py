"""The Game tab and the buzzers, as a test drives them. Importing this skips the test where there is no Chromium."""

import base64
from contextlib import contextmanager

from tests.support.browsing import expect, press
from tests.support.evening import jpeg

# It stands in for the device's camera. A scene moves on only as its frames are answered, so a busy machine loses none.
# The corner flickers as a sensor's noise would, until `camera.frozen` is set.
PAGE_CAMERA = """
window.camera = { waiting: [], frozen: false, answered: 0 };
{
  const canvas = Object.assign(document.createElement("canvas"), { width: 960, height: 540 });
  const pen = canvas.getContext("2d");
  const fetchAsUsual = window.fetch;
  window.fetch = async (path, options) => {
    const response = await fetchAsUsual(path, options);
    if (String(path).startsWith("/page/frame")) camera.answered += 1;
    return response;
  };
  const load = (src) => new Promise((done) => Object.assign(new Image(), { src, onload() { done(this); } }));
  let [picture, shownAt] = [null, { answered: -1, time: 0 }];
  camera.show = async (frames) => {
    sessionStorage.table = frames[frames.length - 1];
    camera.waiting.push(...(await Promise.all(frames.map(load))));
  };
  if (window === top && sessionStorage.table) camera.show([sessionStorage.table]);
  if (window === top) setInterval(() => {
    if (camera.waiting.length && camera.answered > shownAt.answered && performance.now() - shownAt.time > 60) {
      [picture, shownAt] = [camera.waiting.shift(), { answered: camera.answered, time: performance.now() }];
    }
    if (!picture) return;
    pen.drawImage(picture, 0, 0);
    pen.fillStyle = `rgb(255 255 255 / ${camera.frozen ? 0 : Math.random() / 12})`;
    pen.fillRect(0, 0, 10, 10);
  }, 100);
  navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
}
"""


def game_url(served):
    return f"{served.url}/{f'?token={served.token}' if served.token else ''}#game"


def buzzer_url(served):
    address = served.ask("/page/invitation", Authorization=f"Bearer {served.token}")[1]["address"]
    return f"{served.url}/play{address.partition('/play')[2]}"


def start_filming(page):
    press(page, "Film with this device")
    expect(page.locator("#game-status")).to_contain_text("12 cards read")


def start_game(page):
    press(page, "3. Rules", "Start the game")
    expect(page.locator("#banner h1")).to_have_text("Play on.")


def expect_scores(pages, *scores):
    for page in pages:
        expect(page.locator("#scores b")).to_have_text(list(map(str, scores)))


def open_filming_page(open_page, url, table, *arguments, **options):
    """The Game tab on a device whose camera shows this table."""
    page = open_page("about:blank", *arguments, **options)
    page.add_init_script(f"if (location.protocol.startsWith('http')) {{ {PAGE_CAMERA} }}")
    page.goto(url)
    page.evaluate("(frames) => camera.show(frames)", _data_urls(table.still()))
    return page


@contextmanager
def playing(page, frames):
    """The scene plays while the block runs, and has ended after it."""
    page.evaluate("(frames) => camera.show(frames)", _data_urls(frames))
    yield
    page.evaluate(
        """async () => {
            const giveUp = performance.now() + 60000;
            while (camera.waiting.length) {
                if (performance.now() > giveUp) throw new Error("The page has stopped sending frames.");
                await new Promise((done) => setTimeout(done, 50));
            }
        }"""
    )


def play(page, frames):
    with playing(page, frames):
        pass


def _data_urls(frames):
    return [f"data:image/jpeg;base64,{base64.b64encode(jpeg(frame)).decode()}" for frame in frames]
