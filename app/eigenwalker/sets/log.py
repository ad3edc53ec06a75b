"""How a set was built. This names people and files, so only the set's owner sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import orjson

Status = Literal["used", "left out", "skipped", "refused"]
NAMES_IN_A_NOTE = 8


def some(names: Sequence[str]) -> str:
    n_more = len(names) - NAMES_IN_A_NOTE
    return ", ".join(names[:NAMES_IN_A_NOTE]) + (f" and {n_more} more" if n_more > 0 else "")


@dataclass(frozen=True)
class FileOutcome:
    """A `left out` file fitted, but is unlike its person's others; a `skipped` one shows standing."""

    file: str
    person: str
    status: Status
    cause: str = ""

    def __str__(self) -> str:
        return f"{self.status.capitalize()}: {self.file}: {self.cause}"


@dataclass(frozen=True)
class WalkerFit:
    """`fitted` is the walker's 226 numbers before any offset between sources was removed, and `recorded` is
    one recorded cycle of the 15 joints in whole millimetres: all that is kept of the recordings."""

    files: list[str]
    explained_variance: float | None
    n_cycles: float
    notes: list[str]
    fitted: list[float]
    recorded: list[list[list[int]]] | None
    n_cycles_seen: float | None = None
    spread_mm: float | None = None
    period_sd_s: float | None = None


@dataclass(frozen=True)
class BuildLog:
    """`fits` is keyed by walker id, and lacks the walkers that came from the built-in set."""

    notes: list[str] = field(default_factory=list)
    files: list[FileOutcome] = field(default_factory=list)
    fits: dict[str, WalkerFit] = field(default_factory=dict)

    def to_json(self) -> bytes:
        return orjson.dumps(self)

    @classmethod
    def from_json(cls, content: bytes) -> Self:
        stored = orjson.loads(content)
        return cls(
            stored["notes"],
            [FileOutcome(**outcome) for outcome in stored["files"]],
            {walker_id: WalkerFit(**fit) for walker_id, fit in stored["fits"].items()},
        )
