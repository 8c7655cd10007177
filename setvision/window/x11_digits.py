"""Hear the digit keys from the X server itself.

OpenCV's Qt window keeps only the last key between two polls, so on a busy computer one buzz would hide another.
"""

from __future__ import annotations

import os
import struct
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

import xcffib
from xcffib import xproto

from setvision.window.keys import key_name

_FRAMES_DEEP = 4  # A window manager wraps a window in a few of its own.
_NUMBER_PAD = range(0xFF80, 0xFFBE)


class X11Digits:
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    @classmethod
    def of_window(cls, title: str) -> X11Digits | None:
        """None if this process shows no such window on an X server."""
        with suppress(xcffib.XcffibException):
            connection = cast(Any, xcffib).connect()
            root = connection.get_setup().roots[connection.pref_screen].root
            if window := next(_own_windows(connection, root, title, _FRAMES_DEEP), None):
                connection.core.ChangeWindowAttributes(window, xproto.CW.EventMask, [xproto.EventMask.KeyPress])
                connection.core.GetInputFocus().reply()  # Waits until the server has done it.
                return cls(connection)
            connection.disconnect()
        return None

    def pressed(self) -> list[tuple[str, float]]:
        """Each digit since the last call, in order, with its time on the monotonic clock."""
        now = time.monotonic()
        with suppress(xcffib.XcffibException):
            events = iter(self._connection.poll_for_event, None)
            presses = [event for event in events if isinstance(event, xproto.KeyPressEvent)]
            return [
                (name, now - min(1, (presses[-1].time - press.time) % 2**32 / 1000))
                for press in presses
                if (name := self._name(press)) and name.isdigit()
            ]
        return []

    def close(self) -> None:
        with suppress(xcffib.XcffibException):
            self._connection.disconnect()

    def _name(self, press: xproto.KeyPressEvent) -> str | None:
        plain, shifted, *_ = self._connection.core.GetKeyboardMapping(press.detail, 1).reply().keysyms
        modifier = xproto.ModMask._2 if shifted in _NUMBER_PAD else xproto.ModMask.Shift  # The second is Num Lock.
        return key_name(shifted if press.state & modifier else plain)


def _own_windows(connection: Any, parent: int, title: str, depth: int) -> Iterator[int]:
    def fact(window: int, name: str) -> bytes:
        atom = connection.core.InternAtom(False, len(name), name).reply().atom
        return bytes(connection.core.GetProperty(False, window, atom, xproto.Atom.Any, 0, 64).reply().value.buf())

    for window in connection.core.QueryTree(parent).reply().children if depth else ():
        with suppress(xcffib.Error):  # Another program's window can go at any moment.
            if fact(window, "WM_NAME") == title.encode() and fact(window, "_NET_WM_PID") == struct.pack(
                "I", os.getpid()
            ):
                yield window
            yield from _own_windows(connection, window, title, depth - 1)
