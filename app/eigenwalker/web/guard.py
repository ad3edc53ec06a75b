"""What holds for every request and reply, whichever route answers."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eigenwalker.web.replies import json_reply

_ALWAYS = [(b"x-content-type-options", b"nosniff"), (b"referrer-policy", b"same-origin")]
_UNLESS_SET = {
    b"cache-control": b"no-store",
    b"content-security-policy": b"default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
}


class Guard:
    def __init__(self, app: ASGIApp, root_path: str) -> None:
        self._app = app
        self._root_path = root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                given = dict(message["headers"])
                defaults = (header for header in _UNLESS_SET.items() if header[0] not in given)
                message["headers"] = [*message["headers"], *_ALWAYS, *defaults]
            await send(message)

        # A proxy may pass the site's prefix on or strip it.
        scope["root_path"] = self._root_path
        if not f"{scope['path']}/".startswith(f"{self._root_path}/"):
            scope["path"] = self._root_path + scope["path"]

        app = self._app
        # Postgres cannot even look for text that holds a NUL.
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            app = json_reply({"detail": "The address must not hold a NUL character.", "field": None}, 400)
        await app(scope, receive, send_guarded)
