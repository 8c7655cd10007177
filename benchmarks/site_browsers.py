"""An evening on the site in the browsers that the tests do not have: `python -m benchmarks.site_browsers BROWSER`.

It needs `pip install selenium`. Firefox needs geckodriver, and WebKit needs webkit2gtk-driver and a display.
"""

from __future__ import annotations

import argparse
import shutil
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from setvision.standalone.site import write_site
from tests.support.site import PACED_CLOCK, REPLAY_IS_DRAWN, STARTING_MS, Host, hosting, paced_camera, rebuild

_FILM_SECONDS = 7
_SHOWN = """const [selector, words] = arguments;
return [...document.querySelectorAll(selector)].find((each) => each.getClientRects().length
    && (each.contentDocument?.body ?? each).textContent.includes(words));"""


def _open(browser: str) -> Any:
    webdriver = import_module("selenium.webdriver")
    if browser == "firefox":
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))
    return webdriver.WebKitGTK(
        webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    )


def _until(look: Callable[[], Any], wanted: str) -> Any:
    end = time.monotonic() + STARTING_MS / 1000
    while not (found := look()):
        if time.monotonic() > end:
            raise TimeoutError(wanted)
        time.sleep(0.3)
    return found


def _evening(driver: Any, host: Host) -> Iterator[str]:
    """Each step's name, as it is done."""

    def see(selector: str, words: str = "") -> Any:
        return _until(lambda: driver.execute_script(_SHOWN, selector, words), f"{selector} with {words!r}")

    def press(*labels: str) -> None:
        for label in labels:
            within = "dialog[open]" if driver.find_elements("css selector", "dialog[open]") else "body"
            driver.execute_script("arguments[0].click()", see(f"{within} :is(button:enabled, a)", label))

    def visit(tab: str) -> None:
        """Not `refresh`, which goes past the service worker in Firefox."""
        driver.get("about:blank")
        driver.get(f"{host.url}#{tab}")
        see("#tabs")

    visit("photo")
    yield "It starts"
    host.drops = lambda _: True
    visit("photo")
    press("Try the sample")
    see("#answer h1", "There is a set")
    _until(lambda: see("#photo-stage img").get_property("naturalWidth"), "the photo")
    yield "It reads a photo with the host gone"

    driver.execute_script(paced_camera(_FILM_SECONDS))
    press("Game", "2. Players")
    for name in ("Ada", "Ben"):
        see("#panels input[name=player]").send_keys(name)
        press("Add")
        see("#player-list", name)
    press("3. Rules", "Start the game", "Start anyway")
    see("button", "More")
    press("Film with this device")
    see("#scores b", "1")
    yield "It referees the sample film's first take"
    press("Replay")
    _until(lambda: driver.execute_script(REPLAY_IS_DRAWN), "the replay")
    yield "It replays it"
    visit("game")
    see("#scores b", "1")
    yield "The game outlasts a reload"

    press("More", "End the game", "Report")
    see("#sheet iframe", "Ada")
    yield "It shows the report"
    press("Close", "History")
    see("#history-view iframe", "Ada")
    press("Games", "Rename a player")
    see("#sheet input").send_keys("Eve")
    press("Rename")
    see("#stored-games .game", "Eve")
    yield "History lists the game, and renames a player"
    press("Delete everything", "Delete for good")
    see("#stored-games", "No games yet")
    yield "It deletes the game"
    press("Practice", "What is a set?")
    see(".choice button")
    yield "It opens the lesson"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("browser", choices=["firefox", "webkit"])
    parser.add_argument("--screenshots", type=Path, metavar="FOLDER", help="save one of each step")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_site(folder / "site", print)
        rebuild(folder / "site", {"standalone/js/python.js": PACED_CLOCK})
        with hosting(folder / "site", folder / "host") as host, _open(options.browser) as driver:
            print(driver.capabilities["browserName"], driver.capabilities["browserVersion"])
            try:
                for number, step in enumerate(_evening(driver, host)):
                    print(step, flush=True)
                    if options.screenshots:
                        driver.save_screenshot(options.screenshots / f"{options.browser}-{number}.png")
            except TimeoutError as wanted:
                shown = driver.execute_script("return document.body.innerText")
                raise SystemExit(f"The page never showed {wanted}. It shows:\n{shown}") from None


if __name__ == "__main__":
    main()
