"""Sound as the replays hold it: one channel of 16-bit samples, little-endian."""

from __future__ import annotations

import io
import wave
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

SAMPLES_A_SECOND = 16000

_SAMPLE = np.dtype("<i2")
_QUIET = 2000  # A waveform is not stretched past this level, or a silent room's hiss would look like a shout.


@dataclass(frozen=True)
class Sound:
    """`time` is that of the first sample."""

    time: float
    samples: bytes

    @property
    def end(self) -> float:
        return self.time + len(self.samples) / _SAMPLE.itemsize / SAMPLES_A_SECOND


def joined(pieces: Iterable[Sound], start: float, end: float) -> bytes:
    """The samples from `start` to `end`, silent where no piece reaches. Empty if none does."""
    track, heard = np.zeros(max(0, round((end - start) * SAMPLES_A_SECOND)), _SAMPLE), False
    for piece in pieces:
        samples, offset = np.frombuffer(piece.samples, _SAMPLE), round((piece.time - start) * SAMPLES_A_SECOND)
        first, last = max(0, offset), min(len(track), offset + len(samples))
        if first < last:
            track[first:last], heard = samples[first - offset : last - offset], True
    return track.tobytes() if heard else b""


def waveform(samples: bytes, step_seconds: float) -> list[float]:
    """The peak of each step, from 0 to 1."""
    if not samples:
        return []
    levels = np.abs(np.frombuffer(samples, _SAMPLE).astype(np.int32))
    peaks = np.maximum.reduceat(levels, np.arange(0, len(levels), round(step_seconds * SAMPLES_A_SECOND)))
    return [round(float(peak), 2) for peak in peaks / max(_QUIET, peaks.max())]


def as_wav(samples: bytes) -> bytes:
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, _SAMPLE.itemsize, SAMPLES_A_SECOND, 0, "NONE", ""))
        file.writeframes(samples)
    return content.getvalue()


def from_wav(content: bytes) -> bytes:
    """The samples of a file that `as_wav` made, as far as it is whole. Empty for any other file."""
    try:
        with wave.open(io.BytesIO(content)) as file:
            if file.getparams()[:3] != (1, _SAMPLE.itemsize, SAMPLES_A_SECOND):
                return b""
            samples: bytes = file.readframes(file.getnframes())
    except (wave.Error, EOFError):
        return b""
    return samples[: len(samples) - len(samples) % _SAMPLE.itemsize]
