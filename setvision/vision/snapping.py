"""Move each side of a rough outline onto the card's real edge, where that shows."""

from __future__ import annotations

import cv2
import numpy as np

from setvision.pictures.arrays import Floats, Pixels

_ALONG = np.linspace(0.14, 0.86, 8, dtype=np.float32)
_OFFSETS = np.linspace(-1, 1, 21, dtype=np.float32)
_REACH = np.array([0.065, 0.1, 0.065, 0.1], np.float32)  # Of the card's extent across each side; short of the symbols.
_MIN_STEP = 0.035  # Of the paper's brightness.
_MAX_SCATTER = 0.14  # Of the reach.


def snap(frame_bgr: Pixels, corners: Floats) -> tuple[Floats, Floats]:
    """Better corners (n, 4, 2), and whether all four edges showed (n,). A side with no edge stays where it was."""
    count = len(corners)
    starts, ends = corners, np.roll(corners, -1, axis=1)
    out_at_start = (starts - np.roll(starts, 1, axis=1)) * _REACH[:, None]
    out_at_end = (ends - np.roll(ends, -1, axis=1)) * _REACH[:, None]
    along = _ALONG[:, None]
    on_side = starts[:, :, None] + (ends - starts)[:, :, None] * along
    outward = out_at_start[:, :, None] + (out_at_end - out_at_start)[:, :, None] * along
    points = (on_side[:, :, :, None] + outward[:, :, :, None] * _OFFSETS[:, None]).reshape(-1, len(_OFFSETS), 2)
    x, y = np.ascontiguousarray(points.transpose(2, 0, 1), np.float32)
    samples = cv2.remap(frame_bgr, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    at_start, at_end, found = _fit_edges(
        cv2.cvtColor(samples, cv2.COLOR_BGR2GRAY).astype(np.float32).reshape(count, 4, len(_ALONG), -1)
    )
    moved = corners + out_at_start * at_start[..., None] + np.roll(out_at_end * at_end[..., None], 1, axis=1)
    return np.asarray(moved, np.float32), np.asarray(found.all(axis=1))


def _fit_edges(profiles: Floats) -> tuple[Floats, Floats, Floats]:
    """Each side's offset at its two ends and whether it shows, from brightness profiles (n, 4, along, outward)."""
    steps = (profiles[..., :-2] - profiles[..., 2:]) / (profiles[..., :5].max(axis=-1, keepdims=True) + 8)
    # An edge is a fall from paper going outward. Among several, the one nearest the rough outline is likeliest.
    steps *= 1 - 0.6 * _OFFSETS[1:-1] ** 2
    strongest = steps.max(axis=-1, keepdims=True)
    peak = np.maximum(steps - 0.7 * strongest, 0) + 1e-9
    offsets = (peak @ _OFFSETS[1:-1]) / peak.sum(axis=-1)
    middle = _ALONG - 0.5
    half = len(_ALONG) // 2
    slope = np.median((offsets[..., half:] - offsets[..., :half]) / (middle[half] - middle[0]), axis=-1)
    level = np.median(offsets - slope[..., None] * middle, axis=-1)
    agrees = np.abs(offsets - level[..., None] - slope[..., None] * middle) < _MAX_SCATTER
    found = ((agrees & (strongest[..., 0] > _MIN_STEP)).sum(axis=-1) >= len(_ALONG) - 2) & (np.abs(slope) < 1.6)
    return (level - slope / 2) * found, (level + slope / 2) * found, found
