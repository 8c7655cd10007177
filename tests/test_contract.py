"""What programs may rely on. Add to these lists freely; never take from them."""

import dataclasses
import inspect
from pathlib import Path

import pytest
import typer.main

import setvision
from setvision.cli.main import app
from setvision.play import actions
from setvision.play.actions import ACTIONS
from tests.conftest import NO_SET_CODES, cards_of
from tests.support.serving import serving
from tests.support.simulator import Table
from tests.test_referee import LAYOUT, NEAR_MISS, OTHER_SET, SET, SPARE

NAMES = "Card CardError Colour Filling PhotoError Result SeenCard SetvisionError Shape Verdict find judge parse_card"
NAMES += " Event Game SourceError deck frames read_record sets third watch"
NAMES += " Adjust Amend Buzz Claim Collect Deal EarlyGrab GameOver Guess Hint NoSet Notice Outcome Paused Rename"
NAMES += " Resumed Return Setup TableSeen Take Touch Undo WrongCall"
FEATURES = {"number", "colour", "filling", "shape"}
SEEN = {"id", "confidence", "certain", "corners", *FEATURES}
VERDICT = {"verdict", "cards", "broken", "reason"}
FLAGS = {
    "find": "-o --output --show --hint --explain --card --area --reader --sample --json",
    "check": "--photo --no-set --card --area --reader --json",
    "watch": "-o --output --hint --area --no-window --list-cameras --sample --json",
    "referee": "--players --rules --penalty --wait-for-deal --handicap --hint-after --announce-no-set --beginner "
    "--join --record --no-record --resume --area --mute --no-window --sample --json",
    "report": "-o --output --json",
    "serve": "--port --lan --reset-pairing --camera --players --rules --record --no-record --resume --no-browser",
    "doctor": "--json",
}
ADDED_FLAGS = {
    "find": "--set --all --variant --colour-name",
    "check": "-o --output --show --sample --variant --colour-name",
    "stats": "--json",
    "serve": "--address --variant --colour-name --keep-film",
    "watch": "--variant --colour-name",
    "solve": "--hint --all --variant --colour-name --json",
    "referee": "--variant --colour-name --quick-start --last-card-down --computer-after --buzz-seconds --keep-film",
}
EVENTS = {
    "table": {"cards"},
    "take": {*VERDICT, "player", "call"},
    "early-grab": {*VERDICT, "player", "call"},
    "return": {"cards", "call"},
    "deal": {"cards", "deck"},
    "no-set": set(),
    "buzz": {"player", "first"},
    "wrong-call": {"player", "call"},
    "amend": {"call", "outcome", "player"},
    "claim": {"verdict", "reason"},
    "undo": set(),
    "hint": {"ids", "cards"},
    "paused": {"reason"},
    "resumed": {"reason"},
    "notice": {"reason"},
    "setup": {"players", "seats", "rules", "wins", "joined"},
    "game-over": {"scores", "winners", "adds_up"},
}


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_the_public_names():
    assert setvision.__all__ == sorted(NAMES.split())
    assert all(getattr(setvision, name) for name in setvision.__all__)
    assert issubclass(setvision.PhotoError, setvision.SetvisionError)
    assert issubclass(setvision.CardError, setvision.SetvisionError)


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (setvision.find, "photo reader area"),
        (setvision.judge, "first second third"),
        (setvision.parse_card, "text"),
        (setvision.Card, "number colour filling shape"),
        (setvision.Result.judge, "self first second third"),
        (setvision.Result.corrected, "self card_id card"),
        (setvision.Result.to_json, "self hint"),
        (setvision.Result.draw, "self hint explain"),
        (setvision.Game, "players rules record"),
        (setvision.Game.feed, "self time frame_bgr"),
        (setvision.frames, "source"),
        (setvision.watch, "source"),
        (setvision.read_record, "path"),
        (setvision.third, "a b"),
        (setvision.sets, "cards variant"),
    ],
)
def test_signatures(function, parameters):
    assert list(inspect.signature(function).parameters)[: len(parameters.split())] == parameters.split()


def test_a_result_is_immutable_and_the_same_from_a_path_bytes_or_an_array(busy_photo, busy_table):
    result = setvision.find(busy_photo)
    assert public(result) == {
        "source",
        "width",
        "height",
        "cards",
        "sets",
        "warnings",
        "unread",
        "face_down",
        "judge",
        "judge_no_set",
        "corrected",
        "to_json",
        "draw",
    }
    assert public(result.cards[0]) == {"card", *SEEN}
    assert public(result.judge(1, 2, 3)) == {"to_json", *VERDICT}
    assert setvision.find(busy_photo.read_bytes()).cards == result.cards
    assert [seen.card for seen in setvision.find(busy_table.picture_bgr).cards] == [seen.card for seen in result.cards]
    assert {setvision.judge(*found).verdict for found in result.sets} == {"set"}
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.cards = ()


def test_what_a_game_offers():
    actions = "award buzz claim_no_set end guess next_game overrule set_players set_rules undo wrong_call"
    actions += " add_player adjust assign choose_area correct hint keep_film move_seat pause point_at remove_player"
    actions += " rename_player resume set_joined start"
    assert set(actions.split()) == set(ACTIONS)
    assert public(setvision.Game) == {"feed", "scores", "record", "close", "allowed", "questions", *actions.split()}


@pytest.mark.parametrize(("command", "flags"), [*FLAGS.items(), *ADDED_FLAGS.items()], ids=lambda text: text.split()[0])
def test_flags(command, flags):
    options = {name for parameter in typer.main.get_command(app).commands[command].params for name in parameter.opts}
    assert set(flags.split()) <= options


def test_json_of_find_and_check(cli, busy_photo):
    [found] = cli("find", "--json", busy_photo).json
    assert found.keys() >= {"source", "width", "height", "cards", "sets", "warnings"}
    assert found["cards"][0].keys() >= SEEN
    [verdict] = cli("check", "--json", "--photo", busy_photo, "--no-set").json
    assert (verdict.keys() >= VERDICT, verdict["cards"][0].keys() >= FEATURES) == (True, True)


def test_json_of_the_other_commands(cli, busy_photo, tmp_path):
    [explained] = cli("find", "--json", "--explain", "--hint", 1, busy_photo).json
    assert explained.keys() >= {"set_count", "hint"}
    assert explained["cards"][0]["explain"]["colour"].keys() >= {"measurement", "threshold", "measured", "learned"}
    assert cli("find", "--json", tmp_path / "absent.jpg").json[0].keys() >= {"source", "error"}
    assert all(finding.keys() >= {"check", "ok", "message"} for finding in cli("doctor", "--json").json)
    record = Path(__file__).parent / "fixtures/record-v1"
    assert cli("report", record, "-o", tmp_path / "game.html", "--json").json[0].keys() >= {"record", "report"}


def test_the_public_route(busy_photo):
    with serving("--no-record") as served:
        status, found = served.ask("/api/find?hint=1", busy_photo.read_bytes())
        assert (status, found.keys() >= {"source", "width", "height", "cards", "set_count", "hint"}) == (200, True)
        status, refusal = served.ask("/api/find", b"no photo")
        assert (status, refusal.keys() >= {"source", "error"}) == (400, True)


def test_fields_of_events():
    table = Table(LAYOUT, wait_for_deal=True)
    table.take(NEAR_MISS)
    table.put(*NEAR_MISS)
    table.wait(1)
    actions.buzz(table.game, "Ada")
    table.take(SET)
    table.take(OTHER_SET)
    table.put(*OTHER_SET, *SPARE[:3])
    table.wait(1)
    actions.wrong_call(table.game, "Ben")
    actions.assign(table.game, 1, "Cleo")
    actions.claim_no_set(table.game)
    actions.undo(table.game)
    for table.blind in (True, False):
        table.wait(1)
    actions.end(table.game)
    joined = Table(LAYOUT, joined=True, hint_after=1)
    joined.wait(2)
    table.events += joined.events
    table.events += Table(cards_of(NO_SET_CODES)[:12]).events
    for name, fields in EVENTS.items():
        assert table.named(name)[0].keys() >= {"event", "time", *fields}
