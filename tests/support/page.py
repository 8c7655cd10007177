"""The server's real routes, in this process and on a clock that the test sets. There is no socket and no waiting."""

import asyncio
import json
from contextlib import contextmanager

import cv2

from setvision.record.history import Shelf
from setvision.web.access import Access
from setvision.web.app import create_app
from setvision.web.payloads import Terms
from setvision.web.table_host import TableHost

_TICK_SECONDS = 0.1


class Page:
    """`open_game(clock)` makes the Game. `told` holds what the terminal would show."""

    def __init__(self, runner, open_game, camera):
        self.now, self.told, self.run = 0.0, [], runner.run
        self.host = TableHost(open_game(lambda: self.now), camera, self.told.append, lambda: self.now)
        self._app = create_app(self.host, Access(["127.0.0.1"], 80, None), lambda: False, Terms(), Shelf())

    @property
    def board(self):
        return self.get("/page/board")

    @property
    def scores(self):
        return {player["name"]: player["score"] for player in self.board["players"]}

    async def request(self, path, body=None):
        """The status and the answer. A body makes it a POST, and a dictionary is sent as JSON."""
        path, _, query = path.partition("?")
        scope = {"type": "http", "method": "GET" if body is None else "POST", "scheme": "http", "path": path}
        scope |= {"query_string": query.encode(), "headers": [(b"host", b"127.0.0.1:80")]}
        sent = []

        async def receive():
            return {
                "type": "http.request",
                "body": json.dumps(body).encode() if isinstance(body, dict) else body or b"",
            }

        async def send(message):
            sent.append(message)

        await self._app(scope, receive, send)
        content = b"".join(message.get("body", b"") for message in sent)
        is_json = b"json" in dict(sent[0]["headers"])[b"content-type"]
        return sent[0]["status"], json.loads(content) if is_json else content.decode()

    def ask(self, path, body=None):
        return self.run(self.request(path, body))

    def get(self, path, body=None):
        """The answer to a request that must succeed."""
        status, answer = self.ask(path, body)
        assert status == 200, answer
        return answer

    def act(self, action, **fields):
        self.get("/page/act", {"action": action, **fields})

    def join(self, name):
        return self.get("/page/join", {"name": name, "anyway": True})["key"]

    def frame(self, time, frame_bgr):
        """As PNG, so that the game sees the very pixels that another screen would feed it."""
        self.now = time
        sight = self.get("/page/frame", cv2.imencode(".png", frame_bgr, [cv2.IMWRITE_PNG_COMPRESSION, 0])[1].tobytes())
        self.tick()
        return sight

    def tick(self):
        self.run(self.host.do(self.host.game.tick))

    def wait(self, seconds):
        """Time passes with no frames."""
        for _ in range(round(seconds / _TICK_SECONDS)):
            self.now += _TICK_SECONDS
            self.tick()


@contextmanager
def hosting(open_game, camera="0"):
    with asyncio.Runner() as runner:
        page = Page(runner, open_game, camera)
        try:
            yield page
        finally:
            page.ask("/page/camera", {"on": False})
            page.host.game.close()


def events_through_page(open_game, frames, actions=()):
    """Play `(time, frame_bgr)` pairs and `(time, fields)` actions, and return the last game's events.

    An action is done after the first frame at or past its time. Its fields are those of POST /page/act, or
    `{"action": "buzz", "player": name}`, which that player's buzzer sends as pressed at that frame's time.
    """
    waiting = sorted(actions, key=lambda action: action[0])
    with hosting(open_game) as page:
        for time, frame_bgr in frames:
            page.frame(time, frame_bgr)
            while waiting and waiting[0][0] <= time:
                fields = waiting.pop(0)[1]
                if fields["action"] == "buzz":
                    page.get("/page/buzz", {"key": page.join(fields["player"]), "at": time})
                else:
                    page.act(**fields)
        return list(page.host.game.events)
