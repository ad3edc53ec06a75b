"""A methods paragraph. People and trials are counted from the answers, and the rest is a study's settings."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from statistics import mean, median, stdev
from typing import Any

from babel.lists import format_list
from sqlalchemy import Row, exists, select

from eigenwalker.db.tables.sessions import scales, sessions
from eigenwalker.db.tables.traits import summaries
from eigenwalker.gait.axis import PAPER_COMPONENTS, Method
from eigenwalker.sessions.counting import IS_EXCLUDED
from eigenwalker.studies.definition import settings_of
from eigenwalker.studies.store import Study
from eigenwalker.text import counted
from eigenwalker.traits.pool import Pool
from eigenwalker.traits.report import TraitReport

TRAITS_NAMED = 10
# By a setting's name, or by its name and value. One that is off or missing says nothing.
SETTINGS = {
    "task=sex": "participants judged each walker's sex",
    "task=form": "participants reported the direction in which a figure of Gabor patches moved",
    "task=morph": "participants rated walkers that were moved along a fixed axis",
    "task=choice": "participants chose between two walkers that were moved along a fixed axis",
    "carriers": "the carriers were {}",
    "alphas": "α was {}",
    "scale_design=between": "each participant rated one of the traits",
    "scale_design=within": "the traits' order was balanced",
    "conditions": "the stimulus conditions were {}",
    "condition_design=within": "each participant saw all conditions, in a balanced order",
    "counterbalanced": "the views' order was balanced",
    "walkers_each": "each participant saw at most {} walkers",
    "repeats": "each stimulus appeared {} times in a block",
    "practice_trials": "there were {} practice trials, which were not analysed",
    "display_s": "a walker stayed for at most {} s",
    "answers_after_display": "answers were possible only after that",
    "min_display_s": "answers were possible after {} s",
    "walker_deg": "the average walker was {}° tall, by a calibration with a bank card",
    "mask_dots": "a mask of {} scrambled dots surrounded the walker",
    "attention_checks": "the number of instructed-response attention checks was {}",
    "blind_check": "a blind two-alternative test of each participant's own axis followed",
}
# These say nothing where there is only one of what they arrange.
ARRANGING = {"scale_design": "scales", "condition_design": "conditions", "counterbalanced": "views"}
AXES = {
    "bayes": "Bayesian ridge regression on the walkers' gait",
    "paper": f"least squares on the first {PAPER_COMPONENTS} principal components, as in Troje (2008)",
}


def _listed(items: Iterable[object]) -> str:
    return format_list(
        [f"{each:g}" if isinstance(each, float) else str(each) for each in items], locale="en_GB"
    )


def _span(numbers: Sequence[float], spec: str = "") -> str:
    return " to ".join(dict.fromkeys(format(end(numbers), spec) for end in (min, max)))


def _fate(session: Row[*tuple[Any, ...]]) -> str | None:
    """Why no result uses it."""
    reasons = {
        "by someone who has another session": session.repeated,
        "excluded by the researchers (table exclusions)": session.excluded,
        "outside the filters": session.rates and not session.passes,
        "without a rating": session.rates and not session.has_rated,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _people(pool: Pool) -> Iterator[str]:
    rates, has_rated = (exists().where(table.c.session_id == sessions.c.id) for table in (scales, summaries))
    marks = rates.label("rates"), has_rated.label("has_rated"), pool.session_condition().label("passes")
    query = select(*sessions.c["created_at", "repeated", "age", "sex"], IS_EXCLUDED, *marks)
    found = pool.connection.execute(query.where(pool.scope(sessions, repeats=True))).all()
    if not found:
        yield "Nobody has taken part."
        return
    days = " and ".join(
        dict.fromkeys(f"{end(each.created_at for each in found):%Y-%m-%d}" for end in (min, max))
    )
    yield f"With consent, {counted(len(found), 'session')} began {'between' if ' ' in days else 'on'} {days}."
    if dropped := Counter(filter(None, map(_fate, found))):
        reasons = _listed(f"{n} {reason}" for reason, n in dropped.most_common())
        yield f"Sessions that were not analysed: {reasons}."
    kept = [each for each in found if not _fate(each)]
    yield f"The filters were: {pool.filters.describe()}."
    yield f"The analysis has {counted(len(kept), 'participant')}."
    if sexes := Counter(each.sex for each in kept if each.sex):
        yield f"Of those who gave their sex, {_listed(f'{n} said {sex}' for sex, n in sexes.most_common())}."
    if len(ages := [each.age for each in kept if each.age is not None]) > 1:
        spread = f"M = {mean(ages):.1f}, SD = {stdev(ages):.1f}"
        yield f"The {len(ages)} who gave an age were {_span(ages)} years old ({spread})."


def _procedure(study: Study) -> Iterator[str]:
    settings, clauses = settings_of(study.design), []
    for key, words in SETTINGS.items():
        name, _, wanted = key.partition("=")
        value = settings.get(name)
        is_trivial = (name, value) in (("repeats", 1), ("conditions", ["full"]))
        if name in ARRANGING and len(settings.get(ARRANGING[name], ())) < 2:
            continue
        if value and not is_trivial and wanted in ("", value):
            clauses.append(words.format(_listed(value if isinstance(value, list) else [value])))
    if clauses:
        yield f"In the study “{study.title}”, {'; '.join(clauses)}."


def _ratings(pool: Pool, reports: Sequence[TraitReport], method: Method) -> Iterator[str]:
    rated = pool.connection.execute(
        select(*summaries.c["session_id", "view", "n_ratings", "unfinished"]).where(pool.summary_condition())
    ).all()
    given: Counter[int] = Counter()
    for summary in rated:
        given[summary.session_id] += summary.n_ratings
    walkers = {
        (each.trait.set_id, n) for each in reports for n in each.ratings.per_walker.nonzero()[0].tolist()
    }
    sets = _listed(sorted({set_id for set_id, _ in walkers}))
    yield (
        f"The stimuli were {counted(len(walkers), 'walker')} (set {sets}), "
        "each modelled with two harmonics (Troje, 2008) and shown as 15 dots, at "
        f"{_listed(f'{view}°' for view in sorted({each.view for each in rated}))} from frontal."
    )
    named = [
        f"{trait.name} ({trait.steps} steps from {trait.low_label} to {trait.high_label}, "
        f"condition {trait.condition}, n = {trait.n_raters})"
        for trait in (each.trait for each in reports[:TRAITS_NAMED])
    ]
    more = [counted(len(reports) - TRAITS_NAMED, "further trait")] * (len(reports) > TRAITS_NAMED)
    yield f"They were rated on {_listed(named + more)}."
    yield (
        f"Participants gave {given.total():,} ratings, a median of {median(given.values()):g} each; "
        f"{len({each.session_id for each in rated if each.unfinished})} of them did not finish."
    )
    yield "Each rater counted once for a walker, and walkers' means were adjusted for raters' leniency."
    if iccs := [
        each.reliability.icc_2_k
        for each in reports
        if each.reliability and each.reliability.icc_2_k is not None
    ]:
        yield f"Their reliability, ICC(2,k), was {_span(iccs, 'z.2f')}."
    if any(each.axis for each in reports):
        yield f"Axes were fitted to the adjusted means by {AXES[method]}."


def methods_paragraph(
    pool: Pool, studies: Sequence[Study], reports: Sequence[TraitReport], method: Method
) -> str:
    sentences = [
        f"The data were collected over the web, and exported with Eigenwalker {version('eigenwalker')}.",
        *_people(pool),
        *(sentence for study in studies for sentence in _procedure(study)),
        *(_ratings(pool, reports, method) if reports else ()),
    ]
    return " ".join(sentences)
