"""The page, in a real Chromium."""

import os
import re
import shutil
from contextlib import contextmanager

import cv2
import pytest

from setvision.files import SAMPLE_FILM, shipped
from tests.support.serving import serving, wait_until

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no Chromium on PATH or in $CHROMIUM")
expect = playwright.expect
expect.set_options(timeout=40_000)

PHONE = {"width": 390, "height": 844}


@contextmanager
def browser(film=None):
    """A function that opens a page as another device would. `film` is what its camera shows."""
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--use-fake-ui-for-media-stream",
    ]
    flags += ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"] if film else []
    errors = []
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=CHROMIUM, args=flags)

        def open_page(url, viewport=PHONE, **options):
            page = chromium.new_context(viewport=viewport, ignore_https_errors=True, **options).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(url)
            return page

        yield open_page
        chromium.close()
    assert not errors


def as_camera_film(path, seconds, lead_in=3, hold=40):
    """The start of the sample clip, between long stills, in the format that Chromium's fake camera plays."""
    clip, frames = cv2.VideoCapture(str(shipped(SAMPLE_FILM))), []
    rate = round(clip.get(cv2.CAP_PROP_FPS))
    for _ in range(round(seconds * rate)):
        frames.append(cv2.imencode(".jpg", clip.read()[1])[1].tobytes())
    repeats = 30 // rate  # It plays MJPEG at 30 frames a second.
    path.write_bytes(
        b"".join([frames[0] * 30 * lead_in, *(frame * repeats for frame in frames), frames[-1] * 30 * hold])
    )
    return path


def test_a_photo_to_a_verdict_and_a_correction(no_set_photo):
    with serving() as served, browser() as open_page:
        page = open_page(served.url)
        page.set_input_files("#any-file", no_set_photo)
        expect(page.locator("#answer h1")).to_have_text("No set")
        for card_id in (1, 2):
            page.get_by_role("button", name=f"Card {card_id}:").click()
        page.get_by_role("button", name="Card 12:").press("Enter")
        expect(page.locator("#verdict h1")).to_have_text("Not a set")
        expect(page.locator("#verdict img")).to_have_count(3)

        page.locator("#readings button").last.click()
        page.get_by_text("Measurements").click()
        expect(page.locator("#editor")).to_contain_text("hue")
        for value in ("1", "red", "empty", "diamond", "Save"):
            page.locator("#editor").get_by_role("button", name=value, exact=True).click()
        expect(page.locator("#verdict h1")).to_have_text("A set")
        expect(page.locator("#answer h1")).to_have_text("There is a set")
        expect(page.locator("#photo-stage polygon.marked")).to_have_count(0)
        page.get_by_role("button", name="Two cards").click()
        expect(page.locator("#revealed")).to_contain_text("Cards 1 and 2 are in a set")

        page.locator("#readings button").last.click()
        page.get_by_role("button", name="Not a card").click()
        expect(page.locator("#warnings")).to_contain_text("11 cards")
        page.locator("#photo-stage > svg").click(position={"x": 20, "y": 100})
        page.get_by_role("button", name="green").last.click()
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#readings button")).to_have_count(12)


def test_a_bad_photo_and_the_sample(tmp_path):
    (tmp_path / "notes.jpg").write_text("hello")
    with serving() as served, browser() as open_page:
        page = open_page(served.url)
        page.set_input_files("#any-file", tmp_path / "notes.jpg")
        expect(page.get_by_role("alert")).to_contain_text("not a picture")
        page.get_by_role("button", name="Try the sample").click()
        expect(page.locator("#answer h1")).to_have_text("There is a set")


@pytest.mark.parametrize(
    "event", ["new DragEvent('drop', {dataTransfer: files})", "new ClipboardEvent('paste', {clipboardData: files})"]
)
def test_a_dropped_or_pasted_photo(event):
    with serving() as served, browser() as open_page:
        page = open_page(served.url)
        page.evaluate(f"""async () => {{
            const files = new DataTransfer();
            files.items.add(new File([await (await fetch('/page/sample')).blob()], 'table.jpg'));
            document.dispatchEvent({event});
        }}""")
        expect(page.locator("#answer h1")).to_have_text("There is a set")


def test_the_host_uses_the_computers_camera_moves_a_seat_and_sets_a_rule():
    with serving("--camera", shipped(SAMPLE_FILM), "--players", "Ada,Ben") as served, browser() as open_page:
        page = open_page(f"{served.url}/#game")
        page.get_by_role("button", name="Use the computer's camera").click()
        expect(page.locator("#scores b").first).to_have_text("1")
        page.locator("#seats").get_by_role("button", name="Ben").click()
        page.locator("#game-stage").click(position={"x": 4, "y": 100})
        expect(page.locator("#seats button").last).to_have_attribute("style", re.compile("left: ?0%"))
        page.get_by_text("House rules").click()
        page.get_by_label("A wrong call costs").select_option("none")
        wait_until(lambda: served.ask("/page/board")[1]["rules"]["penalty"] == "none")


def test_live_from_the_camera(tmp_path):
    with serving() as served, browser(as_camera_film(tmp_path / "camera.mjpeg", 0.5)) as open_page:
        page = open_page(f"{served.url}/#live")
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator("#live-status")).to_have_text("12 cards read, room for 15.")
        expect(page.locator("#live-summary")).to_contain_text("among these 12 cards")
        expect(page.locator("#live-stage polygon.marked").first).to_be_visible()


def test_a_game_with_two_buzzers_and_a_reload(tmp_path, data_folder):
    with serving("--lan") as served, browser(as_camera_film(tmp_path / "camera.mjpeg", 6)) as open_page:
        host = open_page(f"{served.url}/?token={served.token}#game")
        host.get_by_text("Buzzers").click()
        expect(host.get_by_alt_text("The QR code for players")).to_have_attribute("src", re.compile("^data:image/svg"))
        invitation = served.url + "/play?" + host.get_by_text("Open a buzzer here").get_attribute("href").split("?")[1]
        ada, ben = open_page(invitation), open_page(invitation)
        for page, name in ((ada, "<b>Ada"), (ben, "Bén 李")):
            page.get_by_label("Your name").fill(name)
            page.get_by_role("button", name="Join").click()
            expect(page.locator("#buzz")).to_be_visible()

        ben.locator("#buzz").click()
        expect(ada.locator("#banner h1")).to_have_text("Bén 李 has the table.")
        ada.locator("#buzz").click()
        expect(ada.locator("#scores b")).to_have_text(["0", "-1"])
        host.get_by_role("button", name="Undo").click()
        host.get_by_role("button", name="Film with this device").click()
        expect(ben.locator("#scores b")).to_have_text(["1", "0"])
        expect(ben.locator("#scores bdi")).to_have_text(["<b>Ada", "Bén 李"])

        host.get_by_role("button", name="Stop filming").click()
        for page in (ada, host):
            page.reload()
            expect(page.locator("#scores b")).to_have_text(["1", "0"])
        expect(ada.locator("#buzz")).to_be_visible()
        host.get_by_role("button", name="Replay").first.click()
        expect(host.get_by_alt_text("The replay")).to_be_visible()
        host.get_by_role("button", name="Award to Bén 李").click()
        host.get_by_role("button", name="End the game").click()
        expect(ada.locator("#banner")).to_contain_text("Bén 李 wins with 1 point")
        ada.goto(f"{served.url}/page/report")
        expect(ada.locator("th", has_text="<b>Ada")).to_be_visible()
        expect(ada.get_by_alt_text("The table before take 2")).to_be_visible()
    assert len(list(data_folder.glob("games/*/events.jsonl"))) == 1
