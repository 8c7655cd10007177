"""Accuracy on the labelled photos, which belong to their photographers and are not in this repository."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import setvision

SHARED = Path(__file__).parents[2] / "shared"
pytestmark = pytest.mark.skipif(
    not (SHARED / "photos").is_dir(), reason="the labelled photos are not beside this checkout"
)


def scored(reader):
    lines = (json.dumps(setvision.find(path, reader=reader).to_json()) for path in (SHARED / "photos").glob("*.jpg"))
    command = [sys.executable, SHARED / "score.py", SHARED / "photos/labels.json"]
    row = subprocess.run(command, input="\n".join(lines), text=True, capture_output=True, check=True).stdout
    exact, right, _, certain = map(float, re.findall(r"([\d.]+)%", row))
    return exact, right, certain, int(row.split()[-1])


def test_both_readers():
    exact, right, certain, certain_but_wrong = scored("both")
    assert certain_but_wrong == 0
    assert exact >= 96
    assert right >= 99.6
    assert certain >= 97


def test_the_measured_reader_alone():
    assert scored("measured")[1] >= 96
