"""The page, in a real Chromium."""

import pytest

from tests.support.browsing import as_camera_film, browser, expect
from tests.support.serving import serving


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


def test_live_from_the_camera(tmp_path):
    with serving() as served, browser(as_camera_film(tmp_path / "camera.mjpeg", 0.5)) as open_page:
        page = open_page(f"{served.url}/#live")
        page.get_by_role("button", name="Start the camera").click()
        expect(page.locator("#live-status")).to_have_text("12 cards read, room for 15.")
        expect(page.locator("#live-summary")).to_contain_text("among these 12 cards")
        expect(page.locator("#live-stage polygon.marked").first).to_be_visible()
