"""A sex judgement's answers, scores and error rates as tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from typing import Any

from eigenwalker.gait.conditions import Condition
from eigenwalker.sessions.answers import part_answers
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.columns import RESPONSE_MS, SESSION, TRIAL, VIEW, WALKER
from eigenwalker.tabular.table import Column, Table, codebook
from eigenwalker.tasks.sex.errors import classifier_errors, judgements, people_errors
from eigenwalker.tasks.sex.truth import FEMALE, MALE, right_answers

Rows = Iterator[Sequence[Any]]

NAMES = {FEMALE: "female", MALE: "male"}
IS_COUNTED = Column("counts", "boolean", "The session is in the error rates.")
CONDITION = Column("condition", "text", "The stimulus condition.")
PERCENT = Column("percent_errors", "number", "Wrong answers in percent. Guessing gives 50.")


def sex_tables(
    cohort: Cohort, conditions: Sequence[Condition], views: Sequence[int], within: bool
) -> dict[str, Table]:
    """With `within`, a session has a scale for each of the `conditions`."""

    def answers() -> Rows:
        ids, right = cohort.walker_set.ids, right_answers(cohort.walker_set).tolist()
        for session in cohort.consenting():
            for row in part_answers(cohort.snapshot, session.id):
                if not row.practice:
                    yield (
                        *(session.id, session.counts, conditions[row.scale] if within else session.condition),
                        *(row.trial, row.view, ids[row.walker], NAMES[right[row.walker]], NAMES[row.value]),
                        *(row.value == right[row.walker], row.response_ms),
                    )

    def scores() -> Rows:
        for each in judgements(cohort, conditions, within):
            if each.session.consent:
                n, correct = len(each.wrong), int((~each.wrong).sum())
                yield each.session.id, each.session.counts, each.condition, n, correct, 100 * correct / n

    def errors() -> Rows:
        return map(astuple, people_errors(judgements(cohort, conditions, within), conditions, views))

    def table(name: str, description: str, rows: Callable[[], Rows], *columns: Column) -> Table:
        return Table(f"sex-{name}", description, columns, rows, simulated=cohort.simulated)

    tables = [
        table(
            "answers",
            "One row an answer, without practice.",
            answers,
            *(SESSION, IS_COUNTED, CONDITION),
            TRIAL,
            VIEW,
            WALKER,
            Column("walker_sex", "text", "female or male."),
            Column("answer", "text", "female or male."),
            Column("correct", "boolean", "The answer is the walker's sex."),
            RESPONSE_MS,
        ),
        table(
            "scores",
            "One row a participant and condition.",
            scores,
            *(SESSION, IS_COUNTED, CONDITION),
            Column("n_answers", "integer", "Answers, without practice."),
            Column("n_correct", "integer", "Those that were the walker's sex."),
            Column("percent_correct", "number", "Their share in percent."),
        ),
        table(
            "errors",
            "People's error rates; each person weighs as much as they have answered.",
            errors,
            *(CONDITION, VIEW),
            Column("n_people", "integer", "Participants with an answer in this condition and view."),
            PERCENT,
            Column("standard_error", "number", "Of the percentage, over people."),
        ),
        table(
            "classifier",
            "A linear classifier's error rates, leaving one walker out at a time.",
            lambda: map(astuple, classifier_errors(cohort.walker_set)),
            CONDITION,
            Column("method", "text", "paper uses the first 4 Eigenwalkers, and bayes a ridge on all."),
            Column("n_walkers", "integer", "Walkers of known sex in the whole set."),
            PERCENT,
        ),
    ]
    return {each.name.removeprefix("sex-"): each for each in (*tables, codebook(tables))}
