"""The edges of an evening: what an action may do after the end, in a pause, in a wait, or from a stale screen."""

import json
from dataclasses import replace

import pytest

from setvision import Card, SetvisionError
from setvision.play import actions
from setvision.play.view import calls_of
from setvision.referee.banner import banner
from setvision.referee.judging import ruling_shown
from setvision.referee.results import open_calls, winners
from setvision.referee.rules import HouseRules
from setvision.table.events import Outcome
from tests.conftest import cards_of
from tests.support.simulator import Table
from tests.test_referee import LAYOUT, NEAR_MISS, OTHER_SET, SET, SPARE
from tests.test_score import ids_of, put_back


def view_of(table):
    table.events += table.game.commit()
    return table.game.view


def told(table):
    view_of(table)
    return table.events[-1].sentence


def test_a_finished_game_stands_still_and_the_next_has_the_changes():
    table = Table(LAYOUT, players := ["Ada", "Ben", "Cleo"])
    table.take(SET, "Ada")
    table.take(OTHER_SET, "Cleo")
    actions.end(table.game)
    actions.remove_player(table.game, "Ada")
    actions.rename_player(table.game, "Cleo", "Gran")
    actions.add_player(table.game, "Dev")
    actions.set_rules(table.game, {"computer_after": 5, "variant": "ultraset"})
    table.restart()
    ledger = table.referee.ledger
    assert (list(table.scores), winners(ledger), ledger.variant.take) == (players, ["Ada", "Cleo"], 3)
    with pytest.raises(SetvisionError, match="over"):
        actions.wrong_call(table.game, "Ben")
    actions.award(table.game, 1, "Cleo")
    actions.next_game(table.game)
    party = table.referee.ledger.party
    assert (party.players, party.wins["Gran"], party.rules.variant) == (("Ben", "Gran", "Dev"), 1, "ultraset")


def test_a_winner_who_sits_a_game_out_keeps_her_win():
    table = Table(LAYOUT)
    table.take(SET, "Ada")
    for action, *arguments in [(actions.end,), (actions.remove_player, "Ada"), (actions.next_game,)]:
        action(table.game, *arguments)
    for action, *arguments in [(actions.end,), (actions.next_game,), (actions.add_player, "ADA")]:
        action(table.game, *arguments)
    assert [(player.name, player.wins) for player in view_of(table).players][-1] == ("Ada", 1)


def test_a_player_who_comes_back_under_another_spelling_has_his_points():
    table = Table(LAYOUT)
    table.take(SET, "Ben")
    actions.remove_player(table.game, "Ben")
    with pytest.raises(SetvisionError, match="has played"):
        actions.rename_player(table.game, "Ada", "BEN")
    actions.add_player(table.game, " ben")
    assert table.scores == {"Ada": 0, "Cleo": 0, "Ben": 1}


@pytest.mark.parametrize("ends_first", [True, False])
def test_a_table_that_was_dealt_before_next_game_counts(ends_first):
    table = Table(LAYOUT)
    table.take(OTHER_SET, "Ada")
    if ends_first:
        actions.end(table.game)
    table.take(list(table.lying))
    table.put(*SET, *SPARE[:9])
    table.wait(2)
    actions.end(table.game)
    actions.next_game(table.game)
    table.wait(1)
    table.take(SET, "Ben")
    assert table.scores == {"Ada": 0, "Ben": 1, "Cleo": 0}


def test_an_unanswered_check_lapses_and_the_newest_question_is_first():
    table = Table(LAYOUT)
    actions.point_at(table.game, ids_of(table, NEAR_MISS))
    assert [question.may_be_checking for question in view_of(table).questions] == [True]
    actions.point_at(table.game, ids_of(table, SET))
    table.take(OTHER_SET)
    assert [call.number for call in open_calls(table.referee.ledger)] == [2, 3]
    assert [question.call for question in view_of(table).questions] == [3, 2]


@pytest.mark.parametrize("players", [["Ada"], ["Ada", "Ben"]])
def test_just_checking_costs_nothing(players):
    table = Table(LAYOUT, players)
    actions.point_at(table.game, ids_of(table, NEAR_MISS))
    actions.overrule(table.game, 1, "void")
    assert (told(table), set(table.scores.values())) == ("Just checking. It does not count.", {0})


@pytest.mark.parametrize("slip", ["pointed", "buzzed"])
def test_one_slip_is_fined_once_whatever_the_host_does_meanwhile(slip):
    table = Table(LAYOUT)
    if slip == "pointed":
        actions.point_at(table.game, ids_of(table, NEAR_MISS), "Ada")
        table.take(SET, "Cleo")
    else:
        actions.wrong_call(table.game, "Ada")
    actions.adjust(table.game, "Ben", 1)
    table.take(NEAR_MISS, "Ada")
    table.wait(4)
    assert table.scores["Ada"] == -1


def test_the_banner_follows_a_new_name_and_stops_asking_for_cards_that_are_taken():
    table = Table(LAYOUT)
    actions.point_at(table.game, ids_of(table, SET), "Ada")
    assert "Take the cards away." in view_of(table).banner.detail
    actions.rename_player(table.game, "Ada", "Eve")
    table.take(SET, "Eve")
    said = view_of(table).banner
    assert (said.headline, "away" in said.detail) == ("Set, Eve!", False)


def test_a_stale_screen_acts_on_nothing():
    table = Table(LAYOUT)
    table.take(SET)
    game, seen = table.game, view_of(table)
    game.answer(seen.game, seen.questions[0].id, actions.assign, 1, "Ada")
    with pytest.raises(SetvisionError, match="settled already"):
        game.answer(seen.game, seen.questions[0].id, actions.assign, 1, "Ben")
    with pytest.raises(SetvisionError, match="settled already"):
        game.answer(seen.game, seen.undo.id, actions.undo)
    game.act(actions.end)
    game.act(actions.next_game)
    game.act(actions.wrong_call, "Ada")
    with pytest.raises(SetvisionError, match="earlier game"):
        game.answer(seen.game, None, actions.award, 1, "Ben")


@pytest.mark.parametrize("cards", [SET, NEAR_MISS])
def test_a_handicaps_wait_shows_costs_nothing_and_gives_nothing_away(cards):
    table = Table(LAYOUT, handicap={"Ada": 8})
    assert [player.waits for player in view_of(table).players] == [8, 0, 0]
    with pytest.raises(SetvisionError, match="must wait 8 more seconds"):
        actions.buzz(table.game, "Ada")
    table.take(cards, "Ada")
    ledger = table.referee.ledger
    assert str(banner(table.referee)) == "It does not count. Ada must wait 8 seconds after a deal. Put the cards back."
    assert (table.scores["Ada"], calls_of(ledger)[0].cards, ruling_shown(ledger.calls[0], ledger).rows) == (0, (), ())
    put_back(table, cards)
    table.wait(6)
    actions.buzz(table.game, "Ada")
    assert view_of(table).holder == "Ada"


def test_set_up_is_not_undone_from_play():
    table = Table([])
    actions.add_player(table.game, "Dev")
    actions.rename_player(table.game, "Ada", "Ava")
    assert "undo" in view_of(table).allowed
    put_back(table, LAYOUT)
    with pytest.raises(SetvisionError, match="nothing to undo"):
        actions.undo(table.game)


def test_a_buzz_goes_with_a_new_name_and_with_its_undoing():
    table = Table(LAYOUT)
    actions.buzz(table.game, "Ada")
    actions.rename_player(table.game, "Ada", "Ava")
    assert view_of(table).holder == "Ava"
    actions.undo(table.game)
    table.take(SET, "Ben")
    assert table.scores == {"Ada": 1, "Ben": 0, "Cleo": 0}


@pytest.mark.parametrize("cards", [SET, NEAR_MISS])
@pytest.mark.parametrize("crashes", [False, True])
def test_paused_means_paused(cards, crashes):
    table = Table(LAYOUT, handicap={"Ben": 20})
    actions.pause(table.game)
    before = view_of(table)
    table.take(cards, "Ada")
    table.wait(30)
    if crashes:
        table.restart()
    assert (view_of(table).time, view_of(table).players) == (before.time, before.players)
    actions.resume(table.game)
    table.wait(4)
    assert (set(table.scores.values()), table.named("take")) == ({0}, [])
    assert banner(table.referee).detail == "The game was paused. Put the cards back."
    put_back(table, cards)
    table.take(SET, "Ada")
    assert table.scores["Ada"] == 1


def test_a_second_pause_does_not_make_a_take_in_the_first_one_count():
    table = Table(LAYOUT)
    actions.pause(table.game)
    table.take(SET, "Ada")
    for action in (actions.resume, actions.pause, actions.resume):
        action(table.game)
    table.wait(4)
    assert (table.scores["Ada"], banner(table.referee).detail) == (0, "The game was paused. Put the cards back.")


def test_the_banner_says_so_for_as_long_as_the_table_cannot_be_followed():
    table = Table(LAYOUT)
    seen, said = table.referee.state, []
    for second in range(1, 26):
        table.referee.observe(replace(seen, time=seen.time + second, lost=second <= 20))
        said.append(view_of(table).banner.headline)
    assert said == ["I cannot follow the table."] * 20 + ["Look for a set!"] * 5


def test_no_set_at_the_wrong_time_gets_the_real_reason_and_is_not_offered():
    table = Table([])
    for step, reason in [(None, "has not begun"), (actions.pause, "is paused"), (actions.end, "is over")]:
        if step:
            put_back(table, LAYOUT)
            step(table.game)
        actions.claim_no_set(table.game)
        assert (reason in told(table), "claim_no_set" in view_of(table).allowed) == (True, False)


def test_a_player_called_computer_is_a_player():
    table = Table(LAYOUT, ["Ada", "Computer"])
    actions.wrong_call(table.game, "Computer")
    actions.overrule(table.game, 1, "set")
    actions.remove_player(table.game, "Computer")
    assert (view_of(table).calls[0].said.headline, table.scores) == ("Set, Computer!", {"Ada": 0})
    with pytest.raises(SetvisionError, match="has played"):
        actions.set_rules(table.game, {"computer_after": 5})


@pytest.mark.parametrize(("variant", "kept", "said"), [("ultraset", 3, "three cards"), ("set", 2, "two cards")])
def test_cards_kept_out_are_asked_for_and_not_dealt_again(variant, kept, said):
    table = Table(LAYOUT, variant=variant)
    table.take(LAYOUT[:kept], "Ada")
    table.wait(20)
    assert banner(table.referee).headline == f"Put the {said} back."


def test_an_ultrasets_link_is_in_the_tables_edition_after_its_rectangles_have_gone():
    four = cards_of("0011 0022 0101 0202")
    rectangle = Card(2, "green", "solid", "rectangle")
    table = Table([*four, rectangle], variant="ultraset")
    table.take([rectangle])
    table.wait(8)
    table.take(four, "Ada")
    ledger = table.referee.ledger
    assert [card.shape for card in ruling_shown(ledger.calls[0], ledger).needs] == ["rectangle"]
    assert "diamond" not in calls_of(ledger)[0].said.detail


DECK = HouseRules(quick_start="solid").played.deck()
WAYS = ["dealt face down", "aside, in view", "aside, out of view"]


def dealt_to_the_end(way):
    """Eight cards lie there. The last makes a set with two of them, and the other six are two sets."""
    table = Table(DECK[:9], quick_start="solid", last_card_down=True)
    if way == "aside, in view":
        table.put(DECK[-1], face_down=True)
    for first in range(0, 18, 3):
        table.wait(4)
        actions.claim_no_set(table.game)
        assert told(table) == "There is a set. Keep looking."
        table.take(DECK[first : first + 3], "Ada")
        if first == 15:
            assert str(banner(table.referee)) == "Deal two more cards. The last card stays face down."
        table.put(*DECK[first + 9 : min(first + 12, 26)])
    if way == "dealt face down":
        table.put(DECK[-1], face_down=True)
    table.wait(4)
    assert [notice["topic"] for notice in table.named("notice")] == ["last-card-down"]
    assert (banner(table.referee).headline, table.referee.deck_left) == ("Play on.", 0)
    assert "three solid purple squiggles" not in json.dumps(table.named("deal", "table", "notice"))
    return table


@pytest.mark.parametrize("way", WAYS)
def test_a_set_that_holds_the_last_card_is_taken(way):
    table = dealt_to_the_end(way)
    table.take(DECK[24:26] if way == "aside, out of view" else DECK[24:], "Ben")
    table.wait(2)
    for first in (18, 21):
        table.take(DECK[first : first + 3], "Ben")
    table.wait(2)
    assert (table.scores["Ben"], table.named("game-over")[0]["adds_up"]) == (3, True)


@pytest.mark.parametrize("way", WAYS)
def test_a_wrong_guess_cannot_be_overruled_into_a_right_one(way):
    table = dealt_to_the_end(way)
    actions.guess(table.game, "Ben", DECK[0])
    assert view_of(table).calls[-1].overrules == (Outcome.VOID,)
    with pytest.raises(SetvisionError, match="only say that it did not count"):
        actions.overrule(table.game, 7, "set")
    actions.overrule(table.game, 7, "void")
    actions.award(table.game, 7, "Cleo")
    assert (told(table).startswith("Wrong guess, Cleo."), table.scores["Cleo"]) == (True, -1)


def with_no_set_left(way):
    """Five cards lie there, and with the last they hold no set."""
    sets = "0022 0122 0222 0220 1021 2122 0221 1022 2120 1120 1121 1122 1220 1221 1222 2020 2021 2022 2220 2221 2222"
    *order, last = cards_of(f"{sets} 0020 0021 0120 0121 1020 2121")
    table = Table(order[:9], quick_start="solid", last_card_down=True)
    for first in range(0, 21, 3):
        table.take(order[first : first + 3], "Ada")
        table.put(*order[first + 9 : first + 12])
        if first == 15 and way != "aside, out of view":
            table.put(last, face_down=True)
        table.wait(4)
    return table, last


@pytest.mark.parametrize("way", WAYS[::2])
def test_with_no_set_left_the_time_shows_and_the_card_is_shown_at_the_end(way):
    table, last = with_no_set_left(way)
    assert str(banner(table.referee)) == "Name the last card. No set is left. 26 seconds to go."
    table.wait(27)
    assert (view_of(table).last_card, "The last card was" in banner(table.referee).detail) == (last, True)


def test_a_right_guess_is_shown_before_the_result():
    table, last = with_no_set_left("aside, out of view")
    actions.guess(table.game, "Ben", last)
    view_of(table)
    table.wait(3)
    assert view_of(table).banner.headline == "Right, Ben!"
    table.wait(2)
    assert view_of(table).phase == "over"
