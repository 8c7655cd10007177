"""`setvision check`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

import typer

from setvision.cli import options, output
from setvision.errors import CardError, SetvisionError
from setvision.game.verdict import Verdict
from setvision.table.claims import judge, judge_no_set, judge_seen
from setvision.table.seen import SeenCard, pick
from setvision.wording import counted

_EXIT_CODES = {
    "set": 0,
    "no-set": 0,
    "not-set": output.CLAIM_FAILS,
    "has-set": output.CLAIM_FAILS,
    "unsure": output.UNSURE,
}
_TYPE_IT = "type it with --card"


def check(
    cards: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CARD CARD CARD]", help='Three cards, like "2 red striped ovals". With --photo, three ids.'
        ),
    ] = None,
    photo: Annotated[str | None, typer.Option(metavar="PHOTO", help="Rule on cards in this photo.")] = None,
    no_set: Annotated[bool, typer.Option("--no-set", help="Rule on the claim that the photo holds no set.")] = False,
    card: options.Cards = None,
    area: options.Area = None,
    reader: options.ReaderOption = options.Reader.BOTH,
    as_json: options.Json = False,
) -> int:
    """Is this a set, and why. Exits 0 if the claim holds, 1 if it fails and 3 if it cannot tell."""
    cards = cards or []
    if photo is None:
        if no_set or card or area:
            raise SetvisionError("--no-set, --card and --area need a photo. Add --photo PHOTO.")
        if len(cards) != 3:
            raise CardError(f'Give three cards, not {len(cards)}. Put each in quotes, like "2 red striped ovals".')
        verdict = judge(*cards)
    else:
        ids = [options.parse_id(text) for text in cards]
        if len(ids) not in ((0,) if no_set else (0, 3)):
            raise CardError("--no-set takes no ids." if no_set else f"Give three ids, not {len(ids)}.")
        table = _read_table(photo, reader, area, card, about_whole_table=no_set or not ids)
        verdict = judge_no_set(table, _TYPE_IT) if no_set else _judge_three(table, ids)
    if as_json:
        output.say_json(verdict.to_json())
    else:
        output.say(verdict.reason)
    return _EXIT_CODES[verdict.verdict]


def _read_table(
    photo: str, reader: options.Reader, area: str | None, cards: list[str] | None, about_whole_table: bool
) -> Sequence[SeenCard]:
    from setvision.cli.photos import ReadingOptions, results

    [(_, result)] = results(
        [photo], ReadingOptions(reader.value, options.parse_area(area), options.parse_corrections(cards))
    )
    if isinstance(result, SetvisionError):
        raise result
    if about_whole_table and len(result.cards) > 3:
        for warning in result.warnings:
            output.tell(warning)
    return result.cards


def _judge_three(table: Sequence[SeenCard], ids: Sequence[int]) -> Verdict:
    if ids:
        return judge_seen(pick(table, ids), table, _TYPE_IT)
    if len(table) > 3:
        raise CardError(f'The photo holds {len(table)} cards. Add the three ids that "setvision find" shows.')
    if len(table) < 3:
        advice = f"Found {counted(len(table), 'card')}, not three. Take a closer photo, or add a card with --card."
        return Verdict("unsure", tuple(seen.card for seen in table), (), advice)
    return judge_seen(table, table, _TYPE_IT)
