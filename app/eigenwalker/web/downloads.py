"""Tables and figures as downloads.

A file is complete before its first byte is sent: a failure is an error reply and never a short file, and a
slow download holds no database connection.
"""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import IO

from anyio import from_thread
from fastapi import Request
from fastapi.responses import StreamingResponse

from eigenwalker.exports.formats import FORMATS, find_format
from eigenwalker.jobs import CHUNK_BYTES, write_bytes
from eigenwalker.render.figures import MEDIA_TYPES
from eigenwalker.tabular.table import Table
from eigenwalker.web.context import site_of
from eigenwalker.web.replies import attachment
from eigenwalker.web.work import run_job

TABLE_TYPES = [each.media_type for each in FORMATS.values()]
# The other formats bring libraries that would stay in the server's memory.
LIGHT_FORMATS = ("csv", "json", "zip")


def table_response(request: Request, table: Table, format: str = "csv") -> StreamingResponse:
    """For a table that fits in memory. Blocks while it writes, so call it from a `def` route."""
    chosen = find_format(format)
    file: IO[bytes]
    if chosen.extension in LIGHT_FORMATS:
        chosen.write(table, file := io.BytesIO())
    else:
        picklable = replace(table, rows=partial(iter, list(table.rows())))
        file = from_thread.run(run_job, request, partial(chosen.write, picklable))
    return file_response(file, file_name(table.name, chosen.extension, table.simulated), chosen.media_type)


async def figure_response(
    request: Request, render: Callable[[], bytes], name: str, format: str
) -> StreamingResponse:
    file = await run_job(request, partial(write_bytes, render))
    return file_response(file, file_name(name, format, site_of(request).simulated), MEDIA_TYPES[format])


def file_name(stem: str, extension: str, simulated: bool) -> str:
    return f"eigenwalker-{'simulated-' if simulated else ''}{stem}.{extension}"


def file_response(file: IO[bytes], name: str | None, media_type: str) -> StreamingResponse:
    """Sends the file and closes it. Without a name, a browser shows it."""

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            while chunk := file.read(CHUNK_BYTES):
                yield chunk

    headers = {"Content-Length": str(file.seek(0, 2)), **(attachment(name) if name else {})}
    return StreamingResponse(chunks(), media_type=media_type, headers=headers)
