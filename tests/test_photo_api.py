"""`setvision.find` and its result, as a program uses them."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image

import setvision
from setvision.api.photo import result_of
from setvision.files import SAMPLE_PHOTO, shipped
from setvision.table.table import Table
from tests.conftest import MOST_SETS_CODES, cards_of


@pytest.fixture(scope="module")
def busy(busy_photo):
    return setvision.find(busy_photo)


def test_an_open_file_and_a_pillow_image_read_as_the_path_does(busy, busy_photo):
    with busy_photo.open("rb") as file, Image.open(busy_photo) as image:
        assert setvision.find(file) == setvision.find(image) == busy
        assert not file.closed
    assert setvision.find(io.BytesIO(busy_photo.read_bytes())).cards == busy.cards


def test_a_pillow_image_is_turned_upright_and_left_as_it_was(busy_photo):
    stored, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6
    Image.open(busy_photo).transpose(Image.Transpose.ROTATE_90).convert("RGBA").save(stored, "PNG", exif=exif)
    image = Image.open(stored)
    assert [seen.card for seen in setvision.find(image).cards] == cards_of(MOST_SETS_CODES)
    assert (image.size, image.mode) == ((720, 1280), "RGBA")


def test_a_file_that_cannot_be_read_is_named(busy_photo):
    with busy_photo.open(encoding="utf-8") as text, pytest.raises(setvision.PhotoError, match="open as text"):
        setvision.find(text)
    with pytest.raises(setvision.PhotoError, match="not open"):
        setvision.find(text.buffer)
    with pytest.raises(setvision.PhotoError, match="empty"):
        setvision.find(io.BytesIO())
    with pytest.raises(setvision.PhotoError, match="Pillow image"):
        setvision.find([1, 2])


def test_a_result_is_short_to_print_and_shows_itself_in_a_notebook(busy, busy_photo):
    assert repr(busy) == f"<Result of {str(busy_photo)!r}: 12 cards, 14 sets>"
    shown = Image.open(io.BytesIO(busy._repr_png_()))
    assert (shown.format, max(shown.size)) == ("PNG", 1400)


def test_a_result_judges_ids_and_its_own_cards(busy, busy_table):
    assert all(busy.judge(*found) for found in busy.sets)
    assert not busy.judge(busy.cards[0], 2, third=busy.cards[3])
    assert not busy.corrected(3, "3 green open waves").judge(*busy.cards[:3])
    other = setvision.find(cv2.flip(busy_table.picture_bgr, 1))
    with pytest.raises(setvision.CardError, match="another picture"):
        busy.judge(other.cards[0], 2, 3)


def test_ultrasets_in_a_photo(busy, busy_photo):
    result = setvision.find(busy_photo, variant="ultraset")
    assert {len(found) for found in result.sets} == {4}
    assert all(result.judge(*found) and busy.judge(*found) for found in result.sets)
    assert "UltraSet" in result.judge_no_set().reason
    assert result.corrected(12, None).sets == tuple(four for four in result.sets if result.cards[11] not in four)


def test_orange_ink_is_called_orange_unless_told_otherwise():
    orange, told = setvision.find(shipped(SAMPLE_PHOTO)), setvision.find(shipped(SAMPLE_PHOTO), colour_name="Red")
    for result, word in ((orange, "orange"), (told, "red")):
        names = {card["colour"]: card["colour_name"] for card in result.to_json()["cards"]}
        assert names == {"red": word, "green": "green", "purple": "purple"}
    reds = [seen for seen in orange.cards if seen.colour == "red"]
    all_red = next(found for found in orange.sets if set(found) <= set(reds))
    assert "all are orange" in orange.judge(*all_red).reason
    assert "all are orange" in setvision.judge(*all_red).reason
    assert "all are red" in told.judge(*all_red).reason
    assert (np.asarray(orange.draw()) != np.asarray(told.draw())).any()
    red_deck = setvision.find(shipped("sample_images/diamond-edition.jpg")).to_json()
    assert {card["colour_name"] for card in red_deck["cards"]} == {"red", "green", "purple"}


def test_a_result_from_cards_already_read_keeps_its_own_frame(busy, busy_table):
    frame = busy_table.picture_bgr.copy()
    result = result_of(
        "camera",
        frame,
        Table(size_wh=(busy.width, busy.height), cards=busy.cards[:11], face_down=(busy.cards[11].corners,)),
    )
    frame[:] = 0
    assert (len(result.cards), len(result.to_json()["face_down"])) == (11, 1)
    assert np.asarray(result.draw()).mean() > 40
