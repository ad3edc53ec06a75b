from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.saving import Earlier
from eigenwalker.sessions.trials import Part, Trial
from eigenwalker.stats.trends import MIN_PARTICIPANTS, mean_of, slopes
from eigenwalker.tabular.table import Column
from eigenwalker.tasks.morph import results
from eigenwalker.tasks.morph.morphs import Morphs, Offer
from eigenwalker.tasks.rating.task import Steps
from eigenwalker.tasks.task import Downloads, require_button

VALUE = Column("value", "integer", "The rating, from 1 at the low label.")
SLOPE = Column("slope", "number", "The participant's own slope, in scale steps for each α.")
FINDINGS = {
    1: "Ratings rise along the axis, as it predicts.",
    0: "The slope's interval includes 0: these ratings do not show that the axis works.",
    -1: "Ratings fall along the axis: people see it the other way round.",
}


class RatedMorphs(Morphs):
    name = "morph"
    offer = Offer(
        "one by one", (-1, -0.5, 0, 0.5, 1), 2, "You will see people walking, each as 15 dots. Rate each one."
    )

    steps: Steps = 6

    @staticmethod
    def check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
        require_button(value, part.data["steps"])
        carrier, alpha = Morphs.morph_at(part, number)
        return part.trial(number)._replace(shown={"carrier": carrier, "alpha": alpha})

    def analysis(self, cohort: Cohort, options: Mapping[str, Any]) -> results.Finding:
        levels, scale = np.sort(self.alphas), self.scales[0]
        ids, means = results.means_by_alpha(cohort, levels, lambda row: row.value)
        each = slopes(levels, means).round(12)  # Equal ratings must give exactly 0.
        label = f"Rating, from {scale.low_label} to {scale.high_label}"
        found = results.Finding(
            "slope", label, (0.8, self.steps + 0.2), levels, means, dict(zip(ids, each.tolist(), strict=True))
        )
        if len(means) < MIN_PARTICIPANTS:
            return found
        slope = mean_of(each)
        line = means.mean() + slope.value * (levels - levels.mean())
        return replace(found, sentence=FINDINGS[slope.sign], estimate=slope, curve=(levels, line))

    def downloads(self, cohort: Cohort, options: Mapping[str, Any]) -> Downloads:
        return results.downloads(
            cohort, lambda: self.analysis(cohort, options), [VALUE], lambda row: [row.value], SLOPE
        )


TASK = RatedMorphs
