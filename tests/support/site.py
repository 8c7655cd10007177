"""The built site on a plain static host, and its Python as a test reaches it."""

import base64
import json
import pickle
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock

import cv2

import setvision
from setvision.files import SAMPLE_FILM, shipped
from setvision.standalone import site as builder
from tests.support.browsing import expect, press

PATH = "club/set"
STARTING_MS = 180_000

REPLAY_IS_DRAWN = """return document.querySelector("dialog[open] canvas")?.getContext("2d")
  .getImageData(99, 99, 1, 1).data[1];"""

PACED_CLOCK = """
{
  const real = performance.now.bind(performance);
  let [lost, until] = [0, Infinity];
  performance.now = () => Math.min(real() - lost, until);
  addEventListener("message", ({ data }) => {
    if (!data.given[0]?.isFrame) return;
    lost = real() - performance.now();
    until = real() - lost + 100;
  });
}
"""
"""From the first frame on, the worker's time stands still while the next one is late."""

_PACED_CAMERA = """
{
  const [jpegs, toBitmap] = [JPEGS, window.createImageBitmap];
  let isTaken = false;
  window.createImageBitmap = (source, ...options) => {
    isTaken ||= source instanceof HTMLVideoElement || source instanceof ImageData;
    return toBitmap(source, ...options);
  };
  const getUserMedia = async () => {
    const pen = Object.assign(document.createElement("canvas"), { width: 960, height: 540 }).getContext("2d");
    const stream = pen.canvas.captureStream(10); // Without a rate, WebKit sends two frames and stops.
    const draw = async () => {
      const index = Number(sessionStorage.filmAt ?? -10) + isTaken;
      [sessionStorage.filmAt, isTaken] = [index, false];
      const jpeg = atob(jpegs[Math.min(Math.max(index, 0), jpegs.length - 1)]);
      const bytes = Uint8Array.from(jpeg, (letter) => letter.charCodeAt(0));
      pen.drawImage(await toBitmap(new Blob([bytes])), 0, 0);
      pen.fillStyle = `hsl(0 0% ${35 + 4 * Math.random()}%)`;
      pen.fillRect(0, 0, 9, 9);
      if (stream.active) setTimeout(draw, 100);
    };
    await draw();
    return stream;
  };
  const value = { getUserMedia, enumerateDevices: async () => [] };
  Object.defineProperty(navigator, "mediaDevices", { value, configurable: true });
}
"""


class _Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.drops(self.path):
            self.connection.close()
            self.close_connection = True
        else:
            super().do_GET()

    def log_message(self, *_):
        """The host is quiet."""


class Host(ThreadingHTTPServer):
    """It sends no special headers. The connection drops for each path that `drops` is true of."""

    request_queue_size = 64

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=root))
        self.folder, self.asked, self.drops = Path(root) / PATH, [], lambda _: False
        self.url = f"http://127.0.0.1:{self.server_port}/{PATH}/"

    def handle_error(self, *_):
        """Browsers hang up when they please."""


@contextmanager
def hosting(site, root):
    """A copy of the site, in a sub-folder of `root`."""
    shutil.copytree(site, Path(root) / PATH)
    with Host(root) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


def paced_camera(seconds):
    """A script that makes the sample film any browser's camera. The film waits for each frame to be taken.

    With `PACED_CLOCK` in the worker, a busy machine referees it as a quick one does. A reload finds it where it was.
    """
    shots = [frame for time, frame in setvision.frames(shipped(SAMPLE_FILM)) if time < seconds]
    jpegs = [
        base64.b64encode(cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]).decode() for frame in shots
    ]
    return _PACED_CAMERA.replace("JPEGS", json.dumps(jpegs))


def rebuild(folder, prefixes):
    """Write the site again, with these at the top of its scripts."""
    files = {name: prefixes.get(name, "").encode() + content for name, content in builder._page_files()}
    with mock.patch.object(builder, "_page_files", files.items):
        builder.write_site(folder, print)


def started(page):
    page.locator("#starting").wait_for(state="attached")
    page.locator("#starting").wait_for(state="hidden", timeout=STARTING_MS)
    return page


def in_python(page, code, **names):
    """The value of the last line of `code`, run in the site's worker. Values go there and back as pickles."""
    script = """async ([code, given]) => {
        const globals = python.toPy({ given });
        python.runPython("import base64, pickle; globals().update(pickle.loads(base64.b64decode(given)))", { globals });
        globals.set("code", code);
        return python.runPythonAsync(`
            from pyodide.code import eval_code_async
            base64.b64encode(pickle.dumps(await eval_code_async(code, globals()), 4)).decode()`, { globals })
            .finally(() => globals.destroy());
    }"""
    given = base64.b64encode(pickle.dumps(names, 4)).decode()
    return pickle.loads(base64.b64decode(page.workers[-1].evaluate(script, [code, given])))


def start_a_game(page, filming=True):
    """The camera comes last, since the sample film starts to play as it opens."""
    page.get_by_role("link", name="Game").click()
    press(page, "2. Players")
    for name in ("Ada", "Ben"):
        page.locator("#panels input[name=player]").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator("#player-list")).to_contain_text(name)
    press(page, "3. Rules", "Start the game", "Start anyway")
    expect(page.get_by_role("button", name="More", exact=True)).to_be_visible()
    if filming:
        press(page, "Film with this device")


def post(page, path, body):
    """A route's JSON as the page gets it, and the milliseconds that it took."""
    script = """async ([path, body]) => {
        const { send } = await import(new URL(SITE.page.replace("index.html", "web/static/place.js"), location).href);
        const bytes = Uint8Array.from(atob(body), (letter) => letter.charCodeAt(0));
        const began = performance.now();
        const response = await send(path, { method: "POST", body: new Blob([bytes]) });
        return [await response.json(), performance.now() - began];
    }"""
    return page.evaluate(script, [path, base64.b64encode(body).decode()])
