from collections import Counter
from random import Random

import pytest

from setvision import parse_card, sets, third
from setvision.coach import drills
from setvision.coach.figures import KINDS
from setvision.table.seen import known_card
from tests.support.players import kind_of


@pytest.mark.parametrize("weak", [None, *KINDS])
def test_drills_are_sound_and_lean_towards_the_weak_kind(weak):
    chance, kinds = Random(1), Counter()
    for _ in range(8):
        cards = drills.deal_puzzle(chance, weak)
        assert (len(set(cards)), len(sets(cards))) == (12, 6)
        pairs = drills.deal_pairs(chance, weak)
        for pair in pairs:
            assert pair.options.count(third(*pair.cards)) == 1
            assert pair.answer == third(*pair.cards)
            assert len({*pair.cards, *pair.options}) == 10
            # No value is commoner than another, so the answer cannot be told from the options alone.
            assert all(
                len(set(Counter(values).values())) == 1
                for values in zip(*(card.code for card in pair.options), strict=True)
            )
        for dealt in (sets(cards), [pair.cards for pair in pairs]):
            kinds.update(map(kind_of, dealt))
            assert weak is None or 2 * list(map(kind_of, dealt)).count(weak) >= len(dealt)
    assert len(kinds) > 2


def test_hints_say_what_to_look_for_and_work_a_pair_out():
    cards = [parse_card(text) for text in ("1 red solid oval", "2 red empty oval", "3 red patterned oval")]
    seen = [
        known_card(n + 1, card, ((n * 9, 0), (n * 9 + 5, 0), (n * 9 + 5, 8), (n * 9, 8)))
        for n, card in enumerate(cards)
    ]
    assert drills.set_hints(seen, seen, "orange") == [
        "Look for a set in which only the colour and shape are the same.",
        "It holds this card. Left: one solid orange oval.",
        "And this. Middle: two empty orange ovals.",
    ]
    assert drills.pair_hints(drills.Pair((cards[0], cards[1]), (), cards[2]), "orange") == [
        "Number: 1 and 2 differ, so the third has 3.",
        "Colour: both are orange, so the third is orange too.",
        "Filling: solid and empty differ, so the third is patterned.",
        "Shape: both have ovals, so the third has ovals too.",
    ]
