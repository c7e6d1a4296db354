import asyncio
import shlex
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

pytest.importorskip("wyoming_satellite")

from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.satellite import RunSatellite

from tests.assistants.conftest import recipe


def test_a_real_satellite_speaks_the_reply_after_one_that_is_interrupted(server, add_command):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    async def reply_twice():
        """As Home Assistant does."""
        client = AsyncTcpClient("127.0.0.1", port)
        for _ in range(300):
            with suppress(OSError):
                await client.connect()
                break
            await asyncio.sleep(0.1)
        await client.write_event(RunSatellite().event())
        chunk = AudioChunk(22_050, 2, 1, b"\0\x10\0\xf0" * 441)
        heard = []
        with server.events() as events:
            for chunks in (500, 25):
                for message in [AudioStart(22_050, 2, 1), *[chunk] * chunks, AudioStop()]:
                    await client.write_event(message.event())
                while server.status()["queued"] < 0.6:
                    await asyncio.sleep(0.02)
                if not heard:
                    server.post("/interrupt")
                heard.append(next(e for e in events if e["kind"] in ("end", "interrupted")))
        await client.disconnect()
        return heard

    options = ["--uri", f"tcp://127.0.0.1:{port}", "--no-zeroconf", "--mic-command", "cat"]
    options += shlex.split(recipe("--snd-command", server))
    command = [sys.executable, "-m", "wyoming_satellite", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as satellite:
        try:
            cut, whole = asyncio.run(asyncio.wait_for(reply_twice(), 60))
        finally:
            satellite.kill()
    assert (cut["kind"], whole["duration"]) == ("interrupted", pytest.approx(1, abs=0.01))
