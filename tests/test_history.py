"""`setvision stats`, the history page's words, and the cache behind both."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

import pytest

from setvision.record import history as shelves
from setvision.record.history import Shelf, cache_path, history_html
from setvision.referee.party import first_setup
from tests.support.pages import classed, parsed, text
from tests.support.players import Player, history_of, play, store

VERSION_1 = Path(__file__).parent / "fixtures" / "record-v1"
PLAYERS = [Player("Ada"), Player("Ben", 1.3, slips=0.2)]


@pytest.fixture
def games(data_folder):
    played = [play(PLAYERS, seed, quick_start="red") for seed in range(3)]
    for number, game in enumerate(played):
        store(data_folder / "games", game.events, number)
    return played


@pytest.fixture
def folder(games, data_folder):
    return data_folder / "games"


@pytest.fixture
def reads(monkeypatch):
    """The names of the records that are read."""
    names, load = [], shelves.load_record
    monkeypatch.setattr(shelves, "load_record", lambda record: names.append(record.name) or load(record))
    return names


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def test_the_json_agrees_with_the_simulators_own_account(cli, games):
    ran = cli("stats", "--json")
    assert (ran.code, ran.err, [line["player"] for line in ran.json]) == (0, "", ["Ada", "Ben"])
    for line in ran.json:
        times = [seconds for game in games for seconds in game.times[line["player"]]]
        assert line == {
            "player": line["player"],
            "games": 3,
            "sets": len(times),
            "wrong": len(times) - sum(game.scores[line["player"]] for game in games),
            "median_seconds": pytest.approx(median(times), abs=0.011),
        }


def test_version_1_records_count_and_a_name_is_one_player_however_it_is_spelled(cli, tmp_path):
    shutil.copytree(VERSION_1, tmp_path / "games" / "old")
    assert [list(line.values()) for line in cli("stats", VERSION_1, "--json").json] == [
        ["Ada", 1, 1, 0, 2.4],
        ["Bén", 1, 1, 1, 11.3],
    ]
    store(tmp_path / "games", play([Player("BE\u0301N"), Player("Idle", 1000)], 1).events)
    lines = cli("stats", tmp_path / "games", "--json").json
    assert [(line["player"], line["games"]) for line in lines] == [("Ada", 1), ("Bén", 2), ("Idle", 1)]
    assert lines[-1]["median_seconds"] is None


def test_unplayed_games_and_other_files_are_passed_over(cli, folder):
    store(folder, [first_setup(["Ada", "Cleo"])], 9)
    (folder / "notes.txt").write_text("Ada cheats")
    (folder / "photos").mkdir()
    ran = cli("stats", "--json")
    assert (ran.err, [line["games"] for line in ran.json]) == ("", [3, 3])


def test_no_games_and_no_folder(cli, tmp_path):
    ran = cli("stats", "--json")
    assert (ran.code, ran.out, "Play one" in ran.err) == (0, "", True)
    assert cli("stats", tmp_path / "absent").refused("no folder", "absent")
    (tmp_path / "file").touch()
    assert cli("stats", tmp_path / "file").refused("not a directory")
    assert "Play a game" in text(parsed(history_html(Shelf().read())))


@pytest.mark.parametrize(
    "damage",
    [
        lambda log: b"",
        lambda log: bytes(100),
        lambda log: log.replace(b'"verdict"', bytes(9), 1),
        lambda log: log.replace(b'"call": 1,', b'"call": "one",'),
        lambda log: log.replace(b'"version": 2', b'"version": 9'),
    ],
)
def test_a_damaged_record_is_named_and_skipped_each_time(cli, folder, damage):
    log = folder / "game-0001" / "events.jsonl"
    log.write_bytes(damage(log.read_bytes()))
    for _ in range(2):
        ran = cli("stats", "--json")
        assert (ran.code, [line["games"] for line in ran.json]) == (0, [2, 2])
        assert [str(log) in line for line in ran.err.splitlines()] == [True]
    assert str(log) in text(classed(parsed(history_html(Shelf().read())), "note")[0])


@pytest.mark.parametrize(
    "mishap",
    [
        lambda log: log[:-30],
        lambda log: log + bytes(4096),
        lambda log: log[:-30] + bytes(500),
        lambda log: log[:-30] + b'\n{"event": "resumed", "time": 9999}\n',
        lambda log: b"".join(line * 2 for line in log.splitlines(keepends=True)),
        lambda log: log + log,
    ],
    ids=["torn", "zeros", "torn with zeros", "torn and resumed", "each line twice", "all twice"],
)
def test_a_game_whose_writing_was_cut_short_or_repeated_counts_as_it_was_played(cli, folder, mishap):
    right = cli("stats", "--json")
    log = folder / "game-0001" / "events.jsonl"
    log.write_bytes(mishap(log.read_bytes()))
    assert cli("stats", "--json") == right


def test_a_copy_counts_once_even_under_other_names_and_the_longer_one_stands(cli, folder):
    right = cli("stats", "--json")
    log = shutil.copytree(folder / "game-0001", folder / "a copy") / "events.jsonl"
    log.write_bytes(b"".join(log.read_bytes().replace(b"Ben", b"Bo").splitlines(keepends=True)[:-9]))
    assert cli("stats", "--json") == right


def test_a_game_is_read_once_and_the_records_are_left_as_they_are(cli, folder, reads):
    before = contents(folder)
    assert cli("stats").out == cli("stats").out != ""
    assert (len(reads), contents(folder)) == (3, before)


def test_a_changed_added_or_removed_record_is_noticed(cli, folder, reads):
    cli("stats")
    log = folder / "game-0000" / "events.jsonl"
    status = log.stat()
    log.write_bytes(log.read_bytes().replace(b"Ben", b"Bob"))
    os.utime(log, ns=(status.st_atime_ns, status.st_mtime_ns))
    shutil.rmtree(folder / "game-0001")
    store(folder, play([Player("Cleo")], 1).events, 7)
    counts = {line["player"]: line["games"] for line in cli("stats", "--json").json}
    assert (counts, reads[3:]) == ({"Ada": 2, "Ben": 1, "Bob": 1, "Cleo": 1}, ["game-0000", "game-0007"])


@pytest.mark.parametrize("damage", [lambda cache: cache[:-9], lambda cache: cache.replace(b"Ben", b"Bob"), bytes.upper])
def test_a_damaged_cache_is_made_again(cli, folder, reads, damage):
    right = cli("stats")
    cache_path(folder).write_bytes(damage(cache_path(folder).read_bytes()))
    assert cli("stats") == cli("stats") == right
    assert len(reads) == 6


def test_it_works_where_nothing_can_be_written(cli, folder, tmp_path, monkeypatch):
    right = cli("stats")
    (tmp_path / "a file").touch()
    monkeypatch.setenv("SETVISION_DATA", str(tmp_path / "a file"))
    folder.chmod(0o555)
    try:
        assert cli("stats", folder) == right
    finally:
        folder.chmod(0o755)


def test_it_starts_without_opencv(folder):
    program = "import sys; from setvision.cli.main import main; main(['stats', '--json']); print('cv2' in sys.modules)"
    *lines, loaded = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert ([json.loads(line)["player"] for line in lines], loaded) == (["Ada", "Ben"], "False")


def test_bests_and_pace_are_kept_apart_for_each_way_of_playing(cli, tmp_path):
    ways = [{}, {}, {"variant": "ultraset"}, {"beginner": True}]
    played = [play([Player("Ada")], seed, **rules) for seed, rules in enumerate(ways)]
    for number, game in enumerate(played):
        store(tmp_path / "games", game.events, number)
    careers = Shelf(tmp_path / "games").read().player("ada").careers
    assert [(career.way, len(career.paces)) for career in careers] == [
        ("SET", 2),
        ("UltraSet", 1),
        ("SET with 27 cards", 1),
    ]
    bests = {best.what: best for best in careers[0].bests}
    fastest, day = min((min(game.times["Ada"]), day) for day, game in enumerate(played[:2], 1))
    assert (bests["Fastest set"].figure, bests["Fastest set"].day.day) == (f"{fastest:.1f} s", day)
    assert bests["Most in a game"].figure == f"{max(game.scores['Ada'] for game in played[:2])} sets"
    minutes, seconds = map(int, bests["The whole deck alone"].figure.split(":"))
    assert 60 * minutes + seconds == int(min(game.events[-1].time for game in played[:2]))
    assert f"Fastest set: {fastest:.1f} s (2026-01-0{day})" in cli("stats", tmp_path / "games").out


def test_the_pace_chart_follows_a_player_who_improves():
    history = history_of(play([Player("<b>Ada</b>", 4 - seed / 4)], seed) for seed in range(12))
    page = parsed(history_html(history))
    heights = [float(dot.get("cy")[:-1]) for dot in page.iter("circle") if dot.get("cy", "").endswith("%")]
    assert len(heights) == 12
    assert max(heights[:3]) < min(heights[-3:]) <= 100
    assert text(page.find(".//h2")) == "<b>Ada</b>"
    assert "in the last 4 games" in text(page)
