"""Rendered pictures of what webcams do to ink, and of the things that live on a games table."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import setvision
from setvision.game.cards import Colour, Shape, full_deck
from setvision.pictures.arrays import UNIT_SQUARE, warped
from setvision.table.seen import Doubt, reading_of
from setvision.vision.finder import find_outlines
from setvision.vision.pipeline import Memory, see, see_at
from tests.test_hard_reading import faces_of, places_of, table_of
from tests.test_reading import dealt, names
from training.render import layouts, printed, sensor
from training.render.backs import random_back
from training.render.canvas import Canvas
from training.render.faces import draw_face, random_printing
from training.render.surfaces import wood_surface
from training.render.tables import fitted_view, render_table

THIN_INK = [card for card in full_deck() if card.filling != "solid" and card.number < 3 and card.shape != "squiggle"]
DIM_AND_YELLOW = np.array([0.6, 0.72, 0.76])


def fine_printing(seed):
    printing = random_printing(np.random.default_rng(seed), Shape.DIAMOND)
    return replace(printing, pattern_period=1, pattern_cover=0.25, stroke=0.7, stripe_radians=0)


def before_the_sensor(cards, seed, card_px=150):
    """A table under dim yellow light, sampled as sharply as a webcam does, and its cards' corners."""
    rng, printing = np.random.default_rng(seed), fine_printing(seed)
    canvas, view = Canvas(wood_surface(rng, (1280, 720))), layouts.camera_view((1280, 720), card_px, 25, 900)
    corners = [warped(place, view) for place in layouts.grid(rng, len(cards), 8, gap=12, untidiness=0.5)]
    for card, outline in zip(cards, corners, strict=True):
        canvas.lay(draw_face(rng, card, printing, 2 * card_px), outline)
    return cv2.convertScaleAbs(canvas.picture * DIM_AND_YELLOW), corners


def tally(found, cards, corners):
    """How many are right, certain, and certain but wrong."""
    right = [seen.card == cards[places_of([seen.corners], corners)[0]] for seen in found]
    certain = [is_right for seen, is_right in zip(found, right, strict=True) if seen.certain]
    return sum(right), len(certain), certain.count(False)


def behind_a_mosaic(rng, picture):
    return sensor.with_grey_detail(rng, sensor.through_mosaic(rng, picture))


FAULTS = {
    "mosaic": behind_a_mosaic,
    "skipped lines": lambda rng, picture: behind_a_mosaic(rng, sensor.with_lines_skipped(rng, picture)),
    "video": lambda rng, picture: sensor.through_video(sensor.with_grey_detail(rng, picture), 25),
    "overexposure": lambda rng, picture: sensor.overexposed(rng, cv2.GaussianBlur(picture, (0, 0), 1)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_thin_ink_through_a_webcam(fault):
    counts = np.zeros(3, int)
    for seed in range(3):
        picture, corners = before_the_sensor(THIN_INK, seed)
        counts += tally(setvision.find(FAULTS[fault](np.random.default_rng(seed), picture)).cards, THIN_INK, corners)
    right, _, certain_but_wrong = counts
    assert certain_but_wrong == 0
    assert right >= 60


def with_stripes_of(card, other_ink, printing):
    """A face whose outline is in the card's own ink, and whose stripes are in another."""
    rng = np.random.default_rng(0)
    stripes = draw_face(rng, replace(card, colour=other_ink), printing, 260)
    outline = draw_face(rng, replace(card, filling=type(card.filling)("empty")), printing, 260)
    is_outline = np.abs(outline.astype(int) - outline[0, 0]).max(axis=2) > 25
    return np.where(is_outline[..., None], outline, stripes)


@pytest.fixture(scope="module")
def two_coloured():
    """A table whose last card has a red outline and purple stripes, and the same table without that card."""
    odd = setvision.parse_card("2 red patterned oval")
    printing = replace(fine_printing(3), stroke=1.4, pattern_cover=0.14)
    others = [card for card in dealt(13, 4) if card.code[::2] != odd.code[::2] or card.shape != odd.shape][:11]
    faces = [draw_face(np.random.default_rng(0), card, printing, 260) for card in others]
    return table_of([*faces, with_stripes_of(odd, Colour.PURPLE, printing)])[0], table_of([*faces, None])[0], odd


def test_ink_is_what_the_outline_shows_and_a_filling_that_disagrees_is_a_doubt(two_coloured):
    picture, _, odd = two_coloured
    result = setvision.find(picture)
    assert result.cards[-1].card == odd
    assert [seen.certain for seen in result.cards] == [True] * 11 + [False]
    assert "Card 12 shows two colours. Move the camera closer." in result.warnings


def test_a_film_settles_it_by_the_inks_that_it_has_seen(two_coloured):
    picture, earlier, odd = two_coloured
    outlines, strengths = find_outlines(picture)
    last = [outlines.mean(axis=1).sum(axis=1).argmax()]

    def read_alone(memory):
        [seen] = see_at(picture, outlines[last], strengths[last], memory).cards
        return seen.card, seen.certain

    fresh, knowing, in_other_light = Memory(), Memory(), Memory()
    see(earlier, memory=knowing)
    see(cv2.convertScaleAbs(earlier * np.array([0.6, 0.85, 1])), memory=in_other_light)
    assert read_alone(knowing) == (odd, True)
    assert read_alone(in_other_light) == (odd, False)
    assert [read_alone(fresh) for _ in range(3)] == [(odd, False)] * 3


def test_dull_ink_under_a_warm_lamp_is_not_called_orange():
    def word(ink_bgr):
        printing = fine_printing(0)
        printing = replace(printing, inks=printing.inks | {Colour.RED: ink_bgr})
        reds = [card for card in full_deck() if card.colour == "red" and card.filling == "solid"]
        return setvision.find(render_table(reds, printing=printing).picture_bgr).to_json()["cards"][0]["colour_name"]

    assert (word((10, 60, 160)), word((20, 110, 240))) == ("red", "orange")


def beside_the_layout(thing, cards, seed):
    rng = np.random.default_rng(seed)
    places = layouts.grid(rng, 12, 4, gap=14, untidiness=0.6)
    place = (UNIT_SQUARE - 0.5) * thing.size_mm + (170 + thing.size_mm[0] / 2, 0)
    view, canvas = (
        fitted_view(np.concatenate([*places, place]), (1280, 720), 20, 0.92),
        Canvas(wood_surface(rng, (1280, 720))),
    )
    canvas.lay(thing.face_bgr, warped(place, view), rounding=0.02)
    for face, each in zip(faces_of(cards, seed), places, strict=True):
        canvas.lay(face, warped(each, view))
    return cv2.GaussianBlur(canvas.picture, (0, 0), 0.5)


@pytest.mark.parametrize("draw", [printed.box_lid, printed.rule_sheet, printed.phone])
@pytest.mark.parametrize("seed", range(3))
def test_pictures_of_cards_are_never_certain(draw, seed):
    cards, memory = dealt(12, seed), Memory()
    picture = beside_the_layout(draw(np.random.default_rng(seed)), cards, seed)
    found = see(picture, memory=memory).cards
    assert names(seen for seen in found if seen.certain) == names(cards)
    assert {reading_of(seen).doubt for seen in found} <= {None, Doubt.MAYBE_NO_CARD}
    for corners, strength in zip(*find_outlines(picture, 600), strict=True):
        alone = see_at(picture, corners[None], strength[None], memory).cards
        assert {seen.card for seen in alone if seen.certain} <= set(cards)


@pytest.mark.parametrize("seed", range(4))
def test_backs_are_found_where_no_face_shows(seed):
    sight = see(table_of([random_back(np.random.default_rng(seed))] * 12, seed)[0])
    assert (len(sight.cards), len(sight.face_down)) == (0, 12)


def test_three_symbols_are_certain_when_only_the_cards_end_is_cut_off():
    card = setvision.parse_card("3 purple solid oval")
    table = render_table([card, *dealt(5)], tilt_degrees=0)
    top, bottom = table.corners[0][:, 1].min(), table.corners[0][:, 1].max()

    def first_card(hidden):
        return setvision.find(table.picture_bgr[round(top + hidden * (bottom - top)) :]).cards[0]

    assert (first_card(0.17).card, first_card(0.17).certain) == (card, True)
    assert not first_card(0.42).certain


def test_the_far_row_is_found_from_a_very_low_camera():
    cards = dealt(12, 6)
    assert names(setvision.find(render_table(cards, seed=6, tilt_degrees=75, fill=0.7).picture_bgr).cards) == names(
        cards
    )


def test_dense_stripes_that_blur_to_a_tint_are_settled_by_the_decks_other_cards():
    printing = replace(fine_printing(0), pattern_period=1.8, pattern_cover=0.5)
    greens = [card for card in full_deck() if card.colour == "green" and card.filling != "empty"]
    near = render_table(greens, printing=printing).picture_bgr
    far = cv2.GaussianBlur(render_table(greens, printing=printing, fill=0.55).picture_bgr, (0, 0), 0.9)
    memory = Memory()
    see(near, memory=memory)
    corners, strengths = find_outlines(far)
    alone, knowing = (
        [seen for at in range(len(corners)) for seen in see_at(far, corners[[at]], strengths[[at]], known).cards]
        for known in (None, memory)
    )
    assert names(knowing) == names(greens)
    assert sum(seen.certain for seen in knowing) > sum(seen.certain for seen in alone)
