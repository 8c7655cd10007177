"""`setvision watch`."""

from __future__ import annotations

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setvision.cli import options, output
from setvision.table import hints
from setvision.wording import clock

if TYPE_CHECKING:
    from setvision.table.table import Table

_OF_PHOTOS_ONLY = ("width", "height", "warnings")
_MOST_LISTED = 26


def watch(
    source: options.Source = "0",
    out: Annotated[Path | None, typer.Option("--output", "-o", help="Write the overlaid video here.")] = None,
    hint: options.Hint = None,
    area: options.Area = None,
    variant: options.VariantOption = None,
    colour_name: options.ColourNameOption = None,
    no_window: options.NoWindow = False,
    list_cameras: Annotated[bool, typer.Option("--list-cameras", help="Show the cameras, and stop.")] = False,
    sample: options.SampleFilm = False,
    as_json: options.Json = False,
) -> None:
    """Show the sets live, over a camera's picture or a video."""
    from setvision.cli.live_run import opened
    from setvision.video.video_writer import VideoWriter
    from setvision.watching.watcher import Watcher
    from setvision.window.loop import Loop
    from setvision.window.table_view import TableView
    from setvision.window.watch_screen import WatchScreen

    def report(time: float, table: Table) -> None:
        if as_json:
            fields = {key: value for key, value in table.to_json(hint).items() if key not in _OF_PHOTOS_ONLY}
            output.say_json({"event": "table", "time": round(time, 3), **fields})
        else:
            output.say(f"{clock(time)}  {_described(table, hint)}")

    if list_cameras:
        _list_cameras(as_json)
        return
    played, red = options.parse_variant(variant), options.parse_colour_name(colour_name)
    screen = WatchScreen(TableView(Watcher(options.parse_area(area), played)), hint, report, output.tell, red)
    with opened(source, sample, no_window) as (video, window), ExitStack() as stack:
        recording = (stack.enter_context(closing(VideoWriter(out, video))), screen.marked) if out else None
        advance = stack.enter_context(output.progress("Watching", video.duration, wanted=not video.is_live))
        Loop(video, screen, window, output.tell).run(advance, recording)
    if recording and recording[0].has_frames:
        output.tell(f"Wrote {out}")


def _described(table: Table, hint: int | None) -> str:
    sets = table.sets if hint is None else ()
    listed = [
        f"{hints.set_line(index, group, table.red, table.cards)}." for index, group in enumerate(sets[:_MOST_LISTED])
    ]
    listed += [f"And {len(sets) - len(listed)} more."] * (len(sets) > len(listed))
    return " ".join([table.summary(hint), *listed])


def _list_cameras(as_json: bool) -> None:
    from setvision.video.cameras import NO_CAMERA, list_cameras

    cameras = list_cameras()
    for number, mode in cameras.items():
        if as_json:
            output.say_json({"camera": number, "mode": mode})
        else:
            output.say(f"Camera {number}: {mode}")
    if not cameras:
        output.tell(NO_CAMERA)
