"""What the dashboard shows of a form study: the exports' own figures, and a few numbers."""

import base64
from dataclasses import dataclass
from functools import partial

from eigenwalker.form.fitting import ContextFit
from eigenwalker.form.images import Correlation
from eigenwalker.form.plan import Experiment
from eigenwalker.form.results import FigureGroup
from eigenwalker.render.figures import MEDIA_TYPES, Drawing, render_figure
from eigenwalker.stats.anova import Effect
from eigenwalker.tasks.form.figures import draw_conditions, draw_staircases, lab_downloads
from eigenwalker.tasks.form.images import Threshold, film_strip, level
from eigenwalker.tasks.form.study import FAULTS, FormStudy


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
    cropped_shares: list[float]
    n_left_out: int
    tables: list[str]
    figures: dict[str, list[str]]


def dashboard(study: FormStudy, threshold: Threshold) -> Dashboard:
    downloads = lab_downloads(study, threshold)
    return Dashboard(
        study.plan.experiment,
        [_panel(study, group, threshold) for group in study.results.groups],
        study.results.anovas,
        sum(len(person.answers) for person in study.counted),
        {fault: sum(person.trials_with(fault) for person in study.counted) for fault in FAULTS},
        [share for person in study.counted for share in person.cropped_shares],
        sum(not person.saw_the_stimulus for person in study.counted),
        list(downloads.tables),
        downloads.figure_formats,
    )


def _data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _panel(study: FormStudy, group: FigureGroup, threshold: Threshold) -> Panel:
    def drawn(drawing: Drawing) -> str:
        return _data_url(render_figure(drawing, "svg", simulated=study.cohort.simulated), MEDIA_TYPES["svg"])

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
        drawn(partial(draw_staircases, [group])),
        drawn(partial(draw_conditions, study.plan.experiment, [group])) if group.conditions else None,
        group.conditions.fit if group.conditions else None,
        strips,
        group.images.correlation if group.images else None,
    )
