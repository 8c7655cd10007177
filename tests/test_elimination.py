"""A game settles a faint card by the cards that lie elsewhere, and never by guessing."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from setvision.game.cards import card_from_code
from setvision.play.game import Game
from setvision.referee.party import first_setup
from setvision.table.elimination import settled_by_the_deck
from setvision.table.seen import Doubt
from setvision.tracking.state import TableState
from tests.conftest import cards_of
from tests.support.seen import doubted, laid_out

FAINT, RIVAL, *OTHERS = cards_of("0000 0200 1111 2222")


def first_after(table, won=(), doubt=Doubt.TINTED, chance=0.9):
    first, *rest = laid_out(table)
    return settled_by_the_deck([doubted(first, "colour", 2, doubt, chance), *rest], set(won).__contains__)[0]


@pytest.mark.parametrize(("table", "won"), [([FAINT, RIVAL], []), ([FAINT, *OTHERS], [RIVAL])])
def test_the_other_reading_lies_on_the_table_or_was_won(table, won):
    settled = first_after(table, won)
    assert (settled.card, settled.certain) == (FAINT, True)


@pytest.mark.parametrize(
    "case",
    [
        {"table": [FAINT, *OTHERS]},
        {"table": [FAINT, *OTHERS], "won": [FAINT]},
        {"table": [FAINT, *OTHERS], "won": [FAINT, RIVAL]},
        {"table": [FAINT, FAINT], "won": [RIVAL]},
        {"table": [FAINT, RIVAL], "chance": 0.6},
        {"table": [FAINT, RIVAL], "chance": 0.999},
        {"table": [FAINT, RIVAL], "doubt": Doubt.COVERED},
        {"table": [FAINT, RIVAL], "doubt": Doubt.MAYBE_NO_CARD},
    ],
)
def test_anything_less_stays_in_doubt(case):
    left = first_after(**case)
    assert (left.card, left.certain) == (FAINT, False)


@pytest.mark.parametrize(("taken", "is_won"), [("0200 1200 2200", True), ("0200 1200 2210", False)])
def test_a_game_uses_only_the_cards_that_were_won(monkeypatch, taken, is_won):
    greens = [card_from_code((number, 1, filling, 1)) for number in range(3) for filling in range(3)]
    faint, *rest = laid_out([FAINT, *greens[:8], *cards_of(taken)])
    before = TableState(0, cards=(doubted(faint, "colour", 2, chance=0.9), *rest), settled=True)
    after = replace(before, cards=before.cards[:9])
    with closing(Game(first_setup(["Ada"]))) as game:

        def watch(time, _frame):
            game.watcher.state = replace(before if time < 3 else after, time=time)
            return game.watcher.state

        monkeypatch.setattr(game.watcher, "watch", watch)
        for tick in range(40):
            game.feed(tick / 5, np.full((90, 160, 3), 100 + tick, np.uint8))
        assert len(game.ledger.calls) == 1
        assert game.view.table.cards[0].certain == is_won
