"""What the pictures show, checked by their pixels."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from setvision.api.photo import picture_of, result_of, table_of
from setvision.game.cards import full_deck
from setvision.game.variants import Variant
from setvision.geometry import centre
from setvision.overlay import marks, ruling, sheets
from setvision.overlay.tags import set_colours
from setvision.overlay.text import AMBER
from setvision.table.claims import judge_seen
from setvision.table.seen import known_card
from setvision.table.table import Table
from tests.conftest import MOST_SETS_CODES, cards_of
from tests.support.seen import doubted, laid_out


def paint(card_id):
    return (7, 30 + 2 * card_id, 240)  # Bright, since the crop of a dim card is brightened.


def painted(cards, size_wh=(1000, 640), **others):
    """A picture in which each card is one colour of its own, so that its crops can be told, and its answer."""
    picture = np.full((*size_wh[::-1], 3), 110, np.uint8)
    for seen in cards:
        cv2.fillConvexPoly(picture, np.array(seen.corners, np.int32), paint(seen.id))
    return picture, Table(size_wh=size_wh, cards=tuple(cards), **others)


def patches(picture, colour, least=150):
    """The centres of the patches of exactly this colour."""
    _, _, stats, centres = cv2.connectedComponentsWithStats(cv2.inRange(picture, colour, colour))
    return [
        tuple(middle) for middle, area in zip(centres[1:], stats[1:, cv2.CC_STAT_AREA], strict=True) if area >= least
    ]


def crops_in(picture, cards):
    """The ids of the cards whose crops show, row by row."""
    found = [(round(y), x, seen.id) for seen in cards for x, y in patches(picture, paint(seen.id))]
    return [card_id for *_, card_id in sorted(found)]


def sheet(picture, answer, hint=None, only=None, strip=True):
    return sheets.answer_sheet(picture, answer, hint, only, strip, explain=False)


@pytest.mark.parametrize("size_wh", [(1000, 640), (700, 1000)])
@pytest.mark.parametrize(("variant", "count"), [("set", 12), ("set", 3), ("ultraset", 7)])
def test_the_strip_shows_each_set_as_its_own_cards(size_wh, variant, count):
    picture, answer = painted(laid_out(cards_of(MOST_SETS_CODES)[:count]), size_wh, variant=Variant(variant))
    drawn = sheet(picture, answer)
    drawn[: size_wh[1], : size_wh[0]] = 0
    assert crops_in(drawn, answer.cards) == [seen.id for found in answer.sets for seen in found] != []
    assert sheet(picture, answer, strip=False).shape == sheet(picture, answer, hint=3).shape == picture.shape


def test_one_set_alone_is_the_only_one_lit_and_in_the_strip():
    picture, answer = painted(laid_out(cards_of(MOST_SETS_CODES)))
    drawn, ids = sheet(picture, answer, only="k"), [seen.id for seen in answer.sets[10]]
    assert sorted(crops_in(drawn[:, :1000], answer.cards)) == crops_in(drawn[:, 1000:], answer.cards) == ids


def test_no_two_sets_share_a_colour_and_amber_is_only_for_doubt():
    assert len(set(set_colours(4))) == 4
    table = laid_out(cards_of(MOST_SETS_CODES))
    for count in (6, 12):
        drawn = sheet(*painted(table[:count]), strip=False)
        assert not patches(drawn, AMBER, 5)
        assert bool(patches(drawn, set_colours(1)[0], 20)) == (count == 6)
    assert patches(sheet(*painted([doubted(table[0], "shape", 1), *table[1:]]), strip=False), AMBER, 5)


@pytest.mark.parametrize("strip", [True, False])
def test_the_picture_says_when_it_shows_only_some_sets_even_with_no_free_corner(strip, monkeypatch):
    written, write = [], marks.paragraph
    for module in ("marks", "strip"):
        monkeypatch.setattr(
            f"setvision.overlay.{module}.paragraph",
            lambda text, *rest: written.append(text) or write(text, *rest) * 0 + 3,
        )
    outline = np.array([(0, 0), (70, 0), (70, 106), (0, 106)])
    table = [
        known_card(index + 1, card, tuple(map(tuple, (outline + np.divmod(index, 9) * np.array([71, 107])).tolist())))
        for index, card in enumerate(full_deck())
    ]
    assert patches(sheet(*painted(table, (640, 964)), strip=strip), (3, 3, 3), 2000)
    assert written[-1] == "1080 sets among these 81 cards. Only the first 26 of 1080 are shown."


def test_backs_unread_places_and_chosen_cards_are_marked_where_they_lie():
    *table, last = laid_out(cards_of("0000 1000 2100 1111 2221 0120 1212"))
    picture, answer = painted(table)
    x, y = map(round, centre(last.corners))
    looks = [
        sheet(picture, replace(answer, **place))[y - 50 : y + 50, x - 30 : x + 30]
        for place in ({}, {"face_down": (last.corners,)}, {"unread": (last.corners,)})
    ]
    assert [(look != looks[0]).any(axis=2).mean() > 0.15 for look in looks] == [False, True, True]
    assert [bool(patches(look, AMBER, 20)) for look in looks] == [False, False, True]
    plain, chosen = (marks.Marks((1000, 640), [last], chosen=ids).over(picture) for ids in ((), [last.id]))
    assert (plain != chosen).any(axis=2).sum() > 0.4 * 56 * 88


@pytest.mark.parametrize(
    ("codes", "doubt", "red_rows"),
    [
        ("0000 1000 2000", None, []),
        ("0000 1000 2100", None, [1]),
        ("0000 0001 2102", None, [0, 1]),
        ("0000 1000 2110", "filling", [1]),
        ("0000 1000 2100", "colour", []),
        ("0021 1121 2021 1220", None, [3]),
    ],
)
def test_a_ruling_shows_the_cards_large_and_marks_only_the_rows_that_surely_break(codes, doubt, red_rows):
    take = laid_out(cards_of(codes))
    variant = Variant("set" if len(take) == 3 else "ultraset")
    if doubt:
        take[2] = doubted(take[2], doubt, 0)
    drawn = ruling.ruling_picture(painted(take)[0], take, judge_seen(take, variant=variant), Table(variant=variant))
    assert all(patches(drawn, paint(seen.id), 50_000) for seen in take)
    grounds = drawn[-4 * 58 + 2 :: 58, 1].astype(int)
    assert [row for row, (blue, _, red) in enumerate(grounds) if red > blue + 100] == red_rows


@pytest.mark.parametrize("size_wh", [(1, 1), (3000, 2), (2, 3000), (2400, 300), (300, 2400)])
def test_any_shape_of_picture_can_be_drawn(size_wh):
    typed = tuple(known_card(index + 1, card) for index, card in enumerate(cards_of(MOST_SETS_CODES)))
    result = result_of("odd", np.zeros((*size_wh[::-1], 3), np.uint8), Table(size_wh=size_wh, cards=tuple(typed)))
    plain = result.draw()
    assert np.prod(result.draw(strip=True, only="B").size) > np.prod(plain.size)
    assert np.prod(result.draw(strip=True).size) > np.prod(plain.size)
    assert len(sheets.verdict_sheet(picture_of(result), table_of(result), [1, 2, 4], result.judge(1, 2, 4))) > 600


def test_a_typed_card_is_drawn_where_there_is_no_crop():
    *two, typed = laid_out(cards_of("0000 1000 2000"))
    picture, answer = painted(two)
    answer = replace(answer, cards=(*two, replace(typed, corners=())))
    for drawn in (
        sheet(picture, answer)[:, 1000:],
        sheets.verdict_sheet(picture, answer, [1, 2, 3], answer.judge(answer.cards)),
    ):
        assert crops_in(drawn, two) == [1, 2]
        assert patches(drawn, (255, 255, 255), 3000)
