"""Decks beyond the two usual editions: older and home-made printings, and the bold ones that screens show."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from setvision.game.cards import Colour, Shape
from setvision.pictures.arrays import Floats
from training.render.chance import Rng, from_hsv
from training.render.faces import Printing, random_printing


def any_printing(rng: Rng) -> Printing:
    """Mostly an edition as it is sold, and sometimes one with other proportions, patterns or inks."""
    kind = rng.random()
    if kind < 0.04:
        return bold_printing(rng)
    printing = random_printing(rng)
    if kind < 0.7:
        return printing
    printing = _resized(rng, printing, rng.uniform(0.86, 1.06), rng.uniform(0.8, 1.02))
    if printing.speckled and rng.random() < 0.3:
        printing = replace(printing, speckled=False, pattern_period=rng.uniform(1, 3))
    return replace(printing, stroke=rng.uniform(0.45, 2.1), inks=_screen_inks(rng) if kind > 0.94 else printing.inks)


def bold_printing(rng: Rng) -> Printing:
    """Narrow symbols with thick outlines and coarse stripes, as puzzles on a screen have them."""
    printing = random_printing(rng, Shape.DIAMOND)
    printing = _resized(rng, printing, rng.uniform(0.8, 1.12), rng.uniform(0.72, 1))
    thickness = float(np.ptp(printing.outlines[Shape.OVAL][:, 1]))
    return replace(
        printing,
        paper=from_hsv(45, rng.uniform(0, 0.03), min(1, rng.uniform(0.94, 1.1))),
        inks=_screen_inks(rng),
        pitch=rng.uniform(min(29.5, thickness * 1.2), 29.5),
        stroke=thickness * rng.uniform(0.07, 0.26),
        pattern_period=rng.uniform(1.8, 4.6),
        pattern_cover=rng.uniform(0.22, 0.55),
        symbol_shadow=rng.uniform(0.5, 1.6) * (rng.random() < 0.4),
    )


def _resized(rng: Rng, printing: Printing, length: float, thickness: float) -> Printing:
    outlines = dict(printing.outlines)
    if rng.random() < 0.4:
        outlines[Shape.SQUIGGLE] = _wave(rng) * outlines[Shape.OVAL].max(axis=0)
    outlines = {shape: outline * (length, thickness) for shape, outline in outlines.items()}
    pitch = printing.pitch * rng.uniform(thickness, 1.04)
    return replace(printing, outlines=outlines, pitch=min(28, pitch))


def _wave(rng: Rng) -> Floats:
    """A squiggle as people draw it from memory: a band with round ends that follows a sine."""
    angles = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    x = np.cos(angles)
    half_band = np.sign(np.sin(angles)) * np.abs(np.sin(angles)) ** rng.uniform(0.45, 0.8)
    y = half_band + rng.uniform(0.3, 0.65) * np.sin(x * np.pi * rng.uniform(0.9, 1.35))
    return np.stack([x, y / np.abs(y).max()], axis=1)


def _screen_inks(rng: Rng) -> dict[Colour, tuple[float, float, float]]:
    return {
        Colour.RED: from_hsv(rng.triangular(-12, 0, 30), rng.uniform(0.65, 1), rng.uniform(0.8, 1)),
        Colour.GREEN: from_hsv(rng.uniform(105, 160), rng.uniform(0.42, 1), rng.uniform(0.42, 0.85)),
        Colour.PURPLE: from_hsv(rng.uniform(262, 304), rng.uniform(0.4, 1), rng.uniform(0.38, 0.72)),
    }
