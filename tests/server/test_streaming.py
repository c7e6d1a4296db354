import asyncio
import gc
import json
import socket
import subprocess
import sys
from itertools import islice
from pathlib import Path

import aiohttp
import pytest

import talkhead as th
from talkhead.server.fields import MAX_BODY

EXAMPLES = Path(__file__).parents[2] / "examples"
PCM = "audio/pcm;rate=8000"
SECOND = b"\x00\x10\x00\xf0" * 4000
SHORT = {"phones": [[0, 0.1, "M"], [0.1, 0.3, "AA"]]}
LONG = {"phones": [[0, 60, "AA"]]}


def begin(server, kind, query=""):
    head = f"POST /say?{query} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
    return server.raw(f"{head}Transfer-Encoding: chunked\r\n\r\n".encode())


def send(connection, piece):
    connection.sendall(b"%x\r\n%s\r\n" % (len(piece), piece))


def answer(server, connection):
    connection.settimeout(30)
    reply = b""
    with server.time_passing():
        while not reply.endswith(b"}"):
            reply += connection.recv(4096)
    return json.loads(reply.partition(b"\r\n\r\n")[2])


def first(events, *kinds):
    return next(event for event in events if event["kind"] in kinds)


def test_streamed_sound_is_one_utterance_that_starts_while_it_arrives(server):
    with server.events() as events, begin(server, PCM, "wait=true") as sender:
        send(sender, SECOND[:4001])
        started = first(events, "start")
        send(sender, SECOND[4001:])
        send(sender, b"")
        assert answer(server, sender) == {"utterance": started["utterance"], "interrupted": False}
        assert not server.status()["speaking"]
        assert first(events, "start", "end")["duration"] == pytest.approx(1, abs=0.01)


def test_streamed_text_is_spoken_from_its_first_clause(server, need):
    need("espeak-ng")
    text = "Olá, **Bob** is here.".encode()
    with server.events() as events, begin(server, "text/plain", "rate=2") as sender:
        for piece in (text[:3], text[3:8]):
            send(sender, piece)
        assert first(events, "word")["text"] == "Olá,"
        send(sender, text[8:])
        send(sender, b"")
        assert first(events, "end")["text"] == "Olá, Bob is here."


def test_a_sender_that_runs_ahead_is_held_back_and_told_of_an_interruption(server):
    with begin(server, PCM, "wait=true") as sender:
        sender.settimeout(0.5)
        with pytest.raises(TimeoutError):
            for _ in range(2000):
                send(sender, SECOND)
        assert server.status()["queued"] < 10
        server.post("/interrupt")
        assert answer(server, sender)["interrupted"]


@pytest.mark.parametrize("kind", [PCM, "text/plain"])
@pytest.mark.parametrize("vanishes", [False, True])
def test_a_sender_that_stalls_or_vanishes_blocks_nobody(server, need, kind, vanishes):
    need("espeak-ng")
    with begin(server, kind) as sender:
        send(sender, SECOND[:2000] if kind == PCM else b"Hi. And")
        server.wait_for(lambda: server.status()["speaking"])
        if vanishes:
            sender.shutdown(socket.SHUT_RDWR)
        with server.time_passing():
            assert server.post("/say", SHORT | {"wait": True})[1]["interrupted"] is False
        assert not server.status()["speaking"]


def test_what_a_vanished_sender_sent_far_ahead_is_dropped(server):
    with server.events() as events:
        with begin(server, PCM) as sender:
            send(sender, SECOND * 100)
            first(events, "start")
        assert first(events, "end", "interrupted")["duration"] < 50


@pytest.mark.parametrize("kind", ["audio/wav", "application/x-www-form-urlencoded"])
def test_a_sound_file_may_be_the_body(server, kind):
    wav = (EXAMPLES / "hello.wav").read_bytes()
    assert server.ask("POST", "/say", wav, Content_Type=kind)[0] == 200
    assert server.status()["queued"] > 1


@pytest.mark.parametrize(
    ("query", "body", "kind", "cause"),
    [
        ("", b" \n", "text/plain", "no words"),
        ("", [b" ", b"\n"], "text/plain", "no words"),
        ("", b"Ol\xe1", "text/plain", "Latin-1"),
        ("", [b"Ol\xe1 Bob"], "text/plain", "Latin-1"),
        ("", b"Hi", "text/plain;charset=zlib", "no charset"),
        ("", b"text=Ol%E1", "application/x-www-form-urlencoded", "Latin-1"),
        ("", b'{"text": "Ol\xe1"}', "application/json", "Latin-1"),
        ("text=Ol%E1", b"", "text/plain", "Latin-1"),
        ("voice=nobody", b"Hi", "text/plain", "not a voice"),
        ("clear=9", b"Hi", "text/plain", "clear must"),
        ("", b"RIFF\0\0\0\0", "audio/wav", "audio"),
        ("", SECOND, "audio/pcm", "state its rate"),
        ("", SECOND, "audio/pcm;rate=8000;channels=2", "mono"),
        ("", SECOND, "audio/pcm;rate=1", "sample rate must"),
        ("", SECOND, "audio/L16;rate=8000", "byte order"),
        ("voice=espeak", SECOND, PCM, "no field 'voice'"),
        ("text=hi&lang=tlh", SECOND, PCM, "no voice 'tlh'"),
        ("text=hi&lang=tlh", (EXAMPLES / "hello.wav").read_bytes(), "audio/wav", "no voice 'tlh'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_request_says_why_and_changes_nothing(server, need, query, body, kind, cause):
    need("espeak-ng")
    with server.events() as events:
        server.post("/say", SHORT)
        _, reply = server.ask("POST", f"/say?interrupt=true&{query}", body, Content_Type=kind)
        assert cause in reply["error"]
        last = server.post("/say", SHORT)[1]["utterance"]
        seen = [(event["kind"], event["utterance"]) for event in islice(events, 4)]
    assert seen == [("start", 1), ("end", 1), ("start", last), ("end", last)]


def test_latin_1_is_read_when_it_is_declared(server, need):
    need("espeak-ng")
    with server.events() as events:
        server.ask("POST", "/say", b"Ol\xe1", Content_Type="text/plain; charset=ISO-8859-1")
        assert first(events, "word")["text"] == "Olá"


def test_states_looks_and_gestures(server):
    assert server.post("/state", {"name": "listening"}) == (200, {"state": "listening"})
    assert server.status()["state"] == "listening"
    assert "asleep" in server.post("/state", {"name": "bored"})[1]["error"]
    assert server.post("/state", {"name": "idle"})[0] == 200
    assert server.post("/look?x=-1&y=0.5")[1] == {"look": [-1, 0.5]}
    assert server.post("/look", {"x": 2})[0] == 400
    assert server.post("/look")[1] == {"look": None}
    assert server.post("/nod") == server.ask("POST", "/shake") == server.post("/laugh") == (200, {})


def talk(server, *steps):
    """Send each message. A string is instead a kind of message to wait for. Give all that came."""

    async def converse():
        seen = []
        async with aiohttp.ClientSession() as http, http.ws_connect(f"{server.url}talk") as ws:
            for step in steps:
                if isinstance(step, str):
                    with server.time_passing():
                        seen.append(await ws.receive_json(timeout=30))
                        while seen[-1]["kind"] != step:
                            seen.append(await ws.receive_json(timeout=30))
                else:
                    await (ws.send_bytes if isinstance(step, bytes) else ws.send_json)(step)
        return seen

    return asyncio.run(converse())


def test_the_socket_carries_sound_with_its_words_and_streamed_text(server, need):
    need("espeak-ng")
    sound = (th.Speech.from_text("Hi Bob").audio.samples(16_000) * 32767).astype("<i2").tobytes()
    seen = talk(
        server,
        *({"type": "begin", "pcm": 16_000, "text": "Hi B"}, {"type": "text", "text": "ob"}),
        *(sound[:999], sound[999:], {"type": "end"}),
        *({"type": "begin", "rate": 2}, {"type": "text", "text": "Yes"}, {"type": "end"}),
        *({"type": "say", **SHORT}, "end", "end", "end"),
    )
    ends = [message for message in seen if message["kind"] == "end"]
    assert [end["text"] for end in ends] == ["Hi Bob", "Yes", ""]
    replies = sorted(message["utterance"] for message in seen if message["kind"] == "reply")
    assert replies == [end["utterance"] for end in ends]


def test_an_interruption_overtakes_the_sound_sent_before_it(server):
    seen = talk(
        server,
        *({"type": "begin", "pcm": 8000}, *[SECOND * 10] * 60, "start"),
        *({"type": "interrupt"}, "interrupted", SECOND, {"type": "nod"}, "reply"),
    )
    assert first(seen, "interrupted")["duration"] < 10
    assert not server.status()["speaking"]


def test_a_socket_that_runs_too_far_ahead_is_told_once_and_still_heard(server):
    sound = [SECOND * 60] * (MAX_BODY // len(SECOND * 60) + 5)
    seen = talk(
        server, {"type": "begin", "pcm": 8000}, *sound, {"type": "interrupt"}, "interrupted"
    )
    kinds = [message["kind"] for message in seen]
    assert kinds.count("refused") == kinds.count("error") == 1


def test_closed_sockets_leave_no_task_behind(server, caplog):
    async def visit(http):
        async with http.ws_connect(f"{server.url}talk") as ws:
            await ws.send_json({"type": "say", "interrupt": True, **SHORT})
            await ws.send_json({"type": "interrupt"})

    async def visits():
        async with aiohttp.ClientSession() as http:
            for _ in range(10):
                await asyncio.gather(*(visit(http) for _ in range(20)))

    asyncio.run(visits())
    gc.collect()
    assert not caplog.records


@pytest.mark.parametrize(
    "message",
    [b"\0\0", [], {"type": []}, {"type": "text"}, {"type": "say"}, {"type": "begin", "pcm": "x"}],
    ids=str,
)
def test_the_socket_outlives_a_bad_message(server, message):
    seen = talk(server, message, "refused", {"type": "state", "name": "idle"}, "reply")
    assert seen[-1] == {"kind": "reply", "to": "state", "state": "idle"}


def test_streams_and_commands_obey_the_token_and_the_origin(locked):
    for method, path in (("GET", "/talk"), ("POST", "/state"), ("POST", "/say")):
        assert locked.ask(method, path, SECOND, Content_Type=PCM)[0] == 401
        assert locked.ask(method, f"{path}?token=sesame", Origin="http://else.example")[0] == 403


def say(server, *options):
    command = [sys.executable, "-m", "talkhead", "say", "--server", server.url, *options]
    return subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0)


def test_say_exits_once_the_server_has_been_heard(server):
    with server.events() as events, say(server, "-", "--pcm", "8000") as client:
        client.stdin.write(SECOND)
        first(events, "start")
        client.stdin.close()
        with server.time_passing():
            assert client.wait(30) == 0
        assert not server.status()["speaking"]
        assert first(events, "end")["duration"] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("stop", ["kill", "interrupt"])
def test_say_and_its_speech_stop_together(server, stop):
    with server.events() as events, say(server, "/dev/zero", "--pcm", "8000") as client:
        first(events, "start")
        client.kill() if stop == "kill" else server.post("/interrupt")
        assert client.wait(30) == (-9 if stop == "kill" else 0)
        assert first(events, "end", "interrupted")["kind"] == "interrupted"


@pytest.mark.parametrize("is_playing", [True, False])
def test_a_killed_client_takes_only_its_own_speech_with_it(server, tmp_path, is_playing):
    (tmp_path / "a.lab").write_text("0.0 6.0 AA\n6.0 12.0 M\n")
    with server.events() as events:
        if not is_playing:
            server.post("/say", SHORT)
        with say(server, tmp_path / "a.lab") as client:
            while server.status()["queued"] < 10:
                assert client.poll() is None
            last = server.post("/say", SHORT)[1]["utterance"]
            client.kill()
        assert first(events, "interrupted")["utterance"] == last - 1
        while (end := first(events, "end"))["utterance"] != last:
            assert end["duration"] == 0.3
    assert end["time"] < 6


def test_say_sends_a_style_even_if_it_is_the_usual_one(cli, server, monkeypatch):
    styles, begin = [], th.Head.begin
    monkeypatch.setattr(th.Head, "begin", lambda *a, **k: styles.append(k) or begin(*a, **k))
    with server.time_passing():
        cli("say", "--example", "--server", server.url, "--motion", "natural")
    assert styles[0]["motion"] == "natural" and "visemes" not in styles[0]


def test_a_warning_is_an_event_of_its_utterance(server, need):
    need("espeak-ng")
    with server.events() as events:
        _, reply = server.post("/say", {"text": "こんにちは世界", "lang": "ja"})
        assert first(events, "warning")["utterance"] == reply["utterance"]


def test_say_sends_files_and_text(cli, locked, need, tmp_path, monkeypatch):
    need("espeak-ng")
    (tmp_path / "a.lab").write_text("0 0.1 M\n0.1 0.2 AA\n")
    monkeypatch.delenv("TALKHEAD_TOKEN", raising=False)
    there = ("say", "--server", locked.url)
    assert "Bearer TOKEN" in cli(*there, "--text", "Hi")[2]
    with locked.time_passing():
        assert cli(*there, "--text", "Hi", "--rate", 2, "--token", "sesame")[::2] == (0, "")
        monkeypatch.setenv("TALKHEAD_TOKEN", "sesame")
        assert cli(*there, tmp_path / "a.lab", "--clear", 1)[::2] == (0, "")
    assert "not a voice" in cli(*there, "--text", "Hi", "--voice", "x")[2]
    assert "Leave out --pcm" in cli(*there, EXAMPLES / "hello.wav", "--pcm", 8000)[2]
    assert "--face does not apply" in cli(*there, "--text", "Hi", "--face", "man")[2]


def test_say_names_a_server_that_is_not_there(cli):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{ours.getsockname()[1]}"
        status, _, error = cli("say", "--server", address, "--text", "Hi")
    assert (status, "Is 'talkhead serve' running?" in error) == (2, True)
