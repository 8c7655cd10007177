import json
from dataclasses import dataclass

import cv2
import pytest
from hypothesis import settings

from setvision.cli.main import main
from setvision.game.cards import card_from_code, card_from_json
from tests.support.film import write_film
from tests.support.stories import game_story
from training.render.tables import render_table

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

NO_SET_CODES = "0001 0002 0010 0020 0112 0121 0212 0221 1012 1021 1111 1122 1211 1222 2012 2021 2111 2122 2211 2222"
MOST_SETS_CODES = "0000 0001 0002 0010 0011 0012 0020 0021 0022 0122 0221 0222"


def cards_of(codes):
    return [card_from_code(tuple(map(int, code))) for code in codes.split()]


def cards_in(fields):
    return tuple(map(card_from_json, fields))


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, *words):
        return self.code == 2 and len(self.err.splitlines()) == 1 and all(word in self.err for word in words)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SETVISION_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def busy_table():
    """Twelve cards that hold fourteen sets."""
    return render_table(cards_of(MOST_SETS_CODES), seed=4)


@pytest.fixture(scope="session")
def busy_photo(busy_table, tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "busy.jpg"
    cv2.imwrite(str(path), busy_table.picture_bgr)
    return path


@pytest.fixture(scope="session")
def no_set_photo(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "no-set.png"
    cv2.imwrite(str(path), render_table(cards_of(NO_SET_CODES)[:12], seed=5).picture_bgr)
    return path


@pytest.fixture(scope="session")
def short_game(tmp_path_factory):
    """A whole game with the beginners' deck, as a video file, with its takes."""
    script, takes = game_story(3, beginner=True, tilt=15, shake=0.5)
    return write_film(script, tmp_path_factory.mktemp("films") / "game.avi", rate=10), takes
