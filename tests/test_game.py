import random
import subprocess
import sys
from collections import Counter
from itertools import combinations, permutations
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from setvision import Card, CardError, SetvisionError, judge, parse_card
from setvision.game.cards import FEATURES, Shape, full_deck
from setvision.game.notation import RED_NAMES, name_of, parse_worded, spoken_name, standard_words
from setvision.game.phrases import rows_of
from setvision.game.reasons import PAIRINGS, best_pairing, paired
from setvision.game.solver import broken_features, find_sets, find_ultrasets
from setvision.game.typed import deck, sets, third
from setvision.game.variants import Variant
from setvision.table.naming import where_and_what
from tests.conftest import MOST_SETS_CODES, NO_SET_CODES, cards_of
from tests.support.seen import laid_out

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
    every = find_sets(DECK)
    assert comb(len(DECK), 3) == 85_320
    assert not broken_features(DECK)
    assert len(every) == sum(not broken_features(three) for three in combinations(DECK, 3)) == 1080
    assert set(Counter(position for found in every for position in found).values()) == {40}
    differing = Counter(sum(a != b for a, b in zip(DECK[i].code, DECK[j].code, strict=True)) for i, j, _ in every)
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
    while found := find_sets(left):
        left = [card for position, card in enumerate(left) if position not in found[0]]
    assert len(left) != 3
    assert not broken_features(left)


@pytest.mark.parametrize(
    "text",
    [
        "2 red patterned squiggles",
        "S, Double, ORANGE, dotted",
        "waves-striped-two-red",
        "two orange S-shaped squiggles with stripes",
        "Card 7: 2 red speckled S shapes",
        "red: 2 striped waves",
        " 2red\tshaded  S's.\n",
        "\uff12 reds speckled wave",
    ],
)
def test_spellings_of_one_card(text):
    assert parse_card(text) == Card(2, "red", "patterned", "squiggle")


def test_every_card_reads_back_from_each_of_its_names():
    for card in (*DECK, *full_deck(Shape.RECTANGLE)):
        names = [str(card), *(name(card, red) for name in (name_of, spoken_name) for red in RED_NAMES)]
        assert {str(parse_card(name)) for name in names} == {str(card)}


TYPED = st.tuples(
    st.sampled_from(["1", "one", "single", "two", "double", "3", "triple"]),
    st.sampled_from(["red", "orange", "teal", "green", "blue", "navy"]),
    st.sampled_from(["open", "outline", "stripes", "speckled", "full", "solid"]),
    st.sampled_from(["rhombi", "box", "ellipse", "pills", "S", "S-shaped", "wave"]),
).map(" ".join)


@given(st.lists(TYPED, min_size=2, max_size=2, unique_by=parse_card), TYPED)
def test_the_card_that_a_reason_names_can_be_typed_back_and_makes_the_set(pair, other):
    assert parse_card(str(parse_worded(other))) == parse_card(other)
    needed = third(*pair)
    near_miss = Card(needed.number % 3 + 1, needed.colour, needed.filling, needed.shape)
    if near_miss not in map(parse_card, pair):
        assert parse_card(judge(*pair, near_miss).reason.partition("The first two need ")[2]) == needed


@given(st.lists(st.sampled_from(DECK), min_size=1, max_size=40, unique=True), st.sampled_from(RED_NAMES))
def test_a_hint_can_be_typed_back(cards, red):
    table = laid_out(cards)
    assert [parse_card(where_and_what(seen, table, red)) for seen in table] == cards


@given(TYPED)
def test_a_card_is_built_from_the_words_that_can_be_typed(text):
    assert repr(Card(*text.split())) == repr(parse_card(text))


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ((4, "red", "solid", "oval"), "not 4"),
        ((None, "red", "solid", "oval"), "not None"),
        ((1, "solid", "red", "oval"), '"solid" is not a colour'),
        ((1, "red", "solid", "ovel"), 'Did you mean "oval"'),
        ((1, "red", None, "oval"), "none"),
    ],
)
def test_a_card_is_not_built_from_other_words(words, named):
    with pytest.raises(CardError, match=named):
        Card(*words)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("2 purpel solid ovals", 'Did you mean "purple"?'),
        ("2 solid ovals", "no colour"),
        ("2 red green solid ovals", "two colours: red and green"),
        ("2 red solid S-shaped ovals", "two shapes: S and oval"),
        ("2 red solid ovals: 3 green open waves", "two numbers"),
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


def test_a_verdict_is_true_only_when_the_claim_holds():
    assert judge(*cards_of("0000 1000 2000"))
    assert not judge(*cards_of("0000 1000 2100"))


def test_a_row_for_each_feature():
    rows = rows_of([standard_words(card, "orange") for card in cards_of("0022 1212 2002")], "orange")
    assert [(row.feature, row.holds, row.summary) for row in rows] == [
        ("number", True, "all different"),
        ("colour", False, "two and one"),
        ("filling", True, "all different"),
        ("shape", True, "all the same"),
    ]
    assert (rows[1].words, rows[1].phrase) == (("orange", "purple", "orange"), "two are orange and one is purple")


def test_the_deck_holds_63180_ultrasets_and_four_cards_pair_up_in_one_way_at_most():
    found = find_ultrasets(DECK)
    assert len(found) == len(set(map(frozenset, found))) == 63_180


@pytest.mark.parametrize("seed", range(3))
def test_ultrasets_are_the_fours_whose_pairs_one_card_completes(seed):
    table = random.Random(seed).sample(DECK, 12)
    by_the_rule = {
        frozenset(four)
        for four in combinations(table, 4)
        if any(not broken_features([*order[:2], third(*order[2:])]) for order in permutations(four))
    }
    found = sets(table, "UltraSet")
    assert {frozenset(four) for four in found} == by_the_rule != set()
    assert all(third(a, b) == third(c, d) for a, b, c, d in found)
    assert all(bool(judge(*four)) == (frozenset(four) in by_the_rule) for four in combinations(table, 4))


def test_an_ultraset_shows_its_pairs_and_their_link():
    verdict = judge("1 orange full pill", "2 green full pills", "3 orange full pills", "2 purple full pills")
    assert verdict.reason == (
        "An UltraSet: the pair (1 orange full pill with 3 orange full pills) and the pair "
        "(2 green full pills with 2 purple full pills) both need 2 orange full pills."
    )
    fields = verdict.to_json()
    assert [[card["number"] for card in pair] for pair in fields["pairs"]] == [[1, 3], [2, 2]]
    assert fields["link"] == {"number": 2, "colour": "red", "filling": "solid", "shape": "oval"}


def test_four_cards_that_fail_are_explained_by_their_nearest_pairing():
    four = cards_of("0021 1121 2021 1220")
    verdict = judge(*four)
    assert (verdict.verdict, verdict.broken, best_pairing(four).link) == ("not-set", ("shape",), None)
    assert min(len(paired(four, order).broken) for order in PAIRINGS) == 1
    assert verdict.reason.endswith("At best, one pair needs ovals and the other squiggles.")
    assert [row.holds for row in rows_of(list(map(standard_words, four)))] == [True, True, True, False]
    with pytest.raises(CardError, match="An UltraSet is 4 cards, not 3"):
        judge(*four[:3], variant="ultraset")


@pytest.mark.parametrize("feature", range(len(FEATURES)))
def test_any_one_feature_may_be_fixed_for_a_quick_start(feature):
    for value in range(3):
        cards = Variant(layout=9, fixed=(feature, value)).deck()
        assert (len(cards), len(sets(cards)), broken_features(cards)) == (27, 117, ())


def test_deck_third_and_sets_take_typed_and_seen_cards():
    assert len(set(deck())) == 81
    assert str(third("1 empty green rectangle", parse_card("2 solid purple waves"))) == "3 red patterned ovals"
    assert str(third("1 red open bar", "2 red open bars")) == "3 red empty rectangles"
    assert len(sets(laid_out(cards_of(MOST_SETS_CODES)))) == 14
    assert sets(f"{number} red open waves" for number in (1, 2, 3)) == [tuple(cards_of("0002 1002 2002"))]
    assert sets([]) == []


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: third("1 red open s", "one orange empty squiggle"), "twice"),
        (lambda: sets([*DECK[:3], DECK[0]]), "twice"),
        (lambda: sets("1 red open s"), "list of cards"),
        (lambda: sets([1, 2, 3]), "not int"),
        (lambda: sets(DECK, "superset"), "set or ultraset"),
    ],
)
def test_what_is_no_list_of_cards_is_named(call, named):
    with pytest.raises(SetvisionError, match=named):
        call()


def test_the_game_alone_needs_no_opencv():
    program = "import sys; from setvision.game.typed import *; sets(deck()); print({'cv2', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
