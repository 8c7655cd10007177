"""Open what the user named: a camera's number, a stream's URL or a video file."""

from __future__ import annotations

import re
from pathlib import Path

from setvision.video.cameras import open_camera, open_stream
from setvision.video.frames import Source
from setvision.video.live_source import LiveSource
from setvision.video.video_file import VideoFile

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")


def open_source(name: str) -> Source:
    """Raises SourceError, with the remedy, for one that gives no picture."""
    if name.isdecimal() and len(name) < 4:
        return LiveSource(f"camera {int(name)}", lambda: open_camera(int(name)))
    if _SCHEME.match(name):
        return LiveSource(without_secrets(name), lambda: open_stream(name, without_secrets(name)))
    return VideoFile(Path(name))


def without_secrets(url: str) -> str:
    """The scheme and host alone. Cameras take passwords before the host, in the path and in the query."""
    scheme, _, rest = url.partition("://")
    login, _, address = rest.rpartition("@")
    if re.search(r"[/?#]", login):  # That @ may be in a path or a query, so either side could be secret.
        return f"{scheme}://..."
    return f"{scheme}://{re.split(r'[/?#;]', address)[0]}"
