"""Accuracy on the labelled photos, which belong to their photographers and are not in this repository."""

import json
import re
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

import setvision
from setvision.vision.pipeline import see
from training.real_photos import labelled

SHARED = Path(__file__).parents[2] / "shared"
pytestmark = pytest.mark.skipif(
    not (SHARED / "photos").is_dir(), reason="the labelled photos are not beside this checkout"
)


def scored(scratch, folder, prefix="", reader="both"):
    photos = [each for each in labelled(SHARED / folder) if each.path.stem.startswith(prefix)]
    (scratch / "labels.json").write_text(json.dumps({each.path.stem: each.label for each in photos}))
    lines = (json.dumps(setvision.find(each.path, reader=reader).to_json()) for each in photos)
    command = [sys.executable, SHARED / "score.py", scratch / "labels.json"]
    row = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True, check=True).stdout
    exact, right, _, certain = map(float, re.findall(r"([\d.]+)%", row))
    return exact, right, certain, int(row.split()[-1])


@pytest.mark.parametrize(
    ("folder", "prefix", "least"),
    [
        ("photos", "", (98.6, 99.8, 97.4)),
        ("hard-photos", "", (90, 99.2, 94)),
        ("webcam", "smartspot", (98, 99.7, 97)),
        ("webcam", "jtclark", (89, 89, 0)),
    ],
)
def test_both_readers(folder, prefix, least, tmp_path):
    *shares, certain_but_wrong = scored(tmp_path, folder, prefix)
    assert certain_but_wrong == 0
    assert all(share >= floor for share, floor in zip(shares, least, strict=True)), shares


def test_the_measured_reader_alone(tmp_path):
    assert scored(tmp_path, "photos", reader="measured")[1] >= 96


def test_the_cards_printed_on_a_real_box_are_not_listed():
    [photo] = (each for each in labelled(SHARED / "webcam") if each.path.stem.startswith("box"))
    on_the_table = {setvision.parse_card(each["card"]) for each in photo.label["cards"]}
    assert {seen.card for seen in setvision.find(photo.path).cards} == on_the_table


def test_cards_lost_under_glare_are_marked():
    sight = see(cv2.imread(str(SHARED / "photos/pclewis-07.jpg")))
    assert len(sight.cards) + len(sight.unread) >= 12


def test_a_real_back():
    sight = see(cv2.imread(str(SHARED / "hard-photos/kruemelbacke-02.jpg")))
    assert (len(sight.cards), len(sight.face_down), len(sight.unread)) == (11, 1, 0)


def test_cards_that_overlap_end_to_end_are_told_apart():
    found = {str(seen.card) for seen in setvision.find(SHARED / "photos/pclewis-02.jpg").cards}
    assert found >= {"1 red empty squiggle", "1 green solid diamond"}
