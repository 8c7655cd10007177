"""A walk through every screen of the page, on rendered scenes. Each part yields a screen's name, and its page.

`python -m tests.support.tour FOLDER [PART...]` saves each screen at six sizes. They take turns at being light,
dark, and with red and green alike.
"""

import sys
import tempfile
from pathlib import Path

import cv2

from setvision import parse_card, third
from setvision.files import SAMPLE_PHOTO, shipped
from setvision.game.cards import card_json
from setvision.game.notation import spoken_name
from setvision.table.events import Halt
from tests.support.browsing import browser, expect, press, tap_cards
from tests.support.evening import BOTTOM, TOP, Table
from tests.support.game_page import open_filming_page
from tests.support.players import Player, kind_of, play, store
from tests.support.staging import PATIENT, open_patiently, staging
from tests.test_actions import with_no_set_left
from tests.test_game_page import tap

PHONE = {"width": 390, "height": 720}
SIZES = [(320, 568), (390, 720), (768, 1366), (568, 320), (720, 390), (1366, 768)]
LOOKS = [("light", "none"), ("dark", "none"), ("light", "deuteranopia")]


def store_history(folder):
    """Enough games for advice, and for a suggested handicap."""
    players = [Player("Ada"), Player("Christopher", 1.5, overlooks=lambda cards: kind_of(cards) == 3, slips=0.1)]
    for number in range(19):
        store(folder, play(players, number).events, number)


def photo(open_page, stage):
    page = open_patiently(open_page, f"{stage.url}/#photo", PHONE)
    yield "welcome", page
    page.locator("#colours").click()
    page.get_by_label("Colour-blind marks").check()
    yield "colours", page
    press(page, "Close")
    upright = cv2.imencode(".jpg", cv2.rotate(cv2.imread(str(shipped(SAMPLE_PHOTO))), cv2.ROTATE_90_CLOCKWISE))[1]
    page.set_input_files("#any-file", {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": upright.tobytes()})
    expect(page.locator("#answer h1")).to_have_text("There is a set")
    yield "answer", page
    press(page, "2 cards")
    yield "hint", page
    press(page, "Hide")
    tap_cards(page, 1, 2, 5)
    press(page, "Why?")
    yield "verdict", page
    press(page, "Options", "UltraSets")
    yield "options", page
    press(page, "Done", "Clear")
    expect(page.locator("#answer h1")).to_contain_text("UltraSet")
    tap_cards(page, 1, 2, 5, 7)
    press(page, "Why?")
    yield "ultraset", page
    page.locator("#photo-cards summary").click()
    page.locator("#readings button").first.click()
    page.get_by_text("Measurements").click()
    yield "editor", page
    press(page, "Not a card")
    expect(page.locator("#dropped")).to_be_visible()
    page.set_input_files("#any-file", {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"Dear diary"})
    expect(page.locator("#problem")).to_be_visible()
    yield "problem", page
    press(page, "Practise on this photo")
    expect(page.get_by_role("button", name="Another photo")).to_be_visible()
    yield "own-table", page
    page.get_by_role("button", name="Start").click()
    press(page, "Hint", "Hint")
    yield "own-drill", page
    page.goto(f"{stage.url}/nowhere")
    yield "refusal", page


def live(open_page, stage):
    page = open_filming_page(open_page, f"{stage.url}/#live", Table(), PHONE)
    page.evaluate(PATIENT)
    page.evaluate("{ const now = performance.now.bind(performance); performance.now = () => now() / 60; 0 }")
    yield "off", page
    page.locator("#colours").click()
    page.get_by_label("Colour-blind marks").check()
    press(page, "Close", "Start the camera")
    expect(page.locator("#live-answer h1")).to_have_text("12 cards in view")
    page.locator("#live-cards summary").click()
    page.evaluate("scrollTo(0, 0); window.fetch = () => new Promise(() => {}); 0")
    yield "marks", page


def names_in(locator):
    return [parse_card(name) for name in locator.evaluate_all("all => all.map((each) => each.ariaLabel)")]


def practice(open_page, stage):
    page = open_patiently(open_page, f"{stage.url}/#practice", PHONE)
    press(page, "Christopher")
    expect(page.locator("#advice .face")).to_have_count(3)
    yield "menu", page
    page.get_by_role("button", name="What is a set?").click()
    choices = page.locator(".choice button")
    expect(choices).to_have_count(3)
    yield "lesson", page
    choices.first.press("Enter")
    yield "lesson-wrong", page
    for step in range(6):
        right = third(*names_in(page.locator(".pair .face"))[:2])
        choices.nth(names_in(choices).index(right)).press("Enter")
        if step == 4:
            yield "lesson-right", page
        page.get_by_role("button", name="Next").press("Enter")
    yield "lesson-done", page
    page.get_by_role("button", name="Try ten more").press("Enter")
    options = page.locator(".options .card")
    expect(options).to_have_count(8)
    page.locator("#colours").click()
    page.get_by_label("Colour-blind marks").check()
    press(page, "Close")
    options.nth(names_in(options).index(third(*names_in(page.locator(".pair .face")))) - 1).press("Enter")
    expect(page.locator(".ruling")).to_be_visible()
    yield "pairs", page
    press(page, "Back")
    with page.expect_response("**/page/puzzle?*") as dealt:
        page.get_by_role("button", name="Twelve cards").press("Enter")
    press(page, "Hint", "Hint")
    yield "puzzle", page
    for card_id in (card_id for each in dealt.value.json()["sets"] for card_id in each["ids"]):
        page.locator(".cards .card").nth(card_id - 1).dispatch_event("click")
    yield "puzzle-done", page
    page.get_by_role("link", name="History").click()
    expect(page.frame_locator("#history-view iframe").locator(".advice")).to_be_visible()
    yield "history", page
    press(page, "Games")
    expect(page.locator(".game").first).to_be_visible()
    yield "stored-games", page
    press(page, "Rename a player")
    yield "renaming", page
    press(page, "Close", "Delete everything")
    yield "deleting", page
    page.goto(f"{stage.url}/practice")
    expect(page.get_by_label("Who is practising?")).to_be_visible()
    yield "players-menu", page


def game(open_page, stage):
    table, host = Table(), open_patiently(open_page, stage.url, PHONE)
    again = host.get_by_role("button", name="Play again")
    expect(again).to_be_visible()
    yield "again", host
    press(host, "3. Rules", "Start the game")
    yield "not-ready", host
    press(host, "Start a camera")
    stage.show(table.still(1.5))
    again.click()
    expect(host.locator("#game-status")).to_contain_text("12 cards read")
    yield "camera", host
    press(host, "2. Players")
    host.get_by_label("A player's name").fill("Christina")
    press(host, "Add")
    expect(host.locator("#player-list li")).to_have_count(3)
    for player, seat in {"Ada": (0.5, 1), "Christopher": (0.5, 0), "Christina": (1, 0.5)}.items():
        stage.act("move_seat", player=player, x=seat[0], y=seat[1])
    yield "players", host
    press(host, "Buzzers")
    expect(host.locator("#sheet")).to_be_visible()
    yield "invitation", host
    press(host, "Close", "3. Rules")
    expect(host.locator("#fair-game")).to_be_visible()
    yield "rules", host
    buzzer = open_patiently(open_page, f"{stage.url}/play", PHONE)
    expect(buzzer.locator("#names button")).to_have_count(3)
    yield "joining", buzzer
    press(buzzer, "Christopher")
    press(host, "Start the game")
    expect(host.get_by_role("button", name="More")).to_be_visible()
    stage.show(table.still(1))
    expect(host.locator("#banner h1")).to_have_text("Look for a set!")
    yield "begun", host

    stage.show(table.take(table.no_set(), TOP) + table.still(1))
    expect(host.locator("#put-back polygon")).to_have_count(3)
    expect(host.locator("#evidence img")).to_have_count(3)
    yield "wrong", host
    yield "buzzer", buzzer
    stage.show(table.put_back() + table.still(0.5))
    tap(host, table.no_set())
    expect(host.locator("#question")).to_be_visible()
    yield "question", host
    press(host, "Just checking")
    stage.show(table.race(table.a_set(), BOTTOM, TOP) + table.still(0.5))
    expect(host.locator("#banner h1")).to_have_text("Set, Ada!")
    expect(host.locator("#contest")).to_contain_text("Christopher touched first")
    expect(host.locator("#evidence img")).to_have_count(3)
    yield "set", host
    press(host, "Replay")
    expect(host.locator(".replay .clock")).not_to_be_empty()
    expect(host.locator(".replay .loading")).to_be_empty()
    expect(host.locator(".replay .lane:visible")).to_have_text(["Christopher", "Ada"])
    yield "replay", host
    host.get_by_text("Look closer").click()
    yield "replay-closer", host
    press(host, "Close")
    host.locator("#scores button").first.click()
    host.get_by_text("Move their seat").click()
    yield "player", host
    press(host, "Close")
    stage.act("adjust", player="Ada", points=11)
    stage.act("adjust", player="Christopher", points=-9)
    press(host, "More")
    yield "more", host
    press(host, "End the game")
    expect(host.locator("#banner h1")).to_have_text("Well done, Ada!")
    yield "won", host
    yield "buzzer-won", buzzer
    press(host, "Report")
    expect(host.frame_locator("#sheet iframe").locator("h1")).to_contain_text("Ada wins")
    yield "report", host
    for name, path in (("report-alone", "page/report"), ("history-alone", "history")):
        buzzer.goto(f"{stage.url}/{path}")
        buzzer.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        yield name, buzzer


def last_card(open_page, stage):
    table, last = with_no_set_left("aside, out of view")
    stage.take_over(table)
    host, buzzer = (open_patiently(open_page, f"{stage.url}/{path}", PHONE) for path in ("", "play"))
    press(buzzer, "Ben")
    for page in (host, buzzer):
        expect(page.locator("#banner")).to_contain_text("26 seconds to go")
    yield "time", host
    yield "buzzer", buzzer
    press(host, "Pause")
    expect(buzzer.locator("#banner h1")).to_have_text("Paused.")
    yield "paused", host
    stage.act("resume")
    table.wait(1)
    press(host, "Name the face-down card", "1", "green", "empty", "oval", "Cleo")
    yield "guess", host
    press(host, "That is my guess")
    expect(buzzer.locator("#banner h1")).to_have_text("Wrong guess, Cleo.")
    expect(host.locator("#last-call button")).to_have_text(["That didn't count"])
    yield "wrong", host
    press(buzzer, "Name the card", *map(str, card_json(last).values()), "That is my guess")
    expect(host.locator("#banner h1")).to_have_text("Right, Ben!")
    table.wait(3)
    yield "right", host
    table.wait(2)
    for page in (host, buzzer):
        expect(page.locator("#last-card .face")).to_have_attribute("aria-label", spoken_name(last))
    yield "shown", host
    stage.act("undo")
    table.game.camera.fault = Halt.LOST
    host.get_by_role("link", name="Photo").click()
    expect(host.locator("#alarm")).to_contain_text("The camera has stopped.")
    yield "alarm", host


PARTS = {part.__name__: part for part in (photo, live, practice, game, last_card)}


def save_screens(folder, parts):
    with tempfile.TemporaryDirectory() as games, browser() as open_page:
        store_history(Path(games))
        for part in parts:
            with staging(Path(games)) as stage:
                for turn, (name, page) in enumerate(PARTS[part](open_page, stage)):
                    eyes = page.context.new_cdp_session(page)
                    for place, (width, height) in enumerate(SIZES):
                        scheme, sight = LOOKS[(turn + place + place // 3) % len(LOOKS)]
                        page.set_viewport_size({"width": width, "height": height})
                        page.emulate_media(color_scheme=scheme)
                        eyes.send("Emulation.setEmulatedVisionDeficiency", {"type": sight})
                        page.screenshot(path=folder / f"{part}-{turn:02}-{name}-{place}.jpg")
                    page.set_viewport_size(PHONE)
                for context in page.context.browser.contexts:
                    context.close()


if __name__ == "__main__":
    save_screens(Path(sys.argv[1]), sys.argv[2:] or PARTS)
