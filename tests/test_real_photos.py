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

SHARED = Path(__file__).parents[2] / "shared"
pytestmark = pytest.mark.skipif(
    not (SHARED / "photos").is_dir(), reason="the labelled photos are not beside this checkout"
)


def scored(folder, reader="both"):
    lines = (json.dumps(setvision.find(path, reader=reader).to_json()) for path in (SHARED / folder).glob("*.jpg"))
    command = [sys.executable, SHARED / "score.py", SHARED / folder / "labels.json"]
    row = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True, check=True).stdout
    exact, right, _, certain = map(float, re.findall(r"([\d.]+)%", row))
    return exact, right, certain, int(row.split()[-1])


@pytest.mark.parametrize(("folder", "least"), [("photos", (97.8, 99.7, 97.4)), ("hard-photos", (90, 99.2, 94))])
def test_both_readers(folder, least):
    *shares, certain_but_wrong = scored(folder)
    assert certain_but_wrong == 0
    assert all(share >= floor for share, floor in zip(shares, least, strict=True)), shares


def test_the_measured_reader_alone():
    assert scored("photos", "measured")[1] >= 96


def test_cards_lost_under_glare_are_marked():
    sight = see(cv2.imread(str(SHARED / "photos/pclewis-07.jpg")))
    assert len(sight.cards) + len(sight.unread) >= 12


def test_a_real_back():
    sight = see(cv2.imread(str(SHARED / "hard-photos/kruemelbacke-02.jpg")))
    assert (len(sight.cards), len(sight.face_down), len(sight.unread)) == (11, 1, 0)
