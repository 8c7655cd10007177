import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from setvision import Card, CardError, judge, parse_card
from setvision.game.cards import Shape, full_deck
from setvision.game.solver import broken_features, find_sets
from tests.conftest import MOST_SETS_CODES, NO_SET_CODES, cards_of

DECK = full_deck()


@pytest.mark.parametrize(
    "cards",
    [
        ("1 empty green rectangle", "2 solid purple squiggles", "3 patterned orange ovals"),
        ("2 solid purple rectangles", "2 solid orange squiggles", "2 solid green ovals"),
    ],
)
def test_worked_sets(cards):
    verdict = judge(*cards)
    assert (verdict.verdict, verdict.broken) == ("set", ())


def test_a_near_miss_answers_in_the_typed_words_and_names_the_needed_card():
    verdict = judge("1 solid orange squiggle", "2 patterned purple ovals", "3 empty orange rectangles")
    assert (verdict.verdict, verdict.broken) == ("not-set", ("colour",))
    assert verdict.reason == "Not a set: two are orange and one is purple. The first two need 3 green empty rectangles."


def test_every_broken_feature_is_explained():
    verdict = judge("one teal full pill", "one red full pill", "two violet open wave")
    assert verdict.broken == ("number", "filling", "shape")
    assert "two have one symbol and one has two symbols" in verdict.reason
    assert "two have pills and one has waves" in verdict.reason


def test_counts_of_sets_in_the_deck():
    sets = find_sets(DECK)
    assert len(sets) == sum(not broken_features(three) for three in combinations(DECK, 3)) == 1080
    assert set(Counter(position for found in sets for position in found).values()) == {40}
    differing = Counter(sum(a != b for a, b in zip(DECK[i].code, DECK[j].code, strict=True)) for i, j, _ in sets)
    assert differing == {1: 108, 2: 324, 3: 432, 4: 216}
    assert len(find_sets([card for card in DECK if card.filling == "solid"])) == 117


def test_fresh_deals():
    rng = random.Random(1)
    counts = [len(find_sets(rng.sample(DECK, 12))) for _ in range(8000)]
    assert sum(counts) / len(counts) == pytest.approx(220 / 79, abs=0.05)
    assert counts.count(0) / len(counts) == pytest.approx(0.032, abs=0.006)
    assert max(counts) <= len(find_sets(cards_of(MOST_SETS_CODES))) == 14


def test_twenty_cards_can_hold_no_set_and_twenty_one_cannot():
    twenty, rng = cards_of(NO_SET_CODES), random.Random(2)
    assert not find_sets(twenty)
    assert all(find_sets([*twenty, card]) for card in DECK if card not in twenty)
    assert all(find_sets(rng.sample(DECK, 21)) for _ in range(500))


@pytest.mark.parametrize("seed", range(5))
def test_what_is_left_at_the_end_sums_to_zero(seed):
    left = random.Random(seed).sample(DECK, 81)
    while sets := find_sets(left):
        left = [card for position, card in enumerate(left) if position not in sets[0]]
    assert len(left) != 3
    assert not broken_features(left)


@pytest.mark.parametrize(
    "text",
    [
        "2 red patterned squiggles",
        "S, Double, ORANGE, dotted",
        "waves-striped-two-red",
        " 2red\tshaded  S's.\n",
        "\uff12 reds speckled wave",
    ],
)
def test_spellings_of_one_card(text):
    assert parse_card(text) == Card(2, "red", "patterned", "squiggle")


def test_every_card_reads_back_from_its_name():
    for card in (*DECK, *full_deck(Shape.RECTANGLE)):
        assert str(parse_card(str(card))) == str(card)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("2 purpel solid ovals", 'Did you mean "purple"?'),
        ("2 solid ovals", "no colour"),
        ("2 red green solid ovals", "two colours: red and green"),
        ("4 red solid ovals", "number 4"),
        ("", "no number, colour, filling or shape"),
        ("red " * 999, "too long"),
    ],
)
def test_mistyped_cards(text, named):
    with pytest.raises(CardError) as error:
        parse_card(text)
    assert named in str(error.value)


def test_a_diamond_and_its_rectangle_are_the_same_card():
    with pytest.raises(CardError, match="twice: 1 red solid diamond"):
        judge("1 red solid diamond", "one orange full bar", "2 red solid ovals")


@given(st.text() | st.lists(st.sampled_from(["2", "red", "s", "open", "ß", "²", "-", "\0", "ovals"])).map(" ".join))
def test_any_text_gives_a_card_or_the_named_error(text):
    try:
        assert parse_card(text) in DECK
    except CardError as error:
        assert "\n" not in str(error)
