import base64
import io
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from talkhead.server.clients import MAX_STREAMS
from talkhead.server.fields import MAX_BODY
from talkhead.server.jobs import MAX_UTTERANCES
from talkhead.server.say import SAY_FIELDS
from talkhead.server.service import MAX_CONNECTIONS

EXAMPLES = Path(__file__).parents[2] / "examples"
SHORT = {"phones": [[0, 0.1, "M"], [0.1, 0.3, "AA"]]}
LONG = {"phones": [[n / 5, (n + 1) / 5, ["M", "AA"][n % 2]] for n in range(45)]}


def until_over(events, utterance):
    """An utterance's events."""
    seen = []
    for event in events:
        if event["utterance"] == utterance:
            seen.append(event)
            if event["kind"] in ("end", "interrupted"):
                return seen
    raise AssertionError("the stream ended")


def multipart(**parts):
    head = b'--edge\r\nContent-Disposition: form-data; name="%s"; filename="/etc/x"\r\n\r\n'
    body = b"".join(head % name.encode() + part + b"\r\n" for name, part in parts.items())
    return body + b"--edge--\r\n", "multipart/form-data; boundary=edge"


def pictures(response):
    rest = b""
    while piece := response.read1():
        *parts, rest = (rest + piece).split(b"--frame\r\n")
        yield from (Image.open(io.BytesIO(p.partition(b"\r\n\r\n")[2])) for p in parts if p)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (b'{"text": "Hi Bob", "rate": 2}', "application/json"),
        (b"text=Hi+Bob&rate=2", "application/x-www-form-urlencoded"),
        (b"Hi Bob", "text/plain"),
        multipart(text=b"Hi Bob", rate=b"2"),
    ],
)
def test_text_is_spoken_with_events(server, need, body, kind):
    need("espeak-ng")
    with server.events() as events:
        status, reply = server.ask("POST", "/say", body, Content_Type=kind)
        assert status == 200
        seen = until_over(events, reply["utterance"])
    assert [event["kind"] for event in seen] == ["start", "word", "word", "end"]
    assert seen[-1]["text"] == "Hi Bob"


def test_a_transcript_comes_with_its_audio_as_files_or_as_json(server):
    lab, wav = b"0 0.1 M\n0.1 0.3 AA\n", (EXAMPLES / "hello.wav").read_bytes()
    body, kind = multipart(transcript=lab, audio=wav)
    assert server.ask("POST", "/say", body, Content_Type=kind)[0] == 200
    assert server.status()["queued"] > 1
    fields = {"transcript": lab.decode(), "audio": base64.b64encode(wav).decode()}
    with server.events() as events:
        _, reply = server.post("/say", fields | {"interrupt": True})
        assert "interrupted" in (event["kind"] for event in events)
        assert server.status()["queued"] > 1
        heard = server.post("/interrupt")[1]["interrupted"]
    assert heard["utterance"] == reply["utterance"]
    assert not server.status()["speaking"]
    assert server.post("/interrupt")[1] == {"interrupted": None}


def test_a_long_text_stops_for_good_when_interrupted(server, need):
    need("espeak-ng")
    with server.events() as events:
        first = server.post("/say", {"text": "This goes on and on. " * 2000})[1]["utterance"]
        assert server.status()["queued"] < 30
        second = server.post("/say", SHORT | {"interrupt": True})[1]["utterance"]
        assert until_over(events, first)[-1]["kind"] == "interrupted"
        assert [e["kind"] for e in until_over(events, second)] == ["start", "end"]
    assert server.status()["queued"] == 0


def test_expression(server):
    before = server.open("GET", "/face.jpg").read()
    assert server.post("/expression", {"name": "happy"}) == (200, {"expression": "happy"})
    server.wait_for(lambda: server.open("GET", "/face.jpg").read() != before)
    status, reply = server.post("/expression", {"name": "cross"})
    assert status == 400
    assert "happy" in reply["error"]


def test_slow_clients_do_not_stall_the_picture(server):
    with ExitStack() as stack:
        for _ in range(MAX_STREAMS - 8):
            stack.enter_context(server.raw(b"GET /face.mjpg HTTP/1.1\r\nHost: localhost\r\n\r\n"))
        for _ in range(50):
            stack.enter_context(server.raw(b"GET /status HTTP/1.1\r\nHo"))
            unfinished = b"POST /say HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"
            stack.enter_context(server.raw(unfinished))
        assert server.post("/say", LONG)[0] == 200
        stream = pictures(stack.enter_context(server.open("GET", "/face.mjpg")))
        with server.time_passing():
            seen = [next(stream) for _ in range(12)]
        assert seen[0].size == (240, 300)
        assert len({picture.tobytes() for picture in seen}) > 5
        extra = [stack.enter_context(server.open("GET", "/events")) for _ in range(MAX_STREAMS)]
        assert extra[-1].status == 503
    server.wait_for(lambda: server.open("GET", "/events").status == 200)


def test_idle_connections_give_way_to_new_ones_and_streams_stay(server):
    with ExitStack() as stack:
        events = stack.enter_context(server.events())
        idle = [stack.enter_context(server.raw(b"GET /sta")) for _ in range(MAX_CONNECTIONS + 200)]
        utterance = server.post("/say", SHORT)[1]["utterance"]
        assert until_over(events, utterance)[-1]["kind"] == "end"
        assert idle[0].recv(1, socket.MSG_DONTWAIT) == b""


def test_the_queue_is_capped(server):
    replies = [server.post("/say", LONG)[0] for _ in range(MAX_UTTERANCES + 3)]
    assert (replies[0], replies[-1]) == (200, 429)
    assert server.post("/say", SHORT | {"interrupt": True})[0] == 200


def test_the_size_of_a_request_is_capped(server):
    assert server.ask("POST", "/say", Content_Length=MAX_BODY + 1)[0] == 413
    unannounced = (b"a" * (1 << 20) for _ in range((MAX_BODY >> 20) + 1))
    assert server.ask("POST", "/say", unannounced, Content_Type="text/plain")[0] == 413


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (b"", "application/json", "Give text"),
        (b'{"text": ', "application/json", "not valid"),
        (b"[" * 100_000, "application/json", "not valid"),
        (b"\xff\x00\xfe", "application/json", "not valid"),
        (b"[" + b"[]," * 600_000, "application/json", "items"),
        (b"text=" + b"%41" * 800_000, "application/x-www-form-urlencoded", "over 2 MB"),
        (b"[1]", "application/json", "an object"),
        (b'{"text": 5}', "application/json", "must be a string"),
        (b'{"text": "a", "clear": NaN}', "application/json", "clear must be"),
        (b'{"txet": "a"}', "application/json", "no field 'txet'"),
        (b'{"text": "a"}', "application/x-www-form-urlencoded", "Content-Type"),
        (b'{"phones": [[0, 1e30, "AA"]]}', "application/json", "phones"),
        (b"--edge\r\nrubbish", "multipart/form-data; boundary=edge", "not valid"),
        (b"a", "multipart/form-data", "not valid"),
        (*multipart(transcript=b"0 0.2 AA", audio=b"RIFF"), "damaged"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_bad_requests_are_told_why(server, body, kind, cause):
    status, reply = server.ask("POST", "/say", body, Content_Type=kind)
    assert status == 400
    assert cause in reply["error"]
    assert not server.status()["speaking"]


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)


@given(
    st.sampled_from([SHORT, {"text": "a"}, {"transcript": "0 0.2 AA"}, {}]),
    st.dictionaries(st.sampled_from(SAY_FIELDS), ANYTHING, min_size=1, max_size=2),
)
def test_no_json_breaks_the_server(server, base, fields):
    with server.time_passing():
        assert server.post("/say", base | fields)[0] in (200, 400)


def test_no_field_names_a_file(server):
    lab, wav = str(EXAMPLES / "hello.lab"), str(EXAMPLES / "hello.wav")
    for fields in (
        {"transcript": lab},
        {"audio": wav},
        SHORT | {"audio": wav},
        SHORT | {"profile": lab},
        {"text": "a", "voice": f"piper:{lab}"},
    ):
        assert server.post("/say", fields)[0] == 400
    assert server.ask("GET", "/../routes.py")[0] == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec_Fetch_Site": "cross-site"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "localhost.rebound.example"},
    ],
)
def test_other_sites_cannot_drive_it(server, headers):
    assert server.post("/say", SHORT, **headers)[0] == 403
    assert server.ask("GET", "/sound", **headers)[0] == 403
    assert not server.status()["speaking"]


def test_an_allowed_site_can_and_any_may_show_the_picture(server):
    origin = "http://localhost:3000"
    preflight = server.open("OPTIONS", "/say", Origin=origin)
    assert preflight.getheader("Access-Control-Allow-Origin") == origin
    assert server.post("/say", SHORT, Origin=origin)[0] == 200
    picture = server.open("GET", "/face.jpg", Sec_Fetch_Site="cross-site")
    assert (picture.status, picture.getheader("Access-Control-Allow-Origin")) == (200, None)


def test_a_token_guards_everything_but_the_page(locked):
    assert locked.open("GET", "/").status == 200
    for path in ("/status", "/events", "/sound", "/face.mjpg", "/face.jpg?token=s%C3%A9same"):
        assert locked.ask("GET", path)[0] == 401
    assert locked.post("/say", SHORT, Authorization="Bearer open")[0] == 401
    assert locked.post("/say", SHORT, Authorization="Bearer sesame", Host="pi.example")[0] == 200
    assert locked.post("/say?token=sesame", SHORT)[0] == 200


def test_it_refuses_to_start_unsafely_or_on_a_busy_port(cli, monkeypatch, request):
    busy = socket.create_server(("127.0.0.1", 0))
    request.addfinalizer(busy.close)
    monkeypatch.delenv("TALKHEAD_TOKEN", raising=False)
    for options, cause in (
        (("--host", "0.0.0.0"), "needs a token"),
        (("--host", ""), "needs a token"),
        (("--token", ""), "not empty"),
        (("--allow-origin", "*"), "not an origin"),
        (("--port", busy.getsockname()[1], "--size", "32x40"), "already in use"),
    ):
        status, _, message = cli("serve", "--mute", *options)
        assert status == 2
        assert cause in message


def test_a_malformed_request_is_refused_quietly(server):
    with server.raw(b"\x16\x03\x01 nonsense\r\n\r\n") as connection:
        assert b" 400 " in connection.recv(100)
    assert server.status()["size"] == [240, 300]


def test_a_wrong_address_or_method_is_told_the_right_one(server):
    assert "/interrupt" in str(server.ask("POST", "/stop"))
    assert "takes POST" in str(server.ask("GET", "/interrupt"))
