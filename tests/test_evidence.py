"""What a game keeps to settle arguments: card pictures, replays and their sound."""

import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

import setvision
from setvision.errors import SetvisionError
from setvision.play.evidence import Evidence
from setvision.record import replay_memory
from setvision.record.replay_memory import RECENT_SECONDS, ReplayMemory, Shot
from setvision.record.sound import SAMPLES_A_SECOND, Sound, waveform
from setvision.tracking.state import TableState

ZERO = 1000
SMALL = np.full((36, 64, 3), 90, np.uint8)


def keep(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def tone(time, seconds, level=9000):
    return Sound(ZERO + time, np.full(round(seconds * SAMPLES_A_SECOND), level, "<i2").tobytes())


def film(evidence, start, end, frame=SMALL, hiss=False, **state):
    for tick in range(round(10 * start), round(10 * end)):
        evidence.observe(TableState(ZERO + tick / 10, **state), frame, ZERO)
        if hiss:
            evidence.hear(tone(tick / 10, 0.1, 50))


@pytest.fixture(scope="module")
def table(busy_table):
    return busy_table.picture_bgr, tuple(setvision.find(busy_table.picture_bgr).cards)


def test_a_ruling_shows_its_cards_as_they_lay_before_the_hand_came(table, tmp_path):
    picture, cards = table
    evidence, frame = Evidence(tmp_path, keep), picture.copy()
    film(evidence, 0, 0.3, frame, cards=cards, settled=True)
    frame[:] = 0  # The caller uses its array again.
    film(evidence, 0.3, 1.2, frame, cards=cards, hidden=frozenset(seen.id for seen in cards[:3]))
    film(evidence, 1.2, 1.5, frame, cards=cards[3:], settled=True)
    evidence.mark(1, 1.5, [seen.card for seen in cards[:3]])

    for holder in (evidence, Evidence(tmp_path, keep)):
        for index, seen in enumerate(cards[:3]):
            shown = cv2.copyMakeBorder(decoded(holder.card_picture(1, index)), *[200] * 4, cv2.BORDER_CONSTANT)
            assert [read.card for read in setvision.find(shown).cards] == [seen.card]
    assert decoded((tmp_path / "take-001.jpg").read_bytes()).mean() > 30


def test_a_card_is_shown_bright_and_from_before_the_focus_slipped(table):
    picture, cards = table
    evidence = Evidence(None, keep)
    film(evidence, 0, 0.2, picture // 2, cards=cards, settled=True)
    evidence.mark(1, 0.2, [cards[0].card])
    blurred = cv2.GaussianBlur(picture // 2, (0, 0), 3)
    film(evidence, 0.2, 1.2, blurred, cards=cards, settled=True)
    film(evidence, 1.2, 1.4, blurred, cards=cards[:9], settled=True)
    evidence.mark(2, 1.4, [cards[0].card])
    assert evidence.card_picture(2, 0) == evidence.card_picture(1, 0)
    assert np.median(decoded(evidence.card_picture(2, 0)).max(axis=2)) > 200


def test_a_card_that_was_never_in_view_has_no_picture(table):
    picture, cards = table
    evidence = Evidence(None, keep)
    film(evidence, 0, 0.2, picture, cards=cards, hidden=frozenset([cards[0].id]))
    evidence.mark(1, 0.2, [seen.card for seen in cards[:3]])
    assert [evidence.card_picture(1, index) is None for index in range(3)] == [True, False, False]


def test_replay_frames_can_be_read_and_outline_the_taken_cards(table):
    picture, cards = table
    evidence = Evidence(None, keep)
    film(evidence, 0, 0.2, picture, cards=cards)
    film(evidence, 0.2, 0.4, picture, cards=cards[3:])
    evidence.mark(1, 0.4, [seen.card for seen in cards[:3]])
    first, *_, last = evidence.dispute(1).frames

    assert {(seen.card, seen.certain) for seen in setvision.find(decoded(first.jpeg)).cards} == {
        (seen.card, True) for seen in cards
    }
    assert np.allclose(np.multiply(first.outlines, picture.shape[1::-1]), [seen.corners for seen in cards[:3]], atol=1)
    assert last.outlines == ()


def test_a_replay_reaches_back_to_a_buzz_long_before_the_ruling():
    evidence = Evidence(None, keep)
    film(evidence, 0, 30)
    evidence.mark(1, 30, ())
    evidence.mark(2, 30, (), since=18)
    film(evidence, 30, 40)
    assert [(clip.frames[0].time, clip.frames[-1].time) for clip in map(evidence.dispute, (1, 2))] == [
        (23, 31.5),
        (15.5, 31.5),
    ]


def test_a_shout_keeps_its_moment_though_it_arrives_after_the_ruling():
    evidence = Evidence(None, keep)
    film(evidence, 0, 10)
    evidence.mark(1, 10, ())
    evidence.hear(tone(8.25, 0.25))
    clip = evidence.dispute(1)
    loud = [index for index, level in enumerate(waveform(clip.sound, 0.01)) if level]
    assert (clip.frames[0].time + loud[0] / 100, len(loud)) == (8.25, 25)


def test_sound_is_stored_with_a_disputed_take_alone(tmp_path):
    evidence = Evidence(tmp_path, keep)
    for call in (1, 2):
        film(evidence, 10 * call - 10, 10 * call, hiss=True)
        evidence.mark(call, 10 * call, ())
    assert not list(tmp_path.rglob("*.wav"))
    clip = evidence.dispute(2)
    film(evidence, 20, 22, hiss=True)
    evidence.dispute(2)
    evidence.close()

    assert list(tmp_path.rglob("*.wav")) == [tmp_path / "replay-002/sound.wav"]
    assert clip.sound and Evidence(tmp_path, keep).dispute(2) == clip
    assert evidence.replay_bytes == 0
    with pytest.raises(SetvisionError, match="no replay of that"):
        evidence.dispute(1)


def test_sound_is_held_only_beside_pictures():
    memory = ReplayMemory()
    memory.hear(tone(0, 1))
    assert memory.size == 0
    memory.add(Shot(ZERO, b"", {}))
    for second in range(600):  # The camera has stopped, and the microphone has not.
        memory.hear(tone(second, 1))
        memory.hear(tone(second, 1))
    assert 0 < memory.size <= 2 * SAMPLES_A_SECOND * 5
    memory.add(Shot(ZERO + 5 + RECENT_SECONDS, b"", {}))
    assert memory.size == 0


def test_the_oldest_replays_go_when_memory_is_full(monkeypatch):
    monkeypatch.setattr(replay_memory, "MAX_RECENT_BYTES", 100_000)
    monkeypatch.setattr(replay_memory, "MAX_TAKES_BYTES", 1_000_000)
    evidence, noise = Evidence(None, keep), np.random.default_rng(0).integers(0, 255, SMALL.shape, np.uint8)
    for call in range(1, 21):
        film(evidence, 10 * call - 10, 10 * call, noise, hiss=True)
        evidence.mark(call, 10 * call, ())
        assert evidence.replay_bytes <= 1_100_000 + 2 * SAMPLES_A_SECOND * RECENT_SECONDS
    assert evidence.dispute(19).sound
    with pytest.raises(SetvisionError, match="no replay of that"):
        evidence.dispute(1)


def test_a_replay_from_a_version_1_record_opens(tmp_path):
    (tmp_path / "replay-001").mkdir()
    for time in (9.94, 10.0, 100.5):
        shutil.copy(
            Path(__file__).parent / "fixtures/record-v1/take-001.jpg", tmp_path / f"replay-001/{time:09.3f}.jpg"
        )
    clip = Evidence(tmp_path, keep).dispute(1)
    assert [(frame.time, frame.outlines) for frame in clip.frames] == [(9.94, ()), (10, ()), (100.5, ())]
    assert not clip.sound


@pytest.mark.parametrize("name", ["sound.wav", "outlines.json", "00000.000.jpg", "00000.500.jpg"])
@pytest.mark.parametrize("length", [0, 30, 101])
def test_a_replay_that_a_crash_cut_short_opens_and_is_never_out_of_step(tmp_path, name, length):
    evidence = Evidence(tmp_path, keep)
    film(evidence, 0, 2, hiss=True)
    evidence.mark(1, 2, ())
    whole, path = evidence.dispute(1), tmp_path / "replay-001" / name
    path.write_bytes(path.read_bytes()[:length])
    (tmp_path / "replay-001/._00000.100.jpg").write_bytes(b"left by a Mac")

    clip = Evidence(tmp_path, keep).dispute(1)
    assert clip.frames == tuple(frame for frame in whole.frames if f"{frame.time:09.3f}.jpg" != name)
    assert whole.sound.startswith(clip.sound)
    assert clip.frames[0] == whole.frames[0] or not clip.sound


def test_a_corrected_card_has_its_picture(table):
    picture, cards = table
    misread = (
        replace(cards[0], card=replace(cards[0].card, number=cards[0].number % 3 + 1, colour=setvision.Colour.PURPLE)),
        *cards[1:],
    )
    evidence = Evidence(None, keep)
    film(evidence, 0, 0.2, picture, cards=cards, settled=True)
    film(evidence, 0.2, 0.4, picture, cards=misread, settled=True)
    evidence.mark(1, 0.4, [misread[0].card])
    assert evidence.card_picture(1, 0)
