"""Password hashes, by Argon2id."""

import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from eigenwalker.errors import InvalidInputError, UnavailableError

MIN_LENGTH = 10
MAX_LENGTH = 1024
MAX_WAITING = 12

_hasher = PasswordHasher(time_cost=3, memory_cost=32 * 1024, parallelism=1)
_places = threading.BoundedSemaphore(MAX_WAITING)
_hashing = threading.Lock()


@contextmanager
def _turn() -> Iterator[None]:
    """One hash at a time bounds the memory, and a short queue leaves threads for other requests."""
    if not _places.acquire(blocking=False):
        raise UnavailableError("Too many people are signing in at once; please try again.")
    try:
        with _hashing:
            yield
    finally:
        _places.release()


def _normal(password: str) -> str:
    # Keyboards differ in how they compose accents.
    return unicodedata.normalize("NFKC", password)


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise InvalidInputError(
            f"The password must have {MIN_LENGTH} to {MAX_LENGTH} characters.", field="password"
        )
    with _turn():
        return _hasher.hash(_normal(password))


def matches(stored_hash: str | None, password: str) -> bool:
    """Takes as long without a stored hash, so that timing does not tell which names exist."""
    with _turn():
        if stored_hash is None:
            _hasher.hash(password)
            return False
        try:
            return _hasher.verify(stored_hash, _normal(password))
        except VerifyMismatchError:
            return False
