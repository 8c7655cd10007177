"""`setvision.Game`, and what the game behind it does with time and a failing camera."""

from itertools import takewhile

import cv2
import numpy as np
import pytest

import setvision
from setvision.play import actions
from setvision.play.game import Game
from setvision.referee.party import first_setup


def noisy(picture_bgr, tick):
    return np.bitwise_xor(picture_bgr, tick % 2)


def names(events):
    return [event.name for event in events]


class Live:
    """A game with a live camera, on a clock that the test winds."""

    def __init__(self, picture_bgr, **options):
        self.time, self.picture_bgr = 5000.0, picture_bgr
        self.game = Game(first_setup(["Ada", "Ben"]), clock=lambda: self.time, **options)

    def run(self, seconds, camera="on"):
        events = []
        for tick in range(round(10 * seconds)):
            self.time += 0.1
            if camera != "off":
                frame = noisy(self.picture_bgr, tick if camera == "on" else 0)
                events += self.game.feed(self.time, frame, from_sensor=True)
            events += self.game.tick()
        return events


def test_events_are_returned_once_and_stored_alike(busy_table, tmp_path):
    with setvision.Game(["Ada", "Ben"], {"penalty": "none"}, tmp_path) as game:
        events = [event for tick in range(15) for event in game.feed(tick / 10, busy_table.picture_bgr)]
        events += game.buzz("ada") + game.claim_no_set() + game.wrong_call("Ada") + game.overrule(1, "set") + game.end()
    assert names(events) == ["setup", "table", "buzz", "claim", "wrong-call", "amend", "game-over"]
    assert [event.to_json() for event in setvision.read_record(tmp_path)] == [event.to_json() for event in events]
    assert (game.scores, repr(game)) == ({"Ada": 1, "Ben": 0}, "<Game {'Ada': 1, 'Ben': 0}>")
    with pytest.raises(setvision.SetvisionError, match="closed"):
        game.undo()


def test_without_a_record_nothing_is_stored(busy_table, data_folder):
    game = setvision.Game()
    assert (names(game.feed(0, busy_table.picture_bgr)), game.record, data_folder.exists()) == (["setup"], None, False)


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda: setvision.Game("Ada,Ben"), "list of names"),
        (lambda: setvision.Game(rules="rules.toml"), "mapping"),
        (lambda: setvision.Game(rules={"penalti": "none"}), "penalty"),
        (lambda: setvision.Game().feed(0, "frame.png"), "array"),
        (lambda: setvision.Game().feed(0, np.zeros((1, 1, 3), np.uint8)), "too small"),
        (lambda: setvision.Game().feed(float("nan"), np.zeros((99, 99, 3), np.uint8)), "seconds"),
        (lambda: setvision.Game(["Ada"]).buzz("Adda"), 'Did you mean "Ada"'),
        (lambda: setvision.Game(["Ada"]).buzz("Ada"), "Wait for the deal"),
        (lambda: setvision.Game().overrule(1, "good"), "set, not-set, void or back"),
        (lambda: setvision.Game().overrule(1, "set"), "no take 1"),
        (lambda: setvision.Game(record=__file__), "Cannot keep a record"),
    ],
)
def test_a_mistake_is_named(mistake, named):
    with pytest.raises(setvision.SetvisionError, match=named):
        mistake()


def test_the_next_game_waits_for_a_new_deal_even_in_another_film(busy_table, no_set_photo):
    game, events = setvision.Game(["Ada"]), []
    for picture_bgr in (busy_table.picture_bgr, None, busy_table.picture_bgr, cv2.imread(str(no_set_photo))):
        if picture_bgr is None:
            events += game.next_game()
        else:
            events += [event for tick in range(30) for event in game.feed(tick / 10, picture_bgr)]
    assert names(events) == ["setup", "table", "game-over", "setup", "table", "no-set"]
    assert [event.time for event in events[3:]] == [0, 0, 0]


@pytest.mark.parametrize(("camera", "state"), [("off", "lost"), ("stuck", "frozen")])
def test_a_failing_camera_pauses_the_game_within_two_seconds_and_fines_nobody(busy_table, camera, state):
    live = Live(busy_table.picture_bgr)
    live.run(1.5)
    live.game.act(actions.buzz, "Ada")
    assert names(live.run(1.8, camera)) == ["paused", "notice"]
    view = live.game.view
    assert (view.camera, view.phase, "Ada" in view.said[-1][1].headline) == (state, "paused", True)
    assert names(live.run(6, camera) + live.run(1)) == ["resumed"]
    assert live.game.view.banner.headline == "The game goes on."


def test_nothing_counts_and_no_time_passes_until_the_host_starts(busy_table):
    live = Live(busy_table.picture_bgr, awaits_host=True)
    assert names(live.run(2)) == ["setup"]
    view = live.game.view
    assert (view.phase, view.time, len(view.table.cards), "buzz" in view.allowed) == ("waiting", 0, 12, False)
    live.game.act(actions.start)
    live.run(1)
    assert (live.game.view.phase, live.game.view.time) == ("playing", pytest.approx(0.9, abs=0.11))


def test_every_event_is_of_a_public_class_and_has_its_sentence(short_game):
    events, game = [], setvision.Game(["Ada", "Ben"], {"beginner": True})
    for time, frame_bgr in takewhile(lambda frame: frame[0] < 12, setvision.frames(short_game[0])):
        events += game.feed(time, frame_bgr)
    assert all(getattr(setvision, type(event).__name__) is type(event) for event in events)
    take = next(event for event in events if isinstance(event, setvision.Take))
    assert take.sentence.startswith("Set" if take.verdict == "set" else "Not a set")
    assert take.to_json()["sentence"] == take.sentence


def test_a_game_has_the_pages_actions_and_says_which_make_sense(busy_table):
    game = setvision.Game(["Ada", "Ben"])
    *_, table = [event for tick in range(15) for event in game.feed(tick / 10, busy_table.picture_bgr)]
    events = game.add_player("Cleo") + game.rename_player("cleo", name="Cléo") + game.move_seat("Cléo", 0, 0.5)
    events += game.correct(table.cards[0].id, "3 purple solid ovals") + game.hint()
    events += game.point_at([seen.id for seen in table.cards[:3]])
    assert game.questions == {1: "Who called those cards?"}
    events += game.assign(1, "Ben") + game.adjust("Ada", 2) + game.pause()
    assert ("resume" in game.allowed, "buzz" in game.allowed) == (True, False)
    events += game.resume() + game.remove_player("Cléo")
    assert names(events) == [
        "setup",
        "rename",
        "setup",
        "hint",
        "take",
        "amend",
        "adjust",
        "paused",
        "resumed",
        "setup",
    ]
