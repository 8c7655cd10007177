"""`setvision watch`."""

from __future__ import annotations

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from setvision.cli import options, output
from setvision.tracking.events import Event
from setvision.wording import clock


def watch(
    source: options.Source = "0",
    out: Annotated[Path | None, typer.Option("--output", "-o", help="Write the overlaid video here.")] = None,
    hint: options.Hint = None,
    area: options.Area = None,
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

    def report(table: Event, sentence: str) -> None:
        if as_json:
            output.say_json(table)
        else:
            output.say(f"{clock(table['time'])}  {sentence}")

    if list_cameras:
        _list_cameras(as_json)
        return
    screen = WatchScreen(TableView(Watcher(options.parse_area(area))), hint, report, output.tell)
    with opened(source, sample, no_window) as (video, window), ExitStack() as stack:
        recording = (stack.enter_context(closing(VideoWriter(out, video))), screen.marked) if out else None
        advance = stack.enter_context(output.progress("Watching", video.duration, wanted=not video.is_live))
        Loop(video, screen, window, output.tell).run(advance, recording)
    if out:
        output.tell(f"Wrote {out}")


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
