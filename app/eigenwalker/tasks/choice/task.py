from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from eigenwalker.gait.anatomy import MAX_ALPHA
from eigenwalker.sessions.answers import value_of
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.columns import CHOICE, HIGH_SIDE
from eigenwalker.sessions.design import Distinct
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.trials import Part, Trial
from eigenwalker.stats.trends import MIN_PARTICIPANTS, Estimate, fit_psychometric, mean_of
from eigenwalker.tabular.table import Column
from eigenwalker.tasks.morph import results
from eigenwalker.tasks.morph.morphs import MAX_ALPHAS, Morph, Morphs, Offer
from eigenwalker.tasks.task import Downloads, require_side

HIT = Column("hit", "boolean", "The axis predicted the choice.")
HITS = Column("hits", "number", "The share of the participant's choices that the axis predicted.")
CEILING = 0.95
TOO_EASY = (
    "People choose as the axis predicts even at the smallest α. To find a threshold, test smaller ones."
)
NO_THRESHOLD = {
    1: "People choose as the axis predicts, but the threshold is too uncertain: test more people.",
    0: "These choices cannot be told from guessing, so there is no threshold.",
    -1: "People choose against the axis: they see it the other way round.",
}


def _is_hit(row: results.AnyRow) -> bool:
    return bool(value_of(row) == row.shown["high_side"])


class Pairs(Morphs):
    name = "choice"
    offer = Offer(
        "in pairs",
        (0.1, 0.25, 0.5, 0.75, 1),
        1,
        "You will see pairs of walkers, each as 15 dots. Pick one of each.",
    )

    alphas: Distinct[Annotated[float, Field(ge=0.01, le=MAX_ALPHA)]] = Field(
        min_length=2, max_length=MAX_ALPHAS, description="In pairs, how far a carrier is moved each way."
    )

    @property
    def morphs(self) -> list[Morph]:
        """Each pair comes both ways round, and is named by its right walker."""
        return [(carrier, sign * alpha) for carrier, alpha in super().morphs for sign in (-1, 1)]

    def shown(self, carrier: str, alpha: float) -> dict[str, str]:
        return {"left": self.axis.name(carrier, -alpha), "right": self.axis.name(carrier, alpha)}

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        require_side(value)
        carrier, alpha = Morphs.morph_at(part, number)
        shown = {"carrier": carrier, "alpha": abs(alpha), "high_side": "right" if alpha > 0 else "left"}
        return part.trial(number)._replace(shown=shown)

    def analysis(self, cohort: Cohort, options: Mapping[str, Any]) -> results.Finding:
        levels = np.sort(self.alphas)
        ids, shares = results.means_by_alpha(cohort, levels, _is_hit)
        own = {session: float(each.mean()) for session, each in zip(ids, shares, strict=True)}
        label = f"Higher walker chosen as {self.scales[0].high_label}"
        found = results.Finding("threshold", label, (-0.02, 1.02), levels, shares, own)
        if len(shares) < MIN_PARTICIPANTS:
            return found
        if shares.mean(axis=0).min() > CEILING:
            return replace(found, sentence=TOO_EASY)
        beats_guessing = mean_of(((shares - 0.5) @ levels).round(12)).sign
        curve, sensitivity = fit_psychometric(levels, shares)
        if beats_guessing < 1 or sensitivity.sign < 1 or sensitivity.low == sensitivity.high:
            return replace(found, sentence=NO_THRESHOLD[beats_guessing])
        threshold = Estimate(1 / sensitivity.value, 1 / sensitivity.high, 1 / sensitivity.low)
        sentence = "People choose as the axis predicts, and at the threshold they do so three times in four."
        if not levels[0] <= threshold.value <= levels[-1]:
            sentence += " It lies outside the α that were tested, so it rests on the curve's shape."
        alphas = np.linspace(0, levels[-1])
        return replace(found, sentence=sentence, estimate=threshold, curve=(alphas, curve.at(alphas)))

    def downloads(self, cohort: Cohort, options: Mapping[str, Any]) -> Downloads:
        def cells(row: results.AnyRow) -> tuple[str, str, bool]:
            return row.shown["high_side"], value_of(row), _is_hit(row)

        return results.downloads(
            cohort, lambda: self.analysis(cohort, options), [HIGH_SIDE, CHOICE, HIT], cells, HITS
        )


TASK = Pairs
