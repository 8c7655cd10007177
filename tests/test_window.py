"""The real window under Xvfb, and what its keys and clicks do."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import cv2
import pytest

from setvision.files import SAMPLE_FILM, shipped
from setvision.geometry import centre
from setvision.overlay.scoreboard import drawable
from setvision.play.game import Game, Keeping
from setvision.referee.results import first_setup
from setvision.referee.rules import HouseRules
from setvision.video.frames import Frame
from setvision.video.sources import open_source
from setvision.watching.watcher import Watcher
from setvision.window.referee_screen import RefereeScreen
from setvision.window.sounds import Sounds
from setvision.window.table_view import TableView
from setvision.window.watch_screen import WatchScreen
from tests.support.serving import wait_until


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        yield {**os.environ, "DISPLAY": f":{server.stdout.readline().decode().strip()}"}
        server.terminate()


@contextmanager
def window(display, folder, *arguments):
    """The running command, its first table, and a function that sends xdotool commands to its window."""

    def xdotool(*words):
        done = subprocess.run(["xdotool", *map(str, words)], env=display, check=True, capture_output=True, text=True)
        time.sleep(0.4)
        return done.stdout

    command = [sys.executable, "-m", "setvision", *arguments, "--json"]
    with subprocess.Popen(
        command, env=display, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        watchdog = threading.Timer(90, process.kill)  # A lost click would leave a test waiting for ever.
        watchdog.start()
        try:
            table = json.loads(process.stdout.readline())
            handle = xdotool("search", "--onlyvisible", "--name", "^setvision$").split()[0]
            xdotool("windowmove", handle, 0, 0, "mousemove", 5, 5, "windowfocus", handle)
            yield (
                process,
                table,
                xdotool,
                int(xdotool("getwindowgeometry", "--shell", handle).split("WIDTH=")[1].split()[0]),
            )
        finally:
            watchdog.cancel()
            process.kill()


def test_the_watch_window_takes_clicks_and_keys(display, tmp_path, busy_table):
    writer = cv2.VideoWriter(str(tmp_path / "still.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (1280, 720))
    for _ in range(300):
        writer.write(busy_table.picture_bgr)
    writer.release()
    with window(display, tmp_path, "watch", "still.avi") as (process, table, xdotool, width):
        x, y = (round(value * width / 1280) for value in centre(table["cards"][0]["corners"]))
        xdotool("mousemove", x, y, "click", 1)
        xdotool("key", "2")
        assert json.loads(process.stdout.readline())["cards"][0]["colour"] == "green"
        xdotool("key", "s")
        wait_until(lambda: list(tmp_path.glob("setvision-*.png")))
        xdotool(
            "mousemove",
            10,
            10,
            "mousedown",
            1,
            "mousemove",
            300,
            300,
            "mousemove",
            width // 2,
            round(700 * width / 1280),
            "mouseup",
            1,
        )
        assert len(json.loads(process.stdout.readline())["cards"]) == 6
        xdotool("key", "q")
        assert process.wait(30) == 0


def test_the_referee_window_takes_a_buzz_and_ends_the_game(display, tmp_path):
    with window(display, tmp_path, "referee", "--sample", "--players", "Ada,Ben", "--mute") as (process, _, xdotool, _):
        for key in "2eq":
            xdotool("key", key)
        assert process.wait(30) == 0
        events = {event["event"]: event for event in map(json.loads, process.stdout)}
    assert (events["buzz"]["player"], "game-over" in events) == ("Ben", True)


def test_three_clicks_give_a_verdict_also_when_mirrored(busy_table):
    view = TableView(Watcher())
    screen = WatchScreen(view, None, lambda *_: None, print)
    for tick in range(8):
        screen.add(Frame(tick / 10, busy_table.picture_bgr))
    assert view.status == "12 cards read, room for 15."
    screen.key("m")
    for x, y in (centre(corners) for corners in busy_table.corners[:3]):
        screen.click((1280 - x, y))
    assert screen._message().startswith("A set: ")
    screen.key("1")
    assert screen._message().startswith("Not a set: two have 1 symbol")
    screen.key("\x1b")
    screen.key("h")
    assert screen._message() == "Hints are off. Press H for one."
    screen.trouble = "Lost the camera."
    assert screen.picture()[:720].max() <= 85


def test_a_dispute_is_replayed_and_awarded(tmp_path):
    game = Game(first_setup(["Ada", "Ben"], HouseRules()), Keeping(tmp_path, "a test", pytest.fail))
    screen = RefereeScreen(TableView(Watcher()), game, Sounds(muted=True), lambda *_: None)
    film = open_source(str(shipped(SAMPLE_FILM)))
    while not game.referee.ledger.calls:
        screen.add(film.read())
    assert game.referee.ledger.standings().scores == {"Ada": 1, "Ben": 0}
    live = screen.picture()
    for key in "r.,z":
        screen.key(key)
    assert screen.holding
    assert screen.picture().shape == live.shape
    assert list(game.record.glob("replay-001/*.jpg"))
    screen.key("s")
    assert game.referee.ledger.standings().scores == {"Ada": 0, "Ben": 1}
    screen.key("u")
    screen.drag((640, 710), (1270, 360))
    assert (game.referee.ledger.standings().scores["Ada"], game.referee.ledger.seats["Ada"][0]) == (1, 1)


def test_a_name_that_no_font_has_is_drawn_as_its_seat():
    assert drawable("Set, \u0378!", ["Ada", "\u0378"]) == "Set, Player 2!"
