"""The rules of a game, without pictures."""

import pytest

from setvision import SetvisionError
from setvision.game.cards import full_deck
from setvision.play import actions
from setvision.referee.announcing import about_event
from setvision.referee.banner import banner
from setvision.referee.crediting import seat_at
from setvision.referee.ledger import Ledger
from setvision.referee.results import open_calls
from setvision.referee.seats import spaced_seats
from setvision.table.events import Outcome
from tests.conftest import NO_SET_CODES, cards_in, cards_of
from tests.support.seen import doubted
from tests.support.simulator import PLAYERS, SimulatedGame, Table

SET, OTHER_SET, NEAR_MISS = cards_of("0000 0001 0002"), cards_of("1100 1111 1122"), cards_of("2000 2010 2101")
LAYOUT = [*SET, *OTHER_SET, *NEAR_MISS, *cards_of("0210 1201 2222")]
SPARE = [card for card in full_deck() if card not in LAYOUT]


def verdicts(table):
    return [(take["verdict"], take["player"]) for take in table.named("take")]


def test_simulated_games():
    """benchmarks/simulated_games.py plays a thousand."""
    games = [SimulatedGame(seed).play() for seed in range(250)]
    for game in games:
        assert game.account.wrong_rulings == 0
        assert game.table.scores == game.account.scores == Ledger(game.table.events).standings().scores
        assert [end["adds_up"] for end in game.table.named("game-over")] == [True]
    assert sum(game.account.unsure for game in games) < 0.01 * sum(len(game.account.takes) for game in games)
    assert {15, 18} <= {game.largest_table for game in games}


def test_a_set_is_ruled_at_once_and_credited_to_the_seat():
    table = Table(LAYOUT)
    table.remove(*SET, by="Ben")
    table.wait(0.2)
    table.put(*SPARE[:3])
    table.wait(1)
    assert verdicts(table) == [("set", "Ben")]
    assert [(cards_in(deal["cards"]), deal["deck"]) for deal in table.named("deal")] == [(tuple(SPARE[:3]), 66)]
    assert not any("sets" in event.to_json() for event in table.events)


def test_a_wrong_take_is_shown_until_its_cards_are_back():
    table = Table(LAYOUT)
    table.take(NEAR_MISS, "Ada")
    table.wait(30)
    assert banner(table.referee, None).headline == "Not a set, Ada."
    table.put(*NEAR_MISS)
    table.wait(1)
    assert (len(table.named("return")), table.named("deal"), table.scores["Ada"]) == (1, [], -1)
    assert banner(table.referee, None).headline == "Play on."


def test_lifted_cards_are_nothing_even_beside_a_take():
    table = Table(LAYOUT)
    table.take(NEAR_MISS[:2])
    table.wait(10)
    table.take(SET)
    table.put(*NEAR_MISS[:2])
    table.wait(10)
    assert (verdicts(table), table.named("deal", "return")) == ([("set", None)], [])


def test_six_cards_gone_at_once():
    table = Table(LAYOUT)
    table.take([*SET, *OTHER_SET])
    assert verdicts(table) == [("set", None)] * 2
    table = Table(LAYOUT)
    table.take([*SET, *NEAR_MISS])
    table.wait(4)
    table.take(OTHER_SET, "Cleo")
    assert verdicts(table) == [("unsure", None), ("unsure", None), ("set", "Cleo")]
    actions.overrule(table.game, 1, Outcome.SET, "Ada")
    assert (table.scores["Ada"], [call.number for call in open_calls(table.referee.ledger)]) == (1, [2])


def test_an_unread_card_is_asked_about():
    table = Table(LAYOUT)
    table.lying[SET[0]] = doubted(table.lying[SET[0]], "filling", 1)
    table.wait(1)
    table.take(SET, "Ada")
    assert (verdicts(table), table.scores["Ada"]) == ([("unsure", "Ada")], 0)


def test_no_set_is_logged_once_after_a_complete_deal_and_kept_quiet():
    cards = cards_of(NO_SET_CODES)
    table = Table(cards[:11])
    assert not table.named("no-set")
    table.put(cards[11])
    table.wait(5)
    [logged] = (event for event in table.events if event.name == "no-set")
    assert about_event(logged, table.referee.ledger) is None
    assert banner(table.referee, None).headline == "Look for a set!"
    assert banner(Table(cards[:12], announce_no_set=True).referee, None).headline == "No set: deal three more."


@pytest.mark.parametrize(("cards", "verdict"), [(LAYOUT, "has-set"), (cards_of(NO_SET_CODES)[:12], "no-set")])
def test_a_claim_of_no_set_is_answered_without_cards(cards, verdict):
    table = Table(cards)
    actions.claim_no_set(table.game)
    [claim] = table.named("claim")
    assert (claim["verdict"], "cards" in claim) == (verdict, False)


def test_won_cards_coming_back_are_noticed():
    table = Table(LAYOUT)
    table.take(SET, "Ada")
    table.put(SET[0])
    table.wait(4)
    assert "won card is back" in table.named("return")[0]["reason"]
    assert table.scores["Ada"] == 1
    table.put(*SET[1:])
    table.wait(1)
    assert table.scores["Ada"] == 0


def test_a_swept_table_and_a_covered_camera_pause_the_game():
    table = Table(LAYOUT)
    table.take(LAYOUT)
    table.wait(10)
    table.put(*SPARE[:12])
    table.wait(1)
    table.blind = True
    table.wait(1)
    table.blind = False
    table.wait(10)
    assert [event["event"] for event in table.named("paused", "resumed", "take")] == ["paused", "resumed"] * 2
    assert table.referee.deck_left == 69


def test_joining_says_what_cannot_be_known():
    table = Table([*LAYOUT, *SPARE[:3]])
    assert table.referee.deck_left is None
    assert "unknown" in table.named("notice")[0]["reason"]


def test_the_first_buzz_gets_the_take_and_one_that_runs_out_is_a_wrong_call():
    table = Table(LAYOUT)
    for name in ("Cleo", "Ada"):
        actions.buzz(table.game, name)
    assert [buzz["first"] for buzz in table.named("buzz")] == [True, False]
    table.take(SET, "Ada")
    actions.buzz(table.game, "Ben")
    table.wait(5.4)
    assert table.scores == {"Ada": 0, "Ben": -1, "Cleo": 1}


def test_sitting_out_lasts_until_the_next_set():
    table = Table(LAYOUT, penalty="sit-out")
    actions.wrong_call(table.game, "Ada")
    with pytest.raises(SetvisionError, match="sitting out"):
        actions.buzz(table.game, "Ada")
    table.take(SET, "Ada")
    table.put(*SET)
    table.wait(1)
    table.take(SET, "Ben")
    table.take(OTHER_SET, "Ada")
    assert table.scores == {"Ada": 1, "Ben": 1, "Cleo": 0}


def test_a_handicap_and_no_penalty():
    table = Table(LAYOUT, handicap={"Ada": 5}, penalty="none")
    table.take(SET, "Ada")
    assert "must wait 5 seconds" in banner(table.referee, None).detail
    table.take(NEAR_MISS, "Ben")
    table.wait(5)
    table.take(OTHER_SET, "Ada")
    assert table.scores == {"Ada": 1, "Ben": 0, "Cleo": 0}


def test_hints_come_one_card_at_a_time_and_only_by_the_rule():
    quiet, hinting = Table(LAYOUT), Table(LAYOUT, hint_after=10)
    quiet.wait(25)
    hinting.wait(25)
    assert (quiet.named("hint"), [len(hint["cards"]) for hint in hinting.named("hint")]) == ([], [1, 2])


def test_every_ruling_can_be_undone():
    table = Table(LAYOUT)
    table.take(SET, "Ada")
    actions.overrule(table.game, 1, Outcome.SET, "Ben")
    actions.end(table.game)
    actions.overrule(table.game, 1, Outcome.VOID)
    seen = []
    for _ in range(4):
        actions.undo(table.game)
        seen.append(tuple(table.scores.values()))
    assert seen == [(0, 1, 0), (0, 1, 0), (1, 0, 0), (0, 0, 0)]
    with pytest.raises(SetvisionError, match="nothing to undo"):
        actions.undo(table.game)


def test_a_tie_and_a_last_table_that_does_not_add_up():
    solid = [card for card in full_deck() if card.filling == "solid"]
    table = Table(solid[:12], players=PLAYERS[:2], beginner=True)
    for turn in range(8):
        table.take(solid[3 * turn : 3 * turn + 3], PLAYERS[turn % 2])
        table.put(*(solid[12:-1] + SET[:1])[3 * turn : 3 * turn + 3])
        table.wait(1)
    [end] = table.named("game-over")
    assert (end["winners"], end["scores"], end["adds_up"]) == (["Ada", "Ben"], {"Ada": 4, "Ben": 4}, False)


def test_an_arm_between_two_seats_is_nobodys():
    seats = spaced_seats(["bottom", "left", "top", "right"])
    assert [seat_at(origin, seats) for origin in [(0.4, 1), (0, 0.6), (0.5, 0), (1, 0.3), (0, 1)]] == [*seats, None]


@pytest.mark.parametrize(("held_for", "adds_up"), [(12, True), (40, False)])
def test_the_end_waits_for_a_card_of_the_last_set_that_is_in_a_hand(held_for, adds_up):
    sets = [[card for card in full_deck() if card.code[:3] == first.code[:3]] for first in full_deck()[::3]]
    table, last = Table([card for each in sets[:4] for card in each]), sets[-1]
    for index, each in enumerate(sets[:-1]):
        table.take(each, "Ada")
        table.put(*(card for dealt in sets[index + 4 : index + 5] for card in dealt))
        table.wait(1)
    table.remove(last[0], by="Ben")
    table.wait(held_for)
    table.take(last[1:], "Ben")
    table.wait(2)
    assert [end["adds_up"] for end in table.named("game-over")] == [adds_up]
    assert table.scores["Ben"] == adds_up
