"""The site in headless Chromium, beside native Python in the same run: `python -m benchmarks.site KIND [PATH...]`."""

from __future__ import annotations

import argparse
import json
import os
import pickle
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import setvision
from benchmarks import site_work
from setvision.files import SAMPLE_FILM, shipped
from setvision.pictures.encoding import as_jpeg
from setvision.pictures.photo import decode
from setvision.standalone.site import write_site
from tests.support.browsing import CAMERA_RATE, browser, press
from tests.support.site import hosting, in_python, post, started

_ROOT = Path(__file__).parents[1]
_BASELINE = "9dabc70"
_PLAYERS = ("Ada", "Ben", "Cy", "Di")
_FRAMES_A_TURN = 30
_PHOTO_SIDE, _QUALITY = 1280, 92
_STILL_SECONDS = 3
_COUNT_FRAMES = """() => {
    self.counter ??= ({ data }) => (framesTaken += Boolean(data.given[0]?.isFrame));
    self.framesTaken = 0;
    addEventListener("message", counter);
}"""

Side = Callable[..., tuple[Any, float]]
"""Calls a function of site_work by name, and gives its result and CPU seconds."""


@contextmanager
def _native(checkout: Path) -> Iterator[Side]:
    env = {**os.environ, "PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", site_work.__file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as process:

        def call(name: str, *arguments: object) -> Any:
            assert process.stdin and process.stdout
            pickle.dump((name, arguments), process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)

        yield call


def _processes(page: Any) -> list[dict[str, Any]]:
    session = page.context.browser.new_browser_cdp_session()
    found: list[dict[str, Any]] = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    return found


def _in_browser(page: Any) -> Side:
    """Its CPU time is that of all the page's threads, the compilers' among them."""
    source = Path(site_work.__file__).read_text("utf-8")
    in_python(
        page,
        "import sys, types\nexec(source, vars(sys.modules.setdefault('work', types.ModuleType('work'))))",
        source=source,
    )

    def seconds() -> float:
        return float(sum(each["cpuTime"] for each in _processes(page) if each["type"] == "renderer"))

    def call(name: str, *arguments: object) -> tuple[Any, float]:
        before = seconds()
        return in_python(page, f"import work\nwork.{name}(*arguments)", arguments=arguments), seconds() - before

    return call


def _in_turns(sides: Sequence[Side], jpegs: Sequence[bytes], *call: object) -> list[tuple[Any, float]]:
    """So that a busy moment slows all alike."""
    return [(side("hold", jpegs), side(*call))[1] for side in sides]


def _play(sides: Sequence[Side], film: Path) -> tuple[list[list[dict[str, Any]]], list[float], list[float]]:
    """Each side's events and CPU seconds, and the frames' times."""
    events: list[list[dict[str, Any]]] = [[] for _ in sides]
    seconds, times, frames = [0.0] * len(sides), [], iter(setvision.frames(film))
    for side in sides:
        side("begin", _PLAYERS)
    while turn := list(islice(frames, _FRAMES_A_TURN)):
        times += [at for at, _ in turn]
        jpegs = [as_jpeg(frame, _PHOTO_SIDE, _QUALITY) for _, frame in turn]
        for index, (new, taken) in enumerate(_in_turns(sides, jpegs, "feed", times[-len(turn) :])):
            events[index] += new
            seconds[index] += taken
    return events, seconds, times


def _speed(page: Any, photos: Sequence[Path]) -> None:
    with TemporaryDirectory() as release:
        archive = subprocess.run(["git", "archive", _BASELINE], cwd=_ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "x"], cwd=release, input=archive, check=True)
        with _native(Path(release)) as native:
            sides = [_in_browser(page), native]
            for when in ("just after the start", "later"):
                _, seconds, times = _play(sides, shipped(SAMPLE_FILM))
                _compare(f"A frame {when}, mean of {len(times)}", np.array(seconds) / len(times), 3)
            jpegs = [as_jpeg(decode(path.read_bytes(), path.name).in_srgb(), _PHOTO_SIDE, _QUALITY) for path in photos]
            taken = [[spent for _, spent in _in_turns(sides, [jpeg], "read")] for jpeg in jpegs]
            _compare(f"A photo, mean of {len(jpegs)}", np.mean(taken, axis=0), 4)
            _compare(f"A photo, median of {len(jpegs)}", np.median(taken, axis=0), 4)


def _compare(name: str, seconds: Iterable[float], most: float) -> None:
    ours, theirs = (1000 * each for each in seconds)
    print(f"{name}: {ours:.1f} ms against {theirs:.1f} ms at {_BASELINE}, {ours / theirs:.2f} times (at most {most})")


def _name(card: dict[str, Any]) -> str:
    return " ".join(str(card[key]) for key in ("number", "colour", "filling", "shape"))


def _photos(page: Any, photos: Sequence[Path]) -> None:
    """The site's JSON for each photo goes to standard output, to be scored against labels."""

    def cards(result: dict[str, Any]) -> Counter[str]:
        return Counter(map(_name, result["cards"]))

    counts: Counter[str] = Counter()
    for path in photos:
        ours = post(page, "/api/find", path.read_bytes())[0]
        print(json.dumps({**ours, "source": str(path)}))
        site, native = cards(ours), cards(setvision.find(path).to_json())
        counts.update(native=native.total(), same=(site & native).total(), only_in_the_site=(site - native).total())
        if site != native:
            print(f"{path.name}: lacks {list(native - site)}, and adds {list(site - native)}", file=sys.stderr)
    print(f"Cards in {len(photos)} photos: {dict(counts)}", file=sys.stderr)


def _compare_rulings(film: Path, ours: list[dict[str, Any]], theirs: list[dict[str, Any]], more: str) -> None:
    def rulings(events: list[dict[str, Any]]) -> list[object]:
        return [
            (each["event"], each["verdict"], each["player"], sorted(map(_name, each["cards"])))
            for each in events
            if each.get("event") in ("take", "early-grab")
        ]

    site, native = rulings(ours), rulings(theirs)
    odd = [[each for each in one if each not in other] for one, other in ((native, site), (site, native))]
    alike = "the same" if site == native else f"NOT THE SAME, lacking {odd[0]} and adding {odd[1]}"
    print(f"{film.name}: {len(native)} rulings, {alike}, {more}", flush=True)


def _films(page: Any, films: Sequence[Path]) -> None:
    """Both sides get every frame, however long it takes."""
    with _native(_ROOT) as native:
        sides = [_in_browser(page), native]
        for film in films:
            (ours, theirs), seconds, times = _play(sides, film)
            _compare_rulings(film, ours, theirs, f"{seconds[0]:.0f} CPU s for {times[-1]:.0f} s")


def _as_camera_film(film: Path, path: Path) -> tuple[list[dict[str, Any]], float]:
    """Write it between two stills, for Chromium's fake camera. The result is its native events, and its seconds."""
    game, events, written = setvision.Game(_PLAYERS), [], 0
    with path.open("wb") as file:

        def hold(frame: Any, seconds: float) -> None:
            for index in range(round(seconds * CAMERA_RATE)):
                frame[:9, :9] = 90 + index % 7  # Or it would seem frozen.
                file.write(as_jpeg(frame, _PHOTO_SIDE, _QUALITY))

        for at, frame in setvision.frames(film):
            events += [event.to_json() for event in game.feed(at, frame)]
            if not written:
                hold(frame.copy(), _STILL_SECONDS)
            copies = round(at * CAMERA_RATE) + 1 - written
            file.write(as_jpeg(frame, _PHOTO_SIDE, _QUALITY) * copies)
            written += copies
        hold(frame.copy(), _STILL_SECONDS)
    return events, at + 1.5 * _STILL_SECONDS


def _film_a_game(page: Any, film: Path, native: list[dict[str, Any]], seconds: float) -> None:
    """The page itself, in real time, with a tap each second. Linux only."""

    def act(action: str, **given: object) -> float:
        return float(post(page, "/page/act", json.dumps({"action": action, **given}).encode())[1])

    def megabytes(field: str) -> int:
        renderers = [each["id"] for each in _processes(page) if each["type"] == "renderer"]
        statuses = [Path(f"/proc/{number}/status").read_text() for number in renderers]
        return max(int(status.partition(f"{field}:")[2].split()[0]) for status in statuses) >> 10

    page.evaluate("location.hash = 'game'")
    act("set_players", players=_PLAYERS)
    act("start")
    page.get_by_role("button", name="More").wait_for()
    page.workers[-1].evaluate(_COUNT_FRAMES)
    press(page, "Film with this device")
    taps, memory, end = [], [], time.monotonic() + seconds
    while time.monotonic() < end:
        taps.append(act("keep_film", on=False))
        memory.append((megabytes("RssAnon"), megabytes("VmRSS")))
        page.wait_for_timeout(1000)
    rate = page.workers[-1].evaluate("framesTaken") / seconds
    log = in_python(page, "from pathlib import Path\nmax(Path('/data').rglob('events.jsonl')).read_text()")
    press(page, "More", "Camera", "Stop filming", "Back to the game")
    act("end")
    act("next_game")
    held = ", ".join("{} ({})".format(*part.max(axis=0)) for part in np.array_split(memory, 4))
    quick = f"a tap takes {np.median(taps):.0f} ms, and {np.percentile(taps, 95):.0f} at the 95th percentile"
    more = f"{rate:.1f} frames a second, {quick}, private (and all resident) MB in each quarter {held}"
    _compare_rulings(film, [json.loads(line) for line in log.splitlines()], native, more)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["speed", "photos", "films", "games"])
    parser.add_argument("paths", type=Path, nargs="*", help="photos or films")
    options = parser.parse_args()
    pattern = "*.mp4" if options.kind in ("films", "games") else "*.jpg"
    paths = options.paths or sorted(shipped("sample_images").glob(pattern))
    with TemporaryDirectory() as name:
        folder, camera = Path(name), Path(name, "camera.mjpeg")  # Chromium opens it each time that filming starts.
        print(f"Download: {write_site(folder / 'site', print) / 1e6:.1f} MB (under 25)", file=sys.stderr)
        with hosting(folder / "site", folder / "host") as host, browser(camera) as open_page:
            page = started(open_page(host.url))
            if options.kind == "games":
                for film in paths:
                    _film_a_game(page, film, *_as_camera_film(film, camera))
            else:
                {"speed": _speed, "photos": _photos, "films": _films}[options.kind](page, paths)


if __name__ == "__main__":
    main()
