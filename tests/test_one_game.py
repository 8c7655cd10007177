"""The window, the page, the command and the API play one game: the same film and actions give the same events."""

from itertools import takewhile

import cv2
import numpy as np
import pytest

import setvision
from setvision.files import SAMPLE_FILM, shipped
from setvision.play.game import Game
from setvision.referee.party import first_setup
from setvision.video.frames import Frame
from setvision.window.referee_screen import RefereeScreen
from setvision.window.sounds import Sounds
from tests.support.page import events_through_page

PLAYERS = ["Ada", "Ben"]
# After the frame at each time: the window's keys, the page's request, and the API's method with its arguments.
ACTIONS = {
    1.0: ("2", {"action": "buzz", "player": "Ben"}, ("buzz", "Ben")),
    5.5: ("a", {"action": "award", "call": 1, "player": "Ada"}, ("award", 1, "Ada")),
    9.0: ("n", {"action": "claim"}, ("claim_no_set",)),
    13.6: ("v", {"action": "overrule", "call": 2, "outcome": "void"}, ("overrule", 2, "void")),
    13.8: ("u", {"action": "undo"}, ("undo",)),
    14.0: ("e", {"action": "end"}, ("end",)),
}


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    """The sample's first two takes, with the noise that a page's camera must have."""
    path = tmp_path_factory.mktemp("one-game") / "film.avi"
    frames = takewhile(lambda frame: frame[0] < 14.5, setvision.frames(shipped(SAMPLE_FILM)))
    tenths = {int(10 * time + 1e-6): frame_bgr for time, frame_bgr in frames}
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, tenths[0].shape[1::-1])
    for tenth, frame_bgr in tenths.items():
        writer.write(cv2.add(frame_bgr, np.full_like(frame_bgr, 2 * (tenth % 2))))
    writer.release()
    return path


def action_after(time, way):
    return [ACTIONS[round(time, 1)][way]] if round(time, 1) in ACTIONS else []


def comparable(events):
    """A live camera's clock starts with the game, and a phone's buzz is announced a moment after it is pressed."""
    start = next(event["time"] for event in events if event["event"] == "table")
    return [
        {
            **event,
            "time": round(max(0, event.get("pressed", event["time"]) - start), 1),
            "pressed": None,
            "touches": [(touch["player"], round(touch["time"] - start, 1)) for touch in event.get("touches", ())],
        }
        for event in events
    ]


@pytest.fixture(scope="module")
def through_the_api(film):
    game, events = setvision.Game(PLAYERS), []
    for time, frame_bgr in setvision.frames(film):
        events += game.feed(time, frame_bgr)
        for method, *arguments in action_after(time, 2):
            events += getattr(game, method)(*arguments)
    rulings = [(event.name, event.to_json().get("player")) for event in events if event.name not in ("table", "deal")]
    assert rulings == [
        ("setup", None),
        ("buzz", "Ben"),
        ("take", "Ben"),
        ("amend", "Ada"),
        ("claim", None),
        ("take", "Ben"),
        ("amend", "Ben"),
        ("undo", None),
        ("game-over", None),
    ]
    assert game.scores == {"Ada": 1, "Ben": -1}
    return comparable([event.to_json() for event in events])


def test_the_window(film, through_the_api):
    events = []
    screen = RefereeScreen(Game(first_setup(PLAYERS)), Sounds(muted=True), events.append)
    for time, frame_bgr in setvision.frames(film):
        screen.add(Frame(time, frame_bgr))
        for key in action_after(time, 0):
            screen.key(key)
    assert comparable([event.to_json() for event in events]) == through_the_api


def test_the_command_and_its_record(film, through_the_api, cli, monkeypatch, tmp_path):
    add = RefereeScreen.add

    def add_and_press(screen, frame):
        add(screen, frame)
        for key in action_after(frame.time, 0):
            screen.key(key)

    monkeypatch.setattr(RefereeScreen, "add", add_and_press)
    printed = cli("referee", film, "--players", ",".join(PLAYERS), "--no-window", "--json", "--record", tmp_path).json
    assert comparable(printed) == through_the_api
    assert [event.to_json() for event in setvision.read_record(tmp_path)] == printed


def test_the_page(film, through_the_api):
    actions = [(time - 0.01, ways[1]) for time, ways in ACTIONS.items()]
    events = events_through_page(lambda clock: Game(first_setup(PLAYERS), clock=clock), setvision.frames(film), actions)
    assert comparable([event.to_json() for event in events]) == through_the_api
