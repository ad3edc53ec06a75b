"""A load generator for loopback, light enough to share two cores with the server."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import httptools
import numpy as np
import orjson
import uvloop

CONNECTIONS = 64
Result = TypeVar("Result")


@dataclass
class Reply:
    status: int
    headers: dict[bytes, bytes]
    body: bytes

    def json(self) -> Any:
        return orjson.loads(self.body)


class Connection(asyncio.Protocol):
    """One kept-alive HTTP connection to this machine."""

    def __init__(self) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._transport: Any = None
        self._waiting: asyncio.Future[Reply] | None = None
        self._headers: dict[bytes, bytes] = {}
        self._body: list[bytes] = []

    @classmethod
    async def open(cls, port: int) -> Self:
        transport, connection = await asyncio.get_running_loop().create_connection(cls, "127.0.0.1", port)
        connection._transport = transport
        return connection

    def close(self) -> None:
        self._transport.close()

    async def request(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """`body` is sent as JSON unless it is bytes. A status of 400 or more raises."""
        content = b"" if body is None else body if isinstance(body, bytes) else orjson.dumps(body)
        fields = {"Host": "127.0.0.1", "Content-Type": "application/json", "Content-Length": len(content)}
        head = "".join(f"{name}: {value}\r\n" for name, value in {**fields, **(headers or {})}.items())
        if self._transport.is_closing():
            raise ConnectionError("The server closed the connection.")
        self._waiting = asyncio.get_running_loop().create_future()
        self._transport.write(f"{method} {path} HTTP/1.1\r\n{head}\r\n".encode() + content)
        reply = await self._waiting
        if reply.status >= 400:
            raise RuntimeError(f"{method} {path} answered {reply.status}: {reply.body[:200]!r}")
        return reply

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._waiting is not None and not self._waiting.done():
            self._waiting.set_exception(ConnectionError("The server closed the connection."))

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers[name.lower()] = value

    def on_body(self, body: bytes) -> None:
        self._body.append(body)

    def on_message_complete(self) -> None:
        if self._waiting is not None and not self._waiting.done():
            self._waiting.set_result(
                Reply(self._parser.get_status_code(), self._headers, b"".join(self._body))
            )
        self._headers, self._body = {}, []


@dataclass(frozen=True)
class Measured:
    count: int
    per_second: float
    p99_ms: float


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def run(work: Coroutine[Any, Any, Result]) -> Result:
    return uvloop.run(work)


async def saturate(
    port: int, job: Callable[[Connection, int], Awaitable[object]], seconds: float, most: int = 10**9
) -> Measured:
    """Repeats `job(connection, number)` on every connection, for `seconds` or `most` jobs."""
    numbers = iter(range(most))
    durations: list[float] = []

    async def repeat(connection: Connection) -> None:
        while (began := time.perf_counter()) < start + seconds and (
            number := next(numbers, None)
        ) is not None:
            await job(connection, number)
            durations.append(time.perf_counter() - began)
        connection.close()

    connections = [await Connection.open(port) for _ in range(CONNECTIONS)]
    start = time.perf_counter()
    async with asyncio.timeout(seconds + 120):
        await asyncio.gather(*map(repeat, connections))
    per_second = len(durations) / (time.perf_counter() - start)
    return Measured(len(durations), per_second, 1000 * float(np.percentile(durations, 99)))
