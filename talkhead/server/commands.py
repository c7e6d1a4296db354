"""All that a client can ask of the head but speech, by POST or over the WebSocket."""

from collections.abc import Callable

from talkhead.playback.head import Head
from talkhead.server.clients import Json, describe
from talkhead.server.fields import Fields


def _interrupt(head: Head, _fields: Fields) -> Json:
    event = head.interrupt()
    return {"interrupted": event and describe(event)}


def _express(head: Head, fields: Fields) -> Json:
    head.express((fields.text("name") or "").strip(), fields.number("amount", 1))
    return {"expression": head.expression}


def _set_state(head: Head, fields: Fields) -> Json:
    head.set_state((fields.text("name") or "").strip())
    return {"state": head.state}


def _look(head: Head, fields: Fields) -> Json:
    if "x" not in fields and "y" not in fields:
        head.look(None)
        return {"look": None}
    x, y = fields.number("x", 0), fields.number("y", 0)
    head.look(x, y)
    return {"look": [x, y]}


def _nod(head: Head, _fields: Fields) -> Json:
    head.nod()
    return {}


def _shake(head: Head, _fields: Fields) -> Json:
    head.shake()
    return {}


COMMANDS: dict[str, tuple[tuple[str, ...], Callable[[Head, Fields], Json]]] = {
    "interrupt": ((), _interrupt),
    "expression": (("name", "amount"), _express),
    "state": (("name",), _set_state),
    "look": (("x", "y"), _look),
    "nod": ((), _nod),
    "shake": ((), _shake),
}
"""By name, the fields that each takes and the function that carries it out."""
