"""Tables as downloads."""

import io
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from anyio import from_thread
from fastapi.responses import StreamingResponse

from eigenwalker.exports.formats import FORMATS, Format, find_format
from eigenwalker.tabular.table import Table
from eigenwalker.web.replies import attachment
from eigenwalker.web.worker import in_worker

CHUNK_BYTES = 1 << 18
TABLE_TYPES = [each.media_type for each in FORMATS.values()]
# The other formats bring libraries that would stay in the server's memory.
LIGHT_FORMATS = ("csv", "json", "zip")


def _written(table: Table, chosen: Format) -> bytes:
    chosen.write(table, file := io.BytesIO())
    return file.getvalue()


def table_response(table: Table, format: str = "csv") -> StreamingResponse:
    """For a table that fits in memory. Blocks while it writes, so call it from a `def` route.

    The file is complete before the first byte is sent: a failure is an error reply and never a short file,
    and a slow download holds no database connection.
    """
    chosen = find_format(format)
    if chosen.extension in LIGHT_FORMATS:
        content = _written(table, chosen)
    else:
        picklable = replace(table, rows=partial(iter, list(table.rows())))
        content = from_thread.run(in_worker, partial(_written, picklable, chosen))
    return file_response(
        io.BytesIO(content), file_name(table.name, chosen.extension, table.simulated), chosen.media_type
    )


def file_name(stem: str, extension: str, simulated: bool) -> str:
    return f"eigenwalker-{'simulated-' if simulated else ''}{stem}.{extension}"


def open_temporary(path: Path) -> IO[bytes]:
    """A file that outlasts its folder. Windows cannot unlink an open file, but deletes it as it closes."""
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_TEMPORARY", 0)))


def file_response(file: IO[bytes], name: str, media_type: str) -> StreamingResponse:
    """Sends the file and closes it."""

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            while chunk := file.read(CHUNK_BYTES):
                yield chunk

    headers = {
        **attachment(name),
        "Content-Length": str(file.seek(0, 2)),
        "Cache-Control": "no-store",
    }
    return StreamingResponse(chunks(), media_type=media_type, headers=headers)
