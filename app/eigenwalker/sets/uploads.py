"""The state of each uploaded zip. It is in the database, so that any worker of any server can show it."""

import secrets
import shutil
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from eigenwalker.db.database import Database
from eigenwalker.db.schema import now
from eigenwalker.db.tables.sets import set_uploads
from eigenwalker.errors import ConflictError, NotFoundError, RateLimitedError
from eigenwalker.sets.changes import new_name
from eigenwalker.settings import Settings
from eigenwalker.text import fold

UploadState = Literal["waiting", "building", "review", "done", "failed"]
UNDER_WAY: tuple[UploadState, ...] = ("waiting", "building")
HAS_FILES: tuple[UploadState, ...] = (*UNDER_WAY, "review")
WAITING = {"state": "waiting", "problems": None, "files_done": 0, "files_total": 0}
MAX_UNDER_WAY = 3
SILENT_FOR_TOO_LONG = timedelta(seconds=45)
REVIEW_HOURS = 24
EXPIRED = f"The upload was not reviewed within {REVIEW_HOURS} hours, and has been erased."
INTERRUPTED = "The server stopped before the set was built: upload the zip again."


@dataclass(frozen=True)
class Upload:
    """`problems` say why it failed or awaits a review: first in general, then one by one."""

    id: str
    name: str
    state: UploadState
    files_done: int
    files_total: int
    problems: list[str]
    set_id: str | None
    created_at: datetime


def _is_alive() -> ColumnElement[bool]:
    state, alive_at = set_uploads.c["state", "alive_at"]
    running = state.in_(UNDER_WAY) & (alive_at > now() - SILENT_FOR_TOO_LONG)
    return running | ((state == "review") & (alive_at > now() - timedelta(hours=REVIEW_HOURS)))


def list_uploads(connection: Connection, owner_id: int) -> list[Upload]:
    query = select(set_uploads, _is_alive().label("alive")).where(set_uploads.c.owner_id == owner_id)
    uploads = []
    for row in connection.execute(query.order_by(set_uploads.c.created_at.desc())):
        crashed = row.state in HAS_FILES and not row.alive
        state: UploadState = "failed" if crashed else row.state
        problems = [EXPIRED if row.state == "review" else INTERRUPTED] if crashed else row.problems or []
        uploads.append(
            Upload(
                row.id, row.name, state, row.files_done, row.files_total, problems, row.set_id, row.created_at
            )
        )
    return uploads


def find_upload(connection: Connection, owner_id: int, upload_id: str) -> Upload:
    for upload in list_uploads(connection, owner_id):
        if upload.id == upload_id:
            return upload
    raise NotFoundError("There is no such upload.")


def check_new_upload(connection: Connection, owner_id: int, name: str) -> str:
    """The name as it will be stored, if the researcher may start another build under it."""
    name = new_name(connection, name, owner_id)
    under_way = [upload for upload in list_uploads(connection, owner_id) if upload.state in HAS_FILES]
    if any(fold(upload.name) == fold(name) for upload in under_way):
        raise ConflictError(f"A set named {name!r} is already being built or reviewed.", field="name")
    if len(under_way) >= MAX_UNDER_WAY:
        raise RateLimitedError(f"{MAX_UNDER_WAY} of your uploads are being built or reviewed: finish one.")
    return name


def add_upload(database: Database, owner_id: int, name: str) -> Upload:
    upload_id = secrets.token_hex(12)
    with database.write() as connection:
        row = {"id": upload_id, "owner_id": owner_id, "name": check_new_upload(connection, owner_id, name)}
        times = {"created_at": now(), "alive_at": now()}
        connection.execute(insert(set_uploads).values(row | times | WAITING))
        return find_upload(connection, owner_id, upload_id)


def renew(connection: Connection, upload_id: str, **values: Any) -> bool:
    """Records a sign of life with any new `values`. False if the upload was deleted or given up for dead."""
    statement = update(set_uploads).where(set_uploads.c.id == upload_id, _is_alive())
    return bool(connection.execute(statement.values(alive_at=now(), **values)).rowcount)


def delete_upload(database: Database, settings: Settings, owner_id: int, upload_id: str) -> None:
    """A build under way notices and stops. A set that is already built stays."""
    with database.write() as connection:
        find_upload(connection, owner_id, upload_id)
        connection.execute(delete(set_uploads).where(set_uploads.c.id == upload_id))
    shutil.rmtree(uploads_folder(settings) / upload_id, ignore_errors=True)


def uploads_folder(settings: Settings) -> Path:
    folder = settings.data_dir / "uploads"
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def remove_leftovers(database: Database, settings: Settings) -> None:
    """Removes the unpacked recordings of expired reviews, and of builds that a crash or a power cut ended."""
    # Listed first: a folder is made only after its row, so none can be new and yet seem dead.
    if folders := list(settings.data_dir.glob("uploads/*/")):
        with database.read() as connection:
            alive = set(connection.scalars(select(set_uploads.c.id).where(_is_alive())))
        for folder in folders:
            if folder.name not in alive:
                shutil.rmtree(folder, ignore_errors=True)
