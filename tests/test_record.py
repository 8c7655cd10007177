"""Records, reports and house-rule files."""

import errno
import json
import shutil
from pathlib import Path

import pytest

from setvision import SetvisionError
from setvision.cli.game_options import read_rules
from setvision.play.game import Game, Keeping
from setvision.record import report
from setvision.record.log import read_record
from setvision.record.report import missed_sets
from setvision.referee import actions
from setvision.referee.ledger import Ledger
from setvision.referee.results import first_setup
from setvision.referee.rules import HouseRules
from tests.support.simulator import Table
from tests.test_referee import LAYOUT, OTHER_SET, SET

VERSION_1 = Path(__file__).parent / "fixtures" / "record-v1"
NAMES = ("<script>alert(1)</script>", "Zoë 李")


def new_game(folder, warn=pytest.fail):
    return Game(first_setup(NAMES, HouseRules()), Keeping(folder, "a test", warn))


def test_a_version_1_record_opens_whole(cli, tmp_path):
    _, events = read_record(VERSION_1)
    ledger = Ledger(events)
    assert len(events) == len((VERSION_1 / "events.jsonl").read_bytes().splitlines()) - 1
    assert ledger.standings().scores == {"Ada": 1, "Bén": 0}
    assert cli("report", VERSION_1, "-o", tmp_path / "report.html").code == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert page.count("<h3>") == len(ledger.calls) > 0
    assert "data:image/jpeg" in page


def test_names_survive_and_stay_text(cli, data_folder):
    game = new_game(data_folder / "games")
    actions.mark_wrong_call(game.referee, NAMES[0])
    actions.end_game(game.referee)
    game.commit()
    assert Ledger(read_record(game.record)[1]).players == NAMES
    page = Path(cli("report", "--json").json[0]["report"]).read_text("utf-8")
    assert "Zoë 李 wins" in page
    assert "<script" not in page


def test_the_next_game_has_its_own_record_and_the_tally(tmp_path):
    game = new_game(tmp_path)
    first = game.record
    actions.mark_wrong_call(game.referee, NAMES[0])
    game.next_game()
    assert read_record(first)[1][-1]["event"] == "game-over"
    assert game.record != first
    assert Ledger(read_record(game.record)[1]).wins == {NAMES[0]: 0, NAMES[1]: 1}


def test_a_line_cut_short_is_passed_over_and_never_overwritten(tmp_path):
    log = new_game(tmp_path).record / "events.jsonl"
    log.write_bytes(before := log.read_bytes() + b'{"event": "ta')
    game = Game.resumed(log.parent, Keeping(tmp_path, "a test", pytest.fail))
    actions.mark_wrong_call(game.referee, NAMES[1])
    game.commit()
    assert log.read_bytes().startswith(before)
    assert Ledger(read_record(log.parent)[1]).standings().scores[NAMES[1]] == -1


def test_a_full_disk_warns_once_and_catches_up(tmp_path, monkeypatch):
    class FullDisk:
        def write(self, _):
            raise OSError(errno.ENOSPC, "No space left on device")

    warnings = []
    game = new_game(tmp_path, warnings.append)
    with monkeypatch.context() as patch:
        patch.setattr(game._writer, "_log", FullDisk())
        for _ in range(2):
            actions.mark_wrong_call(game.referee, NAMES[0])
            assert game.commit()
    actions.end_game(game.referee)
    game.commit()
    assert ["no space left" in warning for warning in warnings] == [True]
    assert Ledger(read_record(game.record)[1]).standings().scores[NAMES[0]] == -2


@pytest.mark.parametrize(
    ("line", "damage", "named"),
    [(0, {"version": 2}, "version 2"), (0, {"format": "other"}, "not a game record"), (1, {"players": 5}, "damaged")],
)
def test_a_record_that_cannot_be_read(cli, tmp_path, line, damage, named):
    log = shutil.copytree(VERSION_1, tmp_path / "game") / "events.jsonl"
    lines = log.read_text("utf-8").splitlines()
    lines[line] = json.dumps({**json.loads(lines[line]), **damage})
    log.write_text("\n".join(lines), "utf-8")
    assert cli("report", log.parent).refused(named)
    assert cli("report", tmp_path / "absent").refused("no game record")


def test_missed_sets_stay_secret_while_they_lie_there():
    table = Table(LAYOUT)
    table.take(SET, "Ada")

    def missed():
        return [set(cards) for _, cards in missed_sets(table.events, table.referee.ledger)]

    assert set(OTHER_SET) not in missed()
    actions.end_game(table.referee)
    assert set(OTHER_SET) in missed()
    assert set(SET) not in missed()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rules_file(tmp_path, encoding):
    path = tmp_path / "rules.toml"
    path.write_bytes('penalty = "Sit out"\r\nwait-for-deal = true\r\n[handicap]\r\n"Zoë" = 4\r\n'.encode(encoding))
    assert read_rules(path) == HouseRules("sit-out", True, {"Zoë": 4})


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('penalti = "none"', 'Did you mean "penalty"'),
        ('penalty = "jail"', "point, sit-out or none"),
        ('beginner = "yes"', "true or false"),
        ("hint_after = nan", "seconds"),
        ("handicap = 5", "name and seconds"),
        ("penalty: none", "line 1"),
    ],
)
def test_a_wrong_rule_is_named(tmp_path, text, named):
    (tmp_path / "rules.toml").write_text(text)
    with pytest.raises(SetvisionError, match=named):
        read_rules(tmp_path / "rules.toml")


def test_the_report_and_the_page_draw_the_same_symbols():
    script = (Path(report.__file__).parents[1] / "web/static/cards.js").read_text("utf-8")
    assert all(f'{name}: "{drawing}"' in script for name, drawing in (report._INKS | report._PATHS).items())
