"""From a rendered picture to its cards."""

import cv2
import numpy as np
import pytest
import skimage.data

import setvision
from setvision.game.cards import Shape, full_deck
from setvision.geometry import centre, off_centre
from setvision.pictures.arrays import warped
from tests.conftest import MOST_SETS_CODES, cards_of
from tests.support.hiding import covered_by_degrees
from training.render import layouts
from training.render.canvas import Canvas
from training.render.chance import smooth_noise
from training.render.faces import add_wear, draw_face, random_printing
from training.render.props import card_back, playing_card
from training.render.surfaces import wood_surface
from training.render.tables import fitted_view, render_table

EDITIONS = [Shape.DIAMOND, Shape.RECTANGLE]


def dealt(count, seed=0, angular=Shape.DIAMOND):
    deck = full_deck(angular)
    return [deck[index] for index in np.random.default_rng(seed).permutation(81)[:count]]


def names(cards):
    return sorted(map(str, cards))


@pytest.mark.parametrize("reader", ["both", "measured", "learned"])
@pytest.mark.parametrize("angular", EDITIONS)
def test_all_81_cards_in_one_picture(angular, reader):
    deck = full_deck(angular)
    result = setvision.find(render_table(deck, (2400, 1600), seed=1).picture_bgr, reader=reader)
    assert [str(seen) for seen in result.cards] == [str(card) for card in deck]
    assert len(result.sets) == 1080


@pytest.mark.parametrize(("count", "tilt"), [(1, 0), (3, 30), (12, 10), (12, 55), (12, 65), (15, 40), (21, 20)])
@pytest.mark.parametrize("angular", EDITIONS)
def test_whole_tables(count, tilt, angular):
    cards = dealt(count, count + tilt, angular)
    table = render_table(cards, seed=tilt, tilt_degrees=tilt, fill=0.97 if count == 1 else 0.9)
    result = setvision.find(table.picture_bgr)
    assert names(result.cards) == names(cards)
    assert all(seen.certain for seen in result.cards)
    for seen in result.cards:
        assert off_centre(table.corners[cards.index(seen.card)].tolist(), centre(seen.corners)) < 0.15


@pytest.mark.parametrize("layout", ["scattered", "touching", "fanned", "on white", "small"])
def test_awkward_layouts(layout):
    rng = np.random.default_rng(3)
    options = {
        "scattered": {"places": layouts.scatter(rng, 12, 240, 105)},
        "touching": {"places": layouts.grid(rng, 12, 4, gap=0, untidiness=0)},
        "fanned": {"places": layouts.fan(3, 0.55, 100)},
        "on white": {"surface_bgr": np.full((720, 1280, 3), 228, np.uint8)},
        "small": {"fill": 0.3},
    }[layout]
    cards = dealt(len(options.get("places", range(12))))
    assert names(setvision.find(render_table(cards, **options).picture_bgr).cards) == names(cards)


@pytest.mark.parametrize("gains", [(0.2, 0.2, 0.2), (0.55, 0.8, 1.05), (1.05, 0.85, 0.6), "shadows"])
def test_any_light(busy_table, gains):
    if gains == "shadows":
        gains = np.where(smooth_noise(np.random.default_rng(0), (1280, 720), (300, 300)) > 0, 0.5, 1)[..., None]
    lit = cv2.convertScaleAbs(busy_table.picture_bgr * np.array(gains))
    assert names(setvision.find(lit).cards) == names(cards_of(MOST_SETS_CODES))


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_turning_and_mirroring_change_no_reading(turns, mirrored):
    cards = dealt(12, 8)
    picture = np.rot90(render_table(cards, seed=8).picture_bgr, turns)
    assert names(setvision.find(picture[:, ::-1] if mirrored else picture).cards) == names(cards)


@pytest.mark.parametrize("seed", range(4))
def test_a_hidden_symbol_never_gives_a_certain_wrong_reading(seed):
    certain = 0
    for card, picture in covered_by_degrees(seed, cards=4):
        readings = [seen.card for seen in setvision.find(picture).cards if seen.certain]
        assert set(readings) <= {card}
        certain += len(readings)
    assert certain


@pytest.mark.parametrize(
    "name", ["astronaut", "coffee", "chelsea", "rocket", "logo", "colorwheel", "page", "brick", "coins"]
)
def test_no_cards_in_ordinary_photos(name):
    picture = getattr(skimage.data, name)()
    result = setvision.find(picture if picture.ndim == 2 else picture[..., 2::-1])
    assert not result.cards
    assert "No cards found" in result.warnings[-1]


@pytest.mark.parametrize("draw", [playing_card, card_back])
@pytest.mark.parametrize("seed", [0, 1, 2, 19, 43])
def test_no_cards_among_playing_cards_and_backs(draw, seed):
    rng = np.random.default_rng(100 + seed)
    places = layouts.grid(rng, 12, 4, gap=14, untidiness=1)
    view, canvas = fitted_view(np.concatenate(places), (900, 720), 15, 0.9), Canvas(wood_surface(rng, (900, 720)))
    for place in places:
        canvas.lay(draw(rng), warped(place, view))
    assert not setvision.find(canvas.picture).cards


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [
        (lambda picture: picture // 6, "too dark. Add light"),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 4), "blurred"),
        (lambda picture: picture[:, 395:], "cut off at the left"),
        (lambda picture: cv2.resize(picture, None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA), "too far away"),
        (lambda picture: cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), "no colour"),
    ],
)
def test_warnings_say_what_to_do(busy_table, spoil, warning):
    assert setvision.find(busy_table.picture_bgr).warnings == ()
    assert warning in " ".join(setvision.find(spoil(busy_table.picture_bgr)).warnings)


def test_glare_is_named_with_its_card(busy_table):
    x, y = busy_table.corners[6].mean(axis=0)
    rows, columns = np.ogrid[:720, :1280]
    warnings = []
    for strength in np.linspace(0.6, 0.95, 8):
        glare = strength * np.exp(-((np.hypot(columns - x, rows - y) / 90) ** 2))[..., None]
        result = setvision.find(cv2.convertScaleAbs(busy_table.picture_bgr * (1 - glare) + 255 * glare))
        assert {seen.card for seen in result.cards if seen.certain} <= set(cards_of(MOST_SETS_CODES))
        warnings += result.warnings
    assert "Card 7 is under glare. Tilt the camera." in warnings


@pytest.mark.parametrize("state", ["sleeved", "worn"])
def test_sleeved_and_worn_cards(state):
    rng, cards = np.random.default_rng(2), dealt(12, 2)
    places, printing = layouts.grid(rng, 12, 4, gap=16, untidiness=0.6), random_printing(rng, Shape.DIAMOND)
    view, canvas = fitted_view(np.concatenate(places), (900, 720), 15, 0.9), Canvas(wood_surface(rng, (900, 720)))
    for card, place in zip(cards, places, strict=True):
        face = draw_face(rng, card, printing, 240)
        if state == "worn":
            add_wear(rng, face)
        else:
            face = cv2.convertScaleAbs(cv2.copyMakeBorder(face, 5, 5, 5, 5, 0, value=(150,) * 3), alpha=0.8, beta=45)
        canvas.lay(face, warped(place, view))
    assert names(setvision.find(canvas.picture).cards) == names(cards)


def test_blur_does_not_fill_the_thin_symbols_of_far_cards():
    cards = [card for card in full_deck() if card.filling == "empty" and card.shape == "squiggle"]
    picture = cv2.GaussianBlur(render_table(cards, (640, 360), tilt_degrees=45, fill=0.5).picture_bgr, (0, 0), 0.6)
    assert [seen.filling for seen in setvision.find(picture, reader="measured").cards] == ["empty"] * 9


def test_no_card_is_certain_without_colour(busy_table):
    result = setvision.find(cv2.cvtColor(busy_table.picture_bgr, cv2.COLOR_BGR2GRAY))
    assert not any(seen.certain for seen in result.cards)


def test_a_camera_that_is_too_low_is_told_so():
    assert "Raise the camera" in " ".join(setvision.find(render_table(dealt(12), tilt_degrees=75).picture_bgr).warnings)


def test_the_same_card_twice_is_a_warning_and_no_ruling():
    cards = dealt(5)
    result = setvision.find(render_table([cards[0], *cards]).picture_bgr)
    assert any("Cards 1 and 2 read as the same card twice" in warning for warning in result.warnings)
    verdict = result.judge(1, 2, 3)
    assert verdict.verdict == "unsure"
    assert "Cards 1 and 2 both read as" in verdict.reason
