"""Each variant through the referee, without pictures."""

import random

import pytest

from setvision import SetvisionError, deck
from setvision.game.solver import find_sets
from setvision.play import actions
from setvision.referee.banner import banner
from tests.conftest import cards_in, cards_of
from tests.support.simulator import VARIANTS, SimulatedGame, Table
from tests.test_referee import LAYOUT, SET, SPARE


@pytest.mark.parametrize("name", VARIANTS)
def test_simulated_games(name):
    """benchmarks/simulated_games.py plays a thousand of each."""
    games = [SimulatedGame(seed, **VARIANTS[name]).play() for seed in range(60)]
    assert [seed for seed, game in enumerate(games) if not game.went_right] == []
    assert sum(game.account.unsure for game in games) < 0.01 * sum(len(game.account.takes) for game in games)


def test_an_ultraset_is_four_cards_and_names_their_link():
    ultraset = cards_of("0001 0002 1100 2200")
    table = Table(list(dict.fromkeys([*ultraset, *LAYOUT]))[:12], variant="ultraset")
    table.take(ultraset, "Ada")
    table.wait(10)
    [take] = table.named("take")
    assert (take["verdict"], table.scores["Ada"], "1 red empty diamond" in take["reason"]) == ("set", 1, True)
    assert banner(table.referee).headline == "Deal four more cards."


def to_the_last_card(seed=1, **options):
    """A game played until only the last card is left to deal."""
    rng = random.Random(seed)
    stock = rng.sample(deck(), 81)
    table = Table([stock.pop() for _ in range(12)], last_card_down=True, **options)
    while len(stock) > 1:
        cards = list(table.lying)
        if sets := find_sets(cards):
            table.take([cards[position] for position in sets[0]], "Cleo")
        if not sets or len(table.lying) < 12:
            table.put(*(stock.pop() for _ in range(min(3, len(stock) - 1))))
            table.wait(1)
    table.put(stock[0], face_down=True)
    table.wait(5)
    return table, stock[0]


def test_the_last_card_is_kept_secret_and_a_guess_is_ruled_on():
    table, last = to_the_last_card(hint_after=1)
    assert [notice["topic"] for notice in table.named("notice")] == ["last-card-down"]
    named = [event.to_json() for event in table.events]
    assert last not in {card for event in named for card in cards_in(event.get("cards", []) + event.get("missing", []))}
    table.restart()
    actions.guess(table.game, "Ada", next(card for card in deck() if card != last))
    actions.guess(table.game, "Ben", last)
    assert (table.scores["Ada"], table.scores["Ben"]) == (-1, 1)
    with pytest.raises(SetvisionError, match="no face-down card"):
        actions.guess(table.game, "Ada", last)


def test_a_count_that_cannot_be_trusted_names_no_last_card():
    table, last = to_the_last_card(joined=True)
    assert table.named("notice")[-1]["topic"] == "last-card-unknown"
    with pytest.raises(SetvisionError, match="no face-down card"):
        actions.guess(table.game, "Ada", last)


def test_a_quick_start_says_which_cards_do_not_belong():
    green = [card for card in deck() if card.colour == "green"]
    table = Table([*green[:8], SET[0]], quick_start="green")
    assert (cards_in(table.named("notice")[0]["cards"]), table.referee.deck_left) == ((SET[0],), 18)


def test_the_computer_takes_the_point_after_its_delay_and_shows_the_set():
    table = Table(LAYOUT, players=["Ada"], computer_after=20)
    table.wait(15)
    table.take(SET)
    table.put(*SPARE[:3])
    table.wait(19)
    assert table.scores == {"Ada": 1, "Computer": 0}
    table.wait(60)
    assert (table.scores["Computer"], banner(table.referee).headline) == (1, "The computer found a set.")
    table.take(cards_in(table.named("take")[-1]["cards"]))
    assert table.scores == {"Ada": 1, "Computer": 1}


def test_solitaire_against_the_clock_ends_with_the_time():
    table = Table(LAYOUT, players=["Ada"])
    table.wait(70)
    table.take(SET)
    actions.end(table.game)
    assert table.named("game-over")[0]["reason"] == "Game over. Ada scored 1 point in 1:12."
