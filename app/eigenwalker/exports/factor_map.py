"""Where things lie on the map of stimuli and traits. The page and the figure draw the same layout."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from eigenwalker.errors import InvalidInputError
from eigenwalker.render.figures import shorten
from eigenwalker.stats.factors import FactorAnalysis

# Lengths are in units of the circle on which a trait loads 1.
EDGE = 1.45
LETTER_HEIGHT = 0.062
MAPPED_TRAITS = 30

Point = tuple[float, float]


@dataclass(frozen=True)
class TraitMark:
    """`label_at` is the label's centre, None if there is no room. A leader runs from `at` to `label_edge`."""

    label: str
    at: Point
    label_at: Point | None

    @property
    def label_edge(self) -> Point:
        x, y = self.label_at or self.at
        half = _half_width(self.label)
        return min(max(self.at[0], x - half), x + half), y


@dataclass(frozen=True)
class FactorMap:
    """The traits that load most on the two factors, and the stimuli by row. `unit` is one score's length."""

    titles: tuple[str, str]
    traits: list[TraitMark]
    stimuli: dict[int, Point]
    unit: float


def factor_map(analysis: FactorAnalysis, across: int = 1, up: int = 2) -> FactorMap:
    """Factors count from 1. With a single factor, everything lies on the horizontal axis."""
    n_factors = len(analysis.names)
    for field, number in (("across", across), ("up", up)):
        if not 1 <= number <= max(n_factors, 2):
            raise InvalidInputError(f"There are {n_factors} factors, so no factor {number}.", field=field)
    pair = [across - 1, up - 1]
    loadings, scores = (
        np.pad(part, ((0, 0), (0, 1)))[:, pair] for part in (analysis.loadings, analysis.scores)
    )
    titles = [
        f"{name} ({share:.0%})"
        for name, share in zip(analysis.names, analysis.explained_variance, strict=True)
    ]
    titles.append("")
    unit = float(1.2 / max(np.nanmax(np.abs(scores)), 2))
    taken: list[tuple[float, float, float]] = []
    traits = []
    for trait in np.argsort(-np.hypot(*loadings.T))[:MAPPED_TRAITS]:
        label, (x, y) = shorten(analysis.traits[trait], 28), np.clip(loadings[trait], -1.3, 1.3).tolist()
        traits.append(TraitMark(label, (x, y), _place(label, x, y, taken)))
    stimuli = {row: (x, y) for row, (x, y) in enumerate((scores * unit).tolist()) if not np.isnan(x + y)}
    return FactorMap((titles[pair[0]], titles[pair[1]]), traits, stimuli, unit)


def _half_width(label: str) -> float:
    letters = sum(1.8 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in label)
    return 0.28 * LETTER_HEIGHT * letters


def _place(label: str, x: float, y: float, taken: list[tuple[float, float, float]]) -> Point | None:
    """Outside the trait's point, on the nearest free line above or below."""
    half, line = _half_width(label), 1.15 * LETTER_HEIGHT
    centre = float(np.clip(x + np.copysign(half + 0.05, x), half - EDGE, EDGE - half))
    pushed_back = abs(centre - x) < half + 0.02
    for step in sorted(range(-14, 15), key=abs)[pushed_back:]:
        height = y + step * line / 2
        if abs(height) > EDGE - line or (pushed_back and abs(step) < 2):
            continue
        if all(abs(centre - x2) > half + half2 or abs(height - y2) >= line for x2, y2, half2 in taken):
            taken.append((centre, height, half))
            return centre, height
    return None
