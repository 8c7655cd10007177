"""The game behind the page, through its routes."""

import asyncio
import json
import random
import threading
import unicodedata
from itertools import cycle, islice

import pytest

from setvision.errors import SourceError
from setvision.game.cards import Shape
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.referee.party import first_setup
from setvision.table.events import Buzz
from setvision.web import filming_routes
from tests.support.evening import BOTTOM, RATE, TOP, Table, jpeg
from tests.support.page import events_through_page, hosting
from tests.support.serving import serving, wait_until


def new_game(players=("Ada", "Ben"), folder=None, **rules):
    return lambda clock: Game(first_setup(players, rules), Storage(folder), clock=clock, awaits_host=True)


def film(page, frames):
    for frame in frames:
        page.frame(page.now + 1 / RATE, frame)


@pytest.fixture(scope="module")
def stills():
    """Endless frames of one table. Each differs from the last by a sensor's noise."""
    return cycle(Table().still(2 / RATE))


def hold_still(page, stills, seconds):
    film(page, islice(stills, round(seconds * RATE)))


@pytest.fixture
def page(stills):
    """A game under way."""
    with hosting(new_game()) as page:
        hold_still(page, stills, 1.5)
        assert page.board["banner"]["headline"] == "Look for a set!"
        yield page


def test_players_show_from_the_start_and_nothing_counts_until_the_host_starts(tmp_path):
    table = Table()
    with hosting(new_game(folder=tmp_path / "games")) as page:
        assert page.scores == {"Ada": 0, "Ben": 0}
        assert not (tmp_path / "games").exists()
        for frame in table.still(1) + table.take(table.a_set(), BOTTOM) + table.deal() + table.still(1):
            page.now += 1 / RATE
            sight = page.get("/page/frame?device=phone", jpeg(frame))
        assert (len(sight["cards"]), page.board["started"], page.board["calls"]) == (12, False, [])
        page.act("start")
        film(page, table.still(0.5) + table.take(table.a_set(), TOP) + table.still(1))
        assert page.scores == {"Ada": 0, "Ben": 1}
        assert page.board["said"][-1]["words"] == page.board["banner"]["headline"] == "Set, Ben!"
        assert page.board["banner"]["detail"] == ""


def test_the_helper_plays_frames_and_actions():
    table = Table()
    frames = table.still(2) + table.take(table.a_set(), BOTTOM) + table.still(1)
    timed = [(index / RATE, frame) for index, frame in enumerate(frames)]
    actions = [(1.5, {"action": "buzz", "player": "Ben"}), (timed[-1][0], {"action": "end"})]
    events = events_through_page(new_game(), timed, actions)
    told = [(event.name, event.to_json().get("player")) for event in events if event.name not in ("setup", "table")]
    assert told == [("buzz", "Ben"), ("take", "Ben"), ("game-over", None)]


def test_buzzes_30_ms_apart_come_out_as_pressed_whatever_the_delays(page, stills):
    keys, rng = {name: page.join(name) for name in ("Ada", "Ben")}, random.Random(1)
    for trial in range(12):
        first, second = rng.sample(list(keys), 2)
        presses = {first: page.now, second: page.now + 0.03}
        delays = dict(zip(presses, (0.2, 0) if trial % 2 else (rng.random() / 5, rng.random() / 5), strict=True))
        for name in sorted(presses, key=lambda name: presses[name] + delays[name]):
            page.now = presses[name] + delays[name]
            page.tick()
            assert page.board["holder"] is None
            page.get("/page/buzz", {"key": keys[name], "at": presses[name]})
        page.wait(0.4)
        assert page.board["holder"] == first
        page.act("wrong-call", player=first)
        hold_still(page, stills, 0.2)


@pytest.mark.parametrize("claim", [-1e9, -(10**400), 1e9, "early", None])
def test_a_phone_is_believed_about_its_clock_only_so_far(page, claim):
    arrived = page.host.game.view.time
    page.get("/page/buzz", {"key": page.join("Ada"), "at": claim})
    page.wait(0.4)
    [buzz] = [event for event in page.host.game.events if isinstance(event, Buzz)]
    assert arrived - 0.401 <= buzz.pressed <= arrived


def test_a_gap_in_the_frames_is_told_within_two_seconds_and_so_is_the_buzz_that_it_cancels(page, stills):
    page.get("/page/buzz", {"key": page.join("Ada")})
    page.wait(1.5)
    assert "camera has stopped" in page.board["alarm"]["headline"]
    assert "Ada, your buzz was cancelled" in page.board["said"][-1]["words"]
    hold_still(page, stills, 0.5)
    assert (page.board["alarm"], page.scores) == (None, {"Ada": 0, "Ben": 0})


def test_the_same_picture_sent_on_and_on_is_told_as_frozen(page, stills):
    film(page, [next(stills)] * 2 * RATE)
    assert "frozen" in page.board["alarm"]["headline"]


def test_the_clock_goes_on_after_an_error_and_says_so(page, monkeypatch):
    tick, ticks = page.host.game.tick, []

    def faulty_tick():
        ticks.append(None)
        return 1 / 0 if len(ticks) < 3 else tick()

    monkeypatch.setattr(page.host.game, "tick", faulty_tick)
    page.get("/page/buzz", {"key": page.join("Ada")})
    page.now += 0.5
    page.run(page.host.keep_time(stopping=lambda: len(ticks) > 3))
    assert page.board["holder"] == "Ada"
    assert "went wrong" in page.board["warnings"][0]
    assert len(page.told) == 1


def test_a_buzz_does_not_wait_while_the_computers_camera_opens(page, monkeypatch):
    opening, buzzed = threading.Event(), threading.Event()

    def slow_camera(_):
        opening.set()
        assert buzzed.wait(20)
        raise SourceError('No such camera. See "setvision watch --list-cameras".')

    async def buzz_meanwhile(key):
        camera = asyncio.create_task(page.request("/page/camera", {"on": True}))
        await asyncio.to_thread(opening.wait)
        assert (await page.request("/page/buzz", {"key": key}))[0] == 200
        buzzed.set()
        return await camera

    monkeypatch.setattr(filming_routes, "open_source", slow_camera)
    status, answer = page.run(buzz_meanwhile(page.join("Ada")))
    assert (status, "will not open" in answer["error"], "setvision" in answer["error"]) == (400, True, False)
    assert "--list-cameras" in page.told[0]


def test_one_camera_films_at_a_time(page, stills):
    def status(device):
        return page.ask(f"/page/frame?device={device}", jpeg(next(stills)))[0]

    assert (status("phone"), status("tablet")) == (200, 409)
    page.get("/page/camera", {"on": False, "device": "tablet"})
    assert (status("phone"), status("tablet")) == (409, 200)
    assert page.get("/page/camera-view")["picture"].startswith("data:image/jpeg")
    page.get("/page/camera", {"on": False})
    assert status("tablet") == 409


def test_a_name_is_one_player_however_it_is_typed_and_its_buzzer_follows_it():
    with hosting(new_game(["Zoë"])) as page:
        seat = page.get("/page/join", {"name": unicodedata.normalize("NFD", " ZOË")})
        assert seat["name"] == page.get(f"/page/board?key={seat['key']}")["you"] == "Zoë"
        assert page.ask("/page/join", {"name": "zoë"}) == (409, {"error": "Zoë has a buzzer already."})
        page.wait(5)
        assert page.get("/page/join", {"name": "zoë"}) == seat
        page.act("rename-player", player="zoë", name="Zed")
        assert page.get(f"/page/board?key={seat['key']}")["you"] == "Zed"
        page.act("remove-player", player="Zed")
        assert page.get(f"/page/board?key={seat['key']}")["you"] is None
        assert page.ask("/page/buzz", {"key": seat["key"]})[0] == 403


def test_a_second_tap_on_next_game_does_nothing_and_every_report_opens(page):
    page.act("adjust", player="Ada", points=1)
    for action in ("end", "next", "next"):
        page.act(action)
    assert [game["summary"] for game in page.board["games"]] == ["Ada wins with 1 point.", "Under way"]
    assert "Ada wins" in page.get("/page/report?game=1")
    assert "Ada wins" not in page.get("/page/report?game=2")


@pytest.mark.parametrize(
    ("path", "body", "reason"),
    [
        ("/page/join", {"name": 5}, "name"),
        ("/page/join", {"name": "a\nb"}, "one line"),
        ("/page/join", {"name": "\u3164"}, "cannot be seen"),
        ("/page/buzz", {"key": "guess"}, "not in this game"),
        ("/page/act", {"action": "explode"}, "unknown"),
        ("/page/act", {"action": ["undo"]}, "unknown"),
        ("/page/act", {"action": "rules", "rules": {"penalty": "jail"}}, "penalty"),
        ("/page/act", {"action": "seat", "player": "Ada", "x": 10**400, "y": 0}, "fields are wrong"),
        ("/page/act", {"action": "point-at", "ids": [[], 2, 3]}, "fields are wrong"),
        ("/page/act", {"action": "area", "box": [0.5, 0, 0.2, 1]}, "area"),
        ("/page/act", {"action": "guess", "player": "Ada", "card": None}, "fields are wrong"),
        ("/page/act", {"action": "keep-film", "on": True}, "no record"),
        ("/page/frame?at=nan", b"text", "not a picture"),
        ("/page/report?game=9", None, "no such game"),
    ],
)
def test_bad_requests_get_a_plain_reason(path, body, reason):
    with hosting(new_game()) as page:
        status, answer = page.ask(path, body)
    assert 400 <= status < 500
    assert reason in answer["error"]


def test_a_player_is_no_host_and_is_sent_no_card_on_the_table(stills):
    with serving("--lan", "--no-record") as served:
        host = {"Authorization": f"Bearer {served.token}"}
        player = {"Authorization": "Bearer " + served.ask("/page/invitation", **host)[1]["address"].split("token=")[1]}
        for path in ("/page/act", "/page/frame", "/page/camera", "/page/invitation", "/page/camera-view"):
            assert served.ask(path, {}, **player)[0] == 403
        frames, sights = map(jpeg, stills), []

        def is_under_way():
            sights.append(served.ask("/page/frame", next(frames), **host)[1])
            return len(sights[-1]["cards"]) == 12 and served.ask("/page/board", **host)[1]["mayBuzz"]

        wait_until(is_under_way)
        key = served.ask("/page/join", {"name": "Zoë"}, **player)[1]["key"]
        assert served.ask("/page/claim", {"key": key}, **player)[0] == 200
        board = served.ask(f"/page/board?key={key}", **player)[1]
        assert served.ask("/page/report", **player)[0] == 403
    assert board["you"] == "Zoë"
    shapes = [Shape.DIAMOND, Shape.OVAL, Shape.SQUIGGLE]
    assert [shape for shape in shapes if shape in json.dumps(sights[-1])] == shapes
    assert [shape for shape in shapes if shape in json.dumps(board)] == []
