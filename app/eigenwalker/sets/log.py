"""How a set was built. This names people and files, so only the set's owner sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import orjson

Status = Literal["used", "left out", "skipped", "refused", "left over"]
NAMES_IN_A_NOTE = 8
_IN_A_MANIFEST = {
    "asf": "in a manifest's column asf",
    "subject": "in a manifest's column marker_prefix",
    "sheet": "in a manifest's column sheet",
}
ON_THE_COMMAND_LINE = _IN_A_MANIFEST | {"units": "--units", "rate": "--rate", "mapping": "--mapping"}
ON_THE_PAGE = _IN_A_MANIFEST | {
    "units": "“Units” in the upload's review",
    "rate": "“Frames a second” in the upload's review",
    "mapping": "in a mapping.toml at the top of the zip",
}


def some(names: Sequence[str]) -> str:
    n_more = len(names) - NAMES_IN_A_NOTE
    return ", ".join(names[:NAMES_IN_A_NOTE]) + (f" and {n_more} more" if n_more > 0 else "")


@dataclass(frozen=True)
class FileOutcome:
    """A `left out` file fitted, but is unlike its person's others; a `skipped` one shows standing.

    One that is `left over` was not tried. `option` is the reader's option that would mend a refusal.
    """

    file: str
    person: str
    status: Status
    cause: str = ""
    option: str | None = None

    def __str__(self) -> str:
        return f"{self.status.capitalize()}: {self.file}: {self.advice(ON_THE_COMMAND_LINE)}"

    def advice(self, places: Mapping[str, str] = ON_THE_PAGE) -> str:
        """The cause, and where to mend it."""
        place = places.get(self.option or "")
        return f"{self.cause.removesuffix('.')} ({place})." if place else self.cause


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
