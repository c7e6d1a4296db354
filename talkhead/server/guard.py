"""Who may ask: this computer's own programs, or whoever has the token; never another site."""

import hmac
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from talkhead.errors import TalkheadError, printable

PAGE_PATHS = ("/", "/page.css", "/page.js", "/connection.js", "/stage.js", "/sound.js")
"""These hold nothing private, and need no token."""
PICTURE_PATHS = ("/face.mjpg", "/face.jpg")
"""Any page may show these in an <img>, which it cannot read."""


def is_loopback(host: str | None) -> bool:
    """Whether a name can only ever mean this computer."""
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


class Guard:
    """Checks each request. `origins` are other sites whose pages may use the server."""

    def __init__(self, host: str, token: str | None, origins: Iterable[str] = ()) -> None:
        if token is not None and not (token and token.isascii() and token.isprintable()):
            raise TalkheadError("The token must be plain ASCII text, and not empty.")
        if token is None and not is_loopback(host):
            raise TalkheadError(
                f"Other computers can reach '{printable(host, 80)}', so it needs a token. "
                "Set TALKHEAD_TOKEN, or give --token."
            )
        self._token = token
        self._origins = {_checked_origin(origin) for origin in origins}

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Refuse the request, or pass it on."""
        # A site can point its own name at 127.0.0.1, and would then count as the same origin.
        if self._token is None and not is_loopback(_host_name(request)):
            raise web.HTTPForbidden(text="Use the name localhost, or start with a token.")
        if self._from_other_site(request):
            raise web.HTTPForbidden(text="Pages of other sites need --allow-origin.")
        if request.method == "OPTIONS":
            return web.Response(status=204)
        if request.path not in PAGE_PATHS and (problem := self._token_problem(request)):
            raise web.HTTPUnauthorized(text=problem, headers={"WWW-Authenticate": "Bearer"})
        return await handler(request)

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        """Tell browsers what they may do with a response."""
        framers = " ".join(["'self'", *sorted(self._origins)])
        policy = f"default-src 'self'; img-src 'self' data:; frame-ancestors {framers}"
        response.headers.update(
            {
                "Cache-Control": "no-store",
                "Content-Security-Policy": policy,
                "Referrer-Policy": "same-origin",
                "X-Content-Type-Options": "nosniff",
            }
        )
        if (origin := request.headers.get("Origin")) in self._origins:
            response.headers["Access-Control-Allow-Origin"] = origin
            response.headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"

    def _from_other_site(self, request: web.Request) -> bool:
        origin = request.headers.get("Origin")
        if origin is not None:
            own = origin.partition("://")[2].lower() == request.host.lower()
            return not own and origin not in self._origins
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        return foreign and request.path not in (*PAGE_PATHS, *PICTURE_PATHS)

    def _token_problem(self, request: web.Request) -> str | None:
        if self._token is None:
            return None
        scheme, _, bearer = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            given, wanted, hint = bearer.strip(), self._token, ""
        else:
            # A + that was pasted into an address arrives as a space.
            given = request.query.get("token", "").replace("+", " ")
            wanted = self._token.replace("+", " ")
            hint = " In an address, write its & as %26, # as %23 and % as %25."
        if not given:
            return (
                "This server needs its token. End the address with ?token=TOKEN (or &token=TOKEN "
                "if it has a ? already), or send 'Authorization: Bearer TOKEN'."
            )
        is_right = given.isascii() and hmac.compare_digest(given, wanted)
        return None if is_right else f"The token is wrong.{hint}"


def _host_name(request: web.Request) -> str | None:
    try:
        return request.url.host
    except ValueError:
        return None


def _checked_origin(origin: str) -> str:
    try:
        parts = urlsplit(origin.lower())
        if parts.scheme in ("http", "https") and parts.hostname and "*" not in parts.netloc:
            return f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise TalkheadError(
        f"'{printable(origin, 80)}' is not an origin. Write it like http://localhost:3000."
    )
