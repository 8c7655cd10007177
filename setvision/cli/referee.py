"""`setvision referee`."""

from __future__ import annotations

import os
import shlex
import subprocess
from contextlib import closing
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.cli import game_options, options, output
from setvision.errors import SetvisionError
from setvision.wording import clock, counted

if TYPE_CHECKING:
    from setvision.play.game import Game
    from setvision.table.events import Event


def referee(
    context: typer.Context,
    source: options.Source = "0",
    players: game_options.Players = "",
    rules_file: game_options.RulesFile = None,
    penalty: Annotated[
        str | None, typer.Option(metavar="point|sit-out|none", help="The cost of a wrong call. [default: point]")
    ] = None,
    wait_for_deal: Annotated[bool | None, typer.Option(help="Forbid grabbing until the deal is complete.")] = None,
    handicap: Annotated[
        list[str] | None, typer.Option(metavar="NAME=SECONDS", help="This player must wait after each deal.")
    ] = None,
    hint_after: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Show one more card of a set this often.")
    ] = None,
    buzz_seconds: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How long a buzz holds the table. [default: 5]")
    ] = None,
    announce_no_set: Annotated[bool | None, typer.Option(help='Say "no set: deal three more" unasked.')] = None,
    beginner: Annotated[bool | None, typer.Option(help="Play with the 27 solid cards.")] = None,
    quick_start: Annotated[
        str | None, typer.Option(metavar="WORD", help='Lay out nine of the 27 cards that share this, such as "green".')
    ] = None,
    last_card_down: Annotated[bool | None, typer.Option(help="Deal the last card face down.")] = None,
    computer_after: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="The computer plays too, and finds a set after this long.")
    ] = None,
    variant: options.VariantOption = None,
    colour_name: options.ColourNameOption = None,
    join: Annotated[bool, typer.Option("--join", help="The game has begun already.")] = False,
    record: game_options.Record = None,
    no_record: game_options.NoRecord = False,
    resume: game_options.Resume = False,
    keep_film: game_options.KeepFilm = False,
    area: options.Area = None,
    mute: Annotated[bool, typer.Option("--mute", help="Play no sounds.")] = False,
    no_window: options.NoWindow = False,
    sample: options.SampleFilm = False,
    as_json: options.Json = False,
) -> None:
    """Follow a whole game: rule on each grab and keep the score."""
    from setvision.cli.live_run import opened
    from setvision.referee.rules import OPTIONS
    from setvision.video.kept_film import KeptFilm
    from setvision.window.loop import Loop
    from setvision.window.referee_screen import RefereeScreen
    from setvision.window.sounds import Sounds

    flags = {key: context.params[key] for key in OPTIONS}
    flags["handicap"] = game_options.parse_handicaps(handicap) if handicap else None
    choices = game_options.game_choices(
        players,
        rules_file,
        flags,
        record=record,
        no_record=no_record,
        resume=resume,
        keep_film=keep_film,
        join=join,
        is_sample=sample and not record,
    )
    box = options.parse_area(area)

    with opened(source, sample, no_window) as (video, window):
        if isinstance(video, KeptFilm) and not (resume or choices.players):
            choices = _as_it_was_played(choices, Path(video.name).parent)
        with closing(choices.open(video.name, box, video.clock)) as game:
            _open_record(game)
            with closing(Sounds(mute or not (window or video.is_live))) as sounds:
                screen = RefereeScreen(game, sounds, _say_json if as_json else _say)
                with output.progress("Refereeing", video.duration, wanted=not video.is_live) as advance:
                    Loop(video, screen, window, output.tell).run(advance)
        _sum_up(game, as_json)


def _as_it_was_played(choices: game_options.GameChoices, record: Path) -> game_options.GameChoices:
    """A kept film is played with the players, seats and rules of the record beside it, if there is one."""
    from setvision.record.log import LOG_NAME, load_record
    from setvision.referee.ledger import Ledger
    from setvision.table.events import Called

    if not (record / LOG_NAME).is_file():
        return choices
    events = load_record(record).events
    before_play = Ledger(takewhile(lambda event: not isinstance(event, Called), events))
    settings = {**before_play.rules.to_json(), **choices.settings}
    return replace(choices, players=before_play.players, seats=before_play.seats, settings=settings)


def _open_record(game: Game) -> None:
    try:
        game.open_record()
    except SetvisionError as error:
        raise SetvisionError(f"{error} Use --record DIR or --no-record.") from error


def _say_json(event: Event) -> None:
    output.say_json(event.to_json())


def _say(event: Event) -> None:
    from setvision.table.events import Deal

    if event.sentence:
        output.say(f"{clock(event.time)}  {event.sentence}")
    elif isinstance(event, Deal) and event.cards:
        output.say(f"{clock(event.time)}  {counted(len(event.cards), 'card')} dealt.")


def _sum_up(game: Game, as_json: bool) -> None:
    if scores := game.ledger.standings().scores:
        (output.tell if as_json else output.say)(
            "Scores: " + ", ".join(f"{name} {score}" for name, score in scores.items())
        )
    if game.record:
        join_words = subprocess.list2cmdline if os.name == "nt" else shlex.join
        output.tell(
            f"For a page about this game, run: {join_words([output.command(), 'report', str(game.record.resolve())])}"
        )
