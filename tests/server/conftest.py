import argparse
import http.client
import json
import os
import socket
import subprocess
import sys
import threading
import time
import warnings
from contextlib import contextmanager, nullcontext
from queue import SimpleQueue
from unittest.mock import patch

import pytest

from talkhead.cli import serve
from talkhead.errors import TalkheadWarning
from talkhead.server.service import Service
from talkhead.testing import FakeSpeaker


class Client:
    """Talks to one `talkhead serve`."""

    def __init__(self, url, time_passing=nullcontext):
        self.url, self.time_passing = url, time_passing
        self.port = int(self.url.rstrip("/").rpartition(":")[2])

    def open(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, headers)
        return connection.getresponse()

    def ask(self, method, path, body=None, **headers):
        with self.open(method, path, body, **headers) as response:
            return response.status, json.load(response)

    def post(self, path, fields=None, **headers):
        body = json.dumps(fields or {})
        return self.ask("POST", path, body, Content_Type="application/json", **headers)

    def status(self):
        return self.ask("GET", "/status")[1]

    def raw(self, request):
        """Send bytes from a client with a tiny buffer, which may then never read."""
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        connection.connect(("127.0.0.1", self.port))
        connection.sendall(request)
        return connection

    @contextmanager
    def events(self):
        with self.open("GET", "/events") as response:
            assert response.readline().startswith(b"retry")

            deadline = time.monotonic() + 60

            def next_line():
                assert time.monotonic() < deadline, "the event never came"
                with self.time_passing():
                    return response.readline()

            yield (json.loads(line[5:]) for line in iter(next_line, b"") if line[:5] == b"data:")

    def wait_for(self, condition):
        deadline = time.monotonic() + 20
        with self.time_passing():
            while not condition():
                assert time.monotonic() < deadline
                time.sleep(0.005)


class FakeTime:
    """Runs the loop of `serve`. Its clock moves only while a test waits and no voice is at work."""

    def __init__(self):
        self.speaker, self.service = FakeSpeaker(8000), None
        self.is_over, self._is_passing = False, False

    @contextmanager
    def passing(self):
        before, self._is_passing = self._is_passing, True
        try:
            yield
        finally:
            self._is_passing = before

    def ticks(self, fps):
        loop, lock = self.service._loop, self.service._head._lock
        loop.time = lambda: time.monotonic() + self.speaker.card.now()
        while not self.is_over:
            if self._is_passing and not self._is_a_voice_busy():
                with lock:
                    self.speaker.advance(1 / fps)
                    lock.notify_all()
                loop.call_soon_threadsafe(int)
            yield
            time.sleep(0.001)

    def _is_a_voice_busy(self):
        frames = sys._current_frames()
        voices = [frames.get(each.ident) for each in threading.enumerate() if each.name == "voice"]
        return any(each.f_code.co_name not in ("wait", "_take_pieces") for each in voices if each)


@contextmanager
def serving_here(*options):
    """`talkhead serve` in this process, on a fake sound card."""
    parser, fake, started = argparse.ArgumentParser(), FakeTime(), SimpleQueue()
    serve.add_arguments(parser)

    class NotedService(Service):
        def __enter__(self):
            fake.service = super().__enter__()
            started.put(self.url)
            return self

    with (
        warnings.catch_warnings(record=True, action="always", category=TalkheadWarning),
        patch.dict(os.environ, TALKHEAD_TOKEN=""),
        patch("talkhead.server.service.Service", NotedService),
        patch("talkhead.cli.live.open_speaker", lambda *_, **__: fake.speaker),
        patch("talkhead.cli.live.ticks", fake.ticks),
    ):
        args = parser.parse_args(["--port", "0", *map(str, options)])
        loop = threading.Thread(target=serve.run, args=[args])
        loop.start()
        try:
            client = Client(started.get(timeout=60), fake.passing)
            client.head = fake.service._head
            yield client
        finally:
            fake.is_over = True
            loop.join()


@contextmanager
def serving(*options):
    """`talkhead serve` in a process of its own, in real time."""
    sound = [] if "--sound-device" in options else ["--mute"]
    command = [sys.executable, "-m", "talkhead", "serve", "--port", "0", *sound, *options]
    environment = os.environ | {"TALKHEAD_TOKEN": ""}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            while "serving on" not in (line := process.stderr.readline()):
                assert line, "the server did not start"
            client = Client(line.split()[-1])
            client.process = process
            yield client
        finally:
            process.terminate()
        messages = process.communicate(timeout=10)[1].splitlines()
        assert [line for line in messages if not line.startswith("talkhead: ")] == []
        assert process.returncode == 143


@pytest.fixture
def server():
    options = ["--size", "240x300", "--no-idle", "--allow-origin", "http://localhost:3000"]
    with serving_here(*options) as client:
        yield client


@pytest.fixture
def locked():
    with serving_here("--size", "48x60", "--token", "sesame") as client:
        yield client
