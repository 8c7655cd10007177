"""A stored evening: what `--resume` gives back, what a game is known by, and the records of earlier releases."""

import json
import os
import shutil
import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import setvision
from setvision.files import SAMPLE_FILM, shipped
from setvision.play import actions
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.play.replay import replay_of
from setvision.record.evening import running_record
from setvision.record.film import FilmRecorder
from setvision.record.log import find_record, load_record
from setvision.referee.party import first_setup
from setvision.video.kept_film import entries
from tests.support.page import hosting
from tests.test_record import REFEREE, VERSION_1, played, still_film

VERSION_2 = VERSION_1.with_name("record-v2")
WITH_FAULTS = VERSION_1.with_name("records-with-faults")


def opened(folder):
    return hosting(lambda clock: Game.opened(Storage(folder), clock))


def test_the_whole_evening_comes_back_however_often(tmp_path):
    played(tmp_path)
    with hosting(lambda clock: Game(first_setup(["Ada"]), Storage(tmp_path), clock=clock, awaits_host=True)) as page:
        page.act("area", box=[0, 0, 0.5, 1])
        page.act("keep-film", on=True)
        key = page.join("Ada")
        for action, fields in [("start", {}), ("adjust", {"player": "Ada", "points": 3}), ("end", {}), ("next", {})]:
            page.act(action, **fields)
        page.act("add-player", name="Ben")
        game = page.board["game"]
    for _ in range(2):
        with opened(tmp_path) as page:
            board = page.get(f"/page/board?key={key}")
            assert (board["game"], board["you"], board["started"], board["keepsFilm"]) == (game, "Ada", True, True)
            assert (page.scores, page.host.game.evening.area) == ({"Ada": 0, "Ben": 0}, (0, 0, 0.5, 1))
            assert (len(board["games"]), board["banner"]["headline"]) == (2, "A new game.")
            assert "Ada scored 3 points" in page.get("/page/report?game=1")
    assert load_record(find_record(tmp_path)).ledger.standings().scores == {"Ada": 3}


def test_a_game_that_was_being_set_up_still_is_and_its_set_up_is_not_undone(tmp_path):
    with opened(tmp_path) as page:
        page.act("add-player", name="Ada")
    with opened(tmp_path) as page:
        assert (page.board["started"], page.scores) == (False, {"Ada": 0})
        page.act("start")
        assert page.board["undo"] is None
    with opened(tmp_path) as page:
        assert (page.board["started"], page.board["undo"]) == (True, None)


def test_the_play_area_still_leaves_cards_out(tmp_path, busy_table):
    with closing(Game(first_setup(), Storage(tmp_path))) as game:
        game.act(actions.choose_area, (0, 0, 0.5, 1))
    with closing(Game.resumed(running_record(tmp_path), Storage())) as game:
        for tick in range(20):
            game.feed(tick / 10, busy_table.picture_bgr)
        assert len(game.view.table.cards) == 6


def test_a_crash_at_any_byte_of_the_next_games_record_resumes(tmp_path):
    with setvision.Game(["Ada"], record=tmp_path) as game:
        first = game.record
        game.adjust("Ada", 1)
        game.next_game()
        game.wrong_call("Ada")
    whole = (log := game.record / "events.jsonl").read_bytes()
    set_up = len(b"".join(whole.splitlines(keepends=True)[:2]))
    for size in range(len(whole), -1, -23):
        log.write_bytes(whole[:size])
        with closing(Game.resumed(running_record(tmp_path), Storage())) as resumed:
            assert (resumed.record, len(resumed.view.results)) == ((first, 1) if size < set_up else (game.record, 2))


def test_the_latest_game_is_the_last_to_start_and_the_running_one_the_last_taken_up(tmp_path):
    oldest, latest = played(tmp_path), played(tmp_path)
    os.utime(oldest / "events.jsonl", (4e9, 4e9))
    shutil.copytree(latest, latest.with_name(f"{latest.name} copy"))
    assert find_record(tmp_path) == running_record(tmp_path) == latest
    Game.resumed(oldest, Storage()).close()
    assert running_record(tmp_path) == latest
    with opened(oldest) as page:
        page.tick()
    assert (find_record(tmp_path), running_record(tmp_path)) == (latest, oldest)


def test_a_film_that_is_given_again_and_again_is_ruled_on_once(cli, tmp_path):
    record = shutil.copytree(VERSION_2, tmp_path / "games" / "cut")
    lines = (record / "events.jsonl").read_bytes().splitlines(keepends=True)
    second_take = next(number for number, line in enumerate(lines) if b'"call": 2' in line)
    (record / "events.jsonl").write_bytes(b"".join(lines[:second_take]))
    runs = [cli(*REFEREE, "--sample", "--resume", "--record", record.parent).json for _ in range(2)]
    takes = [[(event["call"], event["player"]) for event in run if event["event"] == "take"] for run in runs]
    assert takes == [[(2, "Bén"), (3, "Bén")], []]


def test_a_second_game_on_the_same_film_is_not_given_the_first_games_takes(tmp_path):
    frames = [frame for frame in setvision.frames(shipped(SAMPLE_FILM)) if frame[0] < 10]
    with setvision.Game(["Ada", "Ben"], record=tmp_path) as game:
        for time, frame_bgr in frames:
            game.feed(time, frame_bgr)
        game.next_game()
        game.start()
    with closing(Game.resumed(running_record(tmp_path), Storage())) as resumed:
        assert [event for frame in frames[:-9] for event in resumed.feed(*frame)] == []


@pytest.mark.parametrize(("lost", "named", "left"), [(2, 1, [0, 1, 4, 5, 6, 7]), (0, 0, [2, 3, 4, 5, 6, 7])])
def test_a_damaged_film_loses_nothing_more(cli, tmp_path, busy_table, lost, named, left):
    record, chance = played(tmp_path / "games"), np.random.default_rng(1)
    with closing(FilmRecorder(record, pytest.fail)) as film:
        for tick in range(8):
            film.add(tick, np.full((240, 320, 3), chance.integers(255, size=3), np.uint8))
    with film.path.open("r+b") as file:
        zeroed = list(entries(file))[lost]
        file.seek(zeroed.start)
        file.write(bytes(zeroed.end - zeroed.start + 40))
    before = film.path.read_bytes()
    source = still_film(tmp_path / "film.mp4", busy_table.picture_bgr)
    assert cli(*REFEREE, source, "--resume", "--keep-film", "--record", record).code == 0
    assert film.path.read_bytes().startswith(before)
    times = []
    with pytest.raises(setvision.SourceError, match=f"damaged at {named} s"):
        times.extend(time for time, _ in setvision.frames(record))
    assert (times[:6], len(times) > 6) == (left, True)


def test_nothing_waits_for_a_slow_disk_to_take_the_film(tmp_path, busy_table, monkeypatch):
    disk_is_back, append = threading.Event(), FilmRecorder._append_to
    monkeypatch.setattr(FilmRecorder, "_append_to", lambda *arguments: disk_is_back.wait() and append(*arguments))
    with setvision.Game(["Ada"], record=tmp_path) as game, monkeypatch.context() as meanwhile:
        meanwhile.setattr(threading.Thread, "join", lambda *_: pytest.fail("It waited for the film."))
        first = game.record
        for tick in range(12):
            game.keep_film(tick % 6 < 3)
            game.feed(tick / 10, busy_table.picture_bgr)
        game.next_game()
        disk_is_back.set()
    assert len(list(setvision.frames(first))) == 6


def test_a_version_2_record_opens_whole_and_is_left_as_it_is(cli, tmp_path):
    record = shutil.copytree(VERSION_2, tmp_path / "old")
    stored = (record / "events.jsonl").read_bytes()
    events = setvision.read_record(record)
    assert [event.to_json() for event in events] == list(map(json.loads, stored.splitlines()[1:]))
    assert events[-1].sentence == "Game over. Ada wins with 3 points."
    assert cli("report", record).code == 0
    assert len(list(setvision.frames(record))) > 0
    with closing(Game.resumed(record, Storage())) as game:
        assert game.ledger.standings().scores == events[-1].scores == {"Ada": 3, "Bén": -1, "Cléo": 2}
        assert (list(game.evening.buzzers.values()), len(replay_of(game, 3).frames)) == (["Ada"], 2)
    assert (record / "events.jsonl").read_bytes() == stored


@pytest.mark.parametrize("fixture", [VERSION_1, VERSION_2], ids=lambda path: path.name)
def test_an_old_game_is_the_same_game_under_new_names_and_when_it_has_grown(fixture, tmp_path):
    log = shutil.copytree(fixture, tmp_path / "copy") / "events.jsonl"
    log.write_bytes(log.read_bytes().replace(b"Ada", b"Zed"))
    with closing(Game.resumed(log.parent, Storage())) as game:
        game.act(actions.adjust, "Zed", 1)
    assert load_record(log.parent).id == load_record(fixture).id != load_record(played(tmp_path)).id


@pytest.mark.parametrize(
    ("name", "scores", "words"),
    [
        ("winner-removed", {"Ada": 1, "Ben": 0}, "Ada wins with 1 point."),
        ("two-spellings", {"Ada": 0, "Ben": 2}, "Ben wins with 2 points."),
        ("computer-removed", {"Ada": 0}, "Set, Computer!"),
        ("guess-overruled", {"Ada": 6, "Ben": 1}, "The last card is not one solid red diamond."),
    ],
)
def test_a_record_that_a_fault_left_behind_opens_with_the_right_result(cli, tmp_path, name, scores, words):
    record = shutil.copytree(WITH_FAULTS / name, tmp_path / name)
    assert words in Path(cli("report", record, "--json").json[0]["report"]).read_text("utf-8")
    assert {line["games"] for line in cli("stats", record, "--json").json} == {1}
    with hosting(lambda clock: Game.resumed(record, Storage(), clock=clock)) as page:
        assert page.scores == scores
