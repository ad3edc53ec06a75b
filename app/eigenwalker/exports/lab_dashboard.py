"""What the dashboard shows of a form study: the exports' own figures, and a few numbers."""

import base64
from dataclasses import dataclass

from eigenwalker.exports.figures import MEDIA_TYPES
from eigenwalker.exports.lab import figure_file, figure_formats
from eigenwalker.exports.lab_images import Threshold, film_strip, level
from eigenwalker.exports.lab_tables import lab_tables
from eigenwalker.form.fitting import ContextFit
from eigenwalker.form.images import Correlation
from eigenwalker.form.plan import Experiment
from eigenwalker.form.results import Group
from eigenwalker.lab.study import FAULTS, FormStudy
from eigenwalker.stats.anova import Effect


@dataclass(frozen=True)
class Strip:
    picture: str
    n_postures: int
    n_trials: int
    level: float


@dataclass(frozen=True)
class Panel:
    """One group. Pictures are data URLs, so that they all come from the same moment."""

    stimulus: str
    n_analysed: int
    n_staircases: int
    staircases: str
    conditions: str | None
    fit: ContextFit | None
    strips: dict[str, Strip]
    correlation: Correlation | None


@dataclass(frozen=True)
class Dashboard:
    experiment: Experiment
    panels: list[Panel]
    anovas: dict[str, list[Effect]]
    n_answers: int
    trials_with: dict[str, int]
    tables: list[str]
    figures: dict[str, list[str]]


def dashboard(study: FormStudy, threshold: Threshold) -> Dashboard:
    return Dashboard(
        study.plan.experiment,
        [_panel(study, group, threshold) for group in study.results.groups],
        study.results.anovas,
        sum(len(person.ratings) for person in study.counted),
        {fault: sum(person.trials_with(fault) for person in study.counted) for fault in FAULTS},
        list(lab_tables(study)),
        figure_formats(study),
    )


def _data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _panel(study: FormStudy, group: Group, threshold: Threshold) -> Panel:
    def drawn(name: str) -> str:
        return _data_url(figure_file(study, name, [group], "svg"), MEDIA_TYPES["svg"])

    strips = {
        source: Strip(
            _data_url(film_strip(group.figure, image, threshold), "image/webp"),
            group.figure.n_postures,
            image.n_trials,
            level(image, threshold),
        )
        for source, image in (group.images.by_source if group.images else {}).items()
    }
    return Panel(
        group.figure.name,
        group.n_analysed,
        len(group.points_of_equality),
        drawn("staircases"),
        drawn("conditions") if group.conditions else None,
        group.conditions.fit if group.conditions else None,
        strips,
        group.images.correlation if group.images else None,
    )
