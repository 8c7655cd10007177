"""What the keys and clicks of `watch` and `referee` do, with no window."""

import random
from contextlib import closing

import numpy as np
import pytest

from setvision.files import SAMPLE_FILM, shipped
from setvision.geometry import centre
from setvision.overlay.scoreboard import BAD, drawable
from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.referee.party import first_setup
from setvision.video.frames import Frame
from setvision.video.sources import open_source
from setvision.watching.watcher import Watcher
from setvision.window import referee_prompts as prompts
from setvision.window.referee_picture import HEADLINE, PANEL, SCENE, SCORES
from setvision.window.referee_screen import RefereeScreen
from setvision.window.sounds import Sounds
from setvision.window.table_view import TableView
from setvision.window.watch_screen import WatchScreen

LONG_NAMES = [f"Wilhelmina Oberhausen {number}" for number in range(8)]


def show(screen, table, start=0.0, seconds=1.5):
    for tick in range(round(10 * seconds)):
        screen.add(Frame(start + tick / 10, table.picture_bgr))


def press(screen, keys):
    for key in keys.split():
        screen.key(key)


def part(picture, area):
    return picture[area.top : area.top + area.height, area.left : area.left + area.width]


@pytest.fixture
def watching(busy_table):
    screen = WatchScreen(TableView(Watcher()), None, lambda *_: None, print)
    show(screen, busy_table)
    return screen


def test_three_clicks_give_a_verdict_also_when_mirrored_and_enlarged(watching, busy_table):
    watching.key("m")
    assert watching.picture(4 / 3).shape == (896, 1280, 3)
    for x, y in (centre(corners) for corners in busy_table.corners[:3]):
        watching.click((1280 - x, y))
    assert watching.message.startswith("A set: ")
    watching.key("1")
    assert watching.message.startswith("Not a set: two have 1 symbol")


def test_one_set_alone_then_hints_and_a_lost_camera(watching):
    every = watching.picture()
    press(watching, "n Right Right Left")
    assert "Showing B: " in watching.message
    assert not np.array_equal(watching.picture()[:540], every[:540])
    watching.key("Esc")
    assert (watching.quitting, np.array_equal(watching.picture(), every)) == (False, True)
    watching.key("h")
    assert watching.message == "Hints are off. Press H for one."
    press(watching, "h h")
    assert "(top row, left: one empty " in watching.message
    watching.trouble = "Lost the camera."
    assert watching.picture()[:540].max() <= 85


def refereeing(players, folder=None, rules=None, clock=None):
    game, heard = Game(first_setup(players, rules), Storage(folder), clock=clock), []
    return game, RefereeScreen(game, Sounds(muted=True), heard.append), heard


def click_cards(screen, table, *positions):
    for position in positions:
        screen.click(tuple(value * SCENE.width / 1280 for value in centre(table.corners[position])))


def scores(game):
    return [player.score for player in game.view.players]


def test_a_buzz_is_a_buzz_whatever_the_host_is_doing(busy_table):
    game, screen, heard = refereeing(["Ada", "Ben", "Cleo"])
    show(screen, busy_table)
    cards = [seen.card for seen in game.view.table.cards]
    click_cards(screen, busy_table, 0)
    press(screen, "2 ? 1 w 3")
    show(screen, busy_table, start=1.5, seconds=0.3)
    assert [event.player for event in heard if event.name == "buzz"] == ["Ben", "Ada", "Cleo"]
    assert ([seen.card for seen in game.view.table.cards], scores(game)) == (cards, [0, 0, 0])


def test_a_card_is_corrected_by_a_function_key_or_a_click_on_its_row(busy_table):
    _, screen, _ = refereeing(["Ada"])
    show(screen, busy_table)
    click_cards(screen, busy_table, 0)
    screen.key("F2")
    screen.click((PANEL.left + 100, PANEL.top + PANEL.height - 5))
    assert screen.picture().shape == (672, 1280, 3)
    assert screen.controls.table.chosen[0].card.code == (0, 1, 0, 1)


@pytest.mark.parametrize(("variant", "positions"), [("set", (0, 1, 2)), ("ultraset", (1, 2, 3, 6))])
def test_clicked_cards_get_a_verdict_and_count_only_when_credited(busy_table, variant, positions):
    game, screen, _ = refereeing(LONG_NAMES, rules={"variant": variant})
    show(screen, busy_table)
    click_cards(screen, busy_table, *positions)
    assert (prompts.banner(screen.controls, game.view).tone, game.view.calls) == ("set", ())
    assert screen.picture(1.5).shape == (1008, 1920, 3)
    screen.click((1.5 * (SCORES.left + 100), 1.5 * (SCORES.height - 5)))
    assert scores(game) == [0] * 7 + [1]


def test_names_cover_no_part_of_an_upright_picture_at_its_sides():
    _, screen, _ = refereeing(LONG_NAMES)
    screen.add(Frame(0, np.full((640, 360, 3), 120, np.uint8)))
    assert (screen.picture()[30:465, 303:577] == 120).all()


def test_the_hosts_other_keys(busy_table):
    game, screen, heard = refereeing(["Ada", "Ben"])
    press(screen, "r")
    assert screen.controls.note == "No cards have been taken yet."
    show(screen, busy_table)
    press(screen, "+ a + a - s w Esc u i p")
    assert (scores(game), len(game.view.marked), game.view.phase) == ([2, 0], 1, "paused")
    press(screen, "p n e e")
    assert [event.name for event in heard[-4:]] == ["resumed", "claim", "game-over", "setup"]
    assert [player.wins for player in game.view.players] == [1, 0]


def test_a_lost_camera_is_the_games_to_notice_and_presses_keep_their_times(busy_table):
    now = [1.5]
    game, screen, heard = refereeing(["Ada", "Ben"], clock=lambda: now[0])
    show(screen, busy_table)
    screen.key("2", pressed_at=1.45)
    screen.key("1", pressed_at=1.47)
    for now[0] in (2, 4):
        screen.tick()
    first, second = (event for event in heard if event.name == "buzz")
    assert (first.player, second.pressed - first.pressed) == ("Ben", pytest.approx(0.02))
    assert game.view.camera == "lost"
    assert part(screen.picture(), SCENE)[30:-30].max() <= 85


def test_a_wrong_take_shows_its_evidence_and_a_dispute_is_replayed_and_awarded(tmp_path):
    game, screen, _ = refereeing(["Ada", "Ben"], tmp_path)
    with closing(open_source(shipped(SAMPLE_FILM))) as film:
        while not game.view.put_back:
            screen.add(film.read())
    wrong, live = game.view.calls[-1], screen.picture()
    broken_rows = (part(live, PANEL)[:, 0] == BAD).all(axis=1).sum()
    assert round(broken_rows / 32) == len(game.ledger.calls[-1].take.broken) > 0
    for outline in game.view.put_back:
        x, y = (round(value * SCENE.width / screen.controls.table.frame_wh[0]) for value in outline[0])
        assert live[y, x, 2] > 200 > 100 > live[y, x, 0]

    before = scores(game)
    press(screen, "r Home Right Right Left")
    player = screen.controls.replay
    assert (screen.holding, player.replay.call, player.index) == (True, wrong.number, 1)
    screen.click((HEADLINE.width - 1, HEADLINE.top + 20))
    assert player.index == len(player.replay.frames) - 1
    assert screen.picture().shape == live.shape
    press(screen, "PgUp PgDn Up Up")
    assert (screen.controls.replay.replay.call, scores(game)) == (1, before)
    screen.key("s")
    assert (screen.holding, scores(game)) == (False, [before[0] - 1, before[1] + 1])
    screen.key("u")
    screen.drag((SCENE.width / 2, SCENE.height - 5), (SCENE.width - 5, SCENE.height / 2))
    assert (scores(game), game.view.players[0].seat) == (before, (1, 0.5))


def test_the_face_down_card_is_named_with_the_keys(busy_table, monkeypatch):
    _, screen, heard = refereeing(["Ada", "Ben"])
    show(screen, busy_table)
    screen.key("l")
    assert screen.controls.note == "There is no face-down card to name."
    monkeypatch.setattr("setvision.referee.last_card.LastCard.may_be_guessed", True)
    press(screen, "l F1 F1 F3")
    screen.picture()
    screen.key("s")
    assert (heard[-1].name, heard[-1].player, heard[-1].card.code) == ("guess", "Ben", (2, 0, 1, 0))


@pytest.mark.parametrize(("players", "rules"), [([], {}), (["Ada", "\U00013000"], {"computer_after": 2})])
def test_any_keys_and_clicks_leave_a_picture_of_the_same_size(busy_table, players, rules):
    _, screen, _ = refereeing(players, rules=rules)
    chance = random.Random(5)
    keys = [*"12asyxvbw+-nilurrrpez?[],.", "Esc", "Enter", "Space", "F2", "Left", "Up", "Down", "End"]
    for step in range(150):
        if step % 50 == 1:
            show(screen, busy_table, start=step / 50, seconds=1)
        point, other = ((chance.uniform(-20, 1300), chance.uniform(-20, 700)) for _ in range(2))
        if step % 10 == 0:
            screen.drag(point, other)
        elif step % 10 == 5:
            click_cards(screen, busy_table, *chance.sample(range(12), 3))
            screen.click(point)
        else:
            screen.key(chance.choice(keys))
        assert screen.picture().shape == (672, 1280, 3)


def test_a_name_that_no_font_has_is_drawn_as_its_seat():
    assert drawable("Set, \u0378!", ["Ada", "\u0378"]) == "Set, Player 2!"
