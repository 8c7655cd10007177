"""The Photo tab, in a real Chromium."""

import cv2
import pytest

from setvision.files import SAMPLE_FILM, shipped
from tests.support.browsing import browser, expect, hold, in_view, press, tap_cards
from tests.support.serving import serving


@pytest.fixture(scope="module")
def open_photo_tab():
    with serving("--no-record") as served, browser() as open_page:
        yield lambda **options: open_page(served.url, **options)


@pytest.fixture
def page(open_photo_tab):
    page = open_photo_tab()
    yield page
    page.context.close()


def give(page, photo, headline):
    page.set_input_files("#any-file", photo)
    expect(page.locator("#answer h1")).to_have_text(headline)


def edit(page, card_id, *buttons):
    page.locator("#photo-cards").evaluate("details => { details.open = true }")
    page.locator("#readings button", has=page.get_by_text(str(card_id), exact=True)).click()
    press(page.locator("#editor"), *buttons)


def altered(page, alter):
    """Let the page's next photo be read as `alter` would have it, and answered by the real server."""

    def answer(route):
        table = route.fetch().json()
        alter(table)
        again = page.request.post(route.request.url.replace("/photo", "/correct"), data={"table": table})
        route.fulfill(json=table | again.json())

    page.route("**/page/photo?*", answer, times=1)


def test_a_photo_to_a_verdict_and_a_correction(page, no_set_photo):
    give(page, no_set_photo, "No set")
    tap_cards(page, 1, 2)
    page.get_by_role("button", name="Card 12:").press("Enter")
    expect(page.locator("#verdict h1")).to_have_text("Not a set")
    expect(page.locator("#verdict .ruling img")).to_have_count(3)
    expect(page.locator("#verdict tr.broken").first).to_be_visible()
    expect(page.locator("#photo-stage polygon.chosen")).to_have_count(3)

    edit(page, 12)
    page.get_by_text("Measurements").click()
    expect(page.locator("#editor")).to_contain_text("Colour: measured as")
    page.get_by_role("group", name="Colour").get_by_role("button").first.click()
    press(page.locator("#editor"), "1", "empty", "diamond", "Save")
    expect(page.locator("#verdict h1")).to_have_text("A set")
    expect(page.locator("#answer h1")).to_have_text("There is a set")
    press(page, "Clear")
    expect(page.locator("#photo-stage polygon.chosen, #photo-stage polygon.marked, #verdict h1")).to_have_count(0)
    press(page, "2 cards")
    expect(page.locator("#hints li").first).to_contain_text("Top row, left: ")
    expect(page.locator("#photo-stage polygon.marked")).to_have_count(2)

    edit(page, 12, "Not a card")
    expect(page.locator("#warnings")).to_contain_text("11 cards")
    press(page, "Add a missed card")
    expect(page.get_by_text("where the missed card lies")).to_be_visible()
    page.locator("#photo-stage > svg").click(position={"x": 20, "y": 100})
    press(page.locator("#editor"), "green", "Save")
    added, stage = (
        page.get_by_role("button", name="Card 12:").bounding_box(),
        page.locator("#photo-stage").bounding_box(),
    )
    assert added["y"] + added["height"] / 2 - stage["y"] == pytest.approx(100, abs=5)


def test_an_upright_photo_keeps_steps_and_warnings_in_view(open_photo_tab, busy_table, tmp_path):
    cv2.imwrite(str(tmp_path / "upright.jpg"), cv2.rotate(busy_table.picture_bgr, cv2.ROTATE_90_CLOCKWISE))
    page = open_photo_tab(viewport={"width": 360, "height": 600})
    altered(page, lambda table: table["cards"].pop())
    give(page, tmp_path / "upright.jpg", "There is a set")
    press(page, "1 card")
    assert all(in_view(page.locator(part)) for part in ("#answer", "#warnings p", "#reveals", "#hints li", "#take"))
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_many_sets_are_a_strip_and_one_at_a_time_and_ultrasets_are_four(page, busy_photo):
    give(page, busy_photo, "There is a set")
    press(page, "All")
    expect(page.locator(".strip img")).to_have_count(14 * 3)
    page.get_by_role("button", name="Set N:").click()
    expect(page.locator("#photo-stage polygon.marked")).to_have_count(3)
    expect(page.locator("#photo-stage text").get_by_text("N", exact=True)).to_have_count(3)

    press(page, "Options", "UltraSets", "Done")
    expect(page.locator("#answer h1")).to_have_text("There is an UltraSet")
    tap_cards(
        page, *page.get_by_role("button", name="UltraSet B:").get_attribute("aria-label").split("cards ")[1].split(", ")
    )
    expect(page.locator("#verdict h1")).to_have_text("An UltraSet")
    expect(page.locator("#verdict")).to_contain_text("Both pairs need")


def test_orange_ink_is_called_orange_unless_a_remembered_choice_says_red(page):
    def calls_it(word, other):
        press(page, "Try the sample")
        expect(page.locator("#readings")).to_contain_text(f" {word} ")
        tap_cards(page, 1, 2, 3)
        expect(page.locator("#verdict .ruling")).to_contain_text(word)
        assert f" {other} " not in page.locator("#photo-desk").text_content()
        return page.locator("#readings button", has_text=f" {word} ").first.locator("g").get_attribute("stroke")

    orange = calls_it("orange", "red")
    press(page, "Options", "Red", "Done")
    expect(page.locator("#verdict .ruling")).to_contain_text("red")
    page.reload()
    assert calls_it("red", "orange") != orange


def test_a_doubt_and_an_unread_place_are_settled_by_a_tap(page, no_set_photo):
    def doubted(table):
        table["unread"], table["faceDown"] = ([table["cards"].pop()["corners"]] for _ in range(2))
        table["cards"][0]["reading"] |= {"doubt": "GLARE", "options": [[0, 1, 2]] * 4}

    altered(page, doubted)
    give(page, no_set_photo, "I cannot tell")
    expect(page.locator("#answer")).to_contain_text("tap it to correct it")
    expect(page.locator("#photo-stage polygon.unread, #photo-stage polygon.face-down")).to_have_count(2)
    tap_cards(page, 1)
    press(page.locator("#editor"), "Cancel")
    page.locator("#answer button").first.click()  # It answers one feature, and three more are in doubt.
    press(page.locator("#editor"), "Save")
    expect(page.locator("#answer")).to_contain_text("could hold a card")
    press(page, "A place that was not read", "Not a card")
    expect(page.locator("#answer h1")).to_have_text("No set")


def test_on_a_slow_link_corrections_add_up_and_the_last_photo_wins(page, no_set_photo, busy_photo):
    give(page, no_set_photo, "No set")
    with hold(page, "**/page/correct?*"):
        edit(page, 1, "Not a card")
        edit(page, 2, "Not a card")
    expect(page.locator("#readings button")).to_have_count(10)

    with hold(page, "**/page/correct?*"), hold(page, "**/page/photo?*") as older:
        edit(page, 3, "Not a card")
        page.set_input_files("#any-file", no_set_photo)
        older.wait()
        give(page, busy_photo, "There is a set")
    tap_cards(page, 1, 2, 3)
    expect(page.locator("#verdict h1")).to_be_visible()
    expect(page.locator("#answer h1")).to_have_text("There is a set")
    expect(page.locator("#readings button")).to_have_count(12)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_wrong_file_keeps_the_photo_before_it(page, no_set_photo, tmp_path):
    (tmp_path / "notes.jpg").write_text("hello")
    give(page, no_set_photo, "No set")
    for wrong, reason in ((tmp_path / "notes.jpg", "not a picture"), (shipped(SAMPLE_FILM), "open Live")):
        page.set_input_files("#any-file", wrong)
        expect(page.get_by_role("alert")).to_contain_text(reason)
        expect(page.locator("#answer h1")).to_have_text("No set")
        expect(page.locator("#photo-stage img")).to_be_visible()


@pytest.mark.parametrize(
    "event", ["new DragEvent('drop', {dataTransfer: files})", "new ClipboardEvent('paste', {clipboardData: files})"]
)
def test_a_dropped_or_pasted_photo_from_another_tab(page, event):
    page.get_by_role("link", name="Live").click()
    page.evaluate(f"""async () => {{
        const files = new DataTransfer();
        files.items.add(new File([await (await fetch('/page/sample')).blob()], 'table.jpg'));
        document.dispatchEvent({event});
    }}""")
    expect(page.get_by_role("heading", name="There is a set")).to_be_visible()


def test_the_editor_works_where_there_is_no_dialog_element(page, no_set_photo):
    page.evaluate("delete HTMLDialogElement.prototype.showModal")
    give(page, no_set_photo, "No set")
    edit(page, 1, "Not a card")
    expect(page.locator("#editor")).to_be_hidden()
    expect(page.locator("#readings button")).to_have_count(11)
