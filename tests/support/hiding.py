"""Known cards, covered and cut off by degrees."""

import numpy as np

from setvision.game.cards import full_deck
from training.render.chance import any_colour
from training.render.faces import random_printing
from training.render.hands import random_skin
from training.render.tables import render_table

DEGREES = (0.05, 0.15, 0.25, 0.35, 0.45, 0.6)


def covered_by_degrees(seed, cards):
    """Yields each card with pictures in which the frame, paper, skin or cloth hides more and more of it."""
    rng = np.random.default_rng(seed)
    for _ in range(cards):
        printing = random_printing(rng)
        card = full_deck(printing.angular)[rng.integers(81)]
        table = render_table([card], (420, 420), seed=int(rng.integers(999)), printing=printing, fill=0.45)
        axis = int(rng.random() < 0.75)
        low, high = table.corners[0][:, axis].min(), table.corners[0][:, axis].max()
        cover = [None, np.multiply(printing.paper, 0.93), random_skin(rng), any_colour(rng)][rng.integers(4)]
        for degree in DEGREES:
            picture = table.picture_bgr.swapaxes(0, 1 - axis).copy()
            edge = round(high - degree * (high - low))
            picture[edge:] = 0 if cover is None else cover
            yield card, picture[:edge] if cover is None else picture
