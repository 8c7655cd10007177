from collections import Counter
from random import Random

import pytest

from setvision import parse_card, sets, third
from setvision.coach import drills
from setvision.coach.advice import Advice
from setvision.coach.figures import KINDS
from setvision.coach.lesson import LESSON
from setvision.game.cards import FEATURES
from setvision.game.solver import broken_features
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


@pytest.mark.parametrize("feature", FEATURES)
def test_drills_lean_towards_a_weak_feature_and_advice_shows_it(feature):
    chance = Random(2)
    for dealt in (sets(drills.deal_puzzle(chance, feature)), [p.cards for p in drills.deal_pairs(chance, feature)]):
        assert 2 * sum(feature in drills.differing(cards) for cards in dealt) >= len(dealt)
    overlooked, tripping = (Advice("", feature=feature, trips=trips).example for trips in (False, True))
    assert (broken_features(overlooked), feature in drills.differing(overlooked)) == ((), True)
    assert (broken_features(tripping), len(set(tripping))) == ((feature,), 3)


def test_each_step_of_the_lesson_has_one_right_card_and_two_that_are_wrong_in_one_way():
    for step in LESSON:
        assert sorted(len(broken_features([*step.pair, card])) for card in step.options) == [0, 1, 1]
        assert len({*step.pair, *step.options}) == 5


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
