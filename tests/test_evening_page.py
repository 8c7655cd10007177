"""The edges of an evening on the page, in a real Chromium. `pytest --basetemp DIR` keeps the screenshots."""

from tests.support.browsing import browser, expect, in_view, pause_before_a_tap, press
from tests.support.evening import BOTTOM, TOP, Table
from tests.support.game_page import (
    buzzer_url,
    expect_scores,
    game_url,
    open_filming_page,
    play,
    start_filming,
    start_game,
)
from tests.support.serving import serving
from tests.test_game_page import board, tap

PHONE = {"width": 390, "height": 720}


def swipe_up(page, locator):
    box, touch = locator.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    steps = [("touchStart", [{"x": x, "y": y}]), ("touchMove", [{"x": x, "y": y - 90}]), ("touchEnd", [])]
    for kind, points in steps:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_a_buzzer_shows_the_ruling_the_wait_and_a_lost_buzz_and_a_new_name_asks_the_host(tmp_path):
    table = Table()
    with serving("--players", "Ada,Ben") as served, browser() as open_page:
        host, ben = open_filming_page(open_page, game_url(served), table, PHONE), open_page(buzzer_url(served), PHONE)
        start_filming(host)
        start_game(host)

        for answer, then in (("No", "The host did not add Bne."), ("Yes, add them", None)):
            ben.get_by_label("Your name").fill("Bne")
            press(ben, "Join")
            expect(ben.locator("#unseated")).to_contain_text("The host is being asked")
            expect(host.locator("#newcomer")).to_contain_text("Bne wants to join")
            expect_scores([host], 0, 0)
            host.screenshot(path=tmp_path / "newcomer.png")
            press(host.locator("#newcomer"), answer)
            expect(ben.locator("#unseated" if then else "#whose")).to_contain_text(then or "Bne")
        expect(host.locator("#game-status")).to_contain_text("where Bne sits")
        press(host, "Back to the game")
        host.get_by_role("button", name="Undo").click()
        press(ben, "Ben")

        play(host, table.take(table.no_set(), TOP))
        expect(ben.locator("#evidence img")).to_have_count(3)
        assert all(in_view(ben.locator(part)) for part in ("#banner", "#evidence .ruling", "#buzz", "#extras"))
        ben.screenshot(path=tmp_path / "ruling.png")
        swipe_up(ben, ben.locator("#buzz"))
        play(host, table.put_back())
        assert board(served)["holder"] is None
        expect_scores([host, ben], 0, -1)

        ben.locator("#buzz").click()
        expect(ben.locator("#outcome")).to_have_text("Take your cards")
        host.evaluate("camera.frozen = true")
        expect(ben.locator("#outcome")).to_contain_text("Your buzz was cancelled")
        host.evaluate("camera.frozen = false")
        expect(ben.locator("#outcome")).to_have_text("Your buzz was cancelled. Buzz again")

        served.ask("/page/act", {"action": "set_rules", "rules": {"handicap": {"Ben": 600}}})
        expect(ben.locator("#outcome")).to_contain_text("Wait 5")
        expect(host.locator("#scores small").last).to_contain_text("waits 5")
        play(host, table.take(table.a_set(), TOP))
        expect(ben.locator("#banner")).to_contain_text("It does not count.")
        for page in (host, ben):
            expect(page.locator("#evidence")).to_be_hidden()
        ben.screenshot(path=tmp_path / "waiting.png")


def test_questions_stale_screens_and_the_end(tmp_path):
    table = Table()
    with serving("--players", "Ada,Ben") as served, browser() as open_page:
        host, second = open_filming_page(open_page, game_url(served), table, PHONE), open_page(game_url(served))
        start_filming(host)
        start_game(host)
        expect(host.get_by_role("button", name="Undo")).to_be_disabled()
        tap(host, table.no_set())
        expect(host.locator("#question")).to_contain_text("Just checking")
        host.screenshot(path=tmp_path / "checking.png")
        pause_before_a_tap(host)  # The question has moved another card under the last tap.
        tap(host, cards := table.a_set())
        expect(host.locator("#banner h1")).to_have_text("Set!")
        expect(host.locator("#question")).to_contain_text("Who called those cards?")
        press(host.locator("#question"), "Ada")
        expect(host.locator("#question")).to_be_hidden()
        play(host, table.take(cards, BOTTOM))
        expect_scores([host], 1, 0)

        press(second, "Replay 2")
        expect(second.get_by_role("button", name="Award to Ben")).to_be_visible()
        press(host, "More", "End the game")
        expect(host.locator("#banner")).to_contain_text("Ada wins")
        press(host, "More", "Players and seats", "Edit Ada", "Remove from the game", "Remove")
        expect(host.locator("#player-list bdi")).to_have_text(["Ben"])
        press(host, "3. Rules")
        host.screenshot(path=tmp_path / "rules.png", full_page=True)
        press(host, "Back to the game")
        expect(host.locator("#banner")).to_contain_text("Ada wins")
        play(host, table.new_deal() + table.still(1))
        press(host, "Next game")
        expect(host.locator("#banner h1")).to_have_text("Look for a set!")
        play(host, table.take(table.a_set(), TOP))
        expect(host.locator("#calls li")).to_have_count(1)
        expect(second.locator("dialog.replay")).to_contain_text("Another game has begun")
        expect(second.get_by_role("button", name="Award to Ben")).to_have_count(0)
