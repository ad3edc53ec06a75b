"""Researchers' exports as downloads."""

import logging.config
import multiprocessing
import tempfile
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO

from anyio import to_thread
from fastapi.responses import StreamingResponse
from sqlalchemy import URL, select

from eigenwalker.db.database import Database
from eigenwalker.db.tables.sessions import ratings
from eigenwalker.errors import EigenwalkerError, UnavailableError
from eigenwalker.exports.pooled.export import Export
from eigenwalker.web.context import Site
from eigenwalker.web.downloads import LIGHT_FORMATS, file_name, file_response, open_temporary
from eigenwalker.web.logs import LOG_CONFIG
from eigenwalker.web.worker import Turns

FEW_RATINGS = 5000

_turns = Turns("exports", at_once=2)


async def export_response(site: Site, export: Export) -> StreamingResponse:
    """The file is complete before its first byte is sent, so a failure is never a short file."""
    file = await to_thread.run_sync(_exported, site, export, limiter=_turns.next())
    name = file_name(export.content, export.file_format.extension, site.simulated)
    return file_response(file, name, export.file_format.media_type)


def _exported(site: Site, export: Export) -> IO[bytes]:
    """An open file without a name, which is gone however the download ends."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        _save(site.database, export, path := Path(scratch, "export"))
        return open_temporary(path)


def _save(database: Database, export: Export, path: Path) -> None:
    """Long work gets a process: in a thread it would hold the interpreter's lock against people who rate."""
    with database.read() as connection:
        few = connection.scalar(select(ratings.c.trial).offset(FEW_RATINGS).limit(1)) is None
    if few and export.file_format.extension in LIGHT_FORMATS:
        export.save(database, path)
        return
    spawn = multiprocessing.get_context("spawn")
    receiver, sender = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_save_alone, args=(database.engine.url, export, path, sender), daemon=True)
    with receiver:
        with sender:
            process.start()
        try:
            refusal = receiver.recv()
        except EOFError:
            refusal = UnavailableError("The export stopped early; the server may be short of memory or disk.")
    process.join()
    if refusal:
        raise refusal


def _save_alone(url: URL, export: Export, path: Path, sender: Connection) -> None:
    try:
        with closing(Database(url)) as database:
            export.save(database, path)
    except EigenwalkerError as refusal:
        sender.send(refusal)
    except Exception:
        logging.config.dictConfig(LOG_CONFIG)
        logging.exception("An export failed.")
    else:
        sender.send(None)
