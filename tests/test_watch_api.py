"""`frames` and `watch`, and the tables that the `watch` command prints."""

from dataclasses import replace

import cv2
import pytest

import setvision
from setvision import SourceError, frames, watch
from setvision.api.watch import NewTables
from setvision.tracking.state import TableState
from tests.test_live_sources import camera  # noqa: F401


@pytest.fixture(scope="module")
def still_film(busy_table, tmp_path_factory):
    path = tmp_path_factory.mktemp("films") / "still.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 5, (1280, 720))
    for _ in range(10):
        writer.write(busy_table.picture_bgr)
    writer.release()
    return path


def test_frames_come_with_their_times(still_film):
    assert [(round(time, 3), frame.shape) for time, frame in frames(still_film)] == [
        (index / 5, (720, 1280, 3)) for index in range(10)
    ]


def test_watch_gives_a_result_for_each_settled_table(still_film, busy_table):
    (table,) = watch(str(still_film))
    assert {seen.card for seen in table.cards} == {seen.card for seen in setvision.find(busy_table.picture_bgr).cards}
    assert (len(table.sets), table.judge(*table.sets[0]).verdict, table.source) == (14, "set", str(still_film))
    assert table.draw().width >= 1280


@pytest.mark.parametrize("source", [None, 1.5, True, -1, 10**5000, b"film.mp4", "absent.mp4", "a\0b", ""], ids=type)
def test_a_bad_source_raises_the_named_error(source):
    with pytest.raises(SourceError):
        next(frames(source))


def test_a_camera_that_stays_lost_ends_the_loop_with_an_error(camera, monkeypatch):  # noqa: F811
    monkeypatch.setattr("setvision.api.watch._GIVE_UP_SECONDS", 0.3)
    with pytest.raises(SourceError, match="Lost camera 0"):
        for _ in frames(0):
            camera.gives = "nothing"


def test_a_back_is_news_and_a_deck_keeps_its_word_for_red(busy_table, monkeypatch):
    cards = setvision.find(busy_table.picture_bgr).cards
    looks = iter(["orange", "red"])
    monkeypatch.setattr("setvision.api.watch.red_name", lambda _: next(looks))
    first, tables = TableState(0, cards=cards[:6], settled=True), NewTables()
    states = [first, first, replace(first, face_down=(cards[6].corners,)), replace(first, cards=cards[6:])]
    assert [(tables.is_new(state), tables.red) for state in states] == [
        (True, "orange"),
        (False, "orange"),
        (True, "orange"),
        (True, "red"),
    ]


def test_the_command_takes_a_variant_and_a_word_for_red(cli, still_film):
    (table,) = cli(
        "watch", still_film, "--no-window", "--json", "--variant", "ultraset", "--colour-name", "orange"
    ).json
    assert {len(ids) for ids in table["sets"]} == {4}
    assert {card["colour_name"] for card in table["cards"] if card["colour"] == "red"} == {"orange"}
    assert (table["event"], table["face_down"]) == ("table", [])


def test_a_hint_says_where_its_card_lies_and_what_it_is(cli, still_film):
    assert (
        "(top row, left: one empty orange "
        in cli("watch", still_film, "--no-window", "--hint", 1, "--colour-name", "orange").out
    )
