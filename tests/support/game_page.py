"""The Game tab and the buzzers, as a test drives them. Importing this skips the test where there is no Chromium."""

import base64

from tests.support.browsing import expect, press
from tests.support.evening import RATE, jpeg

# It stands in for the device's camera. A scene moves on only as its frames are answered, so a busy machine loses none.
# The corner flickers as a sensor's noise would, until `camera.frozen` is set.
PAGE_CAMERA = """
Object.assign(camera, { waiting: [], frozen: false, answered: 0 });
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
  let [picture, shownAt] = [null, -1];
  camera.show = async (frames) => {
    sessionStorage.table = frames[frames.length - 1];
    camera.waiting.push(...(await Promise.all(frames.map(load))));
  };
  camera.play = async (frames) => {
    await camera.show(frames);
    for (let [left, since] = [0, 0]; camera.waiting.length; await new Promise((done) => setTimeout(done, 50))) {
      if (left !== camera.waiting.length) [left, since] = [camera.waiting.length, performance.now()];
      if (performance.now() - since > 30000) throw new Error("The page has stopped sending frames.");
    }
  };
  if (window === top && sessionStorage.table) camera.show([sessionStorage.table]);
  if (window === top) setInterval(() => {
    if (camera.waiting.length && camera.answered > shownAt) {
      [picture, shownAt] = [camera.waiting.shift(), camera.answered];
    }
    if (!picture) return;
    pen.drawImage(picture, 0, 0);
    pen.fillStyle = `rgb(255 255 255 / ${camera.frozen ? 0 : Math.random() / 12})`;
    pen.fillRect(0, 0, 10, 10);
  }, 1000 / camera.rate);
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
    """With a long time to take after a buzz, since scenes play slowly on a busy machine."""
    press(page, "3. Rules")
    page.get_by_label("Time to take after a buzz").select_option("30 seconds")
    press(page, "Start the game")
    expect(page.locator("#banner h1")).to_have_text("Look for a set!")


def expect_scores(pages, *scores):
    for page in pages:
        expect(page.locator("#scores b")).to_have_text(list(map(str, scores)))


def open_filming_page(open_page, url, table, *arguments, **options):
    """The Game tab on a device whose camera shows this table."""
    page = open_page("about:blank", *arguments, **options)
    page.add_init_script(f"window.camera = {{ rate: {RATE} }}; if (location.host) {{ {PAGE_CAMERA} }}")
    page.goto(url)
    page.evaluate("(frames) => camera.show(frames)", _data_urls(table.still()))
    return page


def play(page, frames):
    """Show a scene to the page's camera, and wait for its end."""
    page.evaluate("(frames) => camera.play(frames)", _data_urls(frames))


def _data_urls(frames):
    return [f"data:image/jpeg;base64,{base64.b64encode(jpeg(frame)).decode()}" for frame in frames]
