"""Tables as downloads."""

import tempfile
from collections.abc import Iterator
from typing import IO

from fastapi.responses import StreamingResponse

from eigenwalker.exports.formats import find_format
from eigenwalker.exports.tables import Table
from eigenwalker.web.replies import attachment

CHUNK_BYTES = 1 << 20


def table_response(table: Table, format: str = "csv") -> StreamingResponse:
    """Blocks while it writes, so call it from a `def` route.

    The file is complete before the first byte is sent: a failure is an error reply and never a short file,
    and a slow download holds no database connection.
    """
    chosen = find_format(format)
    file = tempfile.SpooledTemporaryFile(CHUNK_BYTES)  # noqa: SIM115 - the response closes it.
    try:
        chosen.write(table, file)
    except BaseException:
        file.close()
        raise
    return file_response(file, file_name(table.name, chosen.extension, table.simulated), chosen.media_type)


def file_name(stem: str, extension: str, simulated: bool) -> str:
    return f"eigenwalker-{'simulated-' if simulated else ''}{stem}.{extension}"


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
