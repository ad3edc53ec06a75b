"""What the quality report says about a set."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sqlalchemy import Connection, select

from eigenwalker.arrays import Floats
from eigenwalker.db.tables.sets import set_origins
from eigenwalker.errors import ConflictError
from eigenwalker.gait.measures import measure
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import Walker, WalkerSet
from eigenwalker.sets.catalogue import SetEntry, people
from eigenwalker.sets.log import BuildLog, FileOutcome, WalkerFit, some
from eigenwalker.sets.store import load_set

LOOSE_FIT_BELOW = 0.97
MIN_WALKERS_FOR_OUTLIERS = 8
OUTLIER_Z = 3.5
# The median absolute deviation of a normal distribution, in standard deviations.
MAD_PER_SD = 0.6745


@dataclass(frozen=True)
class WalkerQuality:
    """`oddities` say why the walker is an outlier, and `copy_of` names a person with the very same walk."""

    walker: Walker
    person: str
    fit: WalkerFit | None
    oddities: list[str]
    copy_of: str | None

    @property
    def period_s(self) -> float:
        return float(2 * np.pi / self.walker.coefficients[-1])

    @property
    def explained_variance(self) -> float | None:
        return None if self.fit is None else self.fit.explained_variance

    @property
    def fits_loosely(self) -> bool:
        return (self.explained_variance or 1) < LOOSE_FIT_BELOW


@dataclass(frozen=True)
class Quality:
    """`variance_shares` is the scree: one share an Eigenwalker, and none if the walkers do not differ."""

    name: str
    walkers: list[WalkerQuality]
    log: BuildLog
    variance_shares: list[float]

    @classmethod
    def of(cls, name: str, walker_set: WalkerSet, names: dict[str, str], log: BuildLog) -> Self:
        persons = [names.get(walker_id, walker_id) for walker_id in walker_set.ids]
        fits = [log.fits.get(walker_id) for walker_id in walker_set.ids]
        oddities = _outliers(walker_set.coefficients)
        # The log keeps the manifest's order, which a set with random ids does not.
        places = {walker_id: place for place, walker_id in enumerate(log.fits)}
        order = sorted(
            range(len(persons)), key=lambda i: (places.get(walker_set.ids[i], len(places)), persons[i])
        )
        first_of: dict[bytes, int] = {}
        twins = {i: first_of.setdefault(walker_set.coefficients[i].tobytes(), i) for i in order}
        try:
            shares = Space.of(walker_set).variance_shares.tolist()
        except ConflictError:
            shares = []
        walkers = [
            WalkerQuality(
                walker_set.walkers[i], persons[i], fits[i], oddities[i], None if twin == i else persons[twin]
            )
            for i, twin in twins.items()
        ]
        return cls(name, walkers, log, shares)

    @property
    def outliers(self) -> list[WalkerQuality]:
        return [walker for walker in self.walkers if walker.oddities]

    @property
    def notes(self) -> list[str]:
        copies = [f"{each.person} (of {each.copy_of})" for each in self.walkers if each.copy_of]
        warning = f"Some walkers are exact copies, which inflates any accuracy: {some(copies)}."
        return [*self.log.notes, warning] if copies else self.log.notes

    @property
    def unused_files(self) -> list[FileOutcome]:
        order = ("refused", "left out", "skipped", "left over")
        return [outcome for status in order for outcome in self.log.files if outcome.status == status]

    @property
    def explained_variances(self) -> list[float]:
        return sorted(share for walker in self.walkers if (share := walker.explained_variance) is not None)

    def components_for(self, share: float) -> int:
        return int(np.searchsorted(np.cumsum(self.variance_shares), share - 1e-9)) + 1


def stored_quality(connection: Connection, entry: SetEntry) -> Quality:
    log = connection.scalar(select(set_origins.c.log).where(set_origins.c.set_id == entry.id))
    return Quality.of(
        entry.name,
        load_set(connection, entry.id),
        people(connection, entry.id),
        BuildLog() if log is None else BuildLog.from_json(log),
    )


def _robust_z(values: Floats) -> Floats:
    """Distances from the median along the first axis, in deviations that outliers cannot inflate."""
    offsets = values - np.median(values, axis=0)
    spread = np.median(np.abs(offsets), axis=0) / MAD_PER_SD
    return np.asarray(offsets / np.where(spread < 1e-6, np.inf, spread))


def _outliers(coefficients: Floats) -> list[list[str]]:
    """For each walker, the measures in which it lies far from the others, and whether it does so overall."""
    found: list[list[str]] = [[] for _ in coefficients]
    if len(coefficients) < MIN_WALKERS_FOR_OUTLIERS:
        return found
    for name, values in measure(coefficients).items():
        scores = _robust_z(values)
        for index in np.flatnonzero(np.abs(scores) > OUTLIER_Z):
            side = "above" if scores[index] > 0 else "below"
            label = name.replace("_", " ").capitalize()
            found[index].append(f"{label} is {abs(scores[index]):.1f} SD {side} the median.")
    distances = np.sqrt((_robust_z(coefficients) ** 2).mean(axis=1))
    for index in np.flatnonzero(_robust_z(distances) > OUTLIER_Z):
        times = distances[index] / np.median(distances)
        found[index].append(f"Overall, {times:.1f} times as far from the median walker as most.")
    return found
