"""The Game tab and the buzzer, part by part, in a real Chromium."""

import json
import re
import signal
import sys

import pytest

from setvision.files import SAMPLE_FILM, shipped
from setvision.game.notation import name_of
from tests.support.browsing import LAPTOP, PHONE, browser, expect, hold, in_view, press
from tests.support.evening import TOP, Table
from tests.support.game_page import (
    buzzer_url,
    expect_scores,
    game_url,
    open_filming_page,
    play,
    start_filming,
    start_game,
)
from tests.support.serving import serving, wait_until

LONG_NAMES = (
    *("Wolfeschlegelsteinhausenbergerdorff Sr.", "Grandma Annunziata-Philomena Rossi", "Maximiliana Theodora"),
    *("Bartholomew the Younger", "Cousin Konstantinos", "عبد الرحمن بن محمد الفارسي", "W" * 40, "Zoë Østergaard-Sato"),
)
SMALL_PHONE, PHONE_ON_ITS_SIDE = {"width": 360, "height": 600}, {"width": 844, "height": 390}
LISTEN_TO_SPEECH = """() => {
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [{ localService: true, lang: "en-GB", default: true }];
    speechSynthesis.speak = ({ text }) => spoken.push(text);
}"""


def board(served):
    return served.ask("/page/board")[1]


def tap(page, cards, red="red"):
    for card in cards:
        page.get_by_role("button", name=f": {name_of(card, red)}").click()


def test_setting_up_with_the_computers_camera(data_folder):
    with serving("--camera", shipped(SAMPLE_FILM), "--players", "Ada,Ben") as served, browser() as open_page:
        page = open_page(game_url(served), LAPTOP)
        press(page, "2. Players")
        expect(page.locator("#player-list bdi")).to_have_text(["Ada", "Ben"])
        press(page, "Seat Ben")
        page.locator("#game-stage").click(
            position={"x": 6, "y": page.locator("#game-stage").bounding_box()["height"] / 2}
        )
        wait_until(lambda: board(served)["players"][1]["seat"] == pytest.approx([0, 0.5], abs=0.01))

        press(page, "Next: rules")
        with hold(page, "**/page/act"):
            page.get_by_label("A wrong call costs").select_option("sitting out")
            page.get_by_label("A wrong call costs").select_option("nothing")
            page.get_by_label("Time to take after a buzz").select_option("8 seconds")
        page.unroute("**/page/act")
        page.get_by_label("Deal the last card face down").check()
        page.get_by_label("Cards").select_option("Quick start: green")
        wanted = {"penalty": "none", "buzz_seconds": 8, "last_card_down": True, "quick_start": "green"}
        wait_until(lambda: wanted.items() <= board(served)["rules"].items())
        page.get_by_label("Which game").select_option("UltraSet")
        expect(page.locator("#rules")).to_contain_text("Take four cards")
        page.reload()
        expect(page.get_by_label("Cards").locator(":checked")).to_have_text("Quick start: green")
        page.get_by_label("Which game").select_option("SET")
        page.get_by_label("Cards").select_option("All 81")

        press(page, "1. Camera")
        page.get_by_label("Keep the film of this game").check()
        press(page, "3. Rules", "Start the game", "Start anyway")
        expect(page.locator("#banner h1")).to_have_text("Nothing is filming.")
        press(page, "Use the computer's camera")
        expect(page.locator("#game-stage img")).to_be_visible()
        expect_scores([page], 1, 0)
    assert list(data_folder.glob("games/*/film*"))


def test_the_hosts_controls():
    table = Table(rectangles=True)
    with serving("--players", "Ada,Ben,Cleo,Dev") as served, browser() as open_page:
        page = open_filming_page(open_page, game_url(served), table)
        banner = page.locator("#banner h1")
        start_filming(page)
        corner = page.get_by_label("The play area's bottom right corner")
        box = page.locator("#game-stage").bounding_box()
        corner.drag_to(page.locator("#game-stage"), target_position={"x": box["width"] / 2, "y": box["height"] - 9})
        expect(page.locator("#game-status")).to_contain_text("6 cards read")
        press(page, "Find the area by itself")
        expect(page.locator("#game-status")).to_contain_text("12 cards read")
        start_game(page)

        page.evaluate(LISTEN_TO_SPEECH)
        press(page, "No set?")
        expect(banner).to_have_text("There is a set.")
        press(page, "Hint")
        expect(page.locator("#marks polygon.marked")).to_have_count(1)
        tap(page, [next(card for card in table.cards if card.colour == "red")], "orange")
        press(page, "Correct it")
        expect(page.locator("#editor").get_by_role("button", name="orange")).to_have_attribute("aria-pressed", "true")
        press(page, "Cancel")

        # Cleo calls and points, and then Ben's arm fetches the cards for her.
        tap(page, cards := table.a_set(), "orange")
        expect(banner).to_have_text("Set!")
        expect(page.locator("#evidence img")).to_have_count(3)
        press(page.locator("#question"), "Cleo")
        play(page, table.take(cards, TOP) + table.still(0.5))
        expect(page.get_by_role("button", name=re.compile("^Card "))).to_have_count(9)
        expect_scores([page], 0, 0, 1, 0)
        expect(page.locator("#calls li")).to_have_count(1)

        press(page, "Pause")
        expect(banner).to_have_text("Paused.")
        for _ in range(2):
            page.locator("#scores button").first.click()
            press(page, "Give a point")
            expect(page.locator("#sheet")).to_be_hidden()
        expect_scores([page], 2, 0, 1, 0)
        page.get_by_role("button", name="Undo Ada's point").dblclick(delay=80)
        page.locator("#scores button").first.click()
        page.get_by_label("A new name").fill("Adele")
        press(page, "Rename", "More", "Players and seats", "Edit Ben", "Remove from the game")
        page.get_by_role("button", name="Remove", exact=True).dblclick(delay=80)
        press(page, "Back to the game", "Go on")
        expect(page.locator("#scores bdi")).to_have_text(["Adele", "Cleo", "Dev"])
        expect_scores([page], 1, 1, 0)
        spoken = page.evaluate("spoken")
        assert spoken.count("There is a set. Keep looking.") == spoken.count("Set! Who called those cards?") == 1


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be stopped and continued")
def test_every_screen_says_when_it_cannot_be_trusted():
    with serving("--players", "Ada,Ben") as served, browser() as open_page:
        host = open_filming_page(open_page, game_url(served), Table())
        start_filming(host)
        start_game(host)
        buzzer = open_page(buzzer_url(served))
        press(buzzer, "Ada")
        expect(buzzer.locator("#buzz")).to_have_class("ready")
        second_tab = buzzer.context.new_page()
        second_tab.goto(buzzer.url)
        host.evaluate("location.hash = '#photo'")

        def expect_everywhere(words):
            for said in (host.locator("#alarm"), buzzer.locator("#banner"), second_tab.locator("#banner")):
                expect(said).to_be_visible()
                expect(said).to_contain_text(words)

        def expect_all_well():
            expect(host.locator("#alarm")).to_be_hidden()
            for page in (buzzer, second_tab):
                expect(page.locator("#buzz")).to_have_class("ready")

        expect_all_well()
        host.evaluate("camera.frozen = true")
        expect_everywhere("The picture is frozen.")
        host.evaluate("camera.frozen = false")
        expect_all_well()
        served.process.send_signal(signal.SIGSTOP)  # It goes quiet, as a computer does when the Wi-Fi drops.
        try:
            expect_everywhere("Cannot reach the computer.")
        finally:
            served.process.send_signal(signal.SIGCONT)
        expect_all_well()
        host.close()
        expect(buzzer.locator("#banner h1")).to_have_text("The camera has stopped.")


def test_joining_guessing_a_suggested_handicap_and_solitaire():
    with serving("--players", "Zoë,Ben") as served, browser() as open_page:
        first, second = (open_page(buzzer_url(served)) for _ in range(2))
        press(first, "Zoë")
        expect(second.locator("#names")).to_contain_text("has a buzzer")
        for name, then in (("\u3164", "cannot be seen"), ("ZOE\u0308", "Zoë has a buzzer already")):
            second.get_by_label("Your name").fill(name)
            press(second, "Join")
            expect(second.get_by_text(then)).to_be_visible()
        press(second, "Use this phone")
        expect(second.locator("#whose")).to_have_text("Zoë")

        def with_the_last_card_down(route):
            route.fulfill(json={**route.fetch().json(), "mayGuess": True, "angular": "rectangle", "red": "orange"})

        second.route("**/page/board?*", with_the_last_card_down)
        second.reload()
        press(second, "Name the card", "2", "orange", "empty", "rectangle")
        with second.expect_request("**/page/guess") as guess:
            press(second, "That is my guess")
        card = {"number": 2, "colour": "red", "filling": "empty", "shape": "rectangle"}
        assert guess.value.post_data_json["card"] == card
        expect(second.get_by_role("alert")).to_contain_text("The game has not begun")
        second.unroute_all(behavior="wait")
        second.close()

        host = open_page(game_url(served))
        answer = {"handicap": {"Zoë": 4.5}, "text": "Zoë wins most games."}
        host.route("**/page/handicap", lambda route: route.fulfill(body=json.dumps(answer)))
        press(host, "3. Rules", "Use it")
        expect(host.get_by_label("Zoë", exact=False).locator(":checked")).to_have_text("waits 4.5 seconds")
        assert board(served)["rules"]["handicap"] == {"Zoë": 4.5}

        press(host, "2. Players", "Edit Zoë", "Remove from the game", "Remove")
        expect(first.locator("#unseated")).to_contain_text("no longer in the game")
        press(host, "3. Rules")
        host.get_by_label("Solitaire against").select_option("the computer, 20 s")
        press(host, "Start the game", "Start anyway")
        expect(host.locator("#scores bdi")).to_have_text(["Ben", "Computer"])
        press(host, "More", "Rules")
        host.get_by_label("Solitaire against").select_option("the clock")
        press(host, "Back to the game")
        expect(host.locator("#scores bdi")).to_have_text(["Ben", "Time"])


def test_eight_long_names_push_nothing_off_any_screen(tmp_path):
    """`pytest --basetemp DIR` keeps the screenshots."""
    table = Table()

    def check(page, name, *parts):
        for size in (SMALL_PHONE, PHONE_ON_ITS_SIDE, LAPTOP, PHONE):
            page.set_viewport_size(size)
            page.evaluate("scrollTo(0, 0)")
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], (name, size)
            assert [part for part in parts if not in_view(page.locator(part))] == [], (name, size)
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=tmp_path / f"{name}-{scheme}.png")

    with serving("--players", ",".join(LONG_NAMES)) as served, browser() as open_page:
        host, buzzer = open_filming_page(open_page, game_url(served), table), open_page(buzzer_url(served))
        start_filming(host)
        for step in ("1. Camera", "2. Players", "3. Rules"):
            press(host, step)
            check(host, step[3:].lower(), "#steps", "#toolbar")
        check(buzzer, "joining", "#banner")
        press(buzzer, "W" * 40)
        start_game(host)
        tap(host, table.no_set())
        expect(host.locator("#evidence img")).to_have_count(3)
        check(host, "question", "#banner", "#scores", "#question", "#toolbar")
        press(host.locator("#question"), "W" * 40)
        expect(buzzer.locator("#banner h1")).to_contain_text("W" * 40)
        check(buzzer, "buzzer", "#banner", "#scores", "#buzz")
        assert buzzer.evaluate("banner.scrollHeight <= banner.clientHeight")
