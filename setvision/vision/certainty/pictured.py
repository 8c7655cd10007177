"""Tell cards from pictures of them, which read just as well: on the box, the rule sheet or a phone.

A picture is far smaller than the cards beside it, or lies on loud colours where they do not.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from setvision.geometry import CARD_ASPECT, Quad, centre, half_axes
from setvision.pictures.arrays import Floats, Pixels
from setvision.vision.candidates import PLAINLY_A_CARD, Candidate
from setvision.vision.conditions import View

_FEWEST_CARDS = 5  # Fewer may be a hand of cards held near the camera.
_SMALLER = 0.58  # In length. Neighbouring rows differ less, however low the camera is.
_LOUD = 0.25  # Between channels, in shares of the paper's.
_MOSTLY, _PARTLY, _HARDLY = 0.5, 0.3, 0.15
_TURNS = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_CIRCLE = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1)
_RING = _CIRCLE / np.abs(_CIRCLE).max(axis=1, keepdims=True) * (1.3, 1.2)  # With the card's edges at 1.


@dataclass(frozen=True)
class RealCards:
    """The outlines of the full-sized cards, and the colour that they lie on. That is None on a patterned table."""

    quads: tuple[Quad, ...] = ()
    ground: Floats | None = None

    @classmethod
    def among(cls, frame_bgr: Pixels, views: Sequence[View]) -> RealCards:
        if len(views) < _FEWEST_CARDS:
            return cls()
        scales = [_scale(view.quad) for view in views]
        least = _SMALLER * sorted(scales)[-_FEWEST_CARDS]
        large = [view for view, scale in zip(views, scales, strict=True) if scale > least]
        colours = _colours_round(frame_bgr, large)
        ground = np.median(colours, axis=(0, 1))
        is_plain = np.median(_loud_shares(colours, ground)) < _HARDLY
        return cls(tuple(view.quad for view in large), ground if is_plain else None)

    def are_pictures(self, frame_bgr: Pixels, cards: Sequence[Candidate]) -> list[bool]:
        loud = [0.0] * len(cards)
        if cards and self.ground is not None:
            loud = _loud_shares(_colours_round(frame_bgr, [each.view for each in cards]), self.ground).tolist()
        return [
            share > (_MOSTLY if each.chance > PLAINLY_A_CARD else _PARTLY) or self._dwarfs(each.view.quad)
            for each, share in zip(cards, loud, strict=True)
        ]

    def _dwarfs(self, quad: Quad) -> bool:
        if not self.quads or quad in self.quads:
            return False
        nearest = min(self.quads, key=lambda other: math.dist(centre(other), centre(quad)))
        return _scale(quad) < _SMALLER * _scale(nearest)


def _scale(quad: Quad) -> float:
    """About half the length that the card would have if it faced the camera."""
    across, along = half_axes(quad)
    return max(CARD_ASPECT * math.hypot(*across), math.hypot(*along))


def _colours_round(frame_bgr: Pixels, views: Sequence[View]) -> Floats:
    """What lies round each card (cards, points, 3), against its own paper and less its grey: the light drops out."""
    axes, centres = (np.array([part(view.quad) for view in views]) for part in (half_axes, centre))
    x, y = (_RING @ axes + centres[:, None]).astype(int).transpose(2, 0, 1)
    height, width = frame_bgr.shape[:2]
    papers = np.array([view.paper_bgr for view in views])[:, None]
    colours = frame_bgr[y.clip(0, height - 1), x.clip(0, width - 1)] / papers
    return np.asarray(colours - colours.mean(axis=2, keepdims=True))


def _loud_shares(colours: Floats, ground: Floats) -> Floats:
    """For each card, how much round it is vivid and unlike the table. Glare, shadows and other cards are not."""
    return np.asarray(((np.ptp(colours, axis=2) > _LOUD) & (np.ptp(colours - ground, axis=2) > _LOUD)).mean(axis=1))
