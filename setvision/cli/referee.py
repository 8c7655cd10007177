"""`setvision referee`."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.cli import game_options, options, output
from setvision.errors import SetvisionError
from setvision.tracking.events import Event
from setvision.wording import clock, counted

if TYPE_CHECKING:
    from setvision.play.game import Game
    from setvision.referee.announcing import Announcement


def referee(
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
    announce_no_set: Annotated[bool | None, typer.Option(help='Say "no set: deal three more" unasked.')] = None,
    beginner: Annotated[bool | None, typer.Option(help="Play with the 27 solid cards.")] = None,
    join: Annotated[bool, typer.Option("--join", help="The game has begun already.")] = False,
    record: game_options.Record = None,
    no_record: game_options.NoRecord = False,
    resume: game_options.Resume = False,
    area: options.Area = None,
    mute: Annotated[bool, typer.Option("--mute", help="Play no sounds.")] = False,
    no_window: options.NoWindow = False,
    sample: options.SampleFilm = False,
    as_json: options.Json = False,
) -> None:
    """Follow a whole game: rule on each grab and keep the score."""
    from setvision.cli.live_run import opened
    from setvision.play.game import Game, Keeping
    from setvision.record.log import find_record
    from setvision.referee.results import first_setup
    from setvision.watching.watcher import Watcher
    from setvision.window.loop import Loop
    from setvision.window.referee_screen import RefereeScreen
    from setvision.window.sounds import Sounds
    from setvision.window.table_view import TableView

    flags = {
        "penalty": penalty,
        "wait_for_deal": wait_for_deal,
        "handicap": handicap and game_options.parse_handicaps(handicap),
        "hint_after": hint_after,
        "announce_no_set": announce_no_set,
        "beginner": beginner,
    }
    rules = game_options.read_rules(rules_file).changed(
        {key: value for key, value in flags.items() if value is not None}
    )
    names = game_options.parse_players(players)
    setup = first_setup(names, rules, join)
    folder = game_options.record_folder(record, no_record, resume)
    earlier = find_record(folder) if resume else None
    view = TableView(Watcher(options.parse_area(area)))

    with opened(source, sample, no_window) as (video, window):
        keeping = Keeping(folder, video.name, output.tell)
        with closing(Game.resumed(earlier, keeping) if earlier else Game(setup, keeping)) as game:
            if earlier and names and names != game.referee.ledger.players:
                raise SetvisionError("That game has other players. Leave out --players to carry it on.")
            same_film = earlier and not video.is_live and game.is_of(video.name)
            with closing(Sounds(mute or not (window or video.is_live))) as sounds:
                screen = RefereeScreen(
                    view, game, sounds, _say_json if as_json else _say, game.referee.ledger.time if same_film else -1
                )
                with output.progress("Refereeing", video.duration, wanted=not video.is_live) as advance:
                    Loop(video, screen, window, output.tell).run(advance)
            _sum_up(game, as_json)


def _say_json(event: Event, _: Announcement | None) -> None:
    output.say_json(event)


def _say(event: Event, announcement: Announcement | None) -> None:
    if announcement:
        output.say(f"{clock(event['time'])}  {announcement}")
    elif event["event"] == "deal":
        output.say(f"{clock(event['time'])}  {counted(len(event['cards']), 'card')} dealt.")


def _sum_up(game: Game, as_json: bool) -> None:
    if scores := game.referee.ledger.standings().scores:
        (output.tell if as_json else output.say)(
            "Scores: " + ", ".join(f"{name} {score}" for name, score in scores.items())
        )
    if game.record:
        output.tell(f'The record is in {game.record}. "setvision report" makes a page of it.')
