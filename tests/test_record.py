"""Records: writing, finding, resuming and reading them, those of the last release included."""

import errno
import json
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import cv2
import pytest

import setvision
from setvision.files import SAMPLE_FILM, shipped
from setvision.play import actions
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.record.log import find_record, load_record
from setvision.referee.party import first_setup
from setvision.table.events import Outcome, event_from_json
from tests.support.simulator import Table
from tests.test_referee import LAYOUT, NEAR_MISS, SET

VERSION_1 = Path(__file__).parent / "fixtures" / "record-v1"
NAMES = ("<script>alert(1)</script>", "Zoë 李")
REFEREE = ["referee", "--no-window", "--json"]


def new_game(folder, warn=pytest.fail, **options):
    game = Game(first_setup(NAMES), Storage(folder, "a test", warn), **options)
    game.open_record()
    return game


def scores_in(record):
    return load_record(record).ledger.standings().scores


def played(folder):
    with closing(new_game(folder)) as game:
        game.act(actions.wrong_call, NAMES[0])
    return game.record


def version_1(tmp_path, edit=lambda lines: lines):
    log = shutil.copytree(VERSION_1, tmp_path / "games" / "old") / "events.jsonl"
    log.write_bytes(b"".join(line + b"\n" for line in edit(log.read_bytes().splitlines())))
    return log.parent


def still_film(path, picture_bgr, seconds=2):
    path.parent.mkdir(exist_ok=True)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 5, picture_bgr.shape[1::-1])
    for _ in range(5 * seconds):
        writer.write(picture_bgr)
    writer.release()
    return path


@pytest.fixture
def full_disk(monkeypatch):
    class FullDisk:
        closed = False

        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    return lambda game: monkeypatch.setattr(game._archive._writer, "_log", FullDisk())


def test_a_version_1_record_opens_whole(cli, tmp_path):
    lines = (VERSION_1 / "events.jsonl").read_bytes().splitlines()
    assert [event.to_json() for event in setvision.read_record(VERSION_1)] == list(map(json.loads, lines[1:]))
    assert scores_in(VERSION_1) == {"Ada": 1, "Bén": 0}
    assert cli("report", VERSION_1, "-o", tmp_path / "report.html").code == 0
    assert "data:image/jpeg" in (tmp_path / "report.html").read_text("utf-8")


def test_a_version_1_undo_still_undoes_the_last_ruling(tmp_path):
    def with_undo(lines):
        setup = json.loads(lines[1])
        changed = {**setup, "time": 30, "rules": {**setup["rules"], "hint_after": 9}}
        return [*lines, json.dumps(changed).encode(), b'{"event": "undo", "time": 31}']

    ledger = load_record(version_1(tmp_path, with_undo)).ledger
    assert (ledger.calls[-1].outcome, ledger.rules.hint_after) == (Outcome.VOID, 9)


def test_every_event_comes_back_from_its_json():
    table = Table(LAYOUT, hint_after=1)
    table.wait(2)
    table.take(NEAR_MISS, "Ada")
    table.put(*NEAR_MISS)
    table.wait(1)
    actions.buzz(table.game, "Ben")
    actions.point_at(table.game, [table.ids[card] for card in SET])
    table.take(SET)
    for action, *arguments in [
        (actions.adjust, "Ada", 2),
        (actions.rename_player, "Ada", "Ava"),
        (actions.assign, 1, "Cleo"),
        (actions.claim_no_set,),
        (actions.undo,),
        (actions.pause,),
        (actions.resume,),
        (actions.end,),
    ]:
        action(table.game, *arguments)
    table.wait(1)
    assert len({event.name for event in table.events}) == 15
    assert [event_from_json(json.loads(json.dumps(event.to_json()))) for event in table.events] == table.events


def test_names_survive_and_stay_text(cli, data_folder):
    with closing(new_game(data_folder / "games")) as game:
        game.act(actions.adjust, NAMES[1], 1)
        game.act(actions.end)
    assert load_record(game.record).ledger.players == NAMES
    page = Path(cli("report", "--json").json[0]["report"]).read_text("utf-8")
    assert "Zoë 李 wins" in page
    assert "<script>alert" not in page


def test_the_next_game_has_its_own_record_and_the_tally_but_hides_no_played_game(tmp_path):
    with closing(new_game(tmp_path)) as game:
        first = game.record
        game.act(actions.adjust, NAMES[1], 1)
        game.act(actions.end)
        game.act(actions.next_game)
    assert load_record(first).events[-1].name == "game-over"
    assert load_record(game.record).ledger.party.wins == {NAMES[0]: 0, NAMES[1]: 1}
    (tmp_path / "game-empty").mkdir()
    (tmp_path / "game-empty" / "events.jsonl").touch()
    assert find_record(tmp_path) == first != game.record


def test_a_line_cut_short_is_named_and_never_overwritten(tmp_path):
    log = played(tmp_path) / "events.jsonl"
    log.write_bytes(before := log.read_bytes() + b'{"event": "ta')
    warnings = []
    with closing(Game.resumed(log.parent, Storage(tmp_path, "a test", warnings.append))) as game:
        game.act(actions.wrong_call, NAMES[1])
        assert "damaged" in game.view.warnings[0]
    assert log.read_bytes().startswith(before)
    assert (list(scores_in(log.parent).values()), ["Line 4 is damaged" in each for each in warnings]) == (
        [-1, -1],
        [True],
    )


@pytest.mark.parametrize(
    "damage",
    [lambda line: line[:40] + bytes(10) + line[50:], lambda line: line.replace(b'"call": 1', b'"call": "one"')],
)
def test_a_damaged_take_is_reported_and_the_later_ones_keep_their_numbers(cli, tmp_path, damage):
    record = version_1(tmp_path, lambda lines: [*lines[:3], damage(lines[3]), *lines[4:]])
    ran = cli("report", record)
    assert (ran.code, "Line 4 is damaged" in ran.err, "scores may be short" in ran.err) == (0, True, True)
    assert [call.outcome for call in load_record(record).ledger.calls] == ["void", "not-set", "set"]
    with pytest.warns(UserWarning, match="damaged"):
        setvision.read_record(record)


@pytest.mark.parametrize(
    ("line", "damage", "named"),
    [(0, {"version": 3}, "version 3"), (0, {"format": "other"}, "not a game record"), (1, {"players": 5}, "damaged")],
)
def test_a_record_that_cannot_be_read(cli, tmp_path, line, damage, named):
    def edit(lines):
        lines[line] = json.dumps({**json.loads(lines[line]), **damage}).encode()
        return lines

    assert cli("report", version_1(tmp_path, edit)).refused(named)
    assert cli("report", tmp_path / "absent").refused("no game record")
    assert cli("report", __file__).refused("a game's folder")


def test_a_full_disk_shows_until_there_is_room_and_then_catches_up_unasked(tmp_path, monkeypatch, full_disk):
    warnings, clock = [], iter(range(100)).__next__
    game = new_game(tmp_path, warnings.append, clock=clock)
    full_disk(game)
    for _ in range(2):
        assert game.act(actions.wrong_call, NAMES[0])
        game.tick()
        assert ["not being saved" in warning for warning in game.view.warnings] == [True]
    monkeypatch.undo()
    game.tick()
    assert (game.view.warnings, ["no space left" in warning for warning in warnings]) == ((), [True])
    assert scores_in(game.record)[NAMES[0]] == -2
    game.close()


def test_events_held_back_are_written_at_exit(tmp_path, monkeypatch, full_disk):
    game = new_game(tmp_path, lambda _: None)
    full_disk(game)
    game.act(actions.wrong_call, NAMES[0])
    monkeypatch.undo()
    game.close()
    assert scores_in(game.record)[NAMES[0]] == -1


def test_a_game_that_nobody_touches_keeps_nothing(tmp_path):
    with closing(Game(first_setup(NAMES), Storage(tmp_path / "games"), clock=lambda: 1.0)) as game:
        game.tick()
        assert [player.name for player in game.view.players] == list(NAMES)
    assert not (tmp_path / "games").exists()


def test_a_second_process_on_a_record_is_refused(tmp_path):
    with closing(new_game(tmp_path)) as game:
        game.act(actions.wrong_call, NAMES[0])
        before = (game.record / "events.jsonl").read_bytes()
        command = [sys.executable, "-m", "setvision", *REFEREE, "--sample", "--resume", "--record", tmp_path]
        ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n"), "open in another" in ran.stderr) == (2, 1, True)
    assert (game.record / "events.jsonl").read_bytes() == before


def test_buzzers_last_through_a_rename_a_new_game_and_a_resume(tmp_path):
    with closing(new_game(tmp_path)) as game:
        key = game.buzzer_key(NAMES[0])
        game.act(actions.end)
        game.act(actions.next_game)
        game.act(actions.rename_player, NAMES[0], "Ada")
    with closing(Game.resumed(game.record, Storage(tmp_path))) as resumed:
        assert resumed.evening.buzzers[key] == "Ada"
        resumed.act(actions.undo)
        assert resumed.evening.buzzers[key] == NAMES[0]


def test_resume_applies_its_options_or_refuses_them(cli, tmp_path, busy_table):
    record = played(tmp_path / "games")
    options = [*REFEREE, still_film(tmp_path / "film.mp4", busy_table.picture_bgr), "--resume", "--record", record]
    assert cli(*options, "--players", "Ada,Ben").refused("other players")
    assert cli(*options, "--handicap", "Ada=3").refused("not a player")
    assert cli(*options, "--penalty", "none", "--handicap", "zoë 李=3", "--join").code == 0
    ledger = load_record(record).ledger
    assert (ledger.rules.penalty, ledger.rules.handicap, ledger.joined) == ("none", {NAMES[1]: 3}, True)
    assert ledger.standings().scores[NAMES[0]] == -1


def test_resume_knows_its_film_by_what_it_shows_and_not_by_its_name(cli, tmp_path, busy_table):
    options = [*REFEREE, "--resume", "--record", version_1(tmp_path, lambda lines: lines[:7])]
    same = cli(*options, shutil.copy(shipped(SAMPLE_FILM), tmp_path / "renamed.mp4")).json
    assert [(event["call"], event["verdict"]) for event in same if event["event"] == "take"] == [
        (2, "not-set"),
        (3, "set"),
    ]
    other = cli(*options, still_film(tmp_path / "other" / "game.mp4", busy_table.picture_bgr)).json
    assert [len(event["cards"]) for event in other if event["event"] == "table"] == [12]


def test_the_printed_command_opens_that_games_report(cli, tmp_path, busy_table, data_folder):
    played(data_folder / "games")
    ran = cli(*REFEREE, still_film(tmp_path / "film.mp4", busy_table.picture_bgr), "--record", tmp_path / "our games")
    _, *arguments = shlex.split(ran.err.rpartition("run: ")[2])
    assert Path(cli(*arguments, "--json").json[0]["record"]).parent == tmp_path / "our games"
