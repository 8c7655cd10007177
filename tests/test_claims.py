from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from setvision import judge
from setvision.game.cards import FEATURES, full_deck
from setvision.game.phrases import asking
from setvision.game.variants import STANDARD, Variant
from setvision.game.verdict import question_of
from setvision.table.claims import judge_no_set, judge_seen
from setvision.table.naming import place_of, red_name
from setvision.table.seen import corrected, plausible_cards, reading_of, with_reading
from setvision.table.table import Table
from tests.conftest import NO_SET_CODES, cards_of
from tests.support.seen import doubted, laid_out, quad_at

ULTRASET = Variant("ultraset")


def test_a_doubt_that_could_change_the_verdict_asks_about_that_feature():
    first, second, third = laid_out(cards_of("0020 1020 2020"))
    verdict = judge_seen([first, second, doubted(third, "filling", 1)], otherwise="type it with --card")
    assert verdict.verdict == "unsure"
    assert verdict.reason == "Is card 3 solid or patterned? It is under glare. Tilt the camera, or type it with --card."


def test_a_doubt_that_cannot_change_the_verdict_is_left_out():
    first, second, third = laid_out(cards_of("0020 1020 2110"))
    verdict = judge(first, second, doubted(third, "filling", 2))
    assert (verdict.verdict, verdict.broken) == ("not-set", ("colour",))
    assert verdict.reason == "Not a set: two are red and one is green."


def test_the_needed_card_is_never_one_on_the_table():
    table = laid_out(cards_of("0000 1000 2100 2000"))
    assert "3 red empty diamonds" in judge(*(seen.card for seen in table[:3])).reason
    assert "3 red empty diamonds" not in judge_seen(table[:3], table).reason


def test_no_set_is_outright_only_when_no_plausible_reading_makes_one():
    table = laid_out(cards_of("0000 1000 2100 0111"))
    assert judge_no_set([*table[:3], doubted(table[3], "shape", 2)]).verdict == "no-set"
    table[2] = doubted(table[2], "colour", 0)
    assert judge_no_set(table).verdict == "unsure"
    assert "card 3 green or red" in judge_no_set(table).reason
    assert Table(cards=tuple(table)).headline.startswith("No set seen, but")


def test_has_set_needs_a_set_under_every_reading_and_shows_none():
    table = laid_out(cards_of("0000 1000 2000 1200"))
    table[2] = doubted(table[2], "colour", 1)
    assert judge_no_set(table[:3]).verdict == "unsure"
    assert judge_no_set(table).verdict == "has-set"
    assert judge_no_set(table).reason == "There is a set among these 4 cards. Keep looking."


def test_no_set_on_a_clear_table_and_on_an_empty_one():
    assert judge_no_set(laid_out(cards_of(NO_SET_CODES)[:12])).reason == "No set among these 12 cards."
    assert judge_no_set([]).verdict == "unsure"


def test_an_unsure_verdict_carries_its_question_as_data():
    first, second, third = laid_out(cards_of("0020 1020 2020"))
    verdict = judge_seen([first, second, doubted(third, "colour", 2)], red="orange")
    question = question_of(verdict)
    assert not verdict
    assert (question.card_id, question.feature, list(question.choices)) == (3, "colour", cards_of("2020 2220"))
    assert asking(question, "orange", "the last card") == "Is the last card orange or purple?"
    assert verdict.reason.startswith("Is card 3 orange or purple?")


@st.composite
def doubtful_tables(draw, least, most):
    """Cards that differ in three features only, so that good takes are common, and a few of them in doubt."""
    table = laid_out(draw(st.lists(st.sampled_from(full_deck()[:27]), min_size=least, max_size=most, unique=True)))
    for index, feature in draw(st.lists(st.tuples(st.integers(0, len(table) - 1), st.integers(0, 3)), max_size=3)):
        other = (table[index].card.code[feature] + draw(st.integers(1, 2))) % 3
        table[index] = doubted(table[index], FEATURES[feature], other)
    return table


@pytest.mark.parametrize("variant", [STANDARD, ULTRASET], ids=lambda variant: variant.name)
@given(table=doubtful_tables(4, 6))
def test_a_firm_ruling_holds_under_every_plausible_reading(variant, table):
    holds_one = {bool(variant.find(reading)) for reading in product(*map(plausible_cards, table))}
    expected = "unsure" if len(holds_one) == 2 else "has-set" if True in holds_one else "no-set"
    assert judge_no_set(table, variant=variant).verdict == expected
    for take in combinations(table, variant.take):
        good = {variant.is_take(reading) for reading in product(*map(plausible_cards, take))}
        verdict = judge_seen(take, table, variant=variant)
        if verdict.verdict == "unsure":
            assert not next(seen for seen in take if seen.id == question_of(verdict).card_id).certain
        else:
            assert good == {bool(verdict)}


def test_doubt_in_an_ultraset_matters_only_where_it_could_change_the_verdict():
    *three, last = laid_out(cards_of("0021 2021 1121 1221"))
    assert judge(*three, last).verdict == "set"
    assert judge(*three, doubted(last, "filling", 1)).reason.startswith("Is card 4 solid or patterned?")
    *three, last = laid_out(cards_of("0021 2021 1121 1220"))
    assert judge(*three, doubted(last, "filling", 1)).broken == ("shape",)


def test_no_set_is_not_outright_until_each_unread_place_is_typed_in():
    cards = cards_of(NO_SET_CODES)
    table = Table(size_wh=(900, 600), cards=tuple(laid_out(cards[:10])), unread=(quad_at(3, 1), quad_at(3, 2)))
    assert table.judge_no_set().verdict == "unsure"
    assert table.headline == "No set seen, but there may be 2 more cards that I cannot read."
    assert "2 cards that I cannot read, at the middle and the bottom of the picture" in table.warnings[0]
    assert table.to_json(None)["unread"][0] == [[382, 256], [438, 256], [438, 344], [382, 344]]
    table = replace(table, cards=corrected(table.cards, None, cards[10]))
    assert table.judge_no_set().verdict == "unsure"
    table = replace(table, cards=corrected(table.cards, None, cards[11]))
    assert (table.judge_no_set().verdict, table.warnings, table.to_json(None)["unread"]) == ("no-set", (), [])


def test_an_unread_place_leaves_a_set_standing_and_no_needed_card_named():
    table = Table(size_wh=(900, 600), cards=tuple(laid_out(cards_of("0000 1000 2000 2100"))), unread=(quad_at(1, 1),))
    assert table.judge_no_set().verdict == "has-set"
    assert table.headline == "1 set among these 4 cards. There may be 1 more card that I cannot read."
    assert "need" not in table.judge([*table.cards[:2], table.cards[3]]).reason


def test_red_ink_has_one_name_for_the_whole_table():
    def with_hues(*hues):
        table = laid_out(cards_of("0000 1000 2000")[: len(hues)])
        return [with_reading(seen, replace(reading_of(seen), hue=hue)) for seen, hue in zip(table, hues, strict=True)]

    assert red_name(with_hues(22, 9, 19)) == "orange"
    assert red_name(with_hues(2, 21, 12)) == "red"
    assert red_name(with_hues(None)) is red_name(laid_out(cards_of("0100"))) is None


def test_a_hint_says_where_each_card_lies_and_what_it_is():
    table = laid_out(cards_of("0201 0111 1011 1221 2001 0100 0102 2122 1101"))
    assert Table(cards=tuple(table), red="orange").summary(2) == (
        "3 sets among these 9 cards. Cards 1 and 5 are in a set together "
        "(top row, left: one empty purple oval; middle row, middle: three empty orange ovals)."
    )
    assert "are in an UltraSet together" in Table(cards=tuple(table), variant=ULTRASET).summary(3)


def test_places_in_a_grid_and_in_a_scatter():
    table = laid_out(full_deck()[:15])
    assert [place_of(seen, table) for seen in table[2::3]] == [
        f"bottom row, {column}"
        for column in ("left", "second from the left", "middle", "second from the right", "right")
    ]
    spots = [(2, 0), (0, 0.3), (3.2, 0.5), (1, 0.8), (2.2, 1.2), (4, 1.4), (0.2, 1.8), (3, 2.1), (1.7, 2.4)]
    scatter = [replace(seen, corners=quad_at(*spot)) for seen, spot in zip(table, spots, strict=False)]
    assert [place_of(scatter[index], scatter) for index in (0, 4, 6)] == [
        "near the top",
        "near the middle",
        "near the bottom left",
    ]
    assert place_of(table[0], table[:1]) == ""
