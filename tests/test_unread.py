"""A card that glare has burnt out, on every screen. None may say that there is no set."""

import json

import cv2
import numpy as np
import pytest

import setvision
from setvision.geometry import scaled_about_centre
from setvision.play.game import Game
from setvision.referee.party import first_setup
from setvision.video.frames import Frame
from setvision.watching.watcher import Watcher
from setvision.window.referee_screen import RefereeScreen
from setvision.window.sounds import Sounds
from setvision.window.table_view import TableView
from setvision.window.watch_screen import WatchScreen
from tests.conftest import NO_SET_CODES, cards_of
from tests.support.evening import jpeg
from tests.support.page import hosting
from training.render.tables import render_table

TICKS = range(30)


@pytest.fixture(scope="module", params=[(5,), (0, 11)], ids=["inside", "corners"])
def glare(request):
    """The picture, and how many cards are burnt out in it. The rest hold no set."""
    table = render_table(cards_of(NO_SET_CODES)[:12], seed=5)
    for index in request.param:
        outline = np.array(scaled_about_centre(table.corners[index].tolist(), 0.95), np.int32)
        cv2.fillPoly(table.picture_bgr, [outline], (255, 255, 255))
    return table.picture_bgr, len(request.param)


@pytest.fixture
def film(glare, tmp_path):
    picture_bgr, path = glare[0], tmp_path / "glare.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, picture_bgr.shape[1::-1])
    for _ in TICKS:
        writer.write(picture_bgr)
    writer.release()
    return path


def test_find_and_watch(glare, film):
    for result in (setvision.find(glare[0]), *setvision.watch(film)):
        assert (len(result.cards), len(result.unread), result.face_down) == (12 - glare[1], glare[1], ())
        assert result.judge_no_set().verdict == "unsure"
    assert result.source != "array"


def test_the_watch_command(cli, glare, film):
    assert "that I cannot read" in cli("watch", film, "--no-window").out
    assert len(json.loads(cli("watch", film, "--no-window", "--json").out)["unread"]) == glare[1]


def test_the_watch_window(glare):
    screen = WatchScreen(TableView(Watcher()), None, lambda *_: None, print)
    for tick in TICKS:
        screen.add(Frame(tick / 10, glare[0]))
    assert screen.message.startswith("No set seen, but there may be")


def test_a_game(glare):
    game = setvision.Game(["Ada"], {"announce_no_set": True})
    events = [event for tick in range(150) for event in game.feed(tick / 10, glare[0])]
    [claim] = game.claim_no_set()
    assert [event.name for event in events] == ["setup", "table"]
    assert (claim.verdict, "cannot read" in claim.reason) == ("unsure", True)


def test_the_check_and_referee_commands(cli, glare, film, tmp_path):
    cv2.imwrite(str(photo := tmp_path / "glare.png"), glare[0])
    assert cli("check", "--photo", photo, "--no-set").code == 3
    events = cli("referee", film, "--no-window", "--json", "--no-record").json
    assert [(event["event"], len(event.get("unread", ()))) for event in events] == [("setup", 0), ("table", glare[1])]


def test_the_referees_window(glare):
    game = Game(first_setup(["Ada"]))
    screen = RefereeScreen(game, Sounds(muted=True), lambda _: None)
    for tick in TICKS:
        screen.add(Frame(tick / 10, glare[0]))
    screen.key("n")
    assert (game.view.banner.headline, "glare" in game.view.aiming) == ("I cannot tell.", True)


def test_the_pages_photo_and_game(glare):
    """test_server.py has its Live tab."""
    with hosting(lambda clock: Game(first_setup(["Ada"]), clock=clock)) as page:
        assert len(page.get("/api/find", jpeg(glare[0]))["unread"]) == glare[1]
        sights = [page.frame(tick / 10, glare[0] ^ tick % 2) for tick in TICKS]
        page.get("/page/claim", {"key": page.join("Ada")})
        assert (len(sights[-1]["unread"]), page.board["banner"]["headline"]) == (glare[1], "I cannot tell.")


def test_glare_that_comes_in_mid_game_hides_no_set(busy_table):
    game, burnt = setvision.Game(["Ada"], {"announce_no_set": True}), busy_table.picture_bgr.copy()
    for corners in busy_table.corners[:4]:
        cv2.fillPoly(burnt, [np.array(scaled_about_centre(corners.tolist(), 0.95), np.int32)], (255, 255, 255))
    events = [
        event for tick in range(120) for event in game.feed(tick / 10, burnt if tick > 15 else busy_table.picture_bgr)
    ]
    assert {event.name for event in events} <= {"setup", "table", "notice"}
    assert game.claim_no_set()[0].verdict != "no-set"
