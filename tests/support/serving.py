"""Run the project's own server on loopback, and talk to it."""

import http.client
import json
import re
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass


def wait_until(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@dataclass
class Served:
    process: subprocess.Popen
    port: int
    token: str | None
    printed_address: str

    @property
    def url(self):
        return f"{'https' if self.token else 'http'}://127.0.0.1:{self.port}"

    def connect(self):
        if not self.token:
            return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        trusting = ssl.create_default_context()
        trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=trusting)

    def ask(self, path, body=None, **headers):
        """The status and the answer. A body makes it a POST, and a dictionary is sent as JSON."""
        connection = self.connect()
        try:
            connection.request(
                "GET" if body is None else "POST", path, json.dumps(body) if isinstance(body, dict) else body, headers
            )
            response = connection.getresponse()
            content = response.read()
            return response.status, json.loads(content) if "json" in response.getheader("content-type", "") else content
        finally:
            connection.close()


@contextmanager
def serving(*options):
    command = [sys.executable, "-m", "setvision", "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            said, found = "", None
            while not found:
                line = process.stderr.readline()
                assert line, f"The server ended: {said}"
                said += line
                found = re.search(r"https?://[^:]+:(\d+)/(?:\?token=(\S+))?", line)
            yield Served(process, int(found[1]), found[2], found[0])
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()
