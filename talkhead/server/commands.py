"""All that a client can ask of the head but speech, by POST or over the WebSocket."""

from talkhead.playback.head import Head
from talkhead.server.clients import Json, describe
from talkhead.server.fields import Fields

COMMANDS = {
    "interrupt": (),
    "expression": ("name", "amount"),
    "state": ("name",),
    "look": ("x", "y"),
    "nod": (),
    "shake": (),
    "laugh": (),
}
"""The fields that each takes."""


def carry_out(head: Head, command: str, fields: Fields) -> Json:
    """Obey one of COMMANDS, and give the answer."""
    name = (fields.text("name") or "").strip()
    match command:
        case "interrupt":
            event = head.interrupt()
            return {"interrupted": event and describe(event)}
        case "expression":
            head.express(name, fields.number("amount", 1))
            return {"expression": head.expression}
        case "state":
            head.set_state(name)
            return {"state": head.state}
        case "look" if "x" in fields or "y" in fields:
            head.look(x := fields.number("x", 0), y := fields.number("y", 0))
            return {"look": [x, y]}
        case "look":
            head.look(None)
            return {"look": None}
        case "nod":
            head.nod()
        case "shake":
            head.shake()
        case "laugh":
            head.laugh()
    return {}
