"""`setvision doctor`."""

from __future__ import annotations

import tempfile
from contextlib import closing

from setvision.cli import options, output
from setvision.errors import SetvisionError, os_cause
from setvision.files import SAMPLE_FILM, SAMPLE_PHOTO, shipped


def doctor(as_json: options.Json = False) -> int:
    """Check the weights, video, the display and the cameras. Exits 2 only if photos cannot be read."""
    checks = {"weights": _weights, "display": _display, "cameras": _cameras, "records": _records, "video": _video}
    findings = {name: check() for name, check in checks.items()}
    for name, (fine, message) in findings.items():
        if as_json:
            output.say_json({"check": name, "ok": fine, "message": message})
        else:
            output.say(f"{name.capitalize():8} {'ok' if fine else 'NO'}  {output.as_typed(message)}")
    return 0 if findings["weights"][0] else output.BAD_INPUT


def _weights() -> tuple[bool, str]:
    import cv2

    from setvision.api.photo import find
    from setvision.vision.network import check_networks

    try:
        check_networks()
        result = find(shipped(SAMPLE_PHOTO))
    except SetvisionError as error:
        return False, str(error)
    if not result.sets:
        return False, "The sample photo was misread. Install setvision again."
    return True, f"Read {len(result.cards)} cards in the sample photo, with OpenCV {cv2.__version__}."


def _video() -> tuple[bool, str]:
    from setvision.video.sources import open_source

    try:
        with closing(open_source(shipped(SAMPLE_FILM))):
            return True, "Read the sample film."
    except SetvisionError as error:
        return False, str(error)


def _display() -> tuple[bool, str]:
    from setvision.window.display import display_works

    if display_works():
        return True, "A window can open."
    return False, 'No window can open. Use a desktop, or --no-window, or "setvision serve".'


def _cameras() -> tuple[bool, str]:
    from setvision.video.cameras import NO_CAMERA, list_cameras

    cameras = list_cameras()
    return bool(cameras), " ".join(f"Camera {number}: {mode}." for number, mode in cameras.items()) or NO_CAMERA


def _records() -> tuple[bool, str]:
    from setvision.record.log import default_folder

    folder = default_folder()
    try:
        with tempfile.TemporaryFile(
            dir=next(place for place in (folder, *folder.absolute().parents) if place.exists())
        ):
            return True, f"Games are kept in {folder}."
    except OSError as error:
        return False, f"Cannot keep games in {folder}: {os_cause(error)}. Use --record DIR."
