"""The real window under Xvfb, and how it reads each system's keys and mouse."""

import json
import os
import shutil
import struct
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import pytest

from setvision.geometry import centre
from setvision.window import display as displays
from setvision.window.display import Gesture, Window
from setvision.window.keys import key_name
from tests.support.serving import wait_until


@pytest.fixture
def display():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        yield {**os.environ, "DISPLAY": f":{server.stdout.readline().decode().strip()}"}
        server.terminate()


@pytest.fixture(scope="module")
def still_film(busy_table, tmp_path_factory):
    path = tmp_path_factory.mktemp("films") / "still.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 5, (1280, 720))
    for _ in range(150):
        writer.write(busy_table.picture_bgr)
    writer.release()
    return path


@dataclass
class Running:
    process: subprocess.Popen
    display: dict
    handle: str = ""

    def xdotool(self, *words):
        done = subprocess.run(
            ["xdotool", *map(str, words)], env=self.display, check=True, capture_output=True, text=True
        )
        time.sleep(0.3)
        return done.stdout

    def next(self, name):
        return next(event for event in map(json.loads, self.process.stdout) if event["event"] == name)

    def close_window(self):
        """As a window manager does when the cross is clicked."""
        import xcffib.xproto

        connection = xcffib.connect(self.display["DISPLAY"])
        kind, delete = (
            connection.core.InternAtom(False, len(name), name).reply().atom
            for name in ("WM_PROTOCOLS", "WM_DELETE_WINDOW")
        )
        client_message = struct.pack("=BBH7I", 33, 32, 0, int(self.handle), kind, delete, 0, 0, 0, 0)
        connection.core.SendEvent(False, int(self.handle), 0, client_message, is_checked=True).check()
        connection.disconnect()

    def take_focus(self):
        handle = self.handle = self.xdotool("search", "--sync", "--onlyvisible", "--name", "^setvision$").split()[0]
        self.xdotool("windowmove", handle, 0, 0, "mousemove", 5, 5, "windowfocus", handle)
        geometry = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", handle).split())
        return int(geometry["WIDTH"]), int(geometry["HEIGHT"])


@contextmanager
def running(display, folder, *arguments):
    command = [sys.executable, "-m", "setvision", *arguments, "--json"]
    with subprocess.Popen(
        command, env=display, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        watchdog = threading.Timer(90, process.kill)  # A lost click would leave a test waiting for ever.
        watchdog.start()
        try:
            yield Running(process, display)
        finally:
            watchdog.cancel()
            process.kill()


def test_the_watch_window_takes_clicks_and_keys(display, tmp_path, still_film):
    with running(display, tmp_path, "watch", still_film) as watch:
        table, (width, height) = watch.next("table"), watch.take_focus()
        assert height <= 688
        x, y = (round(value * width / 1280) for value in centre(table["cards"][0]["corners"]))
        watch.xdotool("mousemove", x, y, "click", 1)
        watch.xdotool("key", "2")
        assert watch.next("table")["cards"][0]["colour"] == "green"
        watch.xdotool("key", "s")
        wait_until(lambda: list(tmp_path.glob("setvision-*.png")))
        drag = f"mousemove 10 10 mousedown 1 mousemove 300 300 mousemove {width // 2} {700 * width // 1280} mouseup 1"
        watch.xdotool(*drag.split())
        assert len(watch.next("table")["cards"]) == 6
        watch.close_window()
        assert watch.process.wait(30) == 0


def test_the_referee_window_fits_keeps_close_buzzes_in_order_and_takes_no_arrow_for_a_letter(
    display, tmp_path, still_film
):
    with running(display, tmp_path, "referee", still_film, "--players", "Ada,Ben", "--mute") as referee:
        referee.next("table")
        width, height = referee.take_focus()
        assert (width <= 1366, height <= 688) == (True, True)
        referee.xdotool("key", "--delay", 0, "2", "1")
        assert [referee.next("buzz")["player"] for _ in range(2)] == ["Ben", "Ada"]
        for key in ("w", "s", "Left", "Right", "Up", "Down", "Next", "Prior", "e", "q"):
            referee.xdotool("key", key)
        assert referee.process.wait(30) == 0
        assert [json.loads(line)["event"] for line in referee.process.stdout] == ["wrong-call", "game-over"]


def test_an_interruption_closes_the_window_and_finishes_the_video(display, tmp_path, still_film):
    with running(display, tmp_path, "watch", still_film, "-o", "out.avi") as watch:
        watch.next("table")
        watch.process.terminate()
        assert watch.process.wait(30) == 143
    assert cv2.VideoCapture(str(tmp_path / "out.avi")).read()[0]


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("Left", [0xFF51, 0x10FF51, 0xF702, 0x250000]),
        ("PgDn", [0xFF56, 0xF72D, 0x220000]),
        ("q", [ord("q"), ord("Q"), 0x100071]),
        ("1", [ord("1"), 0x10FFB1]),
        (None, [-1, 0, 0xFFE1, 0xFF63, 0x2D0000, 0x0451]),
    ],
)
def test_each_systems_key_codes(name, codes):
    assert {key_name(code) for code in codes} == {name}


@pytest.fixture
def stand_in_window(monkeypatch):
    """A window, and the function that OpenCV would call with the mouse."""
    callbacks = []
    monkeypatch.setattr(displays, "display_works", lambda: True)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr(cv2, "namedWindow", lambda *_: None)
    monkeypatch.setattr(cv2, "setMouseCallback", lambda _, callback: callbacks.append(callback))
    return Window(""), callbacks[0]


@pytest.mark.parametrize(("system", "polls"), [("darwin", 4), ("linux", 2)])
def test_minimising_on_macos_does_not_quit(stand_in_window, monkeypatch, system, polls):
    window, _ = stand_in_window
    visible = iter([1, 0, 1, -1, None])
    monkeypatch.setattr(displays.sys, "platform", system)
    monkeypatch.setattr(cv2, "waitKeyEx", lambda _: -1)
    monkeypatch.setattr(cv2, "getWindowProperty", lambda *_: next(visible))
    window.run(lambda: wait_until(lambda: window.closed))
    assert 5 - len(list(visible)) == polls


def test_a_button_released_outside_the_picture_ends_the_drag(stand_in_window):
    window, mouse = stand_in_window
    mouse(cv2.EVENT_LBUTTONDOWN, 10, 10, cv2.EVENT_FLAG_LBUTTON, None)
    mouse(cv2.EVENT_MOUSEMOVE, 500, 300, cv2.EVENT_FLAG_LBUTTON, None)
    mouse(cv2.EVENT_MOUSEMOVE, 40, 700, 0, None)
    assert (window.next_input(0), window.dragging) == (Gesture((10, 10), (500, 300)), None)
