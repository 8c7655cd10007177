"""`setvision games`: listing, moving, renaming and deleting, and what a kill half way leaves."""

import io
import json
import shutil
import stat
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest

import setvision
from setvision.play import actions
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.record.evening import running_record
from setvision.record.history import Shelf
from setvision.record.library import Library
from setvision.record.log import LOG_NAME, load_record, records_in
from setvision.referee.party import first_setup
from tests.support.players import Player, play, store
from tests.support.serving import serving

FIXTURES = Path(__file__).parent / "fixtures"
V1, V2 = "game-20261225-092332", "game-20261226-100000"


@pytest.fixture
def games(data_folder):
    """One of each released format, and a whole game."""
    folder = data_folder / "games"
    shutil.copytree(FIXTURES / "record-v1", folder / V1)
    shutil.copytree(FIXTURES / "record-v2", folder / V2)
    store(folder, play([Player("Ada"), Player("Zoë", slips=0.2)], 0).events)
    return folder


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def mentions(folder, name):
    spellings = name.encode(), json.dumps(name)[1:-1].encode()
    texts = {path: content for path, content in files_in(folder).items() if not path.endswith("jpg")}
    return [path for path, content in texts.items() if any(each in content for each in spellings)]


def scored(folder, points):
    with setvision.Game(list(points), record=folder) as game:
        for name, given in points.items():
            game.adjust(name, given)
        game.end()
    return game.record


def test_the_list_has_each_game_once_and_names_what_it_cannot_read(cli, games):
    shutil.copytree(games / V1, games / "a copy")
    (store(games, [], 5) / LOG_NAME).write_text("damaged")
    store(games, [first_setup(["Ada"])], 6)
    ran = cli("games", "list", "--json")
    assert [list(row) for row in ran.json] == [["id", "started", "players", "scores", "bytes"]] * 3
    [old] = [row for row in ran.json if "Bén" in row["players"] and row["started"].startswith("2026-12-25T09:23")]
    assert old["scores"] == load_record(games / V1).ledger.standings().scores
    assert old["bytes"] == 2 * sum(map(len, files_in(games / V1).values()))
    assert "game-0005" in ran.err
    assert "3 games, " in cli("games").out
    assert cli("report", old["id"], "--json").code == 0


def test_a_sample_is_stored_but_is_none_of_the_games(cli, data_folder, tmp_path, monkeypatch):
    monkeypatch.setattr("setvision.window.loop.Loop.run", lambda *_: None)
    monkeypatch.setattr("setvision.cli.referee._open_record", lambda game: game.act(actions.adjust, "Ada", 1))
    real = scored(data_folder / "games", {"Gran": 2})
    sample = ("referee", "--sample", "--no-window", "--players", "Ada,Ben")
    assert cli(*sample, "--resume").refused("no game record")
    cli(*sample)
    assert "Ada 2" in cli(*sample, "--resume").out
    assert cli("report", "--json").json[0]["record"] != str(real)
    assert [row["player"] for row in cli("stats", "--json").json] == ["Gran"]
    assert [row["players"] for row in cli("games", "list", "--json").json] == [["Gran"]]
    assert "1 game" in cli("games", "export", tmp_path / "out.zip").out
    with closing(Game.opened(Storage(data_folder / "games"), lambda: 0)) as resumed:
        assert resumed.record == real
    cli(*sample, "--record", data_folder / "games")
    assert len(cli("games", "list", "--json").json) == 2
    cli("games", "delete", "--all", "--yes")
    assert not files_in(data_folder)


def test_games_move_whole_and_once(cli, games, tmp_path):
    out, there = tmp_path / "out.zip", tmp_path / "there"
    assert cli("games", "export", out).code == 0
    assert cli("games", "import", out, "--record", there).out == "Added 3 games.\n"
    assert cli("games", "list", "--json", "--record", there).json == cli("games", "list", "--json").json
    assert files_in(there / V2) == files_in(games / V2)
    cli("games", "rename", "Ada", "Adeline", "--record", there)
    before = files_in(there)
    assert "Added 0 games" in cli("games", "import", out, "--record", there).out
    assert files_in(there) == before


def test_a_game_that_went_on_arrives_and_a_taken_name_is_not_written_over(cli, games, tmp_path):
    there = tmp_path / "there"
    shutil.copytree(games / V1, there / V2)
    log = there / V2 / LOG_NAME
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:6]))
    short = files_in(there / V2)
    zipped_again = shutil.make_archive(str(tmp_path / "by hand"), "zip", games.parent)
    assert cli("games", "import", zipped_again, "--record", there).code == 0
    assert files_in(there / V2) == short
    scores = [[row["scores"] for row in cli("games", "list", "--json", "--record", at).json] for at in (there, games)]
    assert scores[0] == scores[1]


def test_an_export_writes_over_nothing_unasked(cli, games, tmp_path, monkeypatch):
    (out := tmp_path / "out.zip").write_text("Last year's")
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert cli("games", "export", out).refused("--yes")
    assert cli("games", "export", games / V1 / LOG_NAME).refused(".zip")
    assert out.read_text() == "Last year's"


def zipped(members, packing=zipfile.ZIP_STORED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", packing) as archive:
        for name, each in {f"good/{LOG_NAME}": LOG, **members}.items():
            archive.writestr(name, each)
    return content.getvalue()


def with_long_comment(content):
    length_at = content.index(b"PK\1\2") + 32
    return content[:length_at] + b"\xff" + content[length_at + 1 :]


LOG = (FIXTURES / "record-v1" / LOG_NAME).read_bytes()
LINK = zipfile.ZipInfo("good/take-001.jpg")
LINK.external_attr = stat.S_IFLNK << 16
REFUSED = {
    "no zip": (lambda: b"Dear Gran", "damaged"),
    "cut short": (lambda: zipped({})[:-30], "damaged"),
    "a changed byte": (lambda: zipped({"good/take-001.jpg": b"picture"}).replace(b"picture", b"pixture"), "damaged"),
    "a listing that hides files": (lambda: with_long_comment(zipped({"good/take-001.jpg": b"picture"})), "damaged"),
    "holiday photos": (lambda: zipped({}).replace(b"events.jsonl", b"holidays.jpg"), "no setvision games"),
    "another program's": (lambda: zipped({f"z/{LOG_NAME}": '{"a": 1}'}), "not a game record"),
    "a later format": (lambda: zipped({f"z/{LOG_NAME}": LOG.replace(b'"version": 1', b'"version": 9')}), "Update"),
    "a lost line": (lambda: zipped({f"z/{LOG_NAME}": LOG.replace(b'{"event": "take"', b"???", 1)}), "damaged"),
    "up and out": (lambda: zipped({"good/../../../out.jpg": ""}), "outside"),
    "from the root": (lambda: zipped({"/out.jpg": ""}), "outside"),
    "on Windows": (lambda: zipped({"C:..\\out.jpg": ""}), "outside"),
    "a link": (lambda: zipped({LINK: ".."}), "outside"),
    "too large": (lambda: zipped({"good/film.mjpg": bytes(130 << 20)}, zipfile.ZIP_DEFLATED), "limit"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_bad_file_is_refused_with_nothing_changed(cli, tmp_path, kind):
    make, words = REFUSED[kind]
    (path := tmp_path / "in.zip").write_bytes(make())
    assert cli("games", "import", path).refused("in.zip", words)
    assert list(tmp_path.iterdir()) == [path]


def test_a_rename_leaves_the_old_name_nowhere_and_the_scores_as_they_were(cli, games, data_folder):
    before = cli("games", "list", "--json").json
    cli("report", games / V2)
    assert cli("games", "rename", "ada", '"Ace"').out.endswith("in 3 games.\n")
    assert not mentions(data_folder, "Ada")
    after = cli("games", "list", "--json").json
    assert [row["id"] for row in after] == [row["id"] for row in before]
    assert [list(row["scores"].values()) for row in after] == [list(row["scores"].values()) for row in before]
    assert any('"Ace"' in event.sentence for event in setvision.read_record(games / V2))
    assert not any(load_record(record).damaged_lines for record in records_in(games))


def test_a_name_that_is_a_word_changes_no_other_word(cli, data_folder):
    record = store(data_folder / "games", play([Player("Set"), Player("green", slips=0.3)], 1).events)
    before = setvision.read_record(record)
    cli("games", "rename", "green", "Gran")
    cli("games", "rename", "Set", "Seth")
    takes = [pair for pair in zip(before, setvision.read_record(record), strict=True) if pair[0].name == "take"]
    assert all((old.cards, old.reason) == (new.cards, new.reason) for old, new in takes)
    assert {new.sentence.partition("!")[0] for _, new in takes if new.verdict == "set"} == {"Set, Seth", "Set, Gran"}


def test_two_spellings_become_one_player_but_opponents_only_when_asked(cli, data_folder, monkeypatch):
    folder = data_folder / "games"
    scored(folder, {"Ada": 1, "Benjamin": 2})
    scored(folder, {"Ada": 1, "ben": 3})
    both = scored(folder, {"Ada": 3, "Ben": 2, "Bne": 2})
    cli("games", "rename", "Benjamin", "Ben")
    assert {row["player"]: row["games"] for row in cli("stats", "--json").json} == {"Ada": 3, "Ben": 3, "Bne": 1}
    before = files_in(folder)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    assert cli("games", "rename", "Bne", "Ben").refused("played each other")
    assert cli("games", "rename", "Adda", "Eve").refused('Did you mean "Ada"')
    assert cli("games", "rename", "Ada", " ").refused("name")
    assert cli("games", "rename", "Ada", "computer").refused("computer")
    assert files_in(folder) == before
    assert cli("games", "rename", "Bne", "Ben").code == 0
    over = setvision.read_record(both)[-1]
    assert (over.scores, over.winners, "Ben wins with 4" in over.sentence) == ({"Ada": 3, "Ben": 4}, ("Ben",), True)


def test_an_import_does_not_undo_a_merge(cli, data_folder, tmp_path):
    with setvision.Game(["Ada", "Ben"], record=data_folder / "games") as game:
        game.add_player("Bne")
        game.adjust("Ada", 1)
        game.add_player("Benn")
        game.remove_player("Benn")
        game.end()
    cli("games", "export", tmp_path / "out.zip")
    for slip in ("Bne", "Benn"):
        cli("games", "rename", slip, "Ben", "--yes")
    assert "Added 0 games" in cli("games", "import", tmp_path / "out.zip").out
    assert not mentions(data_folder, "Bne")


def test_deleting_asks_and_leaves_nothing(cli, games, data_folder, monkeypatch):
    shutil.copytree(games / "game-0000", games / "a copy")
    cli("report", games / "game-0000")
    [game_id] = [row["id"] for row in cli("games", "list", "--json").json if "Zoë" in row["players"]]
    monkeypatch.setattr("sys.stdin", io.StringIO("\nyes\n"))
    assert cli("games", "delete", game_id).refused("Nothing was changed")
    assert cli("games", "delete", "..", "--yes").refused("no stored game")
    assert cli("games", "delete", "--yes").refused("--all")
    assert mentions(data_folder, "Zoë")
    assert cli("games", "delete", game_id).code == 0
    assert not mentions(data_folder, "Zoë")
    assert len(cli("games", "list", "--json").json) == 2


def test_pictures_and_sound_go_alone_and_other_files_are_left(cli, games):
    cli("report", games / V2)
    before = cli("stats", "--json").json
    assert cli("games", "delete", V2, "--pictures", "--yes").code == 0
    assert set(files_in(games / V2)) == {LOG_NAME, "buzzers.json"}
    assert (cli("stats", "--json").json, cli("report", games / V2).code) == (before, 0)
    (games / V1 / LOG_NAME).write_text("damaged")
    (games / "homework").mkdir()
    (games / "homework" / LOG_NAME).write_text("Another program's")
    shutil.copytree(FIXTURES / "record-v2", games / "Documents")
    (games / "Documents" / "holiday.jpg").write_text("A family's own")
    cli("games", "delete", "--all", "--yes")
    assert sorted(files_in(games)) == ["Documents/holiday.jpg", f"homework/{LOG_NAME}"]


def test_a_game_that_is_being_played_elsewhere_stops_every_change(cli, games):
    with setvision.Game(["Ada"], record=games) as game:
        game.adjust("Ada", 1)
        before = files_in(games)
        assert cli("games", "rename", "Ada", "Eve").refused("open in another")
        assert cli("games", "delete", "--all", "--yes").refused("open in another")
        assert files_in(games) == before


def test_the_evening_under_way_follows_a_rename_and_a_delete(data_folder):
    folder = data_folder / "games"
    with closing(Game(first_setup(["Ada", "Ben"]), Storage(folder), clock=lambda: 0)) as game:
        library, key = Library(Shelf(folder), game.letting_go), game.buzzer_key("Ada")
        for action in (actions.end, actions.next_game):
            game.act(actions.adjust, "Ada", 2)
            game.act(action)
        game.act(actions.adjust, "Ada", 1)
        assert library.rename("Ada", "Eve") == 2
        game.act(actions.adjust, "Eve", 1)
        assert (game.ledger.standings().scores["Eve"], game.evening.buzzers[key]) == (2, "Eve")
        assert "Ada" not in game.report(0)
        assert not mentions(data_folder, "Ada")
        library.delete(library.records(game.id))
        assert (game.ledger.standings().scores, len(game.view.results)) == ({"Eve": 0, "Ben": 0}, 2)
        library.delete(library.records(None))
        assert len(game.view.results) == 1
        game.act(actions.adjust, "Ben", 1)
        library.delete(library.records(None))
        assert not game.ledger.players
    assert not files_in(data_folder)


def test_an_import_in_mid_game_does_not_take_the_place_of_that_game(cli, data_folder, tmp_path):
    with serving("--players", "Ada,Ben") as served:
        served.ask("/page/act", {"action": "adjust", "player": "Ada", "points": 1})
        scored(tmp_path / "phone", {"Gran": 2})
        cli("games", "export", tmp_path / "out.zip", "--record", tmp_path / "phone")
        assert served.ask("/page/games/import", (tmp_path / "out.zip").read_bytes())[1] == {"text": "Added 1 game."}
    assert load_record(running_record(data_folder / "games")).ledger.players == ("Ada", "Ben")


class Killed(BaseException):
    pass


@pytest.mark.parametrize("job", ["rename", "import"])
def test_a_kill_at_any_step_loses_nothing_and_doing_it_again_finishes(cli, games, tmp_path, monkeypatch, job):
    def points(folder):
        return {row["id"]: sorted(row["scores"].values()) for row in cli(*listing, folder).json}

    listing = ("games", "list", "--json", "--record")
    shutil.rmtree(games / "game-0000")
    whole = points(games)
    cli("games", "export", tmp_path / "out.zip")
    command = ("games", job, *(("Ada", "Eve") if job == "rename" else (tmp_path / "out.zip",)), "--record")
    for last_step in count():
        folder, steps = tmp_path / str(last_step), iter(range(last_step))
        shutil.copytree(games, folder) if job == "rename" else folder.mkdir()

        def dying(real, steps=steps):
            def step(*arguments, **options):
                if next(steps, None) is None:
                    raise Killed  # From then on every step fails, so nothing is tidied up.
                return real(*arguments, **options)

            return step

        try:
            with monkeypatch.context() as patch:
                for owner, name in ((Path, "replace"), (Path, "rename"), (Path, "unlink"), (shutil, "rmtree")):
                    patch.setattr(owner, name, dying(getattr(owner, name)))
                cli(*command, folder)
            break
        except Killed:
            left = points(folder)
        assert left == whole if job == "rename" else left.items() <= whole.items()
        cli(*command, folder)
        assert points(folder) == whole
        assert bool(mentions(folder, "Ada")) == (job == "import")
        assert [path for path in folder.iterdir() if path.name[0] == "."] == []
    assert last_step > 3
