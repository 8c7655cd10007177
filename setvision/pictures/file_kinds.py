"""Tell pictures from videos and other files by their first bytes, since extensions lie."""

from __future__ import annotations

from pathlib import Path

from setvision.errors import PhotoError, os_cause

HEADER_BYTES = 32

_PICTURE_STARTS = (b"\xff\xd8", b"\x89PNG", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"GIF8")
_VIDEO_STARTS = (b"\x1aE\xdf\xa3", b"\0\0\1\xba", b"FLV", b"OggS", b"0&\xb2u")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1", b"avif", b"avis")
_PICTURE_SUFFIXES = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".webp", ".avif", ".tif", ".tiff", ".bmp", ".mpo"}


def is_heif(header: bytes) -> bool:
    """HEIC, or AVIF, which shares its container."""
    return header[4:8] == b"ftyp" and header[8:12] in _HEIF_BRANDS


def is_picture(header: bytes) -> bool:
    is_bmp = header.startswith(b"BM") and header[15:18] == b"\0\0\0"
    return header.startswith(_PICTURE_STARTS) or is_bmp or header[8:12] == b"WEBP" or is_heif(header)


def is_video(header: bytes) -> bool:
    is_movie = header[4:8] in (b"ftyp", b"moov", b"mdat", b"wide") and not is_heif(header)
    return is_movie or header.startswith(_VIDEO_STARTS) or header[8:12] == b"AVI "


def pictures_in(folder: Path) -> list[Path]:
    """The folder's pictures by name, without hidden files. Damaged ones are kept, so that they get reported."""
    try:
        files = sorted(path for path in folder.iterdir() if not path.name.startswith(".") and path.is_file())
    except OSError as error:
        raise PhotoError(f"Cannot read {folder}: {os_cause(error)}.") from error
    pictures = [path for path in files if _may_be_picture(path)]
    if not pictures:
        raise PhotoError(f"Cannot read {folder}: the folder holds no pictures. Name one that does.")
    return pictures


def _may_be_picture(path: Path) -> bool:
    named_so = path.suffix.lower() in _PICTURE_SUFFIXES
    try:
        with path.open("rb") as file:
            header = file.read(HEADER_BYTES)
    except OSError:
        return named_so
    return is_picture(header) or (named_so and not header)
