"""Runs each upload's build in a process of its own, one at a time, and keeps its state up to date."""

import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import IO, Any

from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError, EigenwalkerError, UnavailableError
from eigenwalker.sets import archive
from eigenwalker.sets.changes import add_set, new_name
from eigenwalker.sets.staging import Staged, UploadOrder, awaiting_review
from eigenwalker.sets.uploads import WAITING, Upload, add_upload, renew, uploads_folder
from eigenwalker.settings import Settings

logger = logging.getLogger(__name__)

RENEW_EVERY_S = 0.5
MAX_BUILD_S = 3600
LOWEST_PRIORITY = 19
CRASHED = "The build stopped unexpectedly, perhaps for lack of memory: try again, or with fewer files."

_turn = threading.Lock()


def start_build(
    database: Database,
    settings: Settings,
    owner_id: int,
    name: str,
    zip_file: IO[bytes],
    order: UploadOrder,
) -> Upload:
    """Returns at once, and closes `zip_file` once it is unpacked."""
    zip_file.flush()
    archive.check(zip_file.fileno())
    upload = add_upload(database, owner_id, name)
    staged = Staged(uploads_folder(settings) / upload.id)
    staged.folder.mkdir(mode=0o700)
    staged.save_order(order)
    threading.Thread(target=_Job(database, owner_id, upload, staged, zip_file).run, daemon=True).start()
    return upload


def accept_review(
    database: Database, settings: Settings, owner_id: int, upload_id: str, revision: str
) -> None:
    """Builds the set as the review showed it at `revision`."""
    with database.write() as connection:
        upload, staged = awaiting_review(connection, settings, owner_id, upload_id)
        if (order := staged.order).revision != revision:
            raise ConflictError(
                "The review was changed in another tab: look at it again, then build the set."
            )
        new_name(connection, upload.name, owner_id)
        staged.save_order(order.model_copy(update={"accepted": True}))
        renew(connection, upload_id, **WAITING)
    threading.Thread(target=_Job(database, owner_id, upload, staged, None).run, daemon=True).start()


class _UnwantedError(Exception):
    """The upload was deleted."""


def _listen(stream: IO[bytes], news: dict[str, Any]) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            news.update(pickle.load(stream))


@dataclass(frozen=True)
class _Job:
    database: Database
    owner_id: int
    upload: Upload
    staged: Staged
    zip_file: IO[bytes] | None

    def run(self) -> None:
        try:
            with self.zip_file or nullcontext(), self._in_turn():
                news = self._build()
            if "result" in news:
                self._store(news)
                return
        except _UnwantedError:
            news = {}
        except EigenwalkerError as error:
            news = {"problems": [str(error)]}
        except Exception:
            logger.exception("A build failed.")
            news = {}
        # A build that fails after its review returns there, to be corrected without another upload.
        waits = news.get("review") or self.zip_file is None
        with suppress(_UnwantedError):
            if waits:
                self._renew(state="review", problems=news.get("problems", [CRASHED]))
                return
            self.staged.erase()
            self._renew(state="failed", problems=news.get("problems", [CRASHED]))
        self.staged.erase()

    def _renew(self, **values: Any) -> None:
        # A database that is away for a moment is no reason to give up.
        with suppress(UnavailableError), self.database.write() as connection:
            if not renew(connection, self.upload.id, **values):
                raise _UnwantedError

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        while not _turn.acquire(timeout=4 * RENEW_EVERY_S):
            self._renew()
        try:
            yield
        finally:
            _turn.release()

    def _build(self) -> dict[str, Any]:
        """The last that the worker said on each subject."""
        self._renew(state="building")
        command = [sys.executable, "-P", "-m", "eigenwalker.sets.worker", str(self.staged.folder)]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        deadline = time.monotonic() + MAX_BUILD_S
        news: dict[str, Any] = {"files_done": 0, "files_total": 0}
        with subprocess.Popen(
            command, stdin=self.zip_file or subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment
        ) as worker:
            listener = threading.Thread(target=_listen, args=(worker.stdout, news), daemon=True)
            listener.start()
            try:
                if sys.platform != "win32":
                    os.setpriority(os.PRIO_PROCESS, worker.pid, LOWEST_PRIORITY)
                while listener.is_alive():
                    listener.join(RENEW_EVERY_S)
                    self._renew(files_done=news["files_done"], files_total=news["files_total"])
                    if time.monotonic() > deadline:
                        raise UnavailableError(f"The build took more than {MAX_BUILD_S // 60} minutes.")
            finally:
                worker.kill()
                worker.wait()
                listener.join()
        return news

    def _store(self, news: dict[str, Any]) -> None:
        walker_set, people, log = news["result"]
        with self.database.write() as connection:
            add_set(connection, self.upload.name, self.owner_id, walker_set, people, log)
            if not renew(connection, self.upload.id, state="done", set_id=walker_set.digest):
                raise _UnwantedError
            self.staged.erase()
