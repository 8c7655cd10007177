"""A sheet of straightened cards, each beside the measurements behind its reading."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from setvision.game.cards import FEATURES
from setvision.game.notation import name_of
from setvision.overlay.text import AMBER, BLACK, GREY, WHITE, label, paste
from setvision.pictures.arrays import Pixels
from setvision.table.naming import evidence_of
from setvision.table.seen import SeenCard, reading_of
from setvision.vision.straighten import CROP_WH, straighten

_PANEL_WH = (900, CROP_WH[1] + 16)
_LINE = 20


def with_evidence(marked_bgr: Pixels, plain_bgr: Pixels, cards: Sequence[SeenCard], red: str) -> Pixels:
    """The marked picture, and below it a panel for each card that was read."""
    panels = [_panel(plain_bgr, seen, red) for seen in cards if reading_of(seen).evidence]
    if not panels:
        return marked_bgr
    panels += [np.full_like(panels[0], BLACK)] * (len(panels) % 2)
    sheet = np.vstack([np.hstack(panels[index : index + 2]) for index in range(0, len(panels), 2)])
    height = max(1, round(marked_bgr.shape[0] * sheet.shape[1] / marked_bgr.shape[1]))
    return np.vstack([cv2.resize(marked_bgr, (sheet.shape[1], height), interpolation=cv2.INTER_AREA), sheet])


def _panel(plain_bgr: Pixels, seen: SeenCard, red: str) -> Pixels:
    panel = np.full((_PANEL_WH[1], _PANEL_WH[0], 3), BLACK, np.uint8)
    paste(panel, straighten(plain_bgr, np.array(seen.corners, np.float32)), 8, 8)
    left, doubt = CROP_WH[0] + 14, reading_of(seen).doubt
    title = f"Card {seen.id}: {name_of(seen.card, red)}" + (f" ({doubt.fault})" if doubt else "")
    paste(panel, label(title, _LINE + 6, AMBER if doubt else WHITE), left, 6)
    for row, (feature, evidence) in enumerate(zip(FEATURES, evidence_of(seen, red), strict=True)):
        top = 38 + 2 * _LINE * row
        paste(panel, label(f"{feature}: {evidence.answers}", _LINE), left, top)
        if evidence.measurement:
            paste(
                panel, label(f"{evidence.measurement} ({evidence.threshold})", _LINE - 6, GREY), left + 12, top + _LINE
            )
    return panel
