"""What holds for every request and reply, whichever route answers."""

from itertools import chain

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eigenwalker.web.language import Choice, current_choice
from eigenwalker.web.replies import json_reply

MAX_ADDRESS_BYTES = 8 * 1024
MAX_HEADER_BYTES = 64 * 1024
MAX_BODY_BYTES = 256 * 1024
# Other sites' experiments fetch from here, and must be able to read a refusal too.
OPEN_PATH = "/api/v1/render"
_ANY_BODY = "eigenwalker.any_body"

_ALWAYS = [(b"x-content-type-options", b"nosniff"), (b"referrer-policy", b"same-origin")]
_UNLESS_SET = {
    b"cache-control": b"no-store",
    b"content-security-policy": b"default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
}


def lift_body_limit(scope: Scope) -> None:
    """For a route that streams its body and has a limit of its own."""
    scope[_ANY_BODY] = True


def _limited(scope: Scope, receive: Receive) -> Receive:
    """Starlette's own limit answers in plain text, whatever the application's handlers say."""
    declared, received = int(dict(scope["headers"]).get(b"content-length", 0)), 0

    def check(size: int) -> None:
        if size > MAX_BODY_BYTES and _ANY_BODY not in scope:
            # FastAPI lets no other kind of exception out of its reading of a body.
            raise HTTPException(413, f"A request's body may hold at most {MAX_BODY_BYTES // 1024} kB.")

    async def receive_limited() -> Message:
        nonlocal received
        check(declared)
        message = await receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    return receive_limited


def _refusal(scope: Scope) -> ASGIApp | None:
    path, query = scope["path"], scope["query_string"]
    if len(path) + len(query) > MAX_ADDRESS_BYTES:
        status, detail = 414, f"An address may hold at most {MAX_ADDRESS_BYTES // 1024} kB."
    elif sum(map(len, chain.from_iterable(scope["headers"]))) > MAX_HEADER_BYTES:
        status, detail = 431, f"A request's headers may hold at most {MAX_HEADER_BYTES // 1024} kB."
    # Postgres cannot even look for text that holds a NUL.
    elif "\0" in path or b"%00" in query:
        status, detail = 400, "The address must not hold a NUL character."
    else:
        return None
    return json_reply({"detail": detail, "field": None}, status)


class Guard:
    def __init__(self, app: ASGIApp, root_path: str) -> None:
        self._app = app
        self._root_path = root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        choice = Choice(scope)
        current_choice.set(choice)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                given = dict(message["headers"])
                defaults = (header for header in _UNLESS_SET.items() if header[0] not in given)
                message["headers"] = [*message["headers"], *_ALWAYS, *defaults]
                if scope["path"] == self._root_path + OPEN_PATH:
                    message["headers"].append((b"access-control-allow-origin", b"*"))
                if choice.was_used:
                    MutableHeaders(scope=message).add_vary_header("Accept-Language")
            await send(message)

        # A proxy may pass the site's prefix on or strip it.
        scope["root_path"] = self._root_path
        if not f"{scope['path']}/".startswith(f"{self._root_path}/"):
            scope["path"] = self._root_path + scope["path"]

        app = _refusal(scope) or self._app
        await app(scope, _limited(scope, receive), send_guarded)
