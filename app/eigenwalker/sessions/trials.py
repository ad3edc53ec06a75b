"""A session's trials, fixed when it starts and stored as six bytes each."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

_LAYOUT = struct.Struct("<HhB?")


class Trial(NamedTuple):
    walker: int  # The position in the session's set.
    view: int  # Degrees from frontal.
    scale: int = 0
    practice: bool = False


def pack_trials(trials: Iterable[Trial]) -> bytes:
    return b"".join(_LAYOUT.pack(*trial) for trial in trials)


def unpack_trials(packed: bytes) -> list[Trial]:
    return list(map(Trial._make, _LAYOUT.iter_unpack(packed)))


def trial_at(packed: bytes, number: int) -> Trial:
    return Trial._make(_LAYOUT.unpack_from(packed, number * _LAYOUT.size))
