"""The progress and the result of `eigenwalker sets build`."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from eigenwalker import mocap
from eigenwalker.accounts.researchers import find_researcher
from eigenwalker.errors import ConflictError
from eigenwalker.exports.set_report import report_html
from eigenwalker.installation import open_installation
from eigenwalker.replacing import write_whole
from eigenwalker.sets import archive, changes
from eigenwalker.sets.answers import Answers, flag
from eigenwalker.sets.building import Built, Recipe, anonymous, build
from eigenwalker.sets.inventory import take_inventory
from eigenwalker.sets.log import FileOutcome, some
from eigenwalker.sets.quality import Quality
from eigenwalker.sets.review import Review, propose
from eigenwalker.settings import Settings
from eigenwalker.text import counted

LINES_OF_PROGRESS = 10

CYCLE_FIELDS = ("n_cycles", "n_cycles_seen", "spread_mm", "period_sd_s")


@dataclass(frozen=True)
class BuildOrder:
    source: Path
    root: Path | None
    recipe: Recipe
    options: mocap.Options
    processes: int | None
    answers: Answers
    accepted: bool


@dataclass(frozen=True)
class BuildResult:
    set_id: str
    quality: Quality
    report: Path | None

    def to_json(self) -> dict[str, object]:
        quality = self.quality
        walkers = [
            {
                "id": each.walker.id,
                "person": each.person,
                "period_s": each.period_s,
                "speed_m_s": each.walker.speed_m_s,
                "explained_variance": each.explained_variance,
                **{name: getattr(each.fit, name, None) for name in CYCLE_FIELDS},
                "attributes": {**each.walker.attributes},
                "outlier": each.oddities,
                "notes": each.fit.notes if each.fit else [],
            }
            for each in quality.walkers
        ]
        return {
            "id": self.set_id,
            "name": quality.name,
            "n_walkers": len(walkers),
            "walkers": walkers,
            "files": quality.log.files,
            "notes": quality.notes,
            "variance_shares": quality.variance_shares,
            "report": self.report and str(self.report),
        }

    def describe(self) -> str:
        quality, n_walkers = self.quality, len(self.quality.walkers)
        lines = [
            *quality.notes,
            f"{quality.name} ({self.set_id}): {counted(n_walkers, 'walker')}.",
        ]
        if counts := Counter(outcome.status for outcome in quality.log.files):
            lines.append(
                f"Files: {', '.join(f'{count} {status}' for status, count in counts.most_common())}."
            )
        if shares := quality.explained_variances:
            lines.append(f"Explained variance: {shares[0]:.1%} to {shares[-1]:.1%}.")
        fits = [each.fit for each in quality.walkers if each.fit and each.fit.n_cycles_seen]
        if fits:
            used, seen = sum(fit.n_cycles for fit in fits), sum(fit.n_cycles_seen or 0 for fit in fits)
            spread = max(fit.spread_mm or 0 for fit in fits)
            lines.append(f"Cycles: {used:.0f} used of {seen:.0f} seen.")
            lines[-1] += f" A walker's cycles spread by up to {spread:.0f} mm." if spread else ""
        if quality.outliers:
            lines.append(f"Outliers: {some([each.person for each in quality.outliers])}.")
        if n_walkers < changes.MIN_WALKERS_FOR_VISITORS:
            lines.append(
                f"Under {changes.MIN_WALKERS_FOR_VISITORS} walkers, raters get no axis and visitors "
                "cannot rate the set; --extend adds the built-in walkers."
            )
        if self.report:
            lines.append(f"Quality report: {self.report}")
        return "\n".join(lines)


@contextmanager
def reviewed(order: BuildOrder) -> Iterator[Review]:
    with ExitStack() as stack:
        if order.source.suffix.lower() == ".zip" and order.source.is_file():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            archive.unpack(stack.enter_context(order.source.open("rb")).fileno(), folder)
            inventory = take_inventory(folder, confined=True)
        else:
            inventory = take_inventory(order.source, order.root)
        yield propose(inventory, order.answers, order.options, strict=True)


def review_json(review: Review) -> dict[str, object]:
    tables = [
        {
            "name": use.sheet.name,
            "file_column": None if use.files is None else use.sheet.label(use.files),
            "person": None if use.people is None else use.sheet.label(use.people),
            "attributes": use.attributes,
        }
        for use in review.tables
    ]
    return {
        "tables": tables,
        "people": {person: [take.file for take in takes] for person, takes in review.people.items()},
        "left_over": review.left_over,
        "notes": review.notes,
        "doubts": [doubt._asdict() for doubt in review.doubts],
    }


def describe_review(review: Review) -> str:
    lines = [*review.notes, "", f"{counted(len(review.people), 'person', 'people')}:"]
    for person, takes in review.people.items():
        lines.append(
            f"  {person}: {', '.join(t.file + (f' ({t.problem})' if t.problem else '') for t in takes)}"
        )
    for use in (use for use in review.tables if use.attributes):
        lines += ["", f"Attributes in {use.sheet.name}:"]
        for each in use.attributes:
            codes = f"; missing: {', '.join(each.missing)}" if each.missing else ""
            lines.append(
                f"  {each.name}: "
                + ("ignored" if each.kind == "ignore" else f"{each.kind}, {each.summary()}{codes}")
            )
    return "\n".join(
        [*lines, "", *map(str, review.left_over), *(_doubts(review) or ["Nothing is in doubt."])]
    )


def _doubts(review: Review) -> list[str]:
    return [f"In doubt ({flag(doubt.option)}): {doubt.text}" for doubt in review.doubts]


def _build(order: BuildOrder) -> Built:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with ExitStack() as stack:
        review = stack.enter_context(reviewed(order))
        if review.doubts and not order.accepted:
            advice = "Nothing was built. See --review, then give the options named, or --yes to accept."
            raise ConflictError("\n".join([*_doubts(review), advice]))
        total = len(review.takes)
        progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        task = stack.enter_context(progress).add_task("Fitting", total=total)

        def on_file(problem: FileOutcome | None) -> None:
            progress.advance(task)
            if problem:
                console.out(str(problem), highlight=False)
            done = int(progress.tasks[0].completed)
            # A log file can show no bar.
            if not console.is_terminal and done % max(LINES_OF_PROGRESS, total // LINES_OF_PROGRESS) == 0:
                console.out(f"Read {done} of {total} files.", highlight=False)

        built = build(review, order.recipe, on_file, order.processes)
    for outcome in built.log.files:
        if outcome.status in ("left out", "left over"):
            typer.echo(outcome, err=True)
    return built


def write_report(result: BuildResult) -> None:
    if result.report:
        write_whole(result.report, report_html(result.quality))


def _reported(name: str, built: Built, report: Path | None) -> BuildResult:
    result = BuildResult(
        built.walker_set.digest, Quality.of(name, built.walker_set, built.people, built.log), report
    )
    write_report(result)
    return result


def to_file(order: BuildOrder, name: str, output: Path, report: Path | None) -> BuildResult:
    built = _build(order)
    write_whole(output, built.walker_set.to_json())
    return _reported(name, built, report)


def to_database(order: BuildOrder, name: str, owner: str | None, report: Path | None) -> BuildResult:
    settings = Settings()
    with open_installation(settings) as database:
        with database.read() as connection:
            owner_id = None if owner is None else find_researcher(connection, owner).id
            name = changes.new_name(connection, name, owner_id)
        built = anonymous(_build(order))
        with database.write() as connection:
            changes.add_set(connection, name, owner_id, built.walker_set, built.people, built.log.to_json())
    if report is None:
        report = changes.report_file(settings, built.walker_set.digest)
        report.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return _reported(name, built, report)
