"""The work of `setvision find`. It needs no Typer, so that the usual command can start without it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setvision.cli import output
from setvision.cli.overlays import Overlays
from setvision.cli.photos import ReadingOptions, expand, results, sample_photo
from setvision.errors import SetvisionError
from setvision.game.cards import FEATURES
from setvision.game.notation import name_of
from setvision.table import hints
from setvision.table.naming import evidence_of, where_and_what
from setvision.wording import counted

if TYPE_CHECKING:
    from setvision.api.photo import Result
    from setvision.table.table import Table


@dataclass(frozen=True)
class Finding:
    """One `find` command, with its options as `cli.find` describes them."""

    photos: Sequence[str] = ()
    out: Path | None = None
    show: bool = False
    hint: int | None = None
    only: str | None = None
    every: bool = False
    explain: bool = False
    sample: bool = False
    as_json: bool = False
    reading: ReadingOptions = field(default_factory=ReadingOptions)

    def run(self) -> int:
        sources = expand([*self.photos, *([sample_photo()] if self.sample else ())])
        if not sources:
            raise SetvisionError('Name a photo, or try "setvision find --sample".')
        if self.reading.corrections and len(sources) > 1:
            raise SetvisionError("--card corrects one photo at a time. Name just one.")
        if self.hint is not None and (self.only is not None or self.every):
            raise SetvisionError("--hint keeps the sets secret. Leave out either it, or --set and --all.")
        overlays = Overlays(sources, self.out, self.show, into_folder=sources != list(self.photos or sources))
        failed = False
        with output.progress("Reading photos", len(sources), wanted=len(sources) > 1) as advance:
            for done, (source, result) in enumerate(results(sources, self.reading), 1):
                try:
                    if isinstance(result, SetvisionError):
                        raise result
                    self._table(result, titled=len(sources) > 1)
                except SetvisionError as error:
                    failed = True
                    output.tell(str(error))
                    if self.as_json:
                        output.say_json({"source": source, "error": str(error)})
                else:
                    if overlays.wanted:
                        picture = result.draw(hint=self.hint, explain=self.explain, only=self.only, strip=True)
                        failed |= not overlays.deliver(picture, source)
                advance(done)
        return output.BAD_INPUT if failed else 0

    def _table(self, result: Result, titled: bool) -> None:
        from setvision.api.photo import table_of

        table = table_of(result)
        only = None if self.only is None else hints.set_index(self.only, table.sets, table.variant)
        if self.as_json:
            output.say_json(self._json(result))
            return
        if titled:
            output.say(result.source)
        _say_cards(table)
        if self.explain:
            _say_evidence(table)
        output.say(table.headline)
        self._say_sets(table, only)
        for warning in table.warnings:
            output.tell(warning)
        if titled:
            output.say()

    def _json(self, result: Result) -> dict[str, Any]:
        table = result.to_json(hint=self.hint)
        if self.explain:
            for fields, seen in zip(table["cards"], result.cards, strict=True):
                fields["explain"] = dict(zip(FEATURES, map(asdict, evidence_of(seen, "red")), strict=False))
        return table

    def _say_sets(self, table: Table, only: int | None) -> None:
        given = hints.hinted(table.sets, self.hint)
        if given:
            output.say(f"{hints.hint_lead(given, table.variant)}.")
        elif only is not None:
            given = table.sets[only]
            output.say(hints.set_line(only, given, table.red, table.cards))
        elif self.hint is None:
            for line in hints.set_lines(table.sets, table.red, self.every, table.cards):
                output.say(line)
        for seen in given:
            output.say(f"  {where_and_what(seen, table.cards, table.red)}{'' if seen.certain else ' (unsure)'}")


def _say_cards(table: Table) -> None:
    rows = [
        (str(seen.id), name_of(seen.card, table.red), f"{int(100 * seen.confidence)}%", "unsure" * (not seen.certain))
        for seen in table.cards
    ]
    if rows:
        output.say_columns([("Id", "Card", "Confidence", ""), *rows])
    if table.face_down:
        output.say(f"{counted(len(table.face_down), 'card')} face down, and not counted.")
    if rows or table.face_down:
        output.say()


def _say_evidence(table: Table) -> None:
    for seen in table.cards:
        output.say(f"Card {seen.id}: {name_of(seen.card, table.red)}")
        for feature, evidence in zip(FEATURES, evidence_of(seen, table.red), strict=False):
            output.say(f"  {feature}: {evidence.answers}")
            if evidence.measurement:
                output.say(f"    {evidence.measurement} (threshold: {evidence.threshold})")
        output.say()
