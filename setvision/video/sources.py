"""Open what the user named: a camera's number, a stream's URL, a video file or a record that kept its film."""

from __future__ import annotations

import os
import re
from pathlib import Path

from setvision.errors import SourceError, os_cause
from setvision.pictures.file_kinds import HEADER_BYTES, is_picture
from setvision.video.cameras import SameCamera, open_stream
from setvision.video.frames import Source
from setvision.video.kept_film import FILM_NAME, KeptFilm, is_kept_film
from setvision.video.live_source import LiveSource
from setvision.video.video_file import VideoFile

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")
_HOLD_MANY_PICTURES = (".gif", ".mjpg", ".mjpeg")


def open_source(name: str | os.PathLike[str]) -> Source:
    """Raises SourceError, with the remedy, for one that gives no picture."""
    if not isinstance(name, str):
        return _open_file(Path(name))
    if name.isdecimal() and len(name) < 4:
        return LiveSource(f"camera {int(name)}", SameCamera(int(name)).open)
    if _SCHEME.match(name):
        return LiveSource(without_secrets(name), lambda: open_stream(name, without_secrets(name)))
    return _open_file(Path(name))


def _open_file(path: Path) -> Source:
    try:
        if path.is_dir():
            if not (path / FILM_NAME).exists():
                raise SourceError(f"Cannot read {path}: it is a folder, and holds no kept film. Name a video file.")
            path /= FILM_NAME
        with path.open("rb") as file:
            header = file.read(HEADER_BYTES)
        if not header:
            raise SourceError(f"Cannot read {path}: it is empty. Copy it again.")
        if is_kept_film(header) or (path.name == FILM_NAME and not is_picture(header)):  # Its start may be damaged.
            return KeptFilm(path)
        if is_picture(header) and path.suffix.lower() not in _HOLD_MANY_PICTURES:
            raise SourceError(f'Cannot read {path}: it is a photo. Use "setvision find" for photos.')
        return VideoFile(path)
    except FileNotFoundError as error:
        raise SourceError(f"Cannot read {path}: there is no such file. Check its name.") from error
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {os_cause(error)}.") from error
    except ValueError as error:
        raise SourceError(f"Cannot read {path}: that is not a possible file name.") from error


def without_secrets(url: str) -> str:
    """The scheme and host alone. Cameras take passwords before the host, in the path and in the query."""
    scheme, _, rest = url.partition("://")
    login, _, address = rest.rpartition("@")
    if re.search(r"[/?#]", login):  # That @ may be in a path or a query, so either side could be secret.
        return f"{scheme}://..."
    return f"{scheme}://{re.split(r'[/?#;]', address)[0]}"
