"""Rendered pictures of the kinds that mislead: odd light, bold print, covers, backs and gaps."""

import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from skimage.feature import graycomatrix

import setvision
from benchmarks.covers import cover
from benchmarks.single_cards import cropped
from setvision.game.cards import Shape, full_deck
from setvision.geometry import centre, off_centre
from setvision.pictures.arrays import warped
from setvision.table.seen import Doubt, reading_of
from setvision.vision.candidates import FrameReader, distinct_cards
from setvision.vision.certainty.doubts import barring_doubt
from setvision.vision.finder import find_outlines
from setvision.vision.measured import texture
from setvision.vision.pipeline import see, see_at
from setvision.vision.search import search
from tests.test_reading import dealt, names
from training.render import layouts
from training.render.backs import random_back
from training.render.canvas import Canvas
from training.render.faces import draw_face, random_printing
from training.render.printings import bold_printing
from training.render.screens import captured, draw_screen
from training.render.surfaces import wood_surface
from training.render.tables import fitted_view, render_table
from training.render.wear import ruled, stained

SIZE_WH = (960, 720)


def table_of(faces, seed=0):
    """A picture of up to twelve upright faces in rows of four, and their corners. None leaves a place bare."""
    rng = np.random.default_rng(seed)
    places = layouts.grid(rng, len(faces), 4, gap=14, untidiness=0.6)
    view, canvas = fitted_view(np.concatenate(places), SIZE_WH, 15, 0.9), Canvas(wood_surface(rng, SIZE_WH))
    corners = [warped(place, view) for place in places]
    for face, outline in zip(faces, corners, strict=True):
        if face is not None:
            canvas.lay(face, outline)
    return cv2.GaussianBlur(canvas.picture, (0, 0), 0.5), corners


def faces_of(cards, seed=0):
    rng = np.random.default_rng(seed)
    printing = random_printing(rng, Shape.DIAMOND)
    return [draw_face(rng, card, printing, 260) for card in cards]


def places_of(outlines, corners):
    """Which of the places in `corners` each outline lies at."""
    nearest = (np.argmin([off_centre(each.tolist(), centre(quad)) for each in corners]) for quad in outlines)
    return sorted(map(int, nearest))


@pytest.mark.parametrize("gains", [(1.25, 1.05, 0.6), (1.1, 0.8, 0.55), (0.55, 0.85, 1.15)])
def test_thin_ink_under_coloured_light_is_never_certain_and_wrong(gains):
    cards = [card for card in full_deck() if card.filling == "empty" and card.number == 1]
    printing = replace(random_printing(np.random.default_rng(1), Shape.DIAMOND), stroke=0.8)
    lit = cv2.convertScaleAbs(render_table(cards, printing=printing, fill=0.6).picture_bgr * np.array(gains))
    planes = cv2.cvtColor(lit, cv2.COLOR_BGR2YCrCb)
    planes[..., 1:] = cv2.GaussianBlur(planes, (0, 0), 2)[..., 1:]  # A webcam keeps little colour in a thin line.
    found = setvision.find(cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR)).cards
    assert len(found) == len(cards)
    assert all(seen.card == card or not seen.certain for seen, card in zip(found, cards, strict=True))
    assert {reading_of(seen).doubt for seen in found} <= {None, Doubt.TINTED, Doubt.BRIGHT, Doubt.TWICE}


@pytest.mark.parametrize("reader", ["both", "measured"])
def test_a_thick_outline_is_not_a_filling(reader):
    cards = [card for card in full_deck() if card.filling == "empty" and card.colour == "green"]
    printing = replace(bold_printing(np.random.default_rng(4)), stroke=3.2, symbol_shadow=0)
    assert names(setvision.find(render_table(cards, printing=printing).picture_bgr, reader=reader).cards) == names(
        cards
    )


@pytest.mark.parametrize("seed", range(7))
def test_screenshots(seed):
    rng = np.random.default_rng(seed)
    canvas, shown = draw_screen(rng, (1100, 1100), 130)
    found = setvision.find(captured(rng, canvas.picture, 130)).cards
    assert len(found) == len(shown)
    for seen in found:
        card = shown[places_of([seen.corners], [corners for _, corners in shown])[0]][0]
        may_be_nearly_closed = (card.filling, card.shape) == ("empty", "squiggle")
        assert seen.card == card or (may_be_nearly_closed and not seen.certain)


@pytest.mark.parametrize("angular", [Shape.DIAMOND, Shape.RECTANGLE])
def test_a_card_cropped_to_its_own_edges(angular):
    rng, cards = np.random.default_rng(5), dealt(15, 5, angular)
    table = render_table(cards, (1600, 1200), seed=5)
    for card, corners in zip(cards, table.corners, strict=True):
        assert names(setvision.find(cropped(rng, table.picture_bgr, corners)).cards) == [str(card)]


@pytest.mark.parametrize("seed", range(4))
def test_a_cover_of_the_papers_own_colour_never_gives_a_certain_wrong_reading(seed):
    rng, cards = np.random.default_rng(seed), dealt(12, seed)
    table = render_table(cards, seed=seed)
    for first in range(6):
        picture = table.picture_bgr.copy()
        for corners in table.corners[first % 3 :: 3]:
            cover(rng, picture, corners)
        certain = [seen for seen in setvision.find(picture).cards if seen.certain]
        assert len(certain) >= 6
        assert all(seen.card == cards[places_of([seen.corners], table.corners)[0]] for seen in certain)


@pytest.mark.parametrize("filling", ["empty", "patterned", "solid"])
def test_two_symbols_with_room_for_a_third_at_one_end_are_in_doubt(filling):
    three, two = faces_of([setvision.parse_card(f"{number} green {filling} oval") for number in (3, 2)])
    three[: round(0.37 * len(three))] = three[0, 0]
    assert [seen.certain for seen in setvision.find(table_of([three, two])[0]).cards] == [False, True]


def test_a_count_that_the_contours_do_not_bear_out_is_in_doubt():
    picture, _ = table_of(faces_of([setvision.parse_card("2 red empty squiggle")]))
    [card] = distinct_cards(search(FrameReader(picture)))
    one_cut_open = replace(card.measured, measurements=replace(card.measurements, count=1))
    assert barring_doubt(card, 2) is None
    all_cut_open = replace(card.measured, measurements=None)
    suspected = replace(card, learned=replace(card.learned, covered=0.1))
    assert barring_doubt(suspected, 2) is None
    for measured in (one_cut_open, all_cut_open):
        assert barring_doubt(replace(suspected, measured=measured), 2) is Doubt.COVERED


def test_a_weak_find_is_a_card_only_with_the_size_and_paper_of_the_others():
    first, *others = distinct_cards(search(FrameReader(render_table(dealt(12, 6)).picture_bgr)))
    weaker = (
        replace(first, strength=chance, learned=replace(first.learned, is_card=chance))
        for chance in 1 - np.geomspace(0.001, 0.9, 200)
    )
    weak = next(each for each in weaker if each.chance < 0.65)
    view, number = weak.view, weak.measurements.count
    yellower = replace(weak, view=replace(view, paper_bgr=view.paper_bgr * (0.8, 1, 1)))
    smaller = replace(weak, view=replace(view, corners=0.7 * view.corners + 0.3 * view.corners.mean(axis=0)))
    assert barring_doubt(weak, number, others) is None
    for candidate, table in ((weak, []), (yellower, others), (smaller, others)):
        assert barring_doubt(candidate, number, table) is Doubt.MAYBE_NO_CARD


@pytest.mark.parametrize("marks", ["stained cards", "ruled table"])
def test_marks_on_paper_are_not_called_covers(marks):
    rng, cards = np.random.default_rng(6), dealt(12, 6)
    if marks == "stained cards":
        picture, _ = table_of([stained(rng, face) for face in faces_of(cards)])
    else:
        picture = render_table(cards, surface_bgr=ruled(rng, np.full((720, 1280, 3), 228, np.uint8), 200)).picture_bgr
    found = setvision.find(picture).cards
    assert names(found) == names(cards)
    assert Doubt.COVERED not in {reading_of(seen).doubt for seen in found}


def test_a_shadows_edge_is_not_called_a_cover():
    cards = dealt(12, 7)
    picture, _ = table_of(faces_of(cards))
    rows, columns = np.ogrid[: SIZE_WH[1], : SIZE_WH[0]]
    light = 0.75 + 0.25 * np.tanh(8 * np.sin((rows + 0.3 * columns) / 55))
    found = setvision.find(cv2.convertScaleAbs(picture * light[..., None])).cards
    assert names(found) == names(cards)
    assert {reading_of(seen).doubt for seen in found} <= {None, Doubt.SHADOW}


@pytest.mark.parametrize("seed", range(4))
def test_backs_are_face_down_and_never_cards(seed):
    rng, cards = np.random.default_rng(seed), dealt(10, seed)
    faces = faces_of(cards, seed)
    picture, corners = table_of([*faces[:5], random_back(rng), *faces[5:], random_back(rng)], seed)
    sight = see(picture)
    assert names(sight.cards) == names(cards)
    assert places_of(sight.face_down, corners) == [5, 11]
    assert not sight.unread


def test_backs_at_given_outlines():
    cards = dealt(11)
    picture, corners = table_of([*faces_of(cards), random_back(np.random.default_rng(0))])
    sight = see_at(picture, *find_outlines(picture))
    assert names(sight.cards) == names(cards)
    assert places_of(sight.face_down, corners) == [11]


@pytest.mark.parametrize("colour", [(255, 255, 255), (200, 60, 20)], ids=["glare", "a phone"])
@pytest.mark.parametrize("hidden", [[5], [0, 4, 5]])
def test_cards_that_cannot_be_seen_are_marked(hidden, colour):
    picture, corners = table_of(faces_of(dealt(12)))
    for index in hidden:
        grown = (corners[index] - corners[index].mean(axis=0)) * 1.15 + corners[index].mean(axis=0)
        cv2.fillConvexPoly(picture, grown.astype(np.int32), colour)
    sight = see(picture)
    assert sum(seen.certain for seen in sight.cards) == 12 - len(hidden)
    assert places_of([*sight.unread, *(seen.corners for seen in sight.cards if not seen.certain)], corners) == hidden


@pytest.mark.parametrize(("bare", "marked"), [([], []), ([1, 6, 11], []), ([6], [6])])
def test_bare_places_are_marked_only_when_the_count_is_short(bare, marked):
    picture, corners = table_of([None if index in bare else face for index, face in enumerate(faces_of(dealt(12)))])
    assert places_of(see(picture).unread, corners) == marked


@pytest.mark.parametrize("has_kernel", [True, False])
def test_texture_is_scikit_images_co_occurrence_matrix(monkeypatch, has_kernel):
    if not has_kernel:
        monkeypatch.setattr(texture, "_glcm_loop", None)
    levels = np.random.default_rng(0).integers(texture.GREY_LEVELS, size=(5, 27), dtype=np.uint8)
    wanted = graycomatrix(levels, [texture.PAIR_DISTANCE], [0], texture.GREY_LEVELS)
    assert np.array_equal(texture.co_occurrences(levels), wanted)


def test_reading_does_not_wait_for_scipy():
    program = "import sys, setvision.vision.pipeline; sys.exit('scipy.linalg' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
