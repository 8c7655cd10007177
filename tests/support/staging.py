"""The real server in a thread, on a clock that moves only with the frames that a test shows it.

So a busy machine cannot make the camera seem lost, and a ruling stays on the screen for as long as it is looked at.
"""

import socket
import threading
import time
from contextlib import contextmanager
from unittest.mock import patch

import uvicorn

from setvision.play.archive import Storage
from setvision.play.game import Game
from setvision.record.history import Shelf
from setvision.referee.party import first_setup
from setvision.web.access import Access
from setvision.web.app import create_app
from setvision.web.game_routes import GameRoutes
from setvision.web.payloads import Terms
from setvision.web.phones import Phones
from setvision.web.table_host import TableHost
from tests.support.evening import RATE, jpeg
from tests.support.serving import Served, wait_until

# The page's waits of a second or two, after which it says that an answer is late, last a minute or two.
PATIENT = """{
  const later = setTimeout;
  window.setTimeout = (action, ms, ...rest) => later(action, ms >= 900 && ms <= 1800 ? 60 * ms : ms, ...rest);
}"""


class Stage(Served):
    now, host = 0.0, None

    @property
    def board(self):
        return self.ask("/page/board")[1]

    def show(self, frames, rate=RATE):
        """As another device would film them."""
        for frame in frames:
            self.now += 1 / rate
            assert self.ask("/page/frame?device=stage", jpeg(frame))[0] == 200

    def take_over(self, table):
        """Serve the game of a simulated table instead. Its replays are not served."""
        table.game.camera.heard(0)
        self.host.game, self.host.phones = table.game, Phones(table.game, self.host.clock)

    def act(self, action, **fields):
        assert self.ask("/page/act", {"action": action, **fields}) == (200, {})


def _real_times(*_):
    """A page would take a clock that stands still for one that has slept, and ask for it without end."""
    return {"clock": {"received": time.monotonic(), "sent": time.monotonic(), "wall": time.time()}}


@contextmanager
def staging(folder, players=()):
    listening = socket.create_server(("127.0.0.1", 0))
    stage = Stage(None, listening.getsockname()[1], None, "")
    game = Game(first_setup(players), Storage(folder), clock=lambda: stage.now, awaits_host=True)
    host, access = TableHost(game, "", print, lambda: stage.now), Access(["127.0.0.1"], stage.port, None)
    stage.host = host
    app = create_app(host, access, lambda: server.should_exit, Terms(), Shelf(folder))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", ws="none", timeout_graceful_shutdown=3))
    thread = threading.Thread(target=server.run, args=([listening],), daemon=True)
    with patch.object(GameRoutes, "_times", _real_times):
        thread.start()
        try:
            wait_until(lambda: server.started)
            yield stage
        finally:
            server.should_exit = True
            thread.join()
            game.close()


def open_patiently(open_page, url, *arguments, **options):
    page = open_page("about:blank", *arguments, **options)
    page.add_init_script(PATIENT)
    page.goto(url)
    return page
