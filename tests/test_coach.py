"""Advice and handicaps, against simulated players whose habits are known."""

from dataclasses import replace

import pytest

from setvision.coach.handicap import suggest_handicap
from setvision.coach.history import History
from setvision.play import actions
from setvision.referee.rules import HouseRules
from setvision.table import events as ev
from tests.support.players import (
    MATCHES,
    Played,
    Player,
    history_of,
    kind_of,
    play,
    pondering,
    scanning,
    summary_of,
    win_rate,
)
from tests.support.simulator import Table
from tests.test_report import LAYOUT, NEXT_DEAL, OTHER_SET, SET


def history(players, games, **rules):
    return history_of(play(players, seed, **rules) for seed in range(games))


def suggestion(players, games, **rules):
    return suggest_handicap(history(players, games, **rules), [player.name for player in players], HouseRules())


@pytest.mark.parametrize(
    ("habit", "kind", "words"),
    [
        ({"overlooks": lambda cards: kind_of(cards) == 1}, 1, "only one feature differs"),
        ({"overlooks": lambda cards: kind_of(cards) == 2}, 2, "two features differ"),
        ({"overlooks": lambda cards: kind_of(cards) == 3}, 3, "three features differ"),
        ({"overlooks": lambda cards: kind_of(cards) == 4}, 4, "all four features differ"),
        ({"overlooks": lambda cards: cards[0].shape != cards[1].shape}, None, "whose shapes all differ"),
        ({"trips_on": "filling", "slips": 0.08}, None, "fail on filling"),
    ],
)
def test_a_blind_spot_is_named_to_its_owner_alone_and_not_after_one_game(habit, kind, words):
    games = [play([Player("Ada", **habit), Player("Ben", 1.5, slips=0.03)], seed) for seed in range(40)]
    ada, ben = history_of(games).players
    assert (words in ada.advice.sentence, ada.advice.kind, ben.advice) == (True, kind, None)
    assert history_of(games[:1]).player("Ada").advice is None


def test_players_with_no_blind_spot_are_told_nothing():
    for table in range(4):
        players = [Player("Ada", 1.5), Player("Ben", 1, scanning, slips=0.1), Player("Cleo", 1, pondering)]
        games = [play(players, f"{table} {game}") for game in range(20)]
        assert not any(player.advice for length in (2, 8, 20) for player in history_of(games[:length]).players)


def test_advice_goes_once_the_habit_has():
    habit = Player("Ada", overlooks=lambda cards: kind_of(cards) == 4)
    before, since = [play([habit], seed) for seed in range(15)], [play([Player("Ada")], seed) for seed in range(50)]
    assert (history_of(before).players[0].advice.kind, history_of(before + since).players[0].advice) == (4, None)


def test_a_hinted_set_is_no_evidence_and_no_record():
    table = Table(LAYOUT)
    table.wait(2)
    actions.hint(table.game)
    table.take(SET, "Ada")
    figures = history_of([table]).player("Ada").figures
    assert (figures.sets, figures.kinds, figures.fastest_seconds) == (1, [], None)


def test_a_hunt_knows_who_was_in_it_through_joins_and_renames():
    table = Table(LAYOUT, players=["Ada", "Ben"], handicap={"Ben": 2})
    table.take(SET, "Ada")
    actions.add_player(table.game, "Cleo")
    actions.rename_player(table.game, "Ben", "Bo")
    table.put(*NEXT_DEAL)
    table.wait(3)
    table.take(OTHER_SET, "Ada")
    hunts = history_of([table]).player("Ada").figures.finds
    assert [hunt.waits for hunt in hunts] == [{"Ada": 0, "Bo": 2}, {"Ada": 0, "Bo": 2, "Cleo": 0}]


def test_a_game_joined_late_does_not_time_its_first_set():
    table = Table(LAYOUT, joined=True)
    table.take(SET, "Ada")
    assert history_of([table]).player("Ada").figures.median_seconds is None


@pytest.mark.parametrize("players", MATCHES.values(), ids=list(MATCHES))
def test_the_handicap_evens_out_a_player_who_wins_nine_games_in_ten(players):
    assert 0.85 <= win_rate(players, 200) <= 0.95
    suggested = suggestion(players, 100)
    assert suggested.sentence == f"For an even game, Ada waits {suggested.handicap['Ada']:g} seconds after each deal."
    assert 0.35 <= win_rate(players, 200, handicap=suggested.handicap) <= 0.65


def test_a_family_that_starts_with_too_long_a_wait_is_led_to_the_right_one():
    players, handicap, games = MATCHES["glancing"], {"Ada": 25}, []
    for _ in range(4):
        games += [(None, summary_of(play(players, len(games) + game, handicap=handicap))) for game in range(25)]
        handicap = suggest_handicap(History(games), ["Ada", "Ben"], HouseRules()).handicap
    assert 0.35 <= win_rate(players, 200, handicap=handicap) <= 0.65


def test_three_players_share_the_sets():
    players = [Player("Ada", 1), Player("Ben", 2), Player("Cleo", 3)]
    handicap = suggestion(players, 40).handicap
    assert handicap["Ada"] > handicap["Ben"] > handicap.get("Cleo", 0) == 0
    games = [play(players, f"trial {game}", handicap=handicap) for game in range(60)]
    sets = [sum(game.scores[player.name] for game in games) for player in players]
    assert min(sets) / sum(sets) > 0.27


def test_equals_newcomers_and_other_variants_get_no_handicap():
    equals = history([Player("Ada"), Player("Ben")], 6)
    for players, rules, words in [
        (["ADA", "Ben"], {}, "ADA and Ben look evenly matched so far."),
        (["Ada", "Ben", "Cleo"], {}, "Cleo has played too little"),
        (["Ada", "Cleo"], {}, "once Cleo has played"),
        (["Ada", "Ben"], {"variant": "ultraset"}, "once Ada and Ben have played"),
        (["Ada"], {}, "two players"),
    ]:
        suggested = suggest_handicap(equals, players, HouseRules().changed(rules))
        assert (suggested.handicap, words in suggested.sentence) == ({}, True)


def test_a_player_who_never_scores_still_gets_a_usable_handicap():
    handicap = suggestion([Player("Ada"), Player("Tot", 1000)], 3).handicap
    assert HouseRules().changed({"handicap": handicap}).handicap["Ada"] >= 20


def test_a_player_who_grabs_during_the_deal_is_given_a_wait():
    def at_once(event):
        return replace(event, since_deal=0) if isinstance(event, ev.Take) and event.player == "Ada" else event

    games = (Played(list(map(at_once, play([Player("Ada"), Player("Ben", 3)], seed).events))) for seed in range(4))
    assert list(suggest_handicap(history_of(games), ["Ada", "Ben"], HouseRules()).handicap) == ["Ada"]
