"""Compose games as ../shared/films does, with more in their truth: `python -m benchmarks.make_films FOLDER SEED...`.

Seeds give the same games as that bench. From 3000 to 3999 and from 6000 on, they are its long games and its races on
pale tables, where the dealer often lays cards face down and turns them. From 4000 to 4999 most takes are fought over,
and every third table is pale. The bench scores these films with `--folder`.
"""

from __future__ import annotations

import argparse
import importlib
import json
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import setvision
from setvision.pictures.arrays import Pixels

_SHARED = Path("../shared").resolve()
_PALE_PHOTOS = ("avih0-04", "avih0-05", "avih0-10", "avih0-12", "omega697-01", "avih0-15", "theterabit-18")

sys.path.insert(0, str(_SHARED / "films"))
bench, play, stage = map(importlib.import_module, ("bench", "play", "stage"))


def _photo(name: str) -> Path:
    return _SHARED / f"photos/{name}.jpg"


def make_film(seed: int, folder: Path) -> None:
    kind = next(kind for first, kind in bench.FIRST_SEEDS.items() if seed >= first)
    is_fought = 4000 <= seed < 5000
    is_pale = 3000 <= seed < 4000 or seed >= 6000 or (is_fought and seed % 3 == 0)
    if is_fought:
        kind = type("Fighting", (kind,), {"STYLES": ("tug", "tug", "give", "give", "two_hands"), "give": _give})
    if is_pale:
        kind = type("Turning", (kind,), {"_lay": _laying_face_down(kind._lay)})
    games = []

    def begin(table: Any, *others: Any) -> Any:
        if is_pale:
            _make_pale(table, seed)
        games.append(kind(table, *others))
        return games[-1]

    video = bench.film(seed, folder, json.loads((_SHARED / "films/outlines.json").read_text()), _photo, begin)
    for game in games:  # There is none if the film was there already.
        video.with_suffix(".json").write_text(json.dumps(truth_of(game)))
        print(f"{video.stem}: {game.stage.photo}, {game.time:.0f} s, {len(game.takes)} takes", flush=True)


def _make_pale(table: Any, seed: int) -> None:
    """A real pale top with its cards painted out, or creased paper, about as bright as the cards."""
    rng = np.random.default_rng([seed, 1])
    paper = np.median([stage._paper(face) for face in table.faces_bgr.values()], axis=0)
    if seed % 2:
        name = _PALE_PHOTOS[seed // 2 % len(_PALE_PHOTOS)]
        photo = cv2.resize(np.asarray(cv2.imread(str(_photo(name)))), stage.FRAME_WH, interpolation=cv2.INTER_AREA)
        bare = stage._without_cards(
            photo, {seen.id: np.array(seen.corners, np.float32) for seen in setvision.find(photo).cards}
        )
    else:
        name, bare = "paper", _creased_paper(rng, list(table.layout.values()))
    tint = paper * rng.uniform(0.88, 1.05) * np.exp(rng.normal(0, 0.04, 3))
    table.bare_bgr, table.photo = cv2.transform(bare, np.diag(tint / stage._paper(bare))), f"{table.photo} on {name}"
    back = np.full((*stage.FACE_WH[::-1], 3), paper * (0.55, 0.15, 0.42), np.uint8)
    cv2.ellipse(back, (71, 111), (30, 70), 0, 0, 360, paper.tolist(), 7)
    table.back_bgr = back


def _creased_paper(rng: np.random.Generator, places: list[Any]) -> Pixels:
    """A card that was painted out of a photo leaves a faint ghost, and so do these."""
    width, height = stage.FRAME_WH
    light = cv2.resize(rng.normal(1, 0.04, (4, 6)), (width, height), interpolation=cv2.INTER_CUBIC)
    rows, columns = np.mgrid[:height, :width]
    for turn in rng.integers(2, size=9) * np.pi / 2 + rng.normal(0, 0.15, 9):
        side = (columns - rng.uniform(0, width)) * np.cos(turn) + (rows - rng.uniform(0, height)) * np.sin(turn)
        light *= (
            1 + rng.normal(0, 0.035) * np.sign(side) * np.exp(-np.abs(side) / 120) - 0.07 * np.exp(-np.abs(side) / 2)
        )
    for place in places:
        ghost = cv2.fillConvexPoly(np.zeros((height, width), np.float32), place.astype(np.int32), 1)
        light *= 1 + cv2.GaussianBlur(ghost, (0, 0), 3) * rng.normal(0, 0.035)
    return cv2.merge([cv2.convertScaleAbs(light, alpha=200)] * 3)


def _laying_face_down(lay: Any) -> Any:
    def turning(game: Any, hand: Any, cards: list[str], places: list[Any], *others: Any, **named: Any) -> None:
        is_new = len(cards) == 1 and sum(move.card == cards[0] for move in game.moves) == 1 and game.moves[-1].time
        if not is_new or game.moves[-1].card != cards[0] or game.rng.random() < 0.3:
            lay(game, hand, cards, places, *others, **named)
            return
        game.stage.faces_bgr["back"], game.moves[-1].card = game.stage.back_bgr, "back"
        lay(game, hand, ["back"], places)
        game.table[cards[0]] = place = game.table.pop("back")
        hand.wait(game.rng.uniform(0.1, 0.5))
        game.moves += [play.Move(hand.time, "back", place + 4 * play.MIDDLE), play.Move(hand.time, cards[0], place)]
        hand.wait(0.15)

    return turning


def _give(game: Any, player: str, cards: list[str]) -> float:
    """Unlike the bench's tug, either player may come first and lift more, and they may meet anywhere."""
    rng, own = game.rng, int(game.rng.integers(1, 3))
    delays = rng.permutation([0, rng.uniform(0.1, 0.6)])
    keeper, giver = game._hand(player, delay=delays[0]), game._hand(game._anyone(but=player), delay=delays[1])
    meeting = play.MIDDLE + (keeper.home - play.MIDDLE) * rng.uniform(0, 0.6) + rng.normal(0, 40, 2)
    for hand, lifted in ((keeper, cards[:own]), (giver, cards[own:])):
        game._gather(hand, lifted, game.pace[hand.player])
        hand.go(meeting, rng.uniform(0.4, 0.8))
    parting = max(keeper.time, giver.time) + rng.uniform(0.05, 0.5)
    for hand in (keeper, giver):
        hand.wait(parting - hand.time)
    game.moves += [play.Move(parting, card, game._last(card).quad, keeper) for card in cards[own:]]
    giver.go(giver.home, rng.uniform(0.5, 0.8))
    return float(game._bank(keeper, cards))


def truth_of(game: Any) -> dict[str, Any]:
    """`moves` has each card's times, with the middle of the place where it then lay down, or null in a hand."""
    moves: dict[str, list[Any]] = {}
    for move in sorted(game.moves, key=lambda move: move.time):
        middle = None if move.hand else move.quad.mean(axis=0).round().tolist()
        moves.setdefault(move.card, []).append([round(float(move.time), 3), middle])
    return {"table": game.stage.photo, "takes": game.takes, "last": sorted(game.table), "moves": moves}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("seeds", type=int, nargs="+")
    options = parser.parse_args()
    for seed in options.seeds:
        make_film(seed, options.folder)


if __name__ == "__main__":
    main()
