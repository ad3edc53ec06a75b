"""A set of walkers. It never changes, so the hash of its content is its identity."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
import orjson

from eigenwalker.arrays import Floats
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.notebook import animation, walking

BUILT_IN_FILE = Path(__file__).with_name("built_in.json")
FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Walker:
    """One walker: 226 `coefficients`, and what is known about the walk and the person."""

    id: str
    coefficients: Floats
    speed_m_s: float | None = None
    source: str = ""
    attributes: Mapping[str, str | float] = field(default_factory=dict)

    def _repr_html_(self) -> str:
        return animation({"": walking(self.coefficients)})


def values_by_attribute(walkers: Sequence[Walker]) -> dict[str, list[str | float | None]]:
    """One value a walker, None where it is unknown, with the attributes in order of first appearance."""
    names = dict.fromkeys(name for walker in walkers for name in walker.attributes)
    return {name: [walker.attributes.get(name) for walker in walkers] for name in names}


@dataclass(frozen=True, eq=False)
class WalkerSet:
    """Equality and hashing go by object, so a set can key a cache of what is derived from it."""

    walkers: tuple[Walker, ...]

    def __len__(self) -> int:
        return len(self.walkers)

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(walker.id for walker in self.walkers)

    @cached_property
    def coefficients(self) -> Floats:
        """One row a walker, shape (n, 226)."""
        stack = np.stack([walker.coefficients for walker in self.walkers])
        stack.flags.writeable = False
        return stack

    @cached_property
    def digest(self) -> str:
        return _digest(self.to_json())

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {walker_id: position for position, walker_id in enumerate(self.ids)}

    def index(self, walker_id: str) -> int:
        if walker_id not in self._positions:
            raise NotFoundError(f"This set has no walker {walker_id!r}.", field="walker")
        return self._positions[walker_id]

    def to_json(self) -> bytes:
        """The stored form, one walker a line."""
        options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_SORT_KEYS
        lines = b",\n".join(
            orjson.dumps(
                vars(walker)
                | {"coefficients": walker.coefficients.tolist(), "attributes": {**walker.attributes}},
                option=options,
            )
            for walker in self.walkers
        )
        return b'{"format":%d,"walkers":[\n%s\n]}\n' % (FORMAT_VERSION, lines)

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        walker_set = cls(
            tuple(
                Walker(**fields | {"coefficients": np.array(fields["coefficients"], dtype=np.float64)})
                for fields in orjson.loads(content)["walkers"]
            )
        )
        # A stored set keeps its identity even if a later release would write it differently.
        vars(walker_set)["digest"] = _digest(content)
        return walker_set


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@cache
def built_in() -> WalkerSet:
    """The 40 recorded walkers that ship with the package."""
    return WalkerSet.from_json(BUILT_IN_FILE.read_bytes())
