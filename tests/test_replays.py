"""Who was first, how a replay is laid out, and the routes that serve the evidence."""

import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

import setvision
from setvision.game.variants import STANDARD
from setvision.play import actions
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.play.replay import replay_of
from setvision.play.view import Contest
from setvision.referee.calls import Call
from setvision.referee.first_touch import first_touch
from setvision.referee.judging import ruling_shown
from setvision.referee.ledger import Ledger
from setvision.referee.party import first_setup
from setvision.referee.rules import HouseRules
from setvision.table.claims import judge_seen
from setvision.table.events import Outcome, Touch
from setvision.table.ruling import seen_ruling
from setvision.table.seen import known_card
from setvision.web.payloads import ruling_payload
from setvision.window.referee_controls import RefereeControls
from setvision.window.referee_prompts import status
from tests.conftest import cards_of
from tests.support.disputes import NORTH, TOUCH_AT, store_disputed_game, take_of
from tests.support.serving import serving


def seen(codes):
    return [known_card(number, card) for number, card in enumerate(cards_of(codes), 1)]


def finding(touches, slack=0):
    return first_touch(
        take_of(seen("0000 1111 2222"), 1, 9, None, *(Touch(*each) for each in touches), touch_slack=slack)
    )


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return store_disputed_game(tmp_path_factory.mktemp("games"))


@pytest.fixture
def record(stored, tmp_path):
    return shutil.copytree(stored, tmp_path / "game")


@pytest.mark.parametrize(
    ("touches", "slack", "sentence"),
    [
        ([("South", 2), ("North", 2.3)], 0.2, "South touched first, by 0.3 seconds."),
        ([("South", 2), ("South", 2.05), (None, 3.5)], 0, "South touched first, by 1.5 seconds."),
        ([("South", 2), ("North", 2.1)], 0, "It is too close to call between North and South."),
        ([("South", 2), ("North", 2.3), ("East", 3)], 0.3, "It is too close to call between North and South."),
        ([("South", 2), (None, 2.05), ("North", 3)], 0, "It is too close to call."),
        ([(None, 2), ("North", 3)], 0, "The camera could not tell whose hand touched first."),
        ([("South", 2), ("South", 2.4)], 0, "Only South was seen to touch the cards."),
        ([(None, 2)], 0, "The camera could not tell whose hand it was."),
        ([], 0, "The camera could not tell who touched first."),
    ],
)
def test_the_finding(touches, slack, sentence):
    assert finding(touches, slack).sentence == sentence


@given(st.lists(st.tuples(st.sampled_from(["A", "B", None]), st.floats(0, 1)), max_size=4), st.floats(0, 0.5))
def test_a_player_is_named_first_only_when_clear_of_every_other_hand(touches, slack):
    if first := (found := finding(touches, slack)).first:
        assert (first, found.time) in touches
        assert all(time - found.time > slack - 0.001 for player, time in touches if player != first)


@pytest.mark.parametrize(
    ("codes", "fields", "outcome", "states", "note"),
    [
        ("0000 1111 2222", {}, "set", "holds holds holds holds", ""),
        ("0000 1011 2122", {}, "not-set", "holds broken holds holds", ""),
        ("0000 1011 2122", {}, "set", "holds broken holds holds", "The host ruled that this is a set."),
        ("0000 1011 2122", {"doubted": cards_of("0000")}, "not-set", "unsure broken unsure unsure", ""),
        ("0000 1011 2122", {"verdict": "unsure", "doubted": cards_of("0000")}, "unsure", "unsure " * 4, ""),
        ("0000 1111 2222", {"verdict": "unsure", "muddled": True}, "unsure", "holds " * 4, "Other cards left"),
    ],
)
def test_a_rulings_rows_claim_no_more_than_the_camera_knew(codes, fields, outcome, states, note):
    call = Call(1, 9, take_of(seen(codes), 1, 9, None, **fields), HouseRules(), Outcome(outcome), None)
    ruling = ruling_payload(ruling_shown(call, Ledger()))
    assert [row["state"] for row in ruling["rows"]] == states.split()
    assert ruling["note"].startswith(note) and bool(ruling["note"]) == bool(note)


def test_an_ultraset_is_shown_pair_by_pair_with_its_link():
    four, variant = seen("0001 0010 0002 0020"), replace(STANDARD, name="ultraset")
    ruling = ruling_payload(seen_ruling(four, judge_seen(four, variant=variant), "red"), list("abcd"))
    assert [card["picture"] for card in ruling["cards"]] == list("acbd")
    assert [card["name"] for card in ruling["needs"]] == ["one empty red diamond"]
    assert list(ruling["rows"][3]["words"]) == [card["shape"] for card in ruling["cards"]]


def test_the_link_is_in_the_edition_on_the_table():
    four, variant = seen("0011 0022 0101 0202"), replace(STANDARD, name="ultraset")
    table = [known_card(9, setvision.Card(2, "green", "solid", "rectangle"))]
    ruling = ruling_payload(seen_ruling(four, judge_seen(four, variant=variant), "orange", table))
    assert [card["name"] for card in ruling["needs"]] == ["one empty orange rectangle"]


def test_a_resumed_games_replay_has_its_marks_under_the_players_present_names(record):
    game = Game.resumed(record, Storage())
    game.act(actions.rename_player, NORTH, "Nora")
    replay = replay_of(game, 1)
    game.close()
    assert [(mark.time, mark.label) for mark in replay.marks] == [
        (1.5, "South buzzes"),
        (1.6, "Nora buzzes"),
        (2.0, "Nora touches"),
        (2.3, "South touches"),
        (3.5, "Ruling"),
    ]
    assert replay.finding == "Nora touched first, by 0.3 seconds."
    assert (replay.frames[replay.deciding].time, len(replay.frames[replay.deciding].outlines)) == (TOUCH_AT, 3)


def test_a_replay_names_the_right_hands_after_two_players_swap_names(record):
    game = Game.resumed(record, Storage())
    for old, new in ((NORTH, "Spare"), ("South", NORTH), ("Spare", "South"), ("South", "Undone")):
        game.act(actions.rename_player, old, new)
    game.act(actions.undo)
    replay = replay_of(game, 1)
    game.close()
    assert [mark.player for mark in replay.marks] == [NORTH, "South", "South", NORTH, None]
    assert replay.finding == "South touched first, by 0.3 seconds."


@pytest.mark.parametrize("taker", ["South", None])
def test_a_contested_take_names_its_claimant_whether_or_not_its_taker_was_seen(taker):
    take = take_of(seen("0000 1111 2222"), 1, 9, taker, Touch("North", 6), Touch("South", 7))
    game = Game(first_setup(["South", "North"]))
    game.referee.emit(take)
    game.commit()
    assert game.view.calls[0].contest == Contest("North touched first, by 1.0 seconds.", ("North",))
    controls = RefereeControls(game, Mock(), Mock())
    assert ("North touched first" if taker else "Who took") in status(controls, game.view, None)[0]
    controls.key("s", None)
    assert (game.view.calls[0].contest, game.ledger.standings().scores) == (None, {"South": 0, "North": 1})


def test_a_version_1_record_replays_and_claims_no_first_touch(tmp_path):
    record = shutil.copytree(Path(__file__).parent / "fixtures/record-v1", tmp_path / "game")
    (record / "replay-001").mkdir()
    game = Game.resumed(record, Storage())
    for time in (game.ledger.calls[0].time - 1, game.ledger.calls[0].time + 1):
        shutil.copy(record / "take-001.jpg", record / f"replay-001/{time:09.3f}.jpg")
    replay = replay_of(game, 1)
    game.close()
    assert [frame.time for frame in replay.frames] == [0, 2]
    assert (replay.first_touch, replay.finding) == (None, "The camera could not tell who touched first.")


def test_the_routes_refuse_what_is_wrong_and_keep_replays_and_sound_from_players(record):
    with serving("--lan", "--resume", "--record", record) as served:
        host = {"Authorization": f"Bearer {served.token}"}
        frames = {"call": 1, "sharp": False}
        for path, body, words in [
            ("/page/ruling?call=3", None, "no such take"),
            ("/page/ruling?call=1.5", None, "no such take"),
            ("/page/ruling?call=one", None, "not a number"),
            ("/page/replay", {"call": 2}, "no replay of that"),
            ("/page/replay", {"call": -1}, "no replay"),
            ("/page/replay-sound", {"call": 10**400}, "no replay"),
            ("/page/replay-frames", {**frames, "indices": [40]}, "no such frames"),
            ("/page/replay-frames", {**frames, "indices": ["0"]}, "no such frames"),
            ("/page/replay-frames", {**frames, "indices": [0] * 13}, "no such frames"),
            ("/page/sound?time=nan", b"\0\0", "not a number"),
            ("/page/sound?time=1", b"\0", "16-bit"),
            ("/page/sound?time=1", bytes(200_000), "at most"),
        ]:
            status, answer = served.ask(path, body, **host)
            assert status in (400, 404) and words in answer["error"], path

        player = {"Authorization": "Bearer " + served.ask("/page/invitation", **host)[1]["address"].split("=")[1]}
        status, ruling = served.ask("/page/ruling?call=2", **player)
        assert status == 200 and all(card["picture"].startswith("data:image/jpeg") for card in ruling["cards"])
        for path in ("/page/replay", "/page/replay-frames", "/page/replay-sound", "/page/sound?time=1"):
            assert served.ask(path, {"call": 1}, **player)[0] == 403
