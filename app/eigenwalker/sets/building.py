"""From a list of trials to a walker set: one walker a person."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.walker_set import Walker, WalkerSet, built_in
from eigenwalker.mocap.names import read_mapping
from eigenwalker.sets import offsets
from eigenwalker.sets.attributes import Value, agreed, spelled_like
from eigenwalker.sets.bodies import Fitted, people_in
from eigenwalker.sets.fitting import fit_trials
from eigenwalker.sets.log import BuildLog, FileOutcome, WalkerFit, some
from eigenwalker.sets.review import Review
from eigenwalker.sets.takes import Take

# Without vowels and digits, so that no id reads as a word or a number.
ID_LETTERS = "bcdfghjkmnpqrstvwxz"
WALKER_ID_LENGTH = 8
MIN_PEOPLE_IN_GROUP = 3


@dataclass(frozen=True)
class Recipe:
    """`extend` adds the built-in walkers. `remove_offsets` True works on the manifest's sources; None takes
    all new walkers as one source beside the built-in set; False leaves every walker as it was fitted."""

    extend: bool = False
    remove_offsets: bool | None = None


@dataclass(frozen=True)
class Built:
    """`people` says who each walker is, by walker id."""

    walker_set: WalkerSet
    people: dict[str, str]
    log: BuildLog


def build(
    review: Review,
    recipe: Recipe,
    on_file: Callable[[FileOutcome | None], None] = lambda problem: None,
    processes: int | None = None,
) -> Built:
    """A set whose ids are the people's names. `on_file` hears of each file, and its problem if any."""
    for mapping in {trial.options.mapping for trial in review.takes}:
        read_mapping(mapping)  # A faulty one is refused once, and not as a fault of every file.
    log = BuildLog(notes=[*review.notes, *(doubt.text for doubt in review.doubts)])
    fitted: dict[str, list[Fitted]] = defaultdict(list)
    unfitted: dict[str, list[Take]] = defaultdict(list)
    for trial, result in zip(review.takes, fit_trials(review.takes, processes), strict=True):
        if isinstance(result, FileOutcome):
            log.files.append(result)
            unfitted[trial.person].append(trial)
            on_file(result)
        else:
            fitted[trial.person].append((trial, result))
            on_file(None)
    if not fitted:
        raise InvalidInputError(
            "No recording could be used." if log.files else "There is no recording to use."
        )
    if lost := [person for person in unfitted if person not in fitted]:
        log.notes.append(f"There is no walker for {some(lost)}: none of their files could be used.")

    walkers = [_walker(person, trials, unfitted[person], log) for person, trials in _people(fitted, log)]
    log.files.extend(review.left_over)
    walkers = _pooled(walkers, recipe, log)
    return Built(WalkerSet(tuple(walkers)), {walker.id: walker.id for walker in walkers}, log)


def anonymous(built: Built) -> Built:
    """The set with random ids, in their order, for ids reach participants' browsers.

    This also gives each build an identity of its own, whoever else has uploaded the same recordings.
    """
    ids: set[str] = set()
    while len(ids) < len(built.walker_set):
        ids.add("".join(secrets.choice(ID_LETTERS) for _ in range(WALKER_ID_LENGTH)))
    shuffled = secrets.SystemRandom().sample(built.walker_set.walkers, len(ids))
    new_ids = {walker.id: new_id for walker, new_id in zip(shuffled, sorted(ids), strict=True)}
    return Built(
        WalkerSet(tuple(replace(walker, id=new_ids[walker.id]) for walker in shuffled)),
        {new_ids[old_id]: person for old_id, person in built.people.items()},
        replace(built.log, fits={new_ids[old_id]: fit for old_id, fit in built.log.fits.items()}),
    )


def _people(fitted: dict[str, list[Fitted]], log: BuildLog) -> Iterator[tuple[str, Sequence[Fitted]]]:
    for name, trials in fitted.items():
        people = dict(people_in(name, trials)) if all(t.by_folder for t, _ in trials) else {name: trials}
        if len(people) > 1:
            log.notes.append(f"By their limb lengths, the files in {name} show {len(people)} people.")
        group: dict[str, Value] = {"folder": name} if len(people) >= MIN_PEOPLE_IN_GROUP else {}
        for person, own in people.items():
            yield person, [(replace(take, attributes=group | take.attributes), fit) for take, fit in own]


def _walker(person: str, trials: Sequence[Fitted], unfitted: Sequence[Take], log: BuildLog) -> Walker:
    fit, left_out = mocap.combine([fit for _, fit in trials])
    used: list[Take] = []
    unused = [*unfitted]
    for position, (trial, _) in enumerate(trials):
        cause = left_out.get(position, "")
        log.files.append(FileOutcome(trial.file, person, "left out" if cause else "used", cause))
        (unused if cause else used).append(trial)
    attributes, disputed = agreed(*([trial.attributes for trial in rows] for rows in (used, unused)))
    notes = [*fit.notes]
    if disputed:
        notes.append(f"The rows of this person disagree on {some(disputed)}, so that is left unknown.")
    log.fits[person] = WalkerFit(
        files=[trial.file for trial in used],
        explained_variance=fit.explained_variance,
        n_cycles=float(fit.n_cycles),
        n_cycles_seen=fit.n_cycles_seen,
        spread_mm=fit.spread_mm,
        period_sd_s=fit.period_sd_s,
        notes=notes,
        fitted=fit.coefficients.round(4).tolist(),
        # Every second frame is smooth to the eye, and halves the report.
        recorded=None if fit.recorded is None else fit.recorded[::2].round().astype(int).tolist(),
    )
    source = next((trial.source for trial in [*used, *unused] if trial.source), "")
    return fit.as_walker(person, source, attributes)


def _pooled(walkers: list[Walker], recipe: Recipe, log: BuildLog) -> list[Walker]:
    if not recipe.extend:
        if recipe.remove_offsets:
            walkers, notes = offsets.between_sources(walkers)
            log.notes.extend(notes)
        return walkers

    base = built_in().walkers
    rows = spelled_like([walker.attributes for walker in walkers], [walker.attributes for walker in base])
    groups: dict[str, list[Walker]] = defaultdict(list)
    for walker, attributes in zip(walkers, rows, strict=True):
        is_apart = recipe.remove_offsets and walker.source
        what = f"The walkers of {walker.source!r}" if is_apart else "The new walkers"
        groups[what].append(replace(walker, attributes=attributes, source=walker.source or "added"))
    if recipe.remove_offsets is not False:
        for what, group in groups.items():
            groups[what], note = offsets.onto(base, group, what)
            log.notes.append(note)
    return [
        *(walker for group in groups.values() for walker in group),
        *(replace(walker, id=f"{walker.id} (built-in)") for walker in base),
    ]
