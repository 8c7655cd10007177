import io
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps

import setvision
from setvision import PhotoError
from setvision.pictures.photo import decode


def saved(image, kind, **options):
    file = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(file, **options)
    else:
        image.save(file, kind, **options)
    return file.getvalue()


def readings(photo):
    result = setvision.find(photo)
    return result.width, result.height, [str(seen) for seen in result.cards]


@pytest.fixture(scope="module")
def image(busy_table):
    return Image.fromarray(busy_table.picture_bgr[..., ::-1])


@pytest.fixture(scope="module")
def expected(busy_table):
    return readings(busy_table.picture_bgr)


ENCODINGS = {
    "progressive": lambda image: saved(image, "JPEG", progressive=True),
    "CMYK": lambda image: saved(image.convert("CMYK"), "JPEG"),
    "MPO": lambda image: saved(image, "MPO", save_all=True, append_images=[image.reduce(4)]),
    "broken EXIF": lambda image: saved(image, "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7frubbish"),
    "broken profile": lambda image: saved(image, "JPEG", icc_profile=b"rubbish"),
    "alpha": lambda image: saved(image.convert("RGBA"), "PNG", compress_level=1),
    "palette": lambda image: saved(image.quantize(), "PNG"),
    "16-bit": lambda image: cv2.imencode(".png", np.asarray(image)[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
    **{kind: lambda image, kind=kind: saved(image, kind) for kind in ("WEBP", "TIFF", "BMP", "AVIF", "HEIF")},
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_same_cards_from_any_file_under_any_name(image, expected, encoding, tmp_path):
    path = tmp_path / "Tisch für 日本 [1].GIF"
    path.write_bytes(ENCODINGS[encoding](image))
    assert readings(path) == expected


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_each_exif_orientation(image, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(image.reduce(8), kind, exif=exif)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(content))))[..., ::-1]
    photo = decode(content, "photo")
    assert photo.size_wh == upright.shape[1::-1]
    assert np.array_equal(photo.pixels_bgr, upright)


def test_a_large_photo_is_decoded_reduced_and_answers_in_full_size(image):
    content = saved(image.resize((5120, 2880)), "JPEG")
    assert decode(content, "photo").pixels_bgr.shape == (1440, 2560, 3)
    large, small = setvision.find(content), setvision.find(saved(image, "JPEG"))
    assert (large.width, large.height) == (5120, 2880)
    assert np.allclose(np.mean(large.cards[5].corners, axis=0), 4 * np.mean(small.cards[5].corners, axis=0), atol=25)


def test_a_colour_profile_is_honoured(image, expected):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    red_and_green_swapped = profile.replace(b"rXYZ", b"....").replace(b"gXYZ", b"rXYZ").replace(b"....", b"gXYZ")
    swapped = Image.fromarray(np.asarray(image)[..., [1, 0, 2]])
    assert readings(saved(swapped, "JPEG", icc_profile=red_and_green_swapped)) == expected


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_too_many_pixels_are_refused_from_the_header():
    for side in (16_000, 60_000):
        header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
        content = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\0IDAT"
        with pytest.raises(PhotoError, match="250 megapixels"):
            setvision.find(content)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "AVIF", "HEIF"])
def test_a_file_cut_short_is_refused(image, kind):
    content = saved(image.reduce(4), kind)
    with pytest.raises(PhotoError, match="cut short"):
        setvision.find(content[: len(content) * 2 // 3])


@pytest.mark.parametrize("array", [np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8), np.zeros(9, np.uint8)])
def test_a_wrong_array_is_refused(array):
    with pytest.raises(PhotoError, match="uint8 BGR"):
        setvision.find(array)


@pytest.mark.parametrize("shape", [(1, 1, 3), (2, 5000, 3), (5000, 30, 3)])
def test_odd_sizes_give_no_cards_and_can_be_drawn(shape):
    result = setvision.find(np.zeros(shape, np.uint8))
    assert not result.cards
    assert max(result.draw().size) >= 960


SMALL_FILES = [
    saved(Image.radial_gradient("L").convert("RGB").reduce(4), kind)
    for kind in ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "AVIF")
]


@pytest.mark.filterwarnings("ignore")
@given(
    st.sampled_from(SMALL_FILES),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), max_size=6),
    st.integers(0, 3000),
)
def test_a_damaged_file_gives_a_result_or_the_named_error(content, damage, cut):
    damaged = bytearray(content)
    for position, value in damage:
        damaged[position % len(damaged)] = value
    try:
        assert setvision.find(bytes(damaged[: len(damaged) - cut % 2 * cut])).width > 0
    except PhotoError as error:
        assert str(error).startswith("Cannot read the photo: ")


@pytest.mark.skipif(sys.platform != "linux", reason="Needs sparse files and a cap on memory")
@pytest.mark.parametrize(("megabytes", "cause"), [(1100, "limit of 1 GB"), (900, "too little memory")])
def test_a_huge_file_is_refused_in_a_line_under_a_memory_cap(image, tmp_path, megabytes, cause):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.write(saved(image, "JPEG"))
        file.truncate(megabytes << 20)
    capped = (
        "import resource, sys; from setvision.cli.main import run; import setvision.api.photo;"
        "used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize();"
        "resource.setrlimit(resource.RLIMIT_AS, (used + (300 << 20),) * 2); run()"
    )
    ran = subprocess.run([sys.executable, "-c", capped, "find", file.name], capture_output=True, text=True)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (2, 1)
    assert cause in ran.stderr
