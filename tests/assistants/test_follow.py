import asyncio
import shlex
import subprocess
import sys
import threading
import time
from contextlib import closing

import numpy as np
import pytest
from aiohttp import web

import talkhead as th
from bench.live.pulse import DEVICE, RATE, Monitor
from talkhead.speech.example import EXAMPLE
from tests.assistants.conftest import recipe
from tests.server.conftest import serving

HELLO = EXAMPLE.with_suffix(".wav")


@pytest.fixture
def sinks(pulse, monkeypatch, need):
    need("paplay")
    for name, value in pulse.environment.items():
        monkeypatch.setenv(name, value)
    return pulse


def paplay(path):
    subprocess.run(["paplay", "--device=face", "--latency-msec=200", path], check=True)


def first(events, kind):
    return next(event for event in events if event["kind"] == kind)


def recorders():
    return subprocess.check_output(["pactl", "list", "short", "source-outputs"]).count(b"\n")


def unload(sink):
    modules = subprocess.check_output(["pactl", "list", "short", "modules"], text=True)
    (module,) = (line.split()[0] for line in modules.splitlines() if f"={sink}" in line)
    subprocess.run(["pactl", "unload-module", module], check=True)


def test_with_the_loudspeaker_gone_our_own_sound_is_not_followed(sinks):
    with serving("--size", "48x60", "--follow", "face", "--sound-device", DEVICE) as server:
        server.wait_for(recorders)
        unload("card")
        paplay(HELLO)
        server.wait_for(lambda: not recorders() and not server.status()["speaking"])
        load = ["pactl", "load-module", "module-null-sink", "sink_name=card"]
        subprocess.run(load, check=True, capture_output=True)
        server.wait_for(recorders)


def test_followed_sound_is_played_on(sinks):
    with serving("--size", "48x60", "--follow", "face", "--sound-device", DEVICE) as server:
        server.wait_for(recorders)
        with Monitor(sinks) as card, server.events() as events:
            assert not server.status()["speaking"]
            paplay(HELLO)
            first(events, "end")
            server.wait_for(lambda: not server.status()["speaking"])
    energy = np.square(th.Audio.read(HELLO).samples(RATE)).sum()
    assert np.square(card.samples()).sum() == pytest.approx(energy, rel=0.2)


def test_a_sink_that_goes_is_not_swapped_for_another_and_is_found_again(sinks):
    with serving("--size", "48x60", "--follow", "face.monitor") as server:
        server.wait_for(recorders)
        unload("face")
        server.wait_for(lambda: not recorders())
        sinks.kill()
        sinks.start()
        server.wait_for(recorders)
        with server.events() as events:
            paplay(HELLO)
            assert first(events, "end")["duration"] > 0.5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--follow", "fase"], "sinks are: card, face"),
        (["--follow", "card"], "echo"),
        (["--assistant", "localhost:6055"], "like ws://"),
    ],
)
def test_what_cannot_be_followed_is_refused(sinks, options, cause):
    command = [sys.executable, "-m", "talkhead", "serve", "--port", "0", "--size", "48x60"]
    run = subprocess.run(
        [*command, "--sound-device", DEVICE, *options], capture_output=True, text=True, timeout=60
    )
    assert (run.returncode, cause in run.stderr) == (2, True)


class FakeAssistant:
    """linux-voice-assistant 1.1.15's peripheral API, with its timing."""

    BUFFER = 0.8
    """It says that a sound is over when no more than this is left of it."""

    def __init__(self):
        self.clients, self._loop = [], asyncio.new_event_loop()
        self.snapshot = {"muted": False, "ha_connected": True, "last_tts_text": "An old reply."}
        app = web.Application()
        app.router.add_get("/", self._greet)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.run(self._runner.setup())
        self.run(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.url = f"ws://127.0.0.1:{self._runner.addresses[0][1]}"

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    def emit(self, event, **data):
        message = {"event": event} | ({"data": data} if data else {})
        for client in [client for client in self.clients if not client.closed]:
            self.run(client.send_json(message))

    def play(self, path, *events):
        """Play a sound, and emit the events of its end. Give the player, which may be stopped."""
        player = subprocess.Popen(["paplay", "--device=face", "--latency-msec=200", path])
        time.sleep(max(th.Audio.read(path).duration - self.BUFFER, 0) if events else 0)
        for event in events:
            self.emit(event)
        return player

    def close(self):
        self.run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _greet(self, request):
        client = web.WebSocketResponse()
        await client.prepare(request)
        await client.send_json({"event": "snapshot", "data": self.snapshot})
        self.clients.append(client)
        async for _ in client:
            pass
        return client


def test_the_recipe_for_home_assistant(sinks, need, tmp_path):
    need("espeak-ng")
    reply, face = tmp_path / "a.wav", th.Face.load(size=(32, 40), lazy=True)
    th.save(th.Animation(th.Speech.from_text("Done.", rate=1.5), face), reply)
    unload("face")
    make_sink, command = recipe("--follow face").replace("\\\n", "").splitlines()
    subprocess.run(make_sink, shell=True, check=True, capture_output=True)
    options = shlex.split(command.replace("--display fb", "--size 48x60"))[2:-1]
    with closing(FakeAssistant()) as assistant, serving(*options, assistant.url) as server:

        def shows(state, event=None, **data):
            if event is not None:
                assistant.emit(event, **data)
            server.wait_for(lambda: server.status()["state"] == state)

        def heard(*endings):
            with server.events() as events, assistant.play(reply, *endings):
                return first(events, "end")["text"]

        server.wait_for(lambda: assistant.clients and recorders())
        for rubbish in ("{", "[]", '{"event": []}', '{"event": "tts_text", "data": 3}'):
            assistant.run(assistant.clients[0].send_str(rubbish))
        shows("listening", "wake_word_detected")
        shows("thinking", "thinking")
        assert (heard(), server.status()["state"]) == ("", "thinking"), "a chime ends no thought"
        assistant.emit("tts_text", text="Done.")
        shows("idle", "tts_speaking")
        assert heard("tts_finished", "idle") == "Done."

        shows("asleep", "muted", muted=True)
        assistant.emit("tts_speaking")
        with assistant.play(HELLO) as announcement:
            shows("idle")
            announcement.kill()  # The user says "Stop".
        assistant.emit("tts_finished")
        server.wait_for(lambda: not server.status()["speaking"])
        shows("asleep")
        shows("idle", "muted", muted=False)

        assistant.emit("disconnected")  # Another client leaves, and Home Assistant stays.
        shows("thinking", "thinking")
        assistant.run(assistant.clients[0].close())
        shows("idle")
        server.wait_for(lambda: len(assistant.clients) == 3)
        assistant.snapshot["ha_connected"] = False
        shows("asleep", "disconnected")
