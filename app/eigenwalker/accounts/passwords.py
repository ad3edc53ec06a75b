"""Password hashes, by Argon2id."""

import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from eigenwalker.errors import InvalidInputError

MIN_LENGTH = 10
MAX_LENGTH = 1024

_hasher = PasswordHasher(time_cost=3, memory_cost=32 * 1024, parallelism=1)


def _normal(password: str) -> str:
    # Keyboards differ in how they compose accents.
    return unicodedata.normalize("NFKC", password)


def hash_password(password: str) -> str:
    if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
        raise InvalidInputError(
            f"The password must have {MIN_LENGTH} to {MAX_LENGTH} characters.", field="password"
        )
    return _hasher.hash(_normal(password))


def matches(stored_hash: str | None, password: str) -> bool:
    """Takes as long without a stored hash, so that timing does not tell which names exist."""
    if stored_hash is None:
        _hasher.hash(password)
        return False
    try:
        return _hasher.verify(stored_hash, _normal(password))
    except VerifyMismatchError:
        return False
