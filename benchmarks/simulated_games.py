"""Referee simulated games of each variant, with no pictures. `python -m benchmarks.simulated_games [GAMES]`."""

from __future__ import annotations

import sys

from tests.support.simulator import VARIANTS, SimulatedGame


def main() -> None:
    games = int(sys.argv[1]) if sys.argv[1:] else 1000
    for name, rules in {"set": {}, **VARIANTS}.items():
        takes = unsure = 0
        faulty = []
        for seed in range(games):
            game = SimulatedGame(seed, **rules).play()
            takes, unsure = takes + len(game.account.takes), unsure + game.account.unsure
            faulty += [] if game.went_right else [seed]
        print(f"{name}: {games - len(faulty)} of {games} games right, asked about {unsure} of {takes} takes", *faulty)


if __name__ == "__main__":
    main()
