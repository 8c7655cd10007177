"""Video files as people have them, the written video, and the film that a record keeps."""

import os
import struct
import subprocess
import sys
import threading
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest

import setvision
from setvision.cli.main import main
from setvision.errors import SetvisionError, SourceError
from setvision.record.film import FilmRecorder
from setvision.video.frames import checked_frame
from setvision.video.sources import open_source
from setvision.video.video_writer import VideoWriter

CODECS = {".mp4": "mp4v", ".mkv": "mp4v", ".avi": "MJPG", ".flv": "FLV1"}
CASES = Path(__file__).parents[2] / "shared" / "cases"


def picture(index, size_wh=(96, 64)):
    return np.random.default_rng(index).integers(0, 256, (size_wh[1], size_wh[0], 3), np.uint8)


def write_video(path, count=60, rate=10, size_wh=(96, 64)):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*CODECS[path.suffix]), rate, size_wh)
    for index in range(count):
        writer.write(picture(index, size_wh))
    writer.release()
    return path


def frames_of(path):
    with closing(open_source(str(path))) as source:
        return list(iter(source.read, None))


def times_of(path):
    return [round(frame.time, 3) for frame in frames_of(path)]


def edit_movie(path, changes):
    """Rewrite MP4 boxes' contents. Each change takes the content and the movie's ticks a second."""
    content = path.read_bytes()
    ticks = {kind: struct.unpack_from(">I", content, content.rindex(kind) + 16)[0] for kind in (b"mvhd", b"mdhd")}

    def rewritten(boxes):
        while boxes:
            length, kind = struct.unpack_from(">I4s", boxes)
            inside, boxes = boxes[8:length], boxes[length:]
            if kind in (b"moov", b"trak", b"edts", b"mdia", b"minf", b"stbl"):
                inside = b"".join(rewritten(inside))
            elif kind in changes:
                inside = changes[kind](inside, ticks[b"mdhd" if kind in (b"stts", b"mdhd") else b"mvhd"])
            yield struct.pack(">I4s", len(inside) + 8, kind) + inside

    path.write_bytes(b"".join(rewritten(content)))
    return path


def lasting(seconds, at):
    return lambda box, ticks: box[:at] + struct.pack(">I", round(seconds * ticks)) + box[at + 4 :]


def test_frames_that_an_edit_list_hides_are_not_missing(tmp_path):
    trimmed = edit_movie(write_video(tmp_path / "a.mp4"), {b"elst": lasting(2, at=8), b"tkhd": lasting(2, at=20)})
    assert times_of(trimmed) == [index / 10 for index in range(20)]


def test_sound_that_outlasts_the_picture_is_not_damage(tmp_path):
    path = write_video(tmp_path / "a.mkv")
    content, duration = path.read_bytes(), b"\x44\x89\x88"
    assert duration + struct.pack(">d", 6000) in content
    path.write_bytes(content.replace(duration + struct.pack(">d", 6000), duration + struct.pack(">d", 60_000)))
    assert len(frames_of(path)) == 60


def test_a_still_that_was_stored_once_lasts_until_the_next_frame(tmp_path):
    def steps(_, ticks):
        return struct.pack(">8I", 0, 3, 4, ticks // 10, 1, 3 * ticks, 5, ticks // 10)

    lengths = {b"elst": lasting(3.9, at=8), b"tkhd": lasting(3.9, at=20), b"mdhd": lasting(3.9, at=16)}
    path = edit_movie(write_video(tmp_path / "a.mp4", count=10), {b"stts": steps, **lengths})
    frames = frames_of(path)
    assert times_of(path) == [index / 10 for index in range(58)]
    changes = [round(b.time, 1) for a, b in pairwise(frames) if not np.array_equal(a.pixels_bgr, b.pixels_bgr)]
    assert changes == [0.1, 0.2, 0.3, 0.4, 3.4, 3.5, 3.6, 3.7, 3.8]


def test_a_slow_steady_rate_gains_no_frames(tmp_path):
    assert times_of(write_video(tmp_path / "a.mp4", count=4, rate=1)) == [0, 1, 2, 3]


@pytest.mark.parametrize("suffix", CODECS)
@pytest.mark.parametrize("padding", [b"", b"\0"], ids=["cut", "blank"])
def test_a_copy_that_broke_off_is_named(tmp_path, suffix, padding):
    path = write_video(tmp_path / f"a{suffix}")
    assert len(frames_of(path)) == 60
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2] + padding * (len(content) - len(content) // 2))
    with pytest.raises(SourceError, match="cut short"):
        frames_of(path)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
def test_a_stretch_lost_from_the_middle_is_not_taken_for_a_still(tmp_path, suffix):
    content = write_video(path := tmp_path / f"a{suffix}", count=120).read_bytes()
    third = len(content) // 3
    path.write_bytes(content[:third] + bytes(third) + content[2 * third :])
    with pytest.raises(SourceError, match="damaged"):
        frames_of(path)


@pytest.fixture(scope="module")
def sample_game(tmp_path_factory):
    """The record of the sample game, with its film, and its takes."""
    folder = tmp_path_factory.mktemp("games")
    main(["referee", "--sample", "--no-window", "--players", "Ada,Ben", "--record", str(folder), "--keep-film"])
    (record,) = folder.iterdir()
    return record, [event.to_json() for event in setvision.read_record(record) if event.name == "take"]


@pytest.mark.skipif(not CASES.is_dir(), reason="The files that show faults are not in this repository")
def test_files_from_other_programs(cli, sample_game):
    assert (len(frames_of(CASES / "trimmed.mp4")), len(frames_of(CASES / "long-audio.mkv"))) == (80, 10)
    assert_same_rulings(sample_game[1], takes_in(cli, CASES / "variable-rate.mp4", "--players", "Ada,Ben"))


def takes_in(cli, *arguments):
    return [event for event in cli("referee", *arguments, "--no-window", "--json").json if event["event"] == "take"]


def assert_same_rulings(first, second):
    assert len(first) == 3
    assert [(take["verdict"], take["player"]) for take in first] == [(t["verdict"], t["player"]) for t in second]
    assert [take["time"] for take in first] == pytest.approx([take["time"] for take in second], abs=0.5)


def test_a_video_past_the_limits_is_refused_unread(cli, tmp_path):
    assert cli("watch", write_video(tmp_path / "a.avi", 1, size_wh=(8200, 16)), "--no-window").refused("8192")
    assert cli("watch", write_video(tmp_path / "b.avi", 1, size_wh=(2, 2)), "--no-window").refused("too small")


@pytest.mark.parametrize(
    "frame", [None, [[1]], np.zeros((1, 1, 3), np.uint8), np.zeros((99, 99, 3)), np.zeros((99, 99, 2), np.uint8)]
)
def test_what_is_no_frame_is_refused(frame):
    with pytest.raises(SourceError, match="Cannot read the frame"):
        checked_frame(frame)


@pytest.mark.parametrize("shape", [(20, 30), (20, 30, 1), (20, 30, 3), (20, 30, 4)])
def test_grey_and_transparent_frames_become_bgr(shape):
    assert np.array_equal(checked_frame(np.full(shape, 7, np.uint8)[::-1]), np.full((20, 30, 3), 7))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems allow no such names")
def test_names_that_are_not_utf8(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    video = write_video(tmp_path / "a.mp4", count=5).rename(folder / os.fsdecode(b"\xff.mp4"))
    command = [
        sys.executable,
        "-m",
        "setvision",
        "watch",
        video,
        "--no-window",
        "-o",
        folder / os.fsdecode(b"\xfe.mp4"),
    ]
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert [len(frames_of(path)) for path in folder.iterdir()] == [5, 5]


def copy_video(video, target):
    with closing(open_source(str(video))) as source, closing(VideoWriter(target, source)) as writer:
        for frame in iter(source.read, None):
            writer.write(frame, frame.pixels_bgr)


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".mkv", ".avi", ".webm"])
def test_an_odd_rate_is_written(tmp_path, suffix):
    copy_video(write_video(tmp_path / "a.avi", count=24, rate=119.937), tmp_path / f"out{suffix}")
    assert len(frames_of(tmp_path / f"out{suffix}")) == 24


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size to stand for a full disk")
@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi"])
@pytest.mark.parametrize("share", [0.5, 0.999])
def test_a_full_disk_is_told_and_keeps_the_old_file(tmp_path, suffix, share):
    import resource

    video, target = write_video(tmp_path / "a.avi"), tmp_path / f"out{suffix}"
    copy_video(video, target)
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    room = int(target.stat().st_size * share)
    target.write_text("old")
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        with pytest.raises(SetvisionError, match="no room"):
            copy_video(video, target)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (target.read_text(), set(tmp_path.iterdir())) == ("old", {video, target})


def test_a_finished_video_outlives_a_failed_rename(tmp_path):
    with closing(open_source(str(write_video(tmp_path / "a.avi")))) as source:
        writer = VideoWriter(tmp_path / "out.mp4", source)
        for frame in iter(source.read, None):
            writer.write(frame, frame.pixels_bgr)
    (tmp_path / "out.mp4").mkdir()
    with pytest.raises(SetvisionError, match="is kept as") as failure:
        writer.close()
    assert len(frames_of(str(failure.value).split("is kept as ")[1].removesuffix("."))) == 60


def keep(record, times, **options):
    warnings = []
    with closing(FilmRecorder(record, warnings.append, **options)) as recorder:
        for time in times:
            recorder.add(time, picture(round(10 * time)))
    return warnings


def test_a_kept_film_gives_the_same_rulings(cli, sample_game):
    record, takes = sample_game
    assert_same_rulings(takes, takes_in(cli, record))


def test_a_kept_film_holds_each_time_and_a_still_table_once_a_second(tmp_path):
    times = [0.013 + 0.11 * index for index in range(50)] + [30.5]
    with closing(FilmRecorder(tmp_path, pytest.fail)) as recorder:
        for time in times:
            recorder.add(time, picture(0))
    assert [frame.time for frame in frames_of(recorder.path)] == times
    assert recorder.path.read_bytes().count(b"setvision") == 6


@pytest.mark.parametrize(("replaying", "expected"), [(True, [0, 1, 2, 3]), (False, [0, 1, 2, 3, 4, 5])])
def test_a_film_that_was_killed_in_mid_picture_plays_and_is_carried_on(tmp_path, replaying, expected):
    keep(tmp_path, [0, 1, 2])
    os.truncate(tmp_path / "film.mjpg", (tmp_path / "film.mjpg").stat().st_size - 100)
    assert times_of(tmp_path) == [0, 1]
    keep(tmp_path, [0, 1, 2, 3], replaying=replaying)
    assert times_of(tmp_path) == expected


def test_a_full_film_says_so_once_and_keeps_its_start(tmp_path):
    (warning,) = keep(tmp_path, range(40), limit_mb=0.05)
    assert "full" in warning
    assert 40_000 < (tmp_path / "film.mjpg").stat().st_size <= 50_000
    assert times_of(tmp_path)[:3] == [0, 1, 2]


def test_a_film_that_cannot_be_written_says_why(tmp_path):
    assert keep(tmp_path / "gone", range(3)) == ["The film has stopped: no such file or directory. The game goes on."]


def test_a_disk_that_hangs_does_not_hold_up_the_game(tmp_path, monkeypatch):
    answers, warnings = threading.Event(), []
    monkeypatch.setattr(FilmRecorder, "_write", lambda _: answers.wait())
    with closing(FilmRecorder(tmp_path, warnings.append)) as recorder:
        for time in range(300):
            recorder.add(time, picture(time))
        answers.set()
    assert warnings == ["The film has stopped, because the disk is too slow. The game goes on."]


def test_a_damaged_film_and_a_record_without_one_are_named(cli, tmp_path):
    assert cli("referee", tmp_path, "--no-window").refused("no kept film")
    keep(tmp_path, range(4))
    content = (tmp_path / "film.mjpg").read_bytes()
    (tmp_path / "film.mjpg").write_bytes(content.replace(b'{"times": [2', b"\0" * 12))
    with pytest.raises(SourceError, match="it is damaged at 1 s"):
        frames_of(tmp_path)
