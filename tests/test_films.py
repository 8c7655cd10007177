"""`watch` and `referee` on rendered films."""

import json
import signal
import subprocess
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
import pytest

import setvision
from setvision.files import SAMPLE_FILM, SAMPLE_PHOTO, shipped
from setvision.game.cards import full_deck
from setvision.referee.first_touch import first_touch
from setvision.tracking.reporting import TableReporter
from setvision.watching.watcher import Watcher
from tests.conftest import cards_in
from tests.support.film import Camera, write_film
from tests.support.script import Script
from tests.support.stories import PLAYERS, game_story, race_story, rough_story, table_story
from training.render.tables import render_table

SHARED_CASES = Path(__file__).parents[2] / "shared" / "cases"
PROGRAM = [sys.executable, "-m", "setvision"]
GAME_OPTIONS = ["--no-window", "--json", "--beginner", "--players", ",".join(PLAYERS)]


@pytest.mark.parametrize(
    ("story", "seed", "steps"),
    [
        (table_story, 100, ["rest", "take", "swap"]),
        (table_story, 101, ["bump", "pile", "lights"]),
        (table_story, 102, ["carry", "tidy", "cover", "extra"]),
        (rough_story, 103, ["shaded take", "show", "slide"]),
        (rough_story, 104, ["lamp", "leaning take", "rest", "cut"]),
    ],
)
def test_settled_tables_are_the_scripts(cli, tmp_path, story, seed, steps):
    script, tables = story(seed, steps)
    events = cli("watch", write_film(script, tmp_path / "film.avi", rate=10), "--no-window", "--json").json
    assert [set(cards_in(event["cards"])) for event in events] == [cards for _, cards in tables]
    ids = {
        (card, fields["id"])
        for event in events
        for card, fields in zip(cards_in(event["cards"]), event["cards"], strict=True)
    }
    assert len(ids) == len({card for card, _ in ids})
    assert all("sets" in event for event in events)


def test_turning_the_camera_and_dealing_face_down_lose_no_card_and_make_no_take():
    script, tables = table_story(105, ["face down", "quarter turn", "take", "half turn"])
    game = setvision.Game(PLAYERS)
    events = [event for time, frame in Camera(script).frames(10) for event in game.feed(time, frame)]
    shown = [{seen.card for seen in event.cards} for event in events if event.name == "table"]
    assert [cards for cards, _ in groupby(shown)] == [cards for _, cards in tables]
    assert [set(event.cards) for event in events if event.name == "take"] == [tables[1][1] - tables[2][1]]


def test_a_cut_to_another_table():
    deck, watcher, reporter = full_deck(), Watcher(), TableReporter()
    felt = np.full((540, 960, 3), (50, 90, 40), np.uint8)
    first = render_table(deck[:12], (960, 540), fill=0.6).picture_bgr
    second = render_table(deck[30:39], (960, 540), tilt_degrees=40, surface_bgr=felt).picture_bgr
    events = [reporter.report(watcher.watch(tick / 10, first if tick < 10 else second)) for tick in range(21)]
    assert [{seen.card for seen in event.cards} for event in events if event] == [set(deck[:12]), set(deck[30:39])]


def test_someone_who_leans_over_the_whole_table_hides_it_and_takes_nothing():
    script, watcher = Script(1, tilt=0, shake=0, surface=np.full((540, 960, 3), (50, 90, 40), np.uint8)), Watcher()
    deck = full_deck(script.angular)
    script.lay_out(deck[:12])
    for pile in range(4):
        script.lay_pile(deck[40 + pile], pile)
    clear = Camera(script).frame(0)
    leaning = cv2.rectangle(clear.copy(), (150, 0), (820, 540), (70, 50, 130), cv2.FILLED)
    for tick in range(40):
        state = watcher.watch(tick / 10, clear if tick < 10 else leaning)
    assert {seen.card for seen in state.cards} == set(deck[:12])


def takes_in(frames):
    game = setvision.Game(PLAYERS)
    return [event for time, frame in frames for event in game.feed(time, frame) if event.name == "take"]


def test_rulings_do_not_depend_on_which_frames_arrive():
    script, takes = game_story(2, wrong_share=0.5, most_takes=2, size_wh=(800, 450), tilt=10, shake=0)
    script.duration = takes[-1].hand_gone + 1.5
    assert {take.is_set for take in takes} == {True, False}
    camera, uneven = Camera(script), np.cumsum(np.random.default_rng(1).uniform(0.02, 0.3, 200))
    moving = [time for time in uneven if any(arm.path[0][0] <= time <= arm.time + 0.3 for arm in script.arms)]
    for times in (*(np.arange(0, script.duration, 1 / rate) for rate in (5, 15, 60)), [0, *moving, script.duration]):
        ruled = takes_in((time, camera.frame(time)) for time in map(float, times) if time <= script.duration)
        assert [(set(each.cards), each.verdict == "set", each.player) for each in ruled] == [
            (take.cards, take.is_set, take.player) for take in takes
        ]
        assert all(each.time < take.hand_gone + 1.5 for each, take in zip(ruled, takes, strict=True))


def test_a_near_tie_names_nobody_first_and_a_clear_lead_names_the_taker():
    script, races = race_story(2, leads=(-0.1, 0.9), size_wh=(800, 450), tilt=10, shake=0)
    ruled = takes_in(Camera(script).frames(10))
    assert [each.player for each in ruled] in ([race.taker for race in races], [None, races[1].taker])
    assert [first_touch(each).first for each in ruled] == [None, races[1].taker]
    assert first_touch(ruled[1]).time == pytest.approx(races[1].touched, abs=0.3)


@pytest.mark.parametrize(
    ("case", "takes"),
    [
        ("variable-rate", [(2, 5), (11, 13.5), (19, 22)]),
        ("face-down", [(11, 16)]),
        ("white-paper", [(5, 7.7), (16, 19)]),
        ("walk-round", []),
    ],
)
def test_the_films_that_once_showed_faults(cli, case, takes):
    if not (film := SHARED_CASES / f"{case}.mp4").exists():
        pytest.skip("needs ../shared/cases, which is not part of the project")
    events = cli("referee", film, "--no-window", "--no-record", "--json").json
    times = [event["time"] for event in events if event["event"] == "take"]
    assert all(start < time < end for time, (start, end) in zip(times, takes, strict=True))
    assert takes or all(event["event"] != "deal" for event in events)


def test_a_real_game_whose_takes_are_replaced_at_once():
    stills = [SHARED_CASES.parent / f"webcam/smartspot-{number}.jpg" for number in range(36, 49, 2)]
    if not stills[0].exists():
        pytest.skip("needs ../shared/webcam, which is not part of the project")
    pictures = [cv2.imread(str(still)) for still in stills]
    ruled = takes_in((tick / 5, pictures[tick // 15]) for tick in range(15 * len(pictures)))
    assert [(take.verdict, take.time // 3, take.time % 3 < 2) for take in ruled] == [
        ("set", n, True) for n in range(1, 7)
    ]


def test_a_whole_game_from_video_to_score(cli, short_game, data_folder):
    film, takes = short_game
    events = cli("referee", film, *GAME_OPTIONS).json
    ruled = [event for event in events if event["event"] == "take"]
    assert [(set(cards_in(event["cards"])), event["verdict"] == "set", event["player"]) for event in ruled] == [
        (take.cards, take.is_set, take.player) for take in takes
    ]
    scores = Counter()
    for take in takes:
        scores[take.player] += 1 if take.is_set else -1
    assert events[-1]["event"] == "game-over"
    assert events[-1]["scores"] == {name: scores[name] for name in PLAYERS}
    assert not any("sets" in event for event in events)
    assert len(list(data_folder.glob("games/*/take-*.jpg"))) == len(takes)


def test_a_killed_game_resumes_to_the_same_score(cli, short_game, tmp_path):
    film, takes = short_game
    options = [film, *GAME_OPTIONS, "--record", tmp_path / "games"]
    with subprocess.Popen([*PROGRAM, "referee", *options], stdout=subprocess.PIPE, text=True) as process:
        announced = (line for line in process.stdout if json.loads(line)["event"] == "take")
        for _ in range(3):
            next(announced)
        process.kill()
    events = cli("referee", *options, "--resume").json
    assert sum(event["event"] == "take" for event in events) <= len(takes) - 3
    assert events[-1]["scores"] == {
        name: sum(1 if take.is_set else -1 for take in takes if take.player == name) for name in PLAYERS
    }


def test_no_record_keeps_nothing(cli, data_folder):
    ran = cli("referee", "--sample", "--no-window", "--no-record")
    assert (ran.code, "Set!" in ran.out, "Not a set." in ran.out) == (0, True, True)
    assert not data_folder.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(("stop", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_the_written_video_plays_after_an_interruption(short_game, tmp_path, stop, code):
    command = [*PROGRAM, "watch", short_game[0], "--no-window", "-o", tmp_path / "out.mp4"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.Signals[stop], signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.Signals[stop])
        assert (process.wait(60), process.stderr.read()) == (code, b"")
    assert cv2.VideoCapture(str(tmp_path / "out.mp4")).read()[1].shape == (540, 960, 3)


def test_bad_sources_and_options(cli, short_game, tmp_path, monkeypatch):
    film = shipped(SAMPLE_FILM)
    (tmp_path / "noise.mp4").write_bytes(b"\0\0\0\x18ftypisom" + bytes(500))
    (tmp_path / "short.avi").write_bytes(short_game[0].read_bytes()[:600_000])
    monkeypatch.setattr("setvision.window.display.display_works", lambda: False)
    assert cli("watch", tmp_path / "absent.mp4").refused("no such file")
    assert cli("watch", tmp_path / "noise.mp4").refused("damaged")
    assert cli("watch", tmp_path / "short.avi", "--no-window").refused("cut short")
    assert cli("watch", shipped(SAMPLE_PHOTO)).refused("setvision find")
    assert cli("watch", film).refused("no display", "--no-window")
    assert cli("watch", film, "--no-window", "-o", film).refused("the video itself")
    assert cli("watch", film, "--no-window", "-o", tmp_path / "absent" / "out.mp4").refused("out.mp4")
    assert cli("referee", film, "--players", "Ada,Ada").refused("Two players")
    assert cli("referee", film, "--players", "Ada", "--handicap", "Adda=3").refused('Did you mean "Ada"')
    assert cli("referee", film, "--resume").refused("no game record")
