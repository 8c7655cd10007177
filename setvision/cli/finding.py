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
from setvision.table.seen import reading_of
from setvision.wording import counted

if TYPE_CHECKING:
    from setvision.api.photo import Result
    from setvision.table.answer import Answer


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
                    self._answer(result, titled=len(sources) > 1)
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

    def _answer(self, result: Result, titled: bool) -> None:
        from setvision.api.photo import answer_of

        answer = answer_of(result)
        only = None if self.only is None else hints.set_index(self.only, answer.sets, answer.variant)
        if self.as_json:
            output.say_json(self._json(result))
            return
        if titled:
            output.say(result.source)
        _say_cards(answer)
        if self.explain:
            _say_evidence(answer)
        output.say(answer.headline)
        self._say_sets(answer, only)
        for warning in answer.warnings:
            output.tell(warning)
        if titled:
            output.say()

    def _json(self, result: Result) -> dict[str, Any]:
        answer = result.to_json(hint=self.hint)
        if self.explain:
            for fields, seen in zip(answer["cards"], result.cards, strict=True):
                fields["explain"] = dict(zip(FEATURES, map(asdict, reading_of(seen).evidence), strict=False))
        return answer

    def _say_sets(self, answer: Answer, only: int | None) -> None:
        given = hints.hinted(answer.sets, self.hint)
        if given:
            output.say(f"{hints.hint_lead(given, answer.variant)}.")
        elif only is not None:
            given = answer.sets[only]
            output.say(hints.set_line(only, given, answer.red, answer.cards))
        elif self.hint is None:
            for line in hints.set_lines(answer.sets, answer.red, self.every, answer.cards):
                output.say(line)
        for seen in given:
            output.say(f"  {where_and_what(seen, answer.cards, answer.red)}{'' if seen.certain else ' (unsure)'}")


def _say_cards(answer: Answer) -> None:
    rows = [
        (str(seen.id), name_of(seen.card, answer.red), f"{int(100 * seen.confidence)}%", "unsure" * (not seen.certain))
        for seen in answer.cards
    ]
    if rows:
        output.say_columns([("Id", "Card", "Confidence", ""), *rows])
    if answer.face_down:
        output.say(f"{counted(len(answer.face_down), 'card')} face down, and not counted.")
    if rows or answer.face_down:
        output.say()


def _say_evidence(answer: Answer) -> None:
    for seen in answer.cards:
        output.say(f"Card {seen.id}: {name_of(seen.card, answer.red)}")
        for feature, evidence in zip(FEATURES, evidence_of(seen, answer.red), strict=False):
            output.say(f"  {feature}: {evidence.answers}")
            if evidence.measurement:
                output.say(f"    {evidence.measurement} (threshold: {evidence.threshold})")
        output.say()
