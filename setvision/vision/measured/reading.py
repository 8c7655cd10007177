"""The measured reader: each feature from its measurements and a threshold."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from setvision.vision.measured.measurements import Measurements

# Each threshold comes with the distance from it at which the odds are e to 1.
_SQUIGGLE_SOLIDITY, _SOLIDITY_SOFTNESS = 0.91, 0.007
_DIAMOND_EXTENT, _EXTENT_SOFTNESS = 0.685, 0.018
_RECTANGLE_SQUARENESS, _SQUARENESS_SOFTNESS = 0.6, 0.07
_RED_TO_GREEN, _GREEN_TO_PURPLE, _PURPLE_TO_RED, _HUE_SOFTNESS = 65.0, 205.0, 348.0, 2.5
_PINK_DEGREES = 45  # Overexposure turns red pink, so the more saturated the ink, the earlier red begins.
_LEAST_RED_SATURATION, _SATURATION_SOFTNESS = 0.35, 0.055
_LEAST_OVEREXPOSED_RED = 0.85  # Red ink is then as red as the paper, and thin purple ink nearly so.
_EMPTY_DENSITY, _EMPTY_SOFTNESS = 0.065, 0.011
_EVEN_PAPER = 0.1
_SOLID_DENSITY, _SOLID_SOFTNESS = 0.49, 0.03
# Blur spreads a thin symbol's outline into its middle, so both thresholds rise as the symbol gets thinner.
_THICKNESS_PX = (5.5, 7, 8.5, 10, 13, 18, 30)
_EMPTY_RISE = (0.2, 0.12, 0.055, 0.025, 0.01, 0, 0)
_SOLID_RISE = (0.39, 0.33, 0.26, 0.2, 0.13, 0.07, 0)
_SOFTNESS_PER_RISE = 0.25

Odds = tuple[float, ...]


@dataclass(frozen=True)
class MeasuredReading:
    """Probabilities for each feature. Shape has four, in the order of `Shape`."""

    odds: tuple[Odds, Odds, Odds, Odds]
    measurements: Measurements | None


def read_measured(found: Measurements | None) -> MeasuredReading:
    if found is None:
        return MeasuredReading(((1 / 3,) * 3, (1 / 3,) * 3, (1 / 3,) * 3, (1 / 4,) * 4), None)
    number = tuple(float(count == found.count) for count in (1, 2, 3))
    # Untidy contours spoil the features traced from them more than the colour inside them.
    trust = min(0.998, found.tidiness / 0.85)
    return MeasuredReading(
        (
            _hedge(number, trust),
            _hedge(_colour(found.hue, found.saturation, _least_red(found)), trust**0.25),
            _hedge(_filling(found), trust),
            _hedge(_shape(found), trust),
        ),
        found,
    )


def _above(value: float, threshold: float, softness: float) -> float:
    return 0.5 + 0.5 * math.tanh((value - threshold) / softness / 2)


def _hedge(odds: Odds, trust: float) -> Odds:
    gain, floor = trust / sum(odds), (1 - trust) / len(odds)
    return tuple([gain * chance + floor for chance in odds])


def filling_colour(found: Measurements) -> Odds:
    """What the filling alone would say of the colour."""
    return _colour(found.filling_hue, found.filling_saturation, _LEAST_RED_SATURATION)


def _red_from(saturation: float) -> float:
    return _PURPLE_TO_RED - _PINK_DEGREES * saturation


def _least_red(found: Measurements) -> float:
    return _LEAST_OVEREXPOSED_RED if found.is_overexposed else _LEAST_RED_SATURATION


def _colour(hue: float, saturation: float, least_red: float) -> Odds:
    softness = _HUE_SOFTNESS / max(saturation, 0.005) + 2  # The hue of pale ink is mostly noise.

    def within(low: float, high: float) -> float:
        off_middle = abs((hue - (low + high) / 2 + 180) % 360 - 180)
        return _above((high - low) / 2, off_middle, softness)

    reddish = within(_red_from(saturation) - 360, _RED_TO_GREEN)
    # Warm light turns a thin purple line a greyish brown. Red ink stays saturated.
    red = reddish * _above(saturation, least_red, _SATURATION_SOFTNESS)
    return red, within(_RED_TO_GREEN, _GREEN_TO_PURPLE), within(_GREEN_TO_PURPLE, _red_from(saturation)) + reddish - red


def _evenness(found: Measurements) -> float:
    return found.ink_density - found.texture_density


def _filling_thresholds(found: Measurements) -> tuple[float, float]:
    """The ink density under which a symbol is empty, and the evenness over which it is solid."""
    empty, solid = (float(np.interp(found.thickness_px, _THICKNESS_PX, rise)) for rise in (_EMPTY_RISE, _SOLID_RISE))
    return _EMPTY_DENSITY + empty, _SOLID_DENSITY + solid


def _filling(found: Measurements) -> Odds:
    empty_under, solid_over = _filling_thresholds(found)
    blurred = _EMPTY_SOFTNESS + _SOFTNESS_PER_RISE * (empty_under - _EMPTY_DENSITY)
    inked = _above(found.ink_density, empty_under, max(blurred, found.paper_unevenness**2 / _EVEN_PAPER))
    inked = min(inked, 0.5) if found.is_choked else inked
    inked = max(inked, 0.5) if found.is_burnt_out else inked
    solid = _above(_evenness(found), solid_over, _SOLID_SOFTNESS)
    return 1 - inked, inked * (1 - solid), inked * solid


def _shape(found: Measurements) -> Odds:
    convex = _above(found.solidity, _SQUIGGLE_SOLIDITY, _SOLIDITY_SOFTNESS)
    full = _above(found.extent, _DIAMOND_EXTENT, _EXTENT_SOFTNESS)
    square = _above(found.squareness, _RECTANGLE_SQUARENESS, _SQUARENESS_SOFTNESS)
    return convex * (1 - full), convex * full * square, convex * full * (1 - square), 1 - convex


def explain(found: Measurements | None) -> list[tuple[str, str]]:
    """For each feature, the measurement and its threshold in words."""
    if found is None:
        return [("no symbols could be traced", "1 to 3 contours of a symbol's size")] * 4
    return [
        (f"contours {found.count}, tidiness {found.tidiness:.2f}", "one contour a symbol"),
        (
            f"outline's hue {found.hue:.0f}, saturation {found.saturation:.2f}",
            f"green from {_RED_TO_GREEN:.0f}, purple from {_GREEN_TO_PURPLE:.0f}, "
            f"$red from {_red_from(found.saturation):.0f} with saturation over {_least_red(found)}",
        ),
        (
            f"ink density {found.ink_density:.2f}, texture {found.texture_density:.2f}, "
            f"evenness {_evenness(found):.2f}",
            "empty under density {:.3f}, solid over evenness {:.2f}".format(*_filling_thresholds(found)),
        ),
        (
            f"solidity {found.solidity:.2f}, extent {found.extent:.2f}, squareness {found.squareness:.2f}",
            f"squiggle under solidity {_SQUIGGLE_SOLIDITY}, diamond under extent {_DIAMOND_EXTENT}, "
            f"rectangle over squareness {_RECTANGLE_SQUARENESS}",
        ),
    ]
