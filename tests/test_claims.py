from setvision import judge
from setvision.table.claims import judge_no_set, judge_seen
from setvision.table.hints import summary
from tests.conftest import NO_SET_CODES, cards_of
from tests.support.seen import doubted, laid_out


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
    assert summary(table, (), None).startswith("No set seen, but")


def test_has_set_needs_a_set_under_every_reading_and_shows_none():
    table = laid_out(cards_of("0000 1000 2000 1200"))
    table[2] = doubted(table[2], "colour", 1)
    assert judge_no_set(table[:3]).verdict == "unsure"
    assert judge_no_set(table).verdict == "has-set"
    assert judge_no_set(table).reason == "There is a set among these 4 cards. Keep looking."


def test_no_set_on_a_clear_table_and_on_an_empty_one():
    assert judge_no_set(laid_out(cards_of(NO_SET_CODES)[:12])).reason == "No set among these 12 cards."
    assert judge_no_set([]).verdict == "unsure"
