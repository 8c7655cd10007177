"""Films composed from real photos: each photo's own table, layout and cards, with rendered arms over them."""

from __future__ import annotations

from pathlib import Path
from statistics import median

import cv2
import numpy as np

import setvision
from setvision.game.cards import Card, edition_of
from setvision.geometry import card_length
from setvision.pictures.arrays import UNIT_SQUARE, Floats, Pixels, shrink
from setvision.table.seen import SeenCard
from setvision.vision.straighten import paper_colour
from setvision.watching.changes import footprint
from tests.support.script import Script
from tests.support.stories import MISCHIEF, ROUGH_MISCHIEF, disguise_arms, meddle
from training.render.faces import CARD_MM

_LONG_SIDE = 960
_FACE_WH = (154, 240)
_LAYOUTS = (9, 12, 15, 18)
_CARDS_TO_DEAL = 15
_CLEAR = 0.99
# A photo has no room for piles or for more cards than it shows.
_STEPS = sorted({*MISCHIEF, *ROUGH_MISCHIEF} - {"extra", "pile", "long rest"})


def photo_story(folder: Path, seed: int) -> tuple[Script, list[tuple[float, set[Card]]]]:
    """The script, and each settled table with when the hand left."""
    paths = sorted(folder.glob("*.jpg"))
    start = seed * 37 % len(paths)
    photo, cards, faces = next(filter(None, (_layout_and_deck(path) for path in paths[start:] + paths[:start])))
    size_wh, surface = (photo.shape[1], photo.shape[0]), _without_cards(photo, cards)
    script = Script(seed, size_wh, tilt=0, surface=surface, faces=faces)
    scale = median(card_length(seen.corners) for seen in cards) / CARD_MM[1]
    middle = np.mean([seen.corners for seen in cards], axis=(0, 1))
    script.view = np.array([[scale, 0, middle[0]], [0, scale, middle[1]], [0, 0, 1]])
    script.places = [(np.array(seen.corners) - middle) / scale for seen in cards]
    if seed % 2:
        disguise_arms(script)
    script.lay_out([seen.card for seen in cards])
    deck = [card for card in script.faces if card not in script.table]
    return script, meddle(script, deck, ["take", *script.rng.permutation(_STEPS)[:4]])


def _layout_and_deck(path: Path) -> tuple[Pixels, tuple[SeenCard, ...], dict[Card, Pixels]] | None:
    """The photo, its cards, and enough faces to deal from, cut from photos by the same photographer."""
    photo, cards = _read(path)
    if len(cards) not in _LAYOUTS or not all(seen.certain for seen in cards):
        return None
    faces = {seen.card: _face(photo, seen) for seen in cards}
    paper = np.median([paper_colour(face) for face in faces.values()], axis=0)
    for other_photo, others in map(_read, sorted(path.parent.glob(f"{path.stem.rpartition('-')[0]}-*.jpg"))):
        if edition_of(seen.card for seen in others) is edition_of(faces):
            clear = [seen for seen in others if seen.confidence > _CLEAR]
            faces = {seen.card: _on_paper(_face(other_photo, seen), paper) for seen in clear} | faces
        if len(faces) >= len(cards) + _CARDS_TO_DEAL:
            return photo, cards, faces
    return None


def _read(path: Path) -> tuple[Pixels, tuple[SeenCard, ...]]:
    photo = np.asarray(cv2.imread(str(path)))
    scale = _LONG_SIDE / max(photo.shape)
    photo = shrink(photo, (round(photo.shape[1] * scale), round(photo.shape[0] * scale)))
    return photo, setvision.find(photo).cards


def _face(photo_bgr: Pixels, seen: SeenCard) -> Pixels:
    warp = cv2.getPerspectiveTransform(np.array(seen.corners, np.float32), UNIT_SQUARE * np.array(_FACE_WH, np.float32))
    return cv2.warpPerspective(photo_bgr, warp, _FACE_WH, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _on_paper(face_bgr: Pixels, paper_bgr: Floats) -> Pixels:
    """A face from another photo, in this one's light."""
    return cv2.transform(face_bgr, np.diag(paper_bgr / paper_colour(face_bgr)))


def _without_cards(photo_bgr: Pixels, cards: tuple[SeenCard, ...]) -> Pixels:
    """The photo with the table painted in where the cards lie."""
    mask = footprint(photo_bgr.shape, [np.array(seen.corners) for seen in cards], 1.08)
    size_wh, small_wh = photo_bgr.shape[1::-1], (photo_bgr.shape[1] // 3, photo_bgr.shape[0] // 3)
    painted = cv2.inpaint(shrink(photo_bgr, small_wh), shrink(mask, small_wh), 4, cv2.INPAINT_TELEA)
    return cv2.copyTo(cv2.resize(painted, size_wh), mask, photo_bgr.copy())
