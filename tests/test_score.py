"""A ruling is settled by the rules in force when it was made, and undo takes back the last thing done."""

import math
from dataclasses import replace

import pytest

from setvision import SetvisionError
from setvision.play import actions
from setvision.referee.banner import banner
from setvision.referee.ledger import Ledger
from setvision.referee.opening import Opening
from setvision.referee.party import first_setup
from setvision.referee.referee import Referee
from setvision.referee.results import open_calls
from setvision.table.events import Outcome
from tests.support.simulator import PLAYERS, Table
from tests.test_referee import LAYOUT, NEAR_MISS, OTHER_SET, SET, SPARE


def put_back(table, cards):
    table.put(*cards)
    table.wait(1)


def ids_of(table, cards):
    return [table.ids[card] for card in cards]


def test_changed_rules_rewrite_no_earlier_score():
    table = Table(LAYOUT)
    table.take(SET, "Ada")
    table.take(NEAR_MISS, "Ben")
    put_back(table, [*NEAR_MISS, *SPARE[:3]])
    actions.set_rules(table.game, {"handicap": {"ada": 60}, "penalty": "sit-out"})
    assert (table.scores, table.referee.ledger.calls.wanted_back()) == ({"Ada": 1, "Ben": -1, "Cleo": 0}, [])
    assert not table.referee.ledger.standings().sitting_out
    table.take(OTHER_SET, "Ada")
    actions.set_rules(table.game, {"handicap": {}})
    assert table.scores["Ada"] == 1


def test_a_refused_set_that_another_won_never_scores_twice():
    table = Table(LAYOUT, penalty="sit-out")
    table.take(NEAR_MISS, "Ada")
    put_back(table, NEAR_MISS)
    table.take(SET, "Ada")
    put_back(table, SET)
    table.take(SET, "Ben")
    actions.overrule(table.game, 1, Outcome.VOID)
    for change in (
        lambda: actions.overrule(table.game, 2, Outcome.SET),
        lambda: actions.assign(table.game, 2, "Cleo"),
    ):
        with pytest.raises(SetvisionError, match="won in turn 3"):
            change()
    assert table.scores == {"Ada": 0, "Ben": 1, "Cleo": 0}


def test_a_won_card_that_strays_back_wins_no_second_set():
    table = Table(LAYOUT)
    table.take(SET, "Ada")
    again = [SET[0], OTHER_SET[0], next(card for card in SPARE if card.code == (2, 2, 0, 0))]
    table.put(SET[0], again[2])
    table.wait(4)
    table.take(again, "Ben")
    assert (table.scores["Ben"], banner(table.referee).detail) == (
        0,
        "One of those cards was won already. Put the cards back.",
    )


def test_a_buzz_and_a_slow_wrong_take_cost_one_point():
    table = Table(LAYOUT)
    actions.buzz(table.game, "Ada")
    table.wait(7)
    table.take(NEAR_MISS, "Ada")
    assert (len(table.referee.ledger.calls), table.scores["Ada"]) == (2, -1)
    actions.overrule(table.game, 1, Outcome.VOID)
    assert table.scores["Ada"] == -1
    actions.assign(table.game, 2, "Ben")
    assert table.scores == {"Ada": 0, "Ben": -1, "Cleo": 0}


@pytest.mark.parametrize("dealt", [0, 5])
def test_a_buzz_before_the_deal_is_refused_and_costs_nothing(dealt):
    table = Table(LAYOUT[:dealt])
    with pytest.raises(SetvisionError, match="Wait for the deal"):
        actions.buzz(table.game, "Ada")
    table.wait(8)
    assert table.scores["Ada"] == 0


def test_a_buzz_that_the_camera_cannot_follow_is_cancelled_aloud():
    table = Table(LAYOUT)
    actions.buzz(table.game, "Ada")
    table.blind = True
    table.wait(8)
    with pytest.raises(SetvisionError, match="paused"):
        actions.buzz(table.game, "Ben")
    table.blind = False
    table.wait(8)
    assert ([notice["player"] for notice in table.named("notice")], set(table.scores.values())) == (["Ada"], {0})


def test_buzzes_are_ordered_by_when_they_were_pressed():
    table = Table(LAYOUT)
    pressed = table.time
    actions.buzz(table.game, "Ada", pressed - 0.01)
    table.wait(0.2)
    actions.buzz(table.game, "Ben", pressed - 0.04)
    table.wait(0.2)
    assert [(buzz["player"], buzz["first"]) for buzz in table.named("buzz")] == [("Ben", True), ("Ada", False)]


def test_the_buzz_time_is_a_rule():
    table = Table(LAYOUT, buzz_seconds=10)
    actions.buzz(table.game, "Ada")
    table.wait(8)
    table.take(SET)
    assert table.scores["Ada"] == 1


def test_undo_takes_back_the_last_thing_done_and_names_it():
    table = Table(LAYOUT)
    table.take(SET, "Ada")
    actions.set_rules(table.game, {"penalty": "none"})
    actions.remove_player(table.game, "Ada")
    for _ in range(2):
        actions.undo(table.game)
    assert (table.scores["Ada"], table.referee.ledger.rules.penalty) == (1, "point")
    actions.undo(table.game)
    assert [undo["reason"] for undo in table.named("undo")] == [
        "Undone: the change of players.",
        "Undone: the change of rules.",
        "Undone: Ada's turn.",
    ]


def test_a_wrong_take_stays_wrong_whoever_is_awarded_it():
    table = Table(LAYOUT)
    table.take(NEAR_MISS, "Ada")
    actions.award(table.game, 1, "Ben")
    assert table.scores == {"Ada": 0, "Ben": -1, "Cleo": 0}
    actions.overrule(table.game, 1, Outcome.VOID)
    actions.award(table.game, 1, "Cleo")
    assert table.scores == {"Ada": 0, "Ben": 0, "Cleo": -1}


def test_a_late_player_moves_nobody_and_a_renamed_one_keeps_everything():
    table = Table(LAYOUT, players=PLAYERS[:2], handicap={"Ben": 3})
    actions.move_seat(table.game, "Ben", 0, 0.5)
    seats = dict(table.referee.ledger.seats)
    table.wait(3)
    table.take(SET, "Ben")
    actions.add_player(table.game, "Cleo")
    assert table.referee.ledger.seats == {**seats, "Cleo": (1, 0)}
    actions.rename_player(table.game, "ben", "Bo")
    ledger = table.referee.ledger
    assert (table.scores["Bo"], ledger.seats["Bo"], ledger.rules.handicap) == (1, seats["Ben"], {"Bo": 3})


def test_a_stray_thirteenth_card_does_not_make_the_game_joined():
    table = Table([*LAYOUT, SPARE[0]])
    table.take(SPARE[:1])
    table.wait(8)
    assert (table.referee.deck_left, table.named("notice")) == (69, [])


def test_a_new_game_begins_with_a_new_deal_and_its_clock_at_zero():
    table = Table(LAYOUT)
    table.game.referee, table.events = Referee(Ledger(), Opening(tuple(LAYOUT))), []
    table.referee.emit(first_setup(PLAYERS))
    actions.adjust(table.game, "Cleo", 1)
    table.wait(30)
    for start in range(0, 12, 3):
        table.take(LAYOUT[start : start + 3], "Ada")
    assert "shuffle" in banner(table.referee).detail
    table.put(*SET, *SPARE[:9])
    table.wait(1)
    table.take(SET, "Ben")
    assert ([event.name for event in table.events[1:4]], table.events[2].time) == (["adjust", "table", "take"], 0)
    assert (table.scores, table.referee.deck_left) == ({"Ada": 0, "Ben": 1, "Cleo": 1}, 69)


@pytest.mark.parametrize(("cards", "points"), [(SET, 1), (NEAR_MISS, -1)])
def test_cards_ruled_on_where_they_lie_are_not_scored_again(cards, points):
    table = Table(LAYOUT)
    actions.point_at(table.game, ids_of(table, cards))
    assert [call.number for call in open_calls(table.referee.ledger)] == [1]
    actions.award(table.game, 1, "Ada")
    table.wait(10)
    table.take(cards, "Ben")
    table.wait(10)
    assert (table.scores, len(table.named("take"))) == ({"Ada": points, "Ben": 0, "Cleo": 0}, 1)
    assert banner(table.referee).headline == ("Deal three more cards." if points > 0 else "Not a set, Ada.")


def test_the_host_gives_and_takes_points():
    table = Table(LAYOUT, penalty="sit-out")
    actions.wrong_call(table.game, "Cleo")
    actions.adjust(table.game, "Ada", 1)
    actions.adjust(table.game, "Ben", -1)
    assert (list(table.scores.values()), table.referee.ledger.standings().sitting_out) == ([1, -1, 0], {"Cleo"})


def test_nothing_counts_while_the_host_has_paused_even_over_a_restart():
    table = Table(LAYOUT)
    actions.pause(table.game)
    table.take(NEAR_MISS, "Ada")
    table.restart()
    put_back(table, NEAR_MISS)
    assert banner(table.referee).headline == "Paused."
    actions.resume(table.game)
    table.wait(1)
    table.take(SET, "Ben")
    assert list(table.scores.values()) == [0, 1, 0]


def test_the_host_asks_for_hints_that_say_what_the_card_is():
    table = Table(LAYOUT)
    for _ in range(2):
        actions.hint(table.game)
    assert [len(hint["ids"]) for hint in table.named("hint")] == [1, 2]
    assert "one empty red diamond" in table.named("hint")[0]["reason"]


def test_nobody_wins_with_no_points():
    table = Table(LAYOUT)
    actions.wrong_call(table.game, "Ada")
    actions.end(table.game)
    assert table.named("game-over")[0]["reason"] == "Game over. Ben and Cleo made the fewest mistakes."


def lay_in_a_grid(table, degrees, order=range(12)):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    for place, card in zip(order, LAYOUT, strict=True):
        corners = [(100 * (place % 4) + x, 120 * (place // 4) + y) for x, y in ((0, 0), (57, 0), (57, 89), (0, 89))]
        turned = tuple((x * cos - y * sin, x * sin + y * cos) for x, y in corners)
        table.lying[card] = replace(table.lying[card], corners=turned)
    table.wait(1)


@pytest.mark.parametrize(("turns", "seat"), [([180], (0.5, 0)), ([90], (0, 0.5)), (range(0, -91, -5), (1, 0.5))])
def test_seats_follow_the_table_when_the_camera_turns(turns, seat):
    table = Table(LAYOUT)
    lay_in_a_grid(table, 0)
    table.restart()  # So that the record holds a table with these corners.
    for degrees in turns:
        lay_in_a_grid(table, degrees)
    assert table.referee.ledger.seats["Ada"] == pytest.approx(seat, abs=0.1)
    table.restart()
    assert table.referee.ledger.seats["Ada"] == pytest.approx(seat, abs=0.1)


def test_tidied_cards_turn_no_seat():
    table = Table(LAYOUT)
    lay_in_a_grid(table, 0)
    lay_in_a_grid(table, 0, order=[11, 1, 2, 8, 4, 5, 6, 7, 3, 9, 10, 0])
    assert table.referee.ledger.seats["Ada"] == (0.5, 1)
