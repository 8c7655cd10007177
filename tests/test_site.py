"""The built site in a real Chromium, from a sub-folder of a plain host. The first build needs the network."""

import io
import json
import re
import shutil
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

import setvision
from setvision.files import SAMPLE_PHOTO, shipped
from setvision.game.cards import card_from_json
from setvision.record.log import load_record
from setvision.standalone import site as builder
from setvision.video.kept_film import entries
from setvision.vision.network import run_network
from tests.support.browsing import browser, expect, press
from tests.support.cv2_cases import CASES, INPUTS
from tests.support.cv2_uses import names_used
from tests.support.game_page import expect_scores
from tests.support.history import move_rename_and_delete
from tests.support.lens import TWO_CAMERAS, choose_lens_zoom_and_torch
from tests.support.serving import wait_until
from tests.support.site import (
    PACED_CLOCK,
    REPLAY_IS_DRAWN,
    STARTING_MS,
    hosting,
    in_python,
    paced_camera,
    post,
    rebuild,
    start_a_game,
    started,
)

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="building the site needs Node.js and npm")

WITHOUT_JSPI = "delete WebAssembly.Suspending; delete WebAssembly.promising; delete WebAssembly.Suspender;\n"
FILES = "from pathlib import Path\n{str(p)[6:]: p.read_bytes() for p in Path('/data').rglob('*') if p.is_file()}"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "site"
    assert builder.write_site(folder, print) < 25e6
    return folder


@pytest.fixture(scope="module")
def open_page():
    with browser(flags=[TWO_CAMERAS]) as opener:
        yield opener


@pytest.fixture
def host(site, tmp_path):
    with hosting(site, tmp_path / "host") as serving:
        yield serving


@pytest.fixture
def blank(open_page):
    page = open_page("about:blank")
    yield page
    page.context.close()


def assert_alike(ours, real, tolerance):
    if isinstance(real, dict):
        ours, real = [ours[key] for key in real], list(real.values())
    if isinstance(real, tuple | list):
        for pair in zip(ours, real, strict=True):
            assert_alike(*pair, tolerance)
    elif real is None:
        assert ours is None
    else:
        assert (np.shape(ours), np.asarray(ours).dtype) == (np.shape(real), np.asarray(real).dtype)
        np.testing.assert_allclose(np.asarray(ours, float), real, rtol=1e-6, atol=tolerance)


def give_photo(page, content, name="photo.jpg"):
    page.locator("#any-file").set_input_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def as_file(image, kind, **options):
    image.save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def test_each_package_comes_with_its_licence(site):
    names = " ".join(path.name for path in (site / "licences").iterdir())
    assert not [each.name for each in builder.runtime.SHIPPED if each.name.rpartition("/")[2] not in names]


class TestOnePage:
    @pytest.fixture(scope="class")
    @classmethod
    def page(cls, site, open_page, tmp_path_factory):
        with hosting(site, tmp_path_factory.mktemp("host")) as host:
            page = started(open_page(host.url))
            yield page
            page.context.close()

    @pytest.mark.parametrize("case", CASES, ids=lambda case: "-".join(dict.fromkeys(re.findall(r"cv2\.(\w+)\(", case))))
    def test_the_binding_agrees_with_opencv(self, page, case):
        ours = in_python(page, f"import cv2, numpy as np\n{case}", **INPUTS)
        assert_alike(ours, eval(case, {"cv2": cv2, "np": np, **INPUTS}), CASES[case])

    def test_the_constants_are_opencvs(self, page):
        names = [name for name in names_used() if name.isupper() and name != "LUT"]
        ours = in_python(page, "import cv2\n[getattr(cv2, name) for name in names]", names=names)
        assert ours == [getattr(cv2, name) for name in names]

    @pytest.mark.parametrize(("name", "channels"), [("finder", 3), ("reader", 6), ("lookout", 6)])
    def test_the_networks_give_the_same_answers(self, page, name, channels):
        batch = np.tile(INPUTS["big"][None, :96, :64], (2, 1, 1, channels // 3))
        code = "from setvision.vision.network import run_network\nrun_network(name, batch)"
        assert_alike(in_python(page, code, name=name, batch=batch), run_network(name, batch), 0.002)

    def test_the_texture_is_scikit_images(self, page):
        code = "from setvision.vision.measured.texture import co_occurrences\nco_occurrences(levels)"
        exec(code, names := {"levels": INPUTS["grey"] // 16})
        assert_alike(in_python(page, code, levels=names["levels"]), names["co_occurrences"](names["levels"]), 0)

    def test_a_large_photo_that_lies_on_its_side_is_read_as_on_a_computer(self, page):
        photo = Image.open(shipped(SAMPLE_PHOTO)).resize((4200, 3000)).transpose(Image.Transpose.ROTATE_90)
        (exif := Image.Exif())[0x0112] = 6
        content = as_file(photo, "JPEG", exif=exif)
        ours, real = post(page, "/api/find", content)[0], setvision.find(content).to_json()
        assert (ours["width"], ours["height"], ours["sets"]) == (4200, 3000, real["sets"])
        for card, same in zip(ours["cards"], real["cards"], strict=True):
            np.testing.assert_allclose(card.pop("corners"), same.pop("corners"), atol=6)
            assert (card_from_json(card), card["certain"]) == (card_from_json(same), same["certain"])

    @pytest.mark.parametrize(
        ("make", "words"),
        [
            (lambda: shipped(SAMPLE_PHOTO).read_bytes()[:60_000], "cut short"),
            (lambda: b"Dear diary", "not a picture"),
            (lambda: as_file(Image.new("RGB", (9, 9)), "TIFF"), "this browser cannot open"),
            (lambda: as_file(Image.new("1", (9000, 9000)), "PNG"), "64 megapixels"),
            (lambda: shipped("sample_images/game.mp4").read_bytes(), "That is a video"),
        ],
    )
    def test_a_bad_photo_is_named(self, page, make, words):
        give_photo(page, make())
        expect(page.locator("#problem")).to_contain_text(words)

    def test_live_and_practice(self, page):
        page.evaluate(f"() => {paced_camera(seconds=0.1)}")
        page.workers[-1].evaluate(f"() => {PACED_CLOCK}")
        page.get_by_role("link", name="Live").click()
        press(page, "Start the camera")
        try:
            expect(page.locator("#live-answer")).to_contain_text("12 cards in view")
        finally:
            press(page, "Stop the camera")
            page.get_by_role("link", name="Practice").click()
            page.evaluate("delete navigator.mediaDevices")
            page.workers[-1].evaluate("delete performance.now")
        page.get_by_role("button", name="Find every set").first.click()
        expect(page.locator("#practice-view")).to_contain_text("of 6")

    def test_the_lesson_and_colour_marks(self, page):
        page.get_by_role("link", name="Photo").click()
        press(page, "Try the sample")
        page.locator("#colours").click()
        page.get_by_label("Colour-blind marks").check()
        press(page, "Close")
        expect(page.locator("#photo-stage use.colour-mark:visible")).to_have_count(12)
        page.get_by_role("link", name="Practice").click()
        press(page, "Back")
        page.get_by_role("button", name="What is a set?").click()
        page.locator(".choice:has(.hand) button").press("Enter")
        expect(page.locator(".stamp")).to_have_text("✓")

    def test_a_table_that_stalls_the_worker_is_named_in_set_up(self, page):
        script = """async () => {
            const notes = await import(`./${SITE.page.replace("index.html", "standalone/js/notes.js")}`);
            [...Array(8).fill(50), 3500].forEach((milliseconds) => notes.timeFrame(milliseconds));
            return notes.deviceNotes.querySelector("[role=alert]:not([hidden])").textContent;
        }"""
        assert "plain cloth" in page.evaluate(script)

    def test_a_slow_device_is_told_before_the_game(self, page):
        slow = "import time\nfrom setvision.standalone import trial\ntrial.as_jpeg = lambda *_: time.sleep(0.21)"
        in_python(page, slow)
        page.set_viewport_size({"width": 320, "height": 568})
        page.get_by_role("link", name="Game").click()
        expect(page.get_by_text("too slow to referee")).to_be_in_viewport(ratio=1)
        expect(page.get_by_text("may clear your stored games")).to_be_visible()

    @pytest.mark.parametrize(("turn", "side"), [(0, 64), (0, 32), (180, 64)])
    def test_a_frame_is_the_picture_that_the_video_shows(self, page, turn, side):
        script = """async ([rotation, side]) => {
            const { bitmapOf } = await import(`./${SITE.page.replace("index.html", "standalone/js/frames.js")}`);
            const pen = new OffscreenCanvas(64, 64).getContext("2d");
            Object.assign(pen, { fillStyle: "blue" }).fillRect(0, 0, 64, 64);
            Object.assign(pen, { fillStyle: "red" }).fillRect(0, 0, 64, 32);
            const track = new MediaStreamTrackGenerator({ kind: "video" }), video = document.createElement("video");
            Object.assign(video, { muted: true, srcObject: new MediaStream([track]) }).play();
            const [writer, image] = [track.writable.getWriter(), pen.canvas.transferToImageBitmap()];
            const timer = setInterval(() => writer.write(new VideoFrame(image, { timestamp: 0, rotation })), 100);
            await new Promise((resolve) => (video.onloadeddata = resolve));
            clearInterval(timer);
            const bitmap = await bitmapOf(video, side, side);
            pen.drawImage(bitmap, 0, 0);
            return [bitmap.width, ...pen.getImageData(5, 5, 1, 1).data];
        }"""
        top = (0, 0, 255) if turn else (255, 0, 0)
        assert page.evaluate(script, [turn, side]) == pytest.approx([side, *top, 255], abs=3)

    def test_the_lens_zoom_and_torch(self, page):
        choose_lens_zoom_and_torch(page)

    def test_a_variant_is_played_and_its_replay_has_sound(self, page):
        def ask(path, **body):
            return post(page, f"/page/{path}", json.dumps(body).encode())[0]

        def is_heard():
            ask("act", action="wrong_call", player="Ada")
            page.wait_for_timeout(1000)
            return any(ask("replay", call=next(calls)).get("waveform", []))

        calls = count(1)
        page.get_by_role("link", name="Game").click()
        ask("act", action="set_rules", rules={"variant": "ultraset"})
        start_a_game(page)
        press(page, "More", "Camera")
        page.get_by_label("Record sound for replays").check()
        expect(page.get_by_text("Listening", exact=True)).to_be_visible()
        wait_until(is_heard)
        press(page, "Stop filming", "Back to the game")
        press(page, "More", "End the game", "Report")
        expect(page.frame_locator("#sheet iframe").locator("body")).to_contain_text("UltraSet")


def test_an_evening_with_no_network_and_no_jspi(host, blank, tmp_path):
    page, asked = blank, []
    page.context.on("request", lambda request: asked.append(request.url))
    rebuild(host.folder, {"standalone/js/python.js": WITHOUT_JSPI + PACED_CLOCK})
    page.add_init_script(paced_camera(seconds=7))

    host.drops = lambda path: "opencv.js-" in path
    page.goto(host.url)
    expect(page.locator("#starting")).to_contain_text("The connection has dropped")
    expect(page.locator("#starting-progress")).to_be_visible()
    host.drops = lambda _: False
    started(page)
    assert len([path for path in host.asked if "python.wasm" in path]) == len([*host.folder.glob("*/python.wasm*")])
    session = page.context.new_cdp_session(page)
    assert json.loads(session.send("Page.getAppManifest")["data"])["display"] == "standalone"

    host.drops = lambda _: True
    page.context.set_offline(True)
    page.reload()
    press(started(page), "Try the sample")
    expect(page.locator("#answer h1")).to_contain_text("There is a set")
    assert in_python(page, "from pyodide.ffi import can_run_sync\ncan_run_sync()") is False

    page.get_by_role("link", name="Game").click()
    page.get_by_label("Keep the film").check()
    expect(page.get_by_role("button", name=re.compile("computer|Buzzers"), include_hidden=True)).to_have_count(0)
    start_a_game(page)
    page.wait_for_function("() => sessionStorage.filmAt > 75", timeout=STARTING_MS)
    expect_scores([page], 1, 0)
    page.get_by_role("button", name="Replay").first.click()
    page.wait_for_function(f"() => {{ {REPLAY_IS_DRAWN} }}", timeout=STARTING_MS)

    page.reload()
    expect_scores([started(page)], 1, 0)
    page.evaluate("navigator.canShare = () => true; navigator.share = async ({ files }) => (window.shared = files); 0")
    press(page, "More", "End the game", "Report", "Share")
    assert "Ada" in page.evaluate("shared[0].text()")
    expect(page.frame_locator("#sheet iframe").locator("body")).to_contain_text("Ada")
    with page.expect_download() as saved:
        press(page, "Save")
    assert "data:image/jpeg" in Path(saved.value.path()).read_text("utf-8")
    press(page, "Close")
    page.get_by_role("link", name="History").click()
    expect(page.frame_locator("#history-view iframe").locator("body")).to_contain_text("Ada")

    builder.write_files(tmp_path / "copy", in_python(page, FILES).items())
    [log] = tmp_path.glob("copy/**/events.jsonl")
    assert load_record(log.parent).ledger.calls[0].player == "Ada"
    with (log.parent / "film.mjpg").open("rb") as film:
        assert len([*entries(film)]) > 5
    move_rename_and_delete(page, tmp_path)
    page.reload()
    left = in_python(started(page), FILES)
    assert not [name for name, content in left.items() if re.search(b"Ada|Ben|Eve|JFIF", content)]
    assert all(url.removeprefix("blob:").startswith((host.url[:-9], "data:")) for url in asked)


SCRIBBLE = """
import os, random
chance = random.Random(1)
os.makedirs(f"{root}/a/b")
for step in range(150):
    path, other = (f"{root}/{chance.choice(['a', 'a/b'])}/{chance.randrange(4)}" for _ in range(2))
    with open(path, "ab") as file:
        file.write(chance.randbytes(chance.choice([0, 9, 300_000])))
    with open(path, "r+b") as file:
        file.seek(chance.randrange(600_000))
        chance.choice([file.truncate, lambda: file.write(chance.randbytes(999)), file.read])()
    chance.choice([int, int, lambda: os.replace(path, other), lambda: os.unlink(path)])()
    if step % 10 == 0 and root == "/data":
        await __import__("asyncio").sleep(0.02)
os.rename(f"{root}/a/b", f"{root}/c")
"""


def test_files_outlast_a_full_device_a_second_tab_and_an_update(host, blank, tmp_path):
    first = blank
    first.goto(host.url)
    started(first)
    first.workers[-1].evaluate(
        """() => { const put = IDBObjectStore.prototype.put;
        self.isFull = true;
        IDBObjectStore.prototype.put = function (...given) {
            if (self.isFull) throw new DOMException("", "QuotaExceededError");
            return put.apply(this, given); }; }"""
    )
    in_python(first, "open('/data/early', 'w').write('Kept')")
    expect(first.get_by_text("This device is full")).to_be_visible()
    first.workers[-1].evaluate("self.isFull = false")
    expect(first.get_by_text("This device is full")).to_be_hidden()
    in_python(first, SCRIBBLE, root="/data")
    first.get_by_role("link", name="Game").click()
    start_a_game(first, filming=False)
    written = in_python(first, FILES)
    exec(SCRIBBLE.replace("await ", ""), {"root": tmp_path / "real"})
    real = {path.relative_to(tmp_path / "real").as_posix(): path for path in tmp_path.glob("real/**/?")}
    assert {name: path.read_bytes() for name, path in real.items() if path.is_file()}.items() <= written.items()

    rebuild(host.folder, {"web/static/main.js": "window.isNew = true;\n"})
    second = first.context.new_page()
    second.goto(f"{host.url}#game")
    press(second, "Use it here")
    expect(first.get_by_text("open in another tab")).to_be_visible()
    first.close()
    kept = in_python(started(second), FILES)
    assert all(kept[name] == content for name, content in written.items() if not name.startswith("games"))

    second.evaluate("navigator.serviceWorker.ready.then((found) => { window.registration = found; })")
    second.wait_for_function("() => registration.waiting", timeout=STARTING_MS)
    second.wait_for_timeout(2500)
    expect(second.get_by_text("A new version")).to_be_hidden()
    assert not second.evaluate("window.isNew")
    press(second, "More", "End the game")
    with second.expect_navigation():
        press(second, "Update")
    expect(started(second).get_by_role("button", name="Next game")).to_be_visible()
    assert second.evaluate("window.isNew")


def test_a_browser_that_stores_nothing_says_so_and_plays_on(host, blank):
    refusing = 'IDBFactory.prototype.open = () => { throw new DOMException("", "SecurityError"); };\n'
    rebuild(host.folder, {"standalone/js/disk.js": refusing})
    blank.add_init_script("CacheStorage.prototype.open = () => Promise.reject(new DOMException('', 'SecurityError'))")
    blank.goto(host.url)
    expect(started(blank).get_by_text("will not store games")).to_be_visible()
    expect(blank.get_by_text("will not work offline")).to_be_visible()
    start_a_game(blank, filming=False)


@pytest.mark.parametrize("lack", ["WebAssembly", "Worker", "OffscreenCanvas", "DecompressionStream"])
def test_a_browser_that_cannot_run_it_is_told_so(host, blank, lack):
    blank.add_init_script(f"delete window.{lack}")
    blank.goto(host.url)
    expect(blank.locator("#starting")).to_contain_text("This browser cannot run setvision")
    assert not [path for path in host.asked if "packs/" in path]
