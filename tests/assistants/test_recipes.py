"""The recipes that need no library of an assistant's."""

import asyncio
import subprocess
from contextlib import ExitStack
from functools import partial

import pytest
import websockets

from tests.assistants.conftest import recipe
from tests.server.test_streaming import first

SECOND = b"\x00\x10\x00\xf0" * 12_000


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_language_model(server, add_command, need, is_interrupted):
    need("espeak-ng")
    more = "while echo 'And so on.'; do sleep 0.05; done" if is_interrupted else ""
    add_command("ollama", f"printf 'Why, '; sleep 0.1; printf '**Bob** asked.\\n'; {more}")
    with server.events() as events, subprocess.Popen(recipe("ollama", server), shell=True) as shell:
        while not server.status()["queued"]:
            assert shell.poll() is None
        assert first(events, "word")["text"] == "Why,"
        if is_interrupted:
            server.post("/interrupt")
        else:
            assert first(events, "end")["text"] == "Why, Bob asked."
        server.wait_for(lambda: shell.poll() is not None)
    assert (shell.returncode, server.status()["speaking"]) == (0, False)


@pytest.mark.parametrize("ending", ["end", "interrupted"])
def test_a_realtime_api(server, need, monkeypatch, ending):
    need("espeak-ng")
    # Its keep-alive is made short, so that a few seconds stand for a long turn.
    quick = partial(websockets.connect, ping_interval=0.1, ping_timeout=2, proxy=None)
    monkeypatch.setattr(websockets, "connect", quick)
    names = {}
    exec(recipe("websockets.connect", server), names)

    async def reply():
        for _ in range(3):
            yield "one two ", SECOND
        for _ in range(40):  # Each is an event that nobody has read yet.
            server.head.report("warning", "Ahem.")
        await asyncio.sleep(2.3 if ending == "end" else 0.2)
        if ending == "interrupted":
            await asyncio.to_thread(server.post, "/interrupt")
        yield "three", SECOND
        stack.enter_context(server.time_passing())

    with ExitStack() as stack:
        assert asyncio.run(asyncio.wait_for(names["say"](reply()), 30))["kind"] == ending
    assert not server.status()["speaking"]
