"""Finds landmarks among a recording's points by the names in names.toml and in a user's mapping file."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.mocap.formats.text import read_text
from eigenwalker.mocap.gaps import LONGEST_GAP_S, bridged
from eigenwalker.mocap.recording import Options, Recording

SIDES = {"left": ("L", "Left"), "right": ("R", "Right")}
MIDLINE = {"sacrum", "head_markers", "neck_back", "neck_front", "head", "clavicles", "pelvis"}
MAX_MAPPING_BYTES = 100_000
MAX_POINT_NAME_LENGTH = 100
MIN_BODY_POINTS = 10
MIN_MISTYPED_LENGTH = 9
PREFIX_END = re.compile(r"[\W_]+|[a-z0-9](?=[A-Z])")
PointRecipe = Mapping[str, float]  # Point names and their weights.
Names = Mapping[str, list[PointRecipe]]  # Each landmark's recipes, best first.


@lru_cache(maxsize=8192)
def plain(name: str) -> str:
    """A name without case, spaces or punctuation. Long names also lose the order of their inner letters,
    so that "R WIRST LAT" is "R_Wrist_Lat"."""
    letters = re.sub(r"[\W_]", "", name.casefold())
    if len(letters) < MIN_MISTYPED_LENGTH or not letters.isalpha():
        return letters
    return letters[:2] + "".join(sorted(letters[2:-1])) + letters[-1]


def _recipe(entry: Any) -> PointRecipe:
    if isinstance(entry, str):
        parts = entry.split(" + ")
        return {part: 1 / len(parts) for part in parts}
    is_weights = isinstance(entry, dict) and all(isinstance(w, int | float) for w in entry.values())
    if is_weights and abs(sum(entry.values()) - 1) < 1e-3:
        return dict(entry)
    raise InvalidInputError(
        f'{entry!r} in the mapping is not a name, "A + B", or a table of weights that add up to 1.',
        field="mapping",
    )


def _expand(table: Mapping[str, object]) -> Names:
    """Gives each side its own key, and puts the side in the place of *."""
    names: dict[str, list[PointRecipe]] = {}
    for key, entries in table.items():
        recipes = [_recipe(entry) for entry in (entries if isinstance(entries, list) else [entries])]
        sides = [side for side in SIDES if key.startswith(f"{side}_")] or list(SIDES)
        if key in MIDLINE:
            names[key] = recipes
            continue
        for side in sides:
            names.setdefault(f"{side}_{key.removeprefix(f'{side}_')}", []).extend(
                {name.replace("*", spelling): weight for name, weight in recipe.items()}
                for recipe in recipes
                for spelling in SIDES[side]
            )
    return names


@cache
def usual_names() -> dict[str, Names]:
    """The tables of names.toml: markers, centres and joints."""
    tables = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))
    return {kind: _expand(table) for kind, table in tables.items()}


def read_mapping(path: Path | None) -> Names:
    if path is None:
        return {}
    try:
        table = tomllib.loads(read_text(path, MAX_MAPPING_BYTES))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidInputError(f"The mapping {path.name} is not TOML: {error}.", field="mapping") from error
    for kind in usual_names():
        if isinstance(section := table.pop(kind, {}), dict):
            table |= section
    names = _expand({key.lower(): entries for key, entries in table.items()})
    known = {key for landmarks in usual_names().values() for key in landmarks}
    if unknown := sorted(names.keys() - known):
        allowed = ", ".join(sorted({re.sub("^(left|right)_", "", key) for key in known}))
        raise InvalidInputError(
            f"The mapping has the unknown key {unknown[0]!r}; the keys are {allowed}, "
            "with left_ or right_ in front where they have a side.",
            field="mapping",
        )
    return names


def _point_names(*tables: Names) -> set[str]:
    return {n for table in tables for recipes in table.values() for recipe in recipes for n in recipe}


@cache
def _usual_point_names() -> set[str]:
    return _point_names(*usual_names().values())


def _prefix(labels: tuple[str, ...], known: set[str], subject: str | None) -> str:
    """What stands before the known names, as in "Anna:LASI", "P01-LASI" or "mixamorigHead"."""
    hits = Counter(
        label[:cut]
        for label in labels
        for cut in (0, *(match.end() for match in PREFIX_END.finditer(label)))
        if plain(label[cut:]) in known
    )
    people = sorted((prefix for prefix in hits if hits[prefix] >= MIN_BODY_POINTS), key=hits.__getitem__)
    subjects = {prefix.rstrip(":_ .|-"): prefix for prefix in people if prefix}
    if subject in subjects:
        return subjects[subject]
    if subject is not None or len(subjects) > 1:
        found = ", ".join(map(repr, subjects)) or "none by name"
        start = "The recording holds several people" if subject is None else f"There is no {subject!r}"
        raise InvalidInputError(f"{start}: choose a subject from {found}.", field="subject")
    return max(hits, key=lambda prefix: (hits[prefix], -len(prefix)), default="")


@dataclass
class Landmarks:
    """Looks landmarks up in one recording, and collects notes on what it had to do.

    A point is passed over for a lesser alternative unless it is seen `min_share_seen` as often.
    """

    recording: Recording
    rate_hz: float
    options: Options
    min_share_seen: float

    def __post_init__(self) -> None:
        self.own = read_mapping(self.options.mapping)
        self.notes: list[str] = []
        self.seen = np.isfinite(self.recording.points @ np.ones(3))
        labels = tuple(name[-MAX_POINT_NAME_LENGTH:] for name in self.recording.names)
        self.n_seen = self.seen.sum(axis=0)
        known = _usual_point_names() | _point_names(self.own)
        prefix = _prefix(labels, set(map(plain, known)), self.options.subject)
        self.columns: dict[str, list[int]] = {}
        for column in np.flatnonzero(self.n_seen).tolist():
            label = labels[column]
            if label.startswith(prefix) or ":" not in label:
                for name in {plain(label), plain(label.removeprefix(prefix))}:
                    self.columns.setdefault(name, []).append(column)
        self.present = {name for name in known if plain(name) in self.columns}

    def recipes(self, kind: str, key: str) -> list[PointRecipe]:
        """The user's recipes for a landmark if the recording has their points, or else the usual ones."""
        for table in (self.own if kind != "centres" else {}, usual_names().get(kind, {})):
            if found := [r for r in table.get(key, []) if self.present.issuperset(r)]:
                return found
        return []

    def find(self, kind: str, key: str) -> Floats | None:
        """A landmark's positions, shape (frames, 3), by the first recipe that is about as complete as any.

        `kind` is a table of names.toml, or "own" for the user's mapping alone.
        """
        recipes = [{n: weight for n, weight in r.items() if weight} for r in self.recipes(kind, key)]
        if not recipes:
            return None
        counts = [self.seen[:, [self._column(n) for n in r]].all(axis=1).sum() for r in recipes]
        recipe = recipes[self._first_complete(counts)]
        return np.asarray(sum(weight * self._track(name) for name, weight in recipe.items()))

    def _first_complete(self, counts: list[int]) -> int:
        return int(np.argmax(np.array(counts) >= self.min_share_seen * max(counts)))

    def _column(self, name: str) -> int:
        """Two people may share their labels, so a few missing frames must not decide between twins."""
        twins = self.columns[plain(name)]
        return twins[self._first_complete(self.n_seen[twins].tolist())] if twins[1:] else twins[0]

    def _track(self, name: str) -> Floats:
        column = self._column(name)
        if len(self.columns[plain(name)]) > 1:
            self.notes.append("Some points share a name; of each, the first that is mostly seen was used.")
        track, n_bridged = bridged(self.recording.points[:, column], self.seen[:, column], self.rate_hz)
        if n_bridged:
            self.notes.append(f"Gaps of up to {LONGEST_GAP_S} s were bridged.")
        return track
