"""A short tune for each kind of ruling. Playing never blocks."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
import wave
from contextlib import suppress
from pathlib import Path

import numpy as np

_TUNES_HZ = {"set": (660, 880, 1320), "wrong": (220, 165, 165), "unsure": (520, 0, 620)}
_NOTE_SECONDS = 0.12
_RATE = 22050
_PLAYERS = ("afplay", "paplay", "pw-play", "aplay")


class Sounds:
    def __init__(self, muted: bool) -> None:
        self.muted = muted
        self._player = next(filter(None, map(shutil.which, _PLAYERS)), None)
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._playing: subprocess.Popen[bytes] | None = None

    def play(self, tone: str) -> None:
        if self.muted or tone not in _TUNES_HZ:
            return
        with suppress(OSError, RuntimeError):
            if sys.platform == "win32":
                import winsound

                winsound.PlaySound(str(self._file(tone)), winsound.SND_FILENAME | winsound.SND_ASYNC)
                return
            if self._playing and self._playing.poll():  # It failed: there is no sound device.
                self._player = None
            if self._player:
                self._stop()
                nowhere = subprocess.DEVNULL
                self._playing = subprocess.Popen(
                    [self._player, self._file(tone)], stdin=nowhere, stdout=nowhere, stderr=nowhere
                )
                return
        if sys.stderr.isatty():
            print("\a", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        self._stop()
        if self._folder:
            self._folder.cleanup()

    def _stop(self) -> None:
        if self._playing:
            self._playing.kill()
            self._playing.wait()
        self._playing = None

    def _file(self, tone: str) -> Path:
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="setvision-", ignore_cleanup_errors=True)
        path = Path(self._folder.name) / f"{tone}.wav"
        if not path.exists():
            times = np.arange(round(_RATE * _NOTE_SECONDS)) / _RATE
            notes = [np.sin(2 * np.pi * pitch * times) * np.hanning(len(times)) ** 0.3 for pitch in _TUNES_HZ[tone]]
            with wave.open(str(path), "wb") as file:
                file.setparams((1, 2, _RATE, 0, "NONE", ""))
                file.writeframes((np.concatenate(notes) * 14000).astype("<i2").tobytes())
        return path
