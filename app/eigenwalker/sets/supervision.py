"""Runs each upload's build in a process of its own, one at a time, and keeps its state up to date."""

import logging
import os
import pickle
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import orjson

from eigenwalker import mocap
from eigenwalker.db.database import Database
from eigenwalker.errors import EigenwalkerError, UnavailableError
from eigenwalker.sets import archive
from eigenwalker.sets.building import Recipe
from eigenwalker.sets.changes import add_set
from eigenwalker.sets.uploads import Upload, add_upload, renew, uploads_folder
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
    recipe: Recipe,
    options: mocap.Options,
) -> Upload:
    """Returns at once, and closes `zip_file` when the build ends."""
    zip_file.flush()
    archive.check(zip_file.fileno())
    upload = add_upload(database, owner_id, name)
    job = _Job(
        database, settings, owner_id, upload, zip_file, orjson.dumps({"recipe": recipe, "options": options})
    )
    threading.Thread(target=job.run, daemon=True).start()
    return upload


class _UnwantedError(Exception):
    """The upload was deleted."""


def _listen(stream: IO[bytes], news: dict[str, Any]) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            news.update(pickle.load(stream))


@dataclass(frozen=True)
class _Job:
    database: Database
    settings: Settings
    owner_id: int
    upload: Upload
    zip_file: IO[bytes]
    order: bytes

    def run(self) -> None:
        try:
            with self.zip_file, self._in_turn():
                news = self._build()
            problems = [] if self._store(news) else news.get("problems", [CRASHED])
        except _UnwantedError:
            return
        except EigenwalkerError as error:
            problems = [str(error)]
        except Exception:
            logger.exception("A build failed.")
            problems = [CRASHED]
        if problems:
            with suppress(_UnwantedError):
                self._renew(state="failed", problems=problems)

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
        folder = uploads_folder(self.settings) / self.upload.id
        command = [sys.executable, "-P", "-m", "eigenwalker.sets.worker", str(folder), self.order.decode()]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        deadline = time.monotonic() + MAX_BUILD_S
        news: dict[str, Any] = {"files_done": 0, "files_total": 0}
        with subprocess.Popen(
            command, stdin=self.zip_file, stdout=subprocess.PIPE, env=environment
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
                shutil.rmtree(folder, ignore_errors=True)
        return news

    def _store(self, news: dict[str, Any]) -> bool:
        if "result" not in news:
            return False
        walker_set, people, log = news["result"]
        with self.database.write() as connection:
            add_set(connection, self.upload.name, self.owner_id, walker_set, people, log)
            if not renew(connection, self.upload.id, state="done", set_id=walker_set.digest):
                raise _UnwantedError
        return True
