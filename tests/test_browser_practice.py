"""The Practice tab, in a real Chromium."""

import pytest

from setvision import parse_card, sets, third
from tests.support.browsing import browser, expect, press, tap_cards
from tests.support.players import Player, kind_of, play, store
from tests.support.serving import serving


@pytest.fixture(scope="module")
def open_practice_tab(tmp_path_factory):
    games = tmp_path_factory.mktemp("games")
    players = [Player("Ada", overlooks=lambda cards: kind_of(cards) == 3), Player("Ben")]
    for number in range(30):
        store(games, play(players, number).events, number)
    with serving("--record", games) as served, browser() as open_page:
        yield lambda: open_page(f"{served.url}/#practice")


@pytest.fixture
def page(open_practice_tab):
    page = open_practice_tab()
    yield page
    page.context.close()


def cards_in(locator, count):
    """The cards as a screen reader is told them."""
    expect(locator).to_have_count(count)
    return list(map(parse_card, locator.evaluate_all("all => all.map((each) => each.getAttribute('aria-label'))")))


def tap(buttons, *places):
    for place in places:
        buttons.nth(place).dispatch_event("click")


def test_every_set_among_drawn_cards(page):
    page.get_by_role("button", name="Twelve cards hold six sets").click()
    board, says = page.locator(".cards .card"), page.locator(".says")
    cards = cards_in(board, 12)
    found = [list(map(cards.index, trio)) for trio in sets(cards)]
    tap(board, 0, 1, next(place for place in range(2, 12) if cards[place] != third(*cards[:2])))
    expect(says).to_contain_text("Not a set. Two ")
    expect(says.locator("tr.broken").first).to_be_visible()

    press(page, "Hint", "Hint", "Hint")
    expect(says).to_contain_text("Look for a set in which")
    assert third(*cards_in(page.locator(".card.lit"), 2)) in cards
    tap(board, *found[0], *reversed(found[0]))
    expect(says).to_have_text("You have found that one already.")
    expect(page.locator(".progress")).to_have_text("1 of 6 found")
    expect(page.get_by_role("timer")).not_to_have_text("0:00")
    tap(board, *(place for trio in found[1:] for place in trio))
    expect(says).to_contain_text("All 6 in ")
    expect(says.locator("p")).to_have_text("With 1 wrong try and 3 hints.")

    press(page, "Again")
    expect(page.locator(".progress")).to_have_text("0 of 6 found")
    cards = cards_in(board, 12)
    tap(board, *(cards.index(card) for trio in sets(cards) for card in trio))
    expect(says).to_contain_text("Your best time!")
    page.reload()
    expect(page.get_by_text("Best time")).to_be_visible()


def test_drills_lean_towards_the_kind_that_the_history_shows(page):
    press(page, "Ben")
    expect(page.get_by_role("button", name="Ben")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#advice")).to_be_empty()
    with page.expect_response("**/page/practisers?*"):
        press(page, "Ada")
    expect(page.locator("#advice")).to_contain_text("You overlook sets in which three features differ")
    page.reload()
    assert kind_of(cards_in(page.locator("#advice .face"), 3)) == 3
    with page.expect_request("**/page/puzzle?*") as asked:
        page.get_by_role("button", name="Twelve cards hold six sets").click()
    assert asked.value.post_data_json == {"kind": 3}
    assert list(map(kind_of, sets(cards_in(page.locator(".cards .card"), 12)))).count(3) >= 3
    page.get_by_role("link", name="History").click()
    history = page.frame_locator("#history-view iframe")
    expect(history.get_by_text("three features differ").first).to_be_visible()
    with page.expect_request("**/page/puzzle?*") as asked:
        press(history, "Practise this")
    assert asked.value.post_data_json == {"kind": 3}
    expect(page.locator(".progress")).to_be_visible()


def test_ten_pairs(page):
    page.clock.install()
    page.get_by_role("button", name="Complete a pair").click()
    options = page.locator(".options .card")
    for turn in range(10):
        expect(page.locator(".progress")).to_have_text(f"Pair {turn + 1} of 10")
        right = cards_in(options, 8).index(third(*cards_in(page.locator(".pair .face"), 2)))
        if turn == 0:
            tap(options, (right + 1) % 8)
            expect(page.locator(".says tr.broken").first).to_be_visible()
            press(page, "Hint")
            expect(page.locator(".says")).to_contain_text("so the third has")
        tap(options, right)
        page.clock.run_for(500)
    expect(page.locator(".says")).to_contain_text("10 pairs in ")


def test_every_set_in_a_photo_of_the_table(page, busy_photo, no_set_photo):
    page.set_input_files("#practice-file", no_set_photo)
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert")).to_contain_text("hold no set")
    page.set_input_files("#practice-file", busy_photo)
    with page.expect_response("**/page/puzzle?*") as dealt:
        page.get_by_role("button", name="Start").click()
    tap_cards(page, *dealt.value.json()["sets"][3]["ids"])
    expect(page.locator(".progress")).to_have_text("1 of 14 found")
    press(page, "Show the rest")
    expect(page.locator(".found .missed img")).to_have_count(13 * 3)
    expect(page.locator(".drill polygon.marked")).to_have_count(3)
