"""`setvision solve`."""

from __future__ import annotations

from typing import Annotated

import typer

from setvision.cli import options, output
from setvision.errors import CardError
from setvision.game.cards import FEATURES
from setvision.game.notation import name_of
from setvision.game.typed import different_cards, typed_red
from setvision.game.verdict import named_json
from setvision.game.vocabulary import features_in
from setvision.table import hints
from setvision.table.seen import known_card
from setvision.table.table import Table


def solve(
    cards: Annotated[
        list[str] | None, typer.Argument(metavar="CARD...", help='Cards in quotes, like "2 red striped ovals".')
    ] = None,
    hint: options.Hint = None,
    every: options.Every = False,
    variant: options.VariantOption = None,
    colour_name: options.ColourNameOption = None,
    as_json: options.Json = False,
) -> int:
    """Find the sets among typed cards."""
    if not cards or (len(cards) >= len(FEATURES) and all(len(features_in(text)) < 2 for text in cards)):
        raise CardError('Give the cards, each in quotes, like "2 red striped ovals".')
    played, typed = options.parse_variant(variant), different_cards(options.split_cards(cards))
    red = options.parse_colour_name(colour_name) or typed_red(typed)
    seen_cards = tuple(known_card(card_id, worded.card) for card_id, worded in enumerate(typed, 1))
    table = Table(cards=seen_cards, variant=played, red=red)
    if as_json:
        listed = [{"id": seen.id, **named_json(seen.card, red)} for seen in table.cards]
        output.say_json({"cards": listed, **hints.answer_json(table.sets, hint)})
        return 0
    output.say_columns([("Id", "Card"), *((str(seen.id), name_of(seen.card, red)) for seen in table.cards)])
    output.say()
    output.say(table.summary(hint))
    for line in hints.set_lines(table.sets, red, every, table.cards) if hint is None else ():
        output.say(line)
    return 0
