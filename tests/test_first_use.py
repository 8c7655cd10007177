"""What a new user types, and `./run` on a computer that is not ready for it."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
THREE = ["1 red solid oval", "2 green striped diamonds", "3 purple empty squiggles"]


@pytest.mark.parametrize(
    "typed",
    [
        [", ".join(THREE)],
        [";".join(THREE) + ";"],
        ["\n".join(THREE)],
        [" / ".join(THREE)],
        [". ".join(THREE) + "."],
        [f"{THREE[0]}, {THREE[1]}, and {THREE[2]}"],
        [",".join(THREE[:2]), THREE[2]],
        [", ".join(" ".join(THREE).split())],
        [card.replace(" ", ", ") for card in THREE],
    ],
)
def test_cards_may_be_listed_in_one_argument(cli, typed):
    for command in ("solve", "check"):
        assert cli(command, *typed) == cli(command, *THREE)


def test_the_faulty_card_of_a_list_is_named(cli):
    assert cli("solve", f"1 red oval, {THREE[1]}").refused('"1 red oval" has no filling')
    assert cli("solve", f"{THREE[0]}, 2 gren solid ovals").refused('Did you mean "green"')
    assert "--variant" not in cli("check", *THREE[0].split()).err


@pytest.mark.parametrize(
    "word", ["unfilled", "unshaded", "nonsolid", "unstriped", "unfiled", "notfilled", "stripeless"]
)
def test_no_opposite_is_suggested(cli, word):
    ran = cli("solve", f"1 red {word} oval")
    assert "1 red empty oval" in ran.out or 'mean "un' in ran.err or "Type a card like" in ran.err


def test_names_that_the_shell_cut_at_a_space_are_to_be_quoted(cli):
    assert cli("referee", "--players", "Ada,", "Ben").refused('"Ada, Ben"')
    assert cli("referee", "--handicap", "Mary", "Ann=5").refused('"Mary Ann=5"')


def test_check_takes_a_photo_before_its_ids(cli, busy_photo, tmp_path, monkeypatch):
    expected = cli("check", "--photo", busy_photo, 1, 2, 3)
    assert cli("check", busy_photo, 1, 2, 3) == cli("check", "1,2,3", busy_photo) == expected
    assert cli("check", busy_photo, "--no-set").code == 1
    assert cli("check", "gone.jpg", 1, 2, 3).refused("gone.jpg")
    assert cli("check", shutil.copy(busy_photo, tmp_path / "scan"), "#1, #2 and #3") == expected
    with Path(busy_photo).open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        assert cli("check", "-", 1, 2, 3) == expected
    assert cli("check", 1, 2, 3).refused("photo")
    assert cli("check", "1,2,3").refused("photo")


def test_stats_and_report_take_the_data_folder_and_stats_a_player(cli, data_folder):
    shutil.copytree(ROOT / "tests/fixtures/record-v1", data_folder / "games" / "one")
    assert len(cli("stats", data_folder, "--json").json) == 2
    assert cli("report", data_folder).code == 0
    assert [row["player"] for row in cli("stats", "ada", "--json").json] == ["Ada"]
    assert cli("stats", "Adda").refused('Did you mean "Ada"')


def test_a_folder_with_a_players_name_does_not_hide_the_player(cli, data_folder, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/fixtures/record-v1", data_folder / "games" / "one")
    (tmp_path / "Ada").mkdir()
    monkeypatch.chdir(tmp_path)
    assert [row["player"] for row in cli("stats", "Ada", "--json").json] == ["Ada"]


def test_every_command_that_reads_games_takes_the_folder_that_they_were_recorded_in(cli, tmp_path):
    there = ("--record", tmp_path / "there", "--json")
    record = shutil.copytree(ROOT / "tests/fixtures/record-v1", tmp_path / "there" / "one")
    [game] = cli("games", "list", *there).json
    assert cli("report", game["id"], *there) == cli("report", *there) == cli("report", record, "--json")
    assert [row["player"] for row in cli("stats", "Ada", *there).json] == ["Ada"]
    assert cli("stats", "--record", tmp_path / "mistyped").refused("no folder")
    assert cli("games", "import", record).refused("Compress it")


def test_advice_names_the_command_as_it_was_typed(cli, monkeypatch):
    monkeypatch.setenv("SETVISION_COMMAND", "./run")
    assert cli("find").refused('"./run find --sample"')


@pytest.mark.parametrize(
    ("machine", "name", "newest_that_serves", "first_that_does_not"),
    [
        ("x86_64", "opencv-python", "4.10.0.84", "4.11.0.86"),
        ("arm64", "opencv-python", "4.10.0.84", "4.11.0.86"),
        ("x86_64", "cryptography", "48.0.1", "49.0.0"),
    ],
)
def test_a_mac_is_kept_to_releases_with_wheels_for_macos_12(machine, name, newest_that_serves, first_that_does_not):
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    mac = {"sys_platform": "darwin", "platform_machine": machine}
    limits = [need.specifier for need in needs if need.name == name and (not need.marker or need.marker.evaluate(mac))]
    assert all(newest_that_serves in limit for limit in limits)
    assert not all(first_that_does_not in limit for limit in limits)


@pytest.mark.skipif(os.name == "nt", reason="./run is a shell script")
def test_run_names_a_missing_venv_package_and_mends_what_was_half_made(tmp_path):
    def run():
        path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
        given = {**os.environ, "PATH": path, "PYTHONPATH": str(stand_ins), "SETVISION_VENV": str(venv)}
        return subprocess.run([ROOT / "run", "--version"], cwd=ROOT, env=given, capture_output=True, text=True)

    venv, stand_ins = tmp_path / "venv", tmp_path / "stand-ins"
    (tmp_path / "python3").symlink_to(sys.executable)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    stand_ins.mkdir()
    (stand_ins / "ensurepip.py").write_text("raise ImportError")
    ran = run()
    assert (ran.returncode, ran.stderr.count("\n"), "apt install python3-venv" in ran.stderr) == (2, 1, True)

    (stand_ins / "ensurepip.py").unlink()
    (stand_ins / "venv.py").write_text(  # It gives the venv a pip that installs nothing, and so needs no network.
        f"if __name__ == '__main__': open({str(stand_ins / 'pip.py')!r}, 'w')"
    )
    ran = run()
    assert "Setting up. This" in ran.stderr
    assert (venv / "installed").exists()
