"""`find` and `check`, as a user runs them."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from unittest import mock

import cv2
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image

import setvision
from setvision.cli import commands
from setvision.cli.finding import Finding
from setvision.cli.shortcut import SWITCHES, plain_find
from setvision.files import SAMPLE_FILM, SAMPLE_PHOTO, shipped
from setvision.game.typed import deck, sets
from setvision.overlay.placing import symbol_zone
from setvision.vision.pipeline import see
from tests.conftest import MOST_SETS_CODES, NO_SET_CODES, cards_of
from training.render.tables import render_table

PROGRAM = [sys.executable, "-m", "setvision"]


def test_find_lists_cards_in_reading_order_and_their_sets(cli, busy_photo, no_set_photo):
    [answer] = cli("find", "--json", busy_photo).json
    assert [
        setvision.Card(card["number"], card["colour"], card["filling"], card["shape"]) for card in answer["cards"]
    ] == cards_of(MOST_SETS_CODES)
    assert len(answer["sets"]) == 14
    assert "14 sets among these 12 cards.\n  A: 1 2 3\n" in cli("find", busy_photo).out
    assert "No set among these 12 cards." in cli("find", no_set_photo).out


@pytest.mark.parametrize("hint", range(4))
def test_a_hint_keeps_the_secret(cli, busy_photo, hint):
    [answer] = cli("find", "--json", "--hint", hint, busy_photo).json
    assert (answer["set_count"], answer["hint"], "sets" in answer) == (14, [1, 2, 3][:hint], False)
    assert "A:" not in cli("find", "--hint", hint, busy_photo).out
    result = setvision.find(busy_photo)
    differs = (np.asarray(result.draw(hint=hint)) != np.asarray(result.draw(hint=0))).any(axis=2)
    left_edges = {seen.id: np.mean(sorted(seen.corners)[:2], axis=0).round().astype(int) for seen in result.cards}
    marked = [card_id for card_id, (x, y) in left_edges.items() if differs[y, x]]
    assert marked == [1, 2, 3][:hint]


def test_corrections_and_the_area_change_the_sets(cli, no_set_photo):
    def ids_and_sets(*options):
        [answer] = cli("find", "--json", no_set_photo, *options).json
        return [card["id"] for card in answer["cards"]], answer["sets"], answer["warnings"]

    assert [1, 2, 12] in ids_and_sets("--card", "12=1 red empty diamond")[1]
    assert [1, 2, 13] in ids_and_sets("--card", "12=none", "--card", "1 red empty diamond")[1]
    ids, _, warnings = ids_and_sets("--card", "3=none")
    assert 3 not in ids
    assert "11 cards, but cards are dealt in threes" in warnings[0]
    assert len(ids_and_sets("--area", "0,0,0.5,1")[0]) == len(ids_and_sets("--area", "0,0,640,720")[0]) == 6


def test_explain_gives_both_readers_and_the_thresholds(cli, busy_photo, tmp_path):
    ran = cli("find", "--explain", busy_photo, "-o", tmp_path / "out.png")
    assert ran.out.count("colour: measured red") == 9
    assert ran.out.count("threshold:") == 48
    assert Image.open(tmp_path / "out.png").height > 1500
    [answer] = cli("find", "--explain", "--json", "--reader", "measured", busy_photo).json
    assert answer["cards"][0]["explain"]["shape"]["measured"].startswith("diamond")
    assert answer["cards"][0]["explain"]["shape"]["learned"] == ""


def test_no_mark_covers_a_symbol(busy_table):
    result = setvision.find(busy_table.picture_bgr)
    marked = np.asarray(result.draw())[..., ::-1]
    zones = np.zeros(marked.shape[:2], np.uint8)
    cv2.fillPoly(zones, [symbol_zone(seen).round().astype(np.int32) for seen in result.cards], 255)
    differs = (marked != busy_table.picture_bgr).any(axis=2)
    assert differs.mean() > 0.03
    assert not differs[zones > 0].any()


def test_a_folder_skips_other_files_and_goes_on_after_a_bad_photo(cli, busy_photo, tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    (folder / "a.jpg").write_bytes(busy_photo.read_bytes()[:5000])
    (folder / "notes.txt").write_text("hello")
    for name in ("b.JPG", "._b.jpg"):
        shutil.copy(busy_photo, folder / name)
    ran = cli("find", "--json", folder, "-o", tmp_path / "out")
    assert ran.code == 2
    assert [("error" in line, "cards" in line) for line in ran.json] == [(True, False), (False, True)]
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b-sets.jpg"]


def test_a_pattern_that_the_shell_left_is_expanded(cli, busy_photo, tmp_path):
    for name in ("b.jpg", "a.jpg"):
        shutil.copy(busy_photo, tmp_path / name)
    found = cli("find", "--json", tmp_path / "*.jpg").json
    assert [each["source"] for each in found] == [str(tmp_path / "a.jpg"), str(tmp_path / "b.jpg")]
    assert cli("find", tmp_path / "*.png").refused("*.png")


def test_bad_input_gets_one_line(cli, busy_photo, tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "text.jpg").write_text("not a picture at all")
    assert cli("find", tmp_path / "absent.jpg").refused("absent.jpg", "no such file")
    assert cli("find", tmp_path / "empty.jpg").refused("empty.jpg", "empty")
    assert cli("find", tmp_path / "text.jpg").refused("text.jpg", "not a picture")
    assert cli("find", shipped(SAMPLE_FILM)).refused("setvision watch")
    assert cli("find", "[red]a\x1b[2J\nb.jpg").refused("[red]a\\x1b[2J\\nb.jpg")
    assert cli("find", busy_photo, "-o", tmp_path / "absent" / "out.png").refused("out.png", "no such folder")
    assert cli("find", busy_photo, "-o", tmp_path / "out.doc").refused(".png")
    assert cli("find", busy_photo, "--card", "40=none").refused("no card 40")
    assert cli("find", busy_photo, "--card", "1 red empty diamond").refused("twice")
    assert cli("find", busy_photo, "--area", "5,5,1,1").refused("area")
    assert cli("find", busy_photo, "--hint", "9").refused("--hint")
    (tmp_path / "bare").mkdir()
    assert cli("find", tmp_path / "bare").refused("bare", "no pictures")
    assert cli("fnid").refused("fnid")


def test_the_photo_is_never_overwritten(cli, busy_photo, tmp_path):
    photo = shutil.copy(busy_photo, tmp_path / "table.jpg")
    os.link(photo, tmp_path / "link.jpg")
    assert cli("find", photo, "-o", photo).refused("the photo itself")
    assert cli("find", photo, "-o", tmp_path / "link.jpg").refused("the photo itself")
    assert photo.read_bytes() == busy_photo.read_bytes()


def test_check_typed_cards(cli):
    assert cli("check", "1 red solid oval", "2 red solid ovals", "3 red solid ovals").code == 0
    ran = cli("check", "--json", "1 orange full pill", "2 red solid ovals", "3 blue solid ovals")
    assert (ran.code, ran.json[0]["verdict"], ran.json[0]["broken"]) == (1, "not-set", ["colour"])
    assert ran.json[0]["cards"][0] == {"number": 1, "colour": "red", "filling": "solid", "shape": "oval"}
    assert cli("check", "1", "red", "solid", "oval").refused("quotes")


def test_check_cards_in_a_photo(cli, busy_photo, no_set_photo, tmp_path):
    assert [cli("check", "--photo", busy_photo, 1, 2, third).code for third in (3, 4, 2, 99)] == [0, 1, 2, 2]
    assert [cli("check", "--photo", photo, "--no-set").code for photo in (no_set_photo, busy_photo)] == [0, 1]
    assert cli("check", "--photo", busy_photo).refused("12 cards")
    cv2.imwrite(str(tmp_path / "three.png"), render_table(cards_of("0000 1111 2222")).picture_bgr)
    assert cli("check", "--photo", tmp_path / "three.png").code == 0


def test_check_is_unsure_of_a_covered_card_until_it_is_typed(cli, tmp_path):
    table = render_table(cards_of("0020 1020 2020"))
    left, top = table.corners[2].min(axis=0).astype(int)
    table.picture_bgr[: top + round(0.36 * np.ptp(table.corners[2][:, 1])), left - 10 :] = (90, 120, 170)
    cv2.imwrite(str(tmp_path / "covered.png"), table.picture_bgr)
    ran = cli("check", "--photo", tmp_path / "covered.png")
    assert (ran.code, "card 3" in ran.out, "--card" in ran.out) == (3, True, True)
    assert cli("check", "--photo", tmp_path / "covered.png", "--card", "3=3 red solid diamonds").code == 0


def test_check_draws_its_evidence_and_keeps_its_verdict(cli, busy_photo, tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr("setvision.window.display.show_picture", shown.append)
    ran = cli("check", "--sample", 1, 2, 3, "-o", tmp_path / "why.png", "--show")
    assert (ran.code, "orange" in ran.out) == (1, True)
    assert np.array_equal(cv2.imread(str(tmp_path / "why.png")), shown[0])
    assert cli("check", "--photo", busy_photo, "--no-set", "-o", tmp_path / "table.png").code == 1
    assert Image.open(tmp_path / "table.png").size == (1280, 720)
    assert cli("check", "--photo", busy_photo, 1, 2, 3, "-o", busy_photo).refused("the photo itself")
    assert cli("check", "--photo", busy_photo, "--sample", "--no-set").refused("not both")
    assert cli("check", "1 red open s", "2 red open s", "3 red open s", "--show").refused("need a photo")


def test_the_terminal_calls_the_ink_what_it_is_or_what_it_is_told(cli):
    said = cli("find", "--sample", "--explain", "--hint", 3).out
    assert ("orange" in said, re.search(r"\bred\b", said)) == (True, None)
    assert "orange" not in cli("find", "--sample", "--colour-name", "RED").out
    assert "all are orange" in cli("check", "--colour-name", "orange", *cards_of("0000 1000 2000")).out
    assert cli("find", "--sample", "--colour-name", "pink").refused("red or orange", "pink")


def test_a_hint_and_one_set_say_where_the_cards_lie(cli, busy_photo):
    assert cli("find", busy_photo, "--hint", 1).out.endswith(
        "Card 1 is in a set.\n  top row, left: one empty red diamond\n"
    )
    alone = cli("find", busy_photo, "--set", "b").out.splitlines()
    assert (alone[-5], alone[-4], alone[-1]) == (
        "14 sets among these 12 cards.",
        "B: 1 4 7",
        "  middle row, second from the right: one solid red diamond",
    )
    assert cli("find", busy_photo, "--set", "Z").refused('no set "Z"', "A to N")
    assert cli("find", busy_photo, "--set", "A", "--hint", 1).refused("--hint")


def test_ultraset_in_find_and_check(cli, busy_photo):
    [answer] = cli("find", "--json", "--variant", "ultraset", busy_photo).json
    table = cards_of(MOST_SETS_CODES)
    assert [tuple(table[card_id - 1] for card_id in ids) for ids in answer["sets"]] == sets(table, "ultraset")
    ultra = ["check", "--variant", "ultraset", "--photo", busy_photo]
    assert cli(*ultra, *reversed(answer["sets"][0])).out.startswith("An UltraSet")
    assert cli(*ultra, 1, 2, 3, 4).code == 1
    assert cli(*ultra, 1, 2, 3).refused("four ids")
    assert cli("check", "--photo", busy_photo, 1, 2, 3, 4).refused("--variant ultraset")
    assert cli("check", "--variant", "ultraset", *cards_of("0021 2021 1121 1221")).code == 0
    assert cli("find", busy_photo, "--variant", "mega").refused("set or ultraset")


def test_a_card_that_is_not_on_the_table_is_named_in_the_tables_edition(cli):
    said = cli("find", "--sample", "--variant", "ultraset").out
    assert "diamond" not in said
    table = setvision.find(shipped(SAMPLE_PHOTO))
    rounded = [seen for seen in table.cards if seen.shape != "rectangle"]
    verdicts = [table.judge(*take).to_json() for size in (3, 4) for take in combinations(rounded, size)]
    assert ("rectangle" in str(verdicts), "diamond" in str(verdicts)) == (True, False)


def test_an_unread_place_is_said_and_no_set_is_not_given(cli, no_set_photo, monkeypatch):
    def see_less(*arguments):
        sight = see(*arguments)
        *cards, back, unread = sight.cards
        return replace(sight, cards=tuple(cards), face_down=(back.corners,), unread=(unread.corners,))

    monkeypatch.setattr("setvision.api.photo.see", see_less)
    ran = cli("find", no_set_photo)
    assert "1 card face down" in ran.out
    assert "No set seen, but there may be 1 more card" in ran.out
    assert "at the bottom right of the picture" in ran.err
    [answer] = cli("find", no_set_photo, "--json").json
    assert (len(answer["cards"]), np.shape(answer["face_down"]), np.shape(answer["unread"])) == (
        10,
        (1, 4, 2),
        (1, 4, 2),
    )
    claim = ["check", "--photo", no_set_photo, "--no-set"]
    assert (cli(*claim).code, cli(*claim, "--card", cards_of(NO_SET_CODES)[11]).code) == (3, 0)


def test_solve_numbers_typed_cards_in_order(cli):
    typed = ["1 orange full pill", "2 green open bars", "3 orange solid ovals", "two solid orange ovals"]
    [answer] = cli("solve", "--json", *typed).json
    assert answer["sets"] == [[1, 3, 4]]
    assert answer["cards"][0] == {
        "id": 1,
        "number": 1,
        "colour": "red",
        "colour_name": "orange",
        "filling": "solid",
        "shape": "oval",
    }
    assert cli("solve", *typed).out.endswith("1 set among these 4 cards.\n  A: 1 3 4\n")
    assert cli("solve", *typed, "--hint", 1).out.endswith("Card 1 is in a set (one solid orange oval).\n")
    assert cli("solve", *typed[:3]).out.endswith("No set among these 3 cards.\n")
    ultra = cli("solve", "--variant", "ultraset", *cards_of("0021 1121 2021 1221"))
    assert ultra.out.endswith("  A: 1 3 + 2 4, linked by 2 red solid ovals\n")
    assert cli("solve").refused("quotes")
    assert cli("solve", "2", "red", "solid", "ovals").refused("quotes")
    assert cli("solve", *typed, "one red solid oval").refused("twice")


def test_hundreds_of_sets_are_summed_up_unless_all_are_asked_for(cli):
    short = cli("solve", *deck()).out
    assert "1080 sets among these 81 cards." in short
    assert short.endswith("  and 1070 more. Add --all to list them.\n")
    assert cli("solve", "--all", *deck()).out.count(":") == len(cli("solve", "--json", *deck()).json[0]["sets"]) == 1080


@given(
    st.lists(
        st.sampled_from([*SWITCHES, "-o", "--output", "--hint", "2", "7", "--", "-", "-x", "a.jpg", "b", ""]),
        max_size=6,
    )
)
@example(["--hint", "2", "a.jpg", "-o", "--json"])
def test_the_shortcut_reads_a_command_as_typer_does(words):
    if (options := plain_find(["find", *words])) is not None:
        with mock.patch.object(Finding, "run", autospec=True, return_value=0) as run:
            commands.dispatch(["find", *words])
        [parsed], shortcut = run.call_args.args, Finding(**options)
        assert replace(parsed, photos=list(parsed.photos), reading=replace(parsed.reading, corrections=())) == shortcut


def test_too_little_memory_gets_one_line(cli, busy_photo, monkeypatch):
    for error in (MemoryError(), cv2.error("(-4:Insufficient memory) Failed to allocate 1 bytes")):
        monkeypatch.setattr("setvision.api.photo.see", mock.Mock(side_effect=error))
        assert cli("find", busy_photo).refused("too little memory")


def test_a_plain_find_reads_standard_input_and_starts_without_typer(busy_photo):
    program = [sys.executable, "-X", "importtime", "-m", "setvision", "find", "-"]
    ran = subprocess.run(program, input=busy_photo.read_bytes(), capture_output=True, check=True)
    assert b"14 sets" in ran.stdout
    assert (b"cv2" in ran.stderr, b"typer" in ran.stderr) == (True, False)


def test_a_closed_pipe_is_quiet_and_is_no_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run(
        [*PROGRAM, "check", "1 red open s", "2 red open s", "3 red open s"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, b"")


@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["--version"], ["solve", "1 red open s"], ["check", "1 red open s", "2 red open s", "3 red open s"]],
)
def test_light_commands_do_not_import_opencv(arguments):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "setvision", *arguments], capture_output=True, text=True, check=True
    )
    assert "cv2" not in ran.stderr
    assert "numpy" not in ran.stderr


def test_shell_completion():
    asking = {"_SETVISION_COMPLETE": "complete_bash", "COMP_WORDS": "setvision ref", "COMP_CWORD": "1"}
    assert (
        subprocess.run(PROGRAM, env={**os.environ, **asking}, capture_output=True, text=True).stdout.strip()
        == "referee"
    )


def test_doctor_gives_remedies(cli, monkeypatch):
    monkeypatch.setattr("setvision.window.display.display_works", lambda: False)
    monkeypatch.setattr("setvision.video.cameras.list_cameras", dict)
    found = {line["check"]: line for line in cli("doctor", "--json").json}
    assert (found["weights"]["ok"], found["display"]["ok"], found["cameras"]["ok"]) == (True, False, False)
    assert "--no-window" in found["display"]["message"]
