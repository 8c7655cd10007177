"""Card-like things that are not the faces of SET cards: backs, boxes, playing cards, phones, books and notes."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.game.cards import Shape, full_deck
from setvision.pictures.arrays import Floats, Pixels
from training.render.chance import Bgr, Rng, any_colour, from_hsv, pale_colour
from training.render.doodles import random_text, scatter_doodles, write
from training.render.faces import draw_face, random_printing
from training.render.surfaces import random_surface

_WIDTH, _HEIGHT = 128, 200
_BLACK = (25.0, 22.0, 22.0)
_RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
_DECK = full_deck()


def random_prop(rng: Rng) -> Pixels:
    """The upright face of some card-like object that is no SET card, in BGR."""
    makers = [playing_card, playing_card, _box, _phone, _cover, _cover, _note, _picture_card, _sign, _sign]
    return makers[rng.integers(len(makers))](rng)


def _sheet(colour: Bgr) -> Pixels:
    return np.full((_HEIGHT, _WIDTH, 3), colour, np.uint8)


def card_back(rng: Rng) -> Pixels:
    """A coloured back with a lettered logo, sometimes inside a white border."""
    ink = (
        from_hsv(rng.uniform(245, 315), rng.uniform(0.15, 0.85), rng.uniform(0.3, 0.9))
        if rng.random() < 0.7
        else any_colour(rng)
    )
    pale = pale_colour(rng)
    back = np.full((_WIDTH, _HEIGHT, 3), pale, np.uint8)
    border = int(rng.choice([0, int(rng.integers(4, 14))]))
    back[border : _WIDTH - border, border : _HEIGHT - border] = ink
    if rng.random() < 0.3:
        scatter_doodles(rng, back[14:-14, 14:-14], 60, 8, [ink, pale])
    tiled, height = rng.random() < 0.7, rng.uniform(28, 50)
    shade = tuple(np.array(ink) * rng.uniform(0.3, 1))
    for index, letter in enumerate("SET" if rng.random() < 0.7 else random_text(rng, 3)):
        left = 34 + index * 46
        if tiled:
            cv2.rectangle(back, (left - 5, int(63 - height * 0.7)), (left + 36, int(76 + height * 0.7)), shade, -1)
            cv2.rectangle(back, (left, int(58 - height * 0.7)), (left + 40, int(70 + height * 0.7)), pale, -1)
        write(back, letter, (left + 2, 64 + height / 2), height, shade if tiled else pale)
    return cv2.rotate(back, cv2.ROTATE_90_CLOCKWISE)


def playing_card(rng: Rng) -> Pixels:
    """An ordinary playing card. Low ranks are the likeliest, since they look most like SET cards."""
    face = _sheet(from_hsv(45, rng.uniform(0, 0.06), rng.uniform(0.86, 0.96)))
    rank = int(rng.integers(1, 4) if rng.random() < 0.55 else rng.integers(4, 14))
    suit = str(rng.choice(["diamond", "heart", "spade", "club"], p=[0.4, 0.24, 0.18, 0.18]))
    ink = from_hsv(rng.uniform(-8, 8), 0.88, rng.uniform(0.7, 0.92)) if suit in ("diamond", "heart") else _BLACK
    index_px = rng.uniform(11, 22)
    for _ in range(2):
        write(face, _RANKS[rank - 1], (5, 7 + index_px), index_px, ink)
        _draw_pip(face, suit, (6 + index_px * 0.45, 12 + index_px * 1.5), index_px * 0.42, ink)
        face = cv2.rotate(face, cv2.ROTATE_180)
    if rank > 10:
        scatter_doodles(rng, face[26:-26, 26:-26], 60, 14, [ink, _BLACK, (30, 190, 230), (160, 70, 30)])
        return face
    radius, reach = rng.uniform(11, 19) * (rng.uniform(1, 2) if rank == 1 else 1), rng.uniform(45, 62)
    if rank <= 3:
        spots = [(0.0, float(y)) for y in np.linspace(-reach, reach, rank) * (rank > 1)]
    else:
        spots = [(x, float(y)) for x in (-25.0, 25.0) for y in np.linspace(-reach, reach, rank // 2)] + [(0, 0)] * (
            rank % 2
        )
    for x, y in spots:
        _draw_pip(face, suit, (_WIDTH / 2 + x, _HEIGHT / 2 + y), radius, ink)
    return face


def _draw_pip(face: Pixels, suit: str, centre: tuple[float, float], radius: float, ink: Bgr) -> None:
    t = np.linspace(0, 2 * np.pi, 32)
    circle = np.stack([np.cos(t), np.sin(t)], axis=1)
    heart = np.stack([np.sin(t) ** 3 * 0.9, -(13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t)) / 15], axis=1)
    stem = np.array([(0, 0), (0.3, 1.1), (-0.3, 1.1)])
    parts: dict[str, list[Floats]] = {
        "diamond": [np.array([(0, -1.1), (0.8, 0), (0, 1.1), (-0.8, 0)])],
        "heart": [heart],
        "spade": [-heart, stem],
        "club": [stem, *(circle * 0.45 + offset for offset in ((0, -0.5), (-0.5, 0.2), (0.5, 0.2)))],
    }
    for part in parts[suit]:
        cv2.fillPoly(face, [(part * radius + centre).astype(np.int32)], ink, cv2.LINE_AA)


def _box(rng: Rng) -> Pixels:
    box = card_back(rng) if rng.random() < 0.6 else _cover(rng)
    box[: rng.integers(15, 60)] = any_colour(rng)
    printing = random_printing(rng, Shape.DIAMOND)
    for left in (10, 50, 90):
        box[150:194, left : left + 28] = draw_face(rng, _DECK[rng.integers(81)], printing, 44)
    write(box, random_text(rng, 12), (4, 18), 10, pale_colour(rng))
    return box


def _phone(rng: Rng) -> Pixels:
    phone = _sheet(_BLACK if rng.random() < 0.6 else pale_colour(rng))
    if rng.random() < 0.6:
        phone[14:-14, 6:-6] = _BLACK if rng.random() < 0.5 else _cover(rng)[14:-14, 6:-6]
    else:
        cv2.circle(phone, (24, 24), 12, _BLACK, -1, cv2.LINE_AA)
        cv2.circle(phone, (64, 100), int(rng.integers(6, 16)), (130, 130, 130), -1, cv2.LINE_AA)
    return phone


def _cover(rng: Rng) -> Pixels:
    cover = _sheet(pale_colour(rng) if rng.random() < 0.55 else any_colour(rng))
    scatter_doodles(rng, cover, int(rng.integers(3, 14)), rng.uniform(10, 45))
    for _ in range(rng.integers(0, 4)):
        write(
            cover, random_text(rng, 8), (rng.uniform(2, 30), rng.uniform(20, 195)), rng.uniform(8, 30), any_colour(rng)
        )
    return cover


def _note(rng: Rng) -> Pixels:
    """Paper that is blank, ruled or written on."""
    note, ink, spacing = _sheet(pale_colour(rng)), any_colour(rng), int(rng.integers(8, 50))
    ruled, written = rng.random(2) < 0.5
    for y in range(20, _HEIGHT - 8, spacing):
        if ruled:
            cv2.line(note, (0, y), (_WIDTH, y), ink, 1)
        if written:
            write(note, random_text(rng, 16), (10, y), spacing * 0.6, ink)
    return note


def _sign(rng: Rng) -> Pixels:
    """A word, a logo or sockets in the middle of a plain ground: a key, a label, a sticker."""
    sign = _sheet(pale_colour(rng) if rng.random() < 0.6 else any_colour(rng))
    ink, kind = any_colour(rng), rng.random()
    if kind < 0.25:
        scatter_doodles(rng, sign[55:145, 20:108], int(rng.integers(3, 9)), rng.uniform(8, 26))
    elif kind < 0.4:
        grey, count = (rng.uniform(10, 110),) * 3, int(rng.integers(1, 4))
        half_width, half_height = rng.integers((12, 6), (45, 18)).tolist()
        for y in (100 + (np.arange(count) - (count - 1) / 2) * 48).astype(int).tolist():
            cv2.rectangle(sign, (64 - half_width, y - half_height), (64 + half_width, y + half_height), grey, -1)
    else:
        letters, lines = int(rng.integers(2, 8)), int(rng.integers(1, 4))
        height = rng.uniform(60, 110) / letters
        for line in range(lines):
            write(
                sign,
                random_text(rng, letters),
                (64 - height * letters * 0.45, 100 + height * 1.4 * (line + 0.8 - lines / 2)),
                height,
                ink,
            )
        if kind < 0.55:
            cv2.ellipse(
                sign,
                (64, 100),
                (int(rng.integers(45, 62)), int(rng.integers(28, 70))),
                0,
                0,
                360,
                ink,
                int(rng.integers(1, 5)),
            )
    return sign


def _picture_card(rng: Rng) -> Pixels:
    card, border = _sheet(pale_colour(rng)), int(rng.integers(4, 22))
    card[border:-border, border:-border] = random_surface(rng, (_WIDTH - 2 * border, _HEIGHT - 2 * border), 90, _BLACK)
    return card
