"""A simulated participant: the observer, with a weight that depends on spatial frequency."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigenwalker.form.figures import Figure
from eigenwalker.form.fitting import DEFAULT_OBSERVER
from eigenwalker.form.observer import Observer, prior_evidence
from eigenwalker.form.plan import CONTEXT_SIGNS, CONTEXTS, FormTrial, Plan
from eigenwalker.form.results import Run
from eigenwalker.form.samples import Samples, draw


@dataclass(frozen=True)
class SimulatedParticipant:
    """`weight` is the position module's at `point_of_equality`; its log odds fall by `slope` an octave.

    `prior` is for the direction that a surround or a crowd moves in.
    """

    figure: Figure
    weight: float
    point_of_equality: float = 0.5
    slope: float = 0.1
    prior: float = 0.5
    observer: Observer = DEFAULT_OBSERVER

    def weight_at(self, frequency: float) -> float:
        factor = np.exp(-self.slope * np.log2(frequency / self.point_of_equality))
        return float(self.weight * factor / (self.weight * factor + 1 - self.weight))

    def take_part(self, plan: Plan, seed: int) -> Run:
        answers: list[int] = []
        while trials := plan.trials(seed, answers)[len(answers) :]:
            answers += self.answers(trials, draw(self.figure, seed, (trial.number for trial in trials)))
        return Run(plan, self.figure.name, seed, tuple(answers))

    def answers(self, trials: Sequence[FormTrial], samples: Samples) -> list[int]:
        """The direction reported on each trial."""
        matches = self.observer.watch(self.figure, samples)
        evidence = {level: matches.evidence(self.weight_at(level)) for level in {t.frequency for t in trials}}
        bias = dict(zip(CONTEXTS, prior_evidence(self.prior) * CONTEXT_SIGNS, strict=True))
        return [
            trial.direction
            if evidence[trial.frequency][index] + bias[trial.context or "neutral"] > 0
            else 1 - trial.direction
            for index, trial in enumerate(trials)
        ]
