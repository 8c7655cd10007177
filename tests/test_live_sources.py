"""Streams on loopback, and cameras through a stand-in for the capture object."""

import threading
import time
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from setvision.errors import SourceError
from setvision.video import cameras
from setvision.video.awake import MAY_SLEEP, staying_awake
from setvision.video.sources import open_source, without_secrets
from tests.support.serving import wait_until


@pytest.fixture
def stream(busy_photo):
    """An MJPEG server whose `mode` is "serve", "stall" or "drop"."""
    jpeg = busy_photo.read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=cut\r\n\r\n")
                while server.mode != "drop":
                    if server.mode == "serve":
                        self.wfile.write(
                            b"--cut\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)
                        )
                    time.sleep(0.04)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.mode, server.url = "serve", f"http://ada:secret@127.0.0.1:{server.server_port}/video?pwd=secret"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.mode = "drop"
    server.shutdown()
    server.server_close()


def test_a_stream_that_stalls_drops_and_comes_back(stream):
    with closing(open_source(stream.url)) as source:
        assert source.read().pixels_bgr.shape == (720, 1280, 3)
        for fault in ("stall", "drop"):
            stream.mode = fault
            wait_until(lambda: source.trouble)
            assert "secret" not in source.name + source.trouble
            stream.mode = "serve"
            wait_until(lambda: not source.trouble and source.read())


def test_a_stream_that_will_not_open_keeps_its_password(cli, stream):
    stream.mode = "drop"
    ran = cli("watch", stream.url, "--no-window")
    assert ran.refused("127.0.0.1", "Check")
    assert "secret" not in ran.err


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://a:secret@cam/x",
        "rtsp://a:se/cret@cam",
        "http://cam/?p=se@cret",
        "http://a:se@cret@cam",
        "http://cam/secret",
    ],
)
def test_no_part_of_a_password_is_shown(url):
    assert "cret" not in without_secrets(url)


class StandInCamera:
    opens, gives, count = True, "noise", 0

    def __init__(self, *_):
        pass

    def isOpened(self):  # noqa: N802
        return self.opens

    def set(self, *_):
        return False

    def get(self, what):
        return {cv2.CAP_PROP_FRAME_WIDTH: 640, cv2.CAP_PROP_FRAME_HEIGHT: 480, cv2.CAP_PROP_FPS: 10}[what]

    def read(self):
        time.sleep(0.01)
        type(self).count += self.gives == "noise"
        return (False, None) if self.gives == "nothing" else (True, np.full((480, 640, 3), self.count % 256, np.uint8))

    def release(self):
        pass


@pytest.fixture
def camera(monkeypatch, tmp_path):
    stand_in = type("Camera", (StandInCamera,), {})
    monkeypatch.setattr(cv2, "VideoCapture", stand_in)
    monkeypatch.setattr(cameras, "_device", lambda number: tmp_path / f"video{number}")
    monkeypatch.setattr(cameras, "_makes", dict)
    monkeypatch.setattr(cameras.sys, "platform", "linux")
    return stand_in


def test_why_a_camera_will_not_open(camera, tmp_path, monkeypatch):
    camera.opens = False
    with pytest.raises(SourceError, match="no such camera"):
        open_source("0")
    (tmp_path / "video0").touch()
    with pytest.raises(SourceError, match="in use"):
        open_source("0")
    monkeypatch.setattr(cameras.os, "access", lambda *_: False)
    with pytest.raises(SourceError, match="permission denied"):
        open_source("0")
    camera.opens, camera.gives = True, "nothing"
    with pytest.raises(SourceError, match="No picture comes from camera 0"):
        open_source("0")


@pytest.mark.parametrize(("system", "remedy"), [("win32", "privacy settings"), ("darwin", "Privacy & Security")])
def test_the_remedy_fits_the_system(camera, monkeypatch, system, remedy):
    monkeypatch.setattr(cameras.sys, "platform", system)
    camera.opens = False
    with pytest.raises(SourceError, match=remedy):
        open_source("0")


def test_macos_opens_the_camera_on_the_main_thread_and_windows_asks_for_the_format_last(camera, monkeypatch):
    calls = []
    camera.set = lambda self, what, value: calls.append((what, threading.current_thread()))
    for system in ("darwin", "win32"):
        monkeypatch.setattr(cameras.sys, "platform", system)
        open_source("0").close()
    assert calls[0][1] is threading.main_thread()
    assert calls[-1][0] == cv2.CAP_PROP_FOURCC


def test_a_camera_reports_what_it_granted_and_keeps_only_the_newest_frame(cli, camera):
    with closing(open_source("0")) as source:
        wait_until(lambda: camera.count > 20)
        assert source.read().pixels_bgr[0, 0, 0] >= 19
    assert "Camera 0: 640 x 480 at 10 frames a second" in cli("watch", "--list-cameras").out


@pytest.mark.parametrize("fault", ["nothing", "the same frame"])
def test_an_unplugged_camera_is_noticed_and_retried(camera, fault):
    with closing(open_source("0")) as source:
        wait_until(lambda: camera.count > 3)
        camera.gives = fault
        wait_until(lambda: source.trouble)
        camera.gives = "noise"
        wait_until(lambda: not source.trouble)


@pytest.mark.parametrize("mended", [0, 3])
def test_a_phone_that_repeats_a_still_table_is_given_longer_before_it_is_called_frozen(camera, monkeypatch, mended):
    def read(_):
        """As H.264 does, it may mend a few blocks after a key frame, and then changes nothing."""
        time.sleep(0.01)
        camera.count += 1
        picture[:16, :16] = min(camera.count, mended)
        return True, picture.copy()

    picture, camera.read = np.random.default_rng(0).integers(256, size=(480, 640, 3), dtype=np.uint8), read
    monkeypatch.setattr("setvision.video.live_source._FROZEN_SECONDS", 0.2)
    camera.release = lambda _: released.append(True)
    released = []
    with closing(open_source("0")) as source:
        wait_until(lambda: camera.count > 60)
        assert not (source.read().from_sensor or released)
        monkeypatch.setattr("setvision.video.live_source._FROZEN_IF_COMPRESSED_SECONDS", 0.2)
        wait_until(lambda: released)


def test_a_mac_is_told_what_to_do_when_its_camera_stays_lost(camera, monkeypatch):
    monkeypatch.setattr(cameras.sys, "platform", "darwin")
    with closing(open_source("0")) as source:
        camera.gives = "nothing"
        wait_until(lambda: source.trouble)
        assert "--resume" in source.trouble


def test_an_opencv_with_no_ffmpeg_is_named_and_no_video_is_blamed(cli, monkeypatch, stream):
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda _: False)
    monkeypatch.setattr(cameras, "list_cameras", dict)
    monkeypatch.setattr("setvision.window.display.display_works", lambda: False)
    assert cli("watch", "--sample", "--no-window").refused("no FFmpeg")
    assert cli("watch", stream.url, "--no-window").refused("no FFmpeg")
    assert {line["check"]: line["ok"] for line in cli("doctor", "--json").json}["video"] is False


def test_windows_is_kept_out_of_modern_standby_by_a_lit_display(monkeypatch):
    import wakepy

    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    monkeypatch.setattr("setvision.video.awake.sys", SimpleNamespace(platform="win32"))
    with staying_awake(print):
        assert wakepy.current_mode().name == "keep.presenting"


def test_a_live_sources_clock_is_that_of_its_frames(camera):
    with closing(open_source("0")) as source:
        before = source.clock()
        source.read()
        assert before <= next(filter(None, iter(source.read, 0))).time <= source.clock()


def test_a_lost_camera_is_not_replaced_by_the_one_that_takes_its_number(camera, monkeypatch):
    webcam, built_in, opened = ("Webcam", 1, 2), ("Built-in", 3, 4), []
    plugged_in = [webcam, built_in]
    monkeypatch.setattr(cameras, "_makes", lambda: dict(enumerate(plugged_in)))
    camera.__init__ = lambda self, number, *_: opened.append(plugged_in[number])
    same = cameras.SameCamera(0)
    same.open()
    plugged_in.remove(webcam)
    with pytest.raises(SourceError):
        same.open()
    plugged_in.append(webcam)
    same.open()
    assert opened == [webcam, webcam]


def test_where_cameras_have_no_names_one_with_another_mode_is_another(camera):
    same = cameras.SameCamera(0)
    same.open()
    camera.get = lambda self, what: 1000
    with pytest.raises(SourceError, match="another camera"):
        same.open()


@pytest.mark.parametrize(("granted", "told"), [("1", []), ("0", [MAY_SLEEP])])
def test_the_computer_is_kept_awake_or_the_user_is_told(monkeypatch, granted, told):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", granted)
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1" if told else "0")
    lines = []
    with staying_awake(lines.append):
        assert lines == told


def test_an_address_that_is_not_utf8_is_refused(cli, stream):
    assert cli("watch", f"{stream.url}\udcff", "--no-window").refused("Type it again")
