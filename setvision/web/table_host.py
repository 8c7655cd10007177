"""The one game that a server hosts, and what its screens are sent."""

from __future__ import annotations

import time
from dataclasses import asdict
from typing import Any

from setvision.game.cards import card_json
from setvision.pictures.arrays import Pixels
from setvision.play.game import Game
from setvision.referee import arranging
from setvision.referee.players import matching


class TableHost:
    def __init__(self, game: Game, camera: str) -> None:
        self.game, self.camera = game, camera

    @property
    def board(self) -> dict[str, Any]:
        """It holds no card that is on the table."""
        view = self.game.view
        return {
            "version": view.version,
            "started": bool(self.game.events),
            "over": view.phase == "over",
            "banner": asdict(view.banner),
            "deck": view.deck,
            "holder": view.holder,
            "rules": view.rules.to_json(),
            "players": [{**asdict(player), "out": player.sitting_out} for player in view.players],
            "calls": [
                {
                    "number": call.number,
                    "player": call.player,
                    "cards": list(map(card_json, call.cards)),
                    "question": call.question and call.question.text,
                    **asdict(call.said),
                }
                for call in view.calls
            ],
        }

    def film(self, frame_bgr: Pixels) -> None:
        self.game.feed(time.monotonic(), frame_bgr)

    def join(self, name: str) -> str:
        """Seat a player, and return the key that their buzzer sends."""
        if not matching(name, self.game.ledger.players):
            self.game.act(arranging.add_player, name)
        return self.game.player_keys.key_for(matching(name, self.game.ledger.players) or name)
