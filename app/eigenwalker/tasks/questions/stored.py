"""What participants have answered: as columns beside their sessions, and as conditions on them."""

import math
import operator
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, case, exists, or_, select

from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import InvalidInputError
from eigenwalker.tabular.table import Column
from eigenwalker.tasks.attention.task import attention_results
from eigenwalker.tasks.questions.question import Item
from eigenwalker.tasks.questions.task import PARTS, Questions
from eigenwalker.text import fold

ATTENTION = (
    Column("attention_passed", "integer", "Attention checks that were answered as they asked."),
    Column("attention_failed", "integer", "Attention checks that were answered otherwise."),
)
_RELATIONS = {"<=": operator.le, ">=": operator.ge, "=": operator.eq, "<": operator.lt, ">": operator.gt}
_CONDITION = re.compile(rf"(?:q_)?(\w+)\s*({'|'.join(_RELATIONS)})\s*(.+)")
_TICKED = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


class Wanted(NamedTuple):
    """A condition on the answers to one study's item. Those of one `group` are alternatives."""

    group: str
    study_id: int
    column: Column
    relation: str
    value: Any


class Asked:
    """The questions and attention checks of some studies."""

    def __init__(self, connection: Connection, study_ids: Collection[int]) -> None:
        query = select(*studies.c["id", "code", "design"]).where(studies.c.id.in_(study_ids))
        found = connection.execute(query.order_by(studies.c.id)).all() if study_ids else []
        self._connection = connection
        self._checks = any(study.design.get("attention_checks") for study in found)
        self.items = [(study.id, item) for study in found for item in Questions(**study.design).items]
        # Studies share a column only where they ask the same.
        codes, first = {study.id: study.code for study in found}, dict[str, Column]()
        self._sources: dict[Column, dict[int, str]] = defaultdict(dict)
        for study_id, (column, *_) in self.items:
            alike = first.setdefault(column.name, column) == column
            exported = column if alike else replace(column, name=f"{column.name}_{codes[study_id].lower()}")
            self._sources[exported][study_id] = column.name
        self.columns = [*ATTENTION * self._checks, *self._sources]

    def values(self, session_ids: Collection[int]) -> dict[int, list[Any]]:
        """For each session, a value for each of `columns`."""
        these = sessions.c.id.in_(session_ids)
        given: dict[int, dict[tuple[int, str], Any]] = defaultdict(dict)
        pages = select(sessions.c.id, sessions.c.study_id, answers.c.content).join_from(sessions, answers)
        if self.items:
            for row in self._connection.execute(pages.where(these, answers.c.part.in_(PARTS.values()))):
                given[row.id] |= {(row.study_id, name): value for name, value in row.content["value"].items()}
        checks = attention_results(self._connection, these) if self._checks else {}

        def answered(own: dict[tuple[int, str], Any]) -> Iterator[Any]:
            return (
                next((own[at] for at in ats.items() if at in own), None) for ats in self._sources.values()
            )

        return {n: [*checks.get(n, (None, None) * self._checks), *answered(given[n])] for n in session_ids}

    def wanted(self, condition: str) -> list[Wanted]:
        name, relation, value = parse_condition(condition)
        if not (items := [(study_id, item) for study_id, item in self.items if item.column.name == name]):
            known = ", ".join(dict.fromkeys(item.column.name for _, item in self.items)) or "they have none"
            raise _refusal(f"must name a question of the chosen studies ({known}), and {name} is not one")
        group = name if relation == "=" else condition
        return [Wanted(group, study, item.column, relation, _stored(item, value)) for study, item in items]


def parse_condition(condition: str) -> tuple[str, str, str]:
    """The column, the relation and the value."""
    if not (parts := _CONDITION.fullmatch(condition.strip())):
        raise _refusal(f"must read like q_hand=left or q_sleep>=7, unlike {condition!r}")
    return f"q_{parts[1].lower()}", parts[2], parts[3]


def _refusal(text: str) -> InvalidInputError:
    return InvalidInputError(f"answer {text}.", field="answer")


def _stored(item: Item, value: str) -> Any:
    """An option's words come before its number, as options may be numbers themselves."""
    if item.column.kind == "text":
        return value
    if value in item.labels:
        return item.labels.index(value) + 1
    numbered = list(enumerate(item.labels, 1))
    known: dict[str, Any] = {str(n): n for n, _ in numbered} | {fold(label): n for n, label in numbered}
    try:
        found = float(value) if item.column.kind == "number" else (known or _TICKED)[fold(value)]
    except (KeyError, ValueError):
        found = math.nan
    if not math.isfinite(found):
        allowed = ", ".join(item.labels) or ("a number" if item.column.kind == "number" else "yes or no")
        raise _refusal(
            f"must give {item.column.name} one of its values ({allowed}), and {value!r} is not one"
        )
    return found


def answer_clauses(wanted: Collection[Wanted], table: Table) -> Iterator[ColumnElement[bool]]:
    """On `sessions` or `summaries`."""
    pages, session_id = answers.alias(), table.c.id if table is sessions else table.c.session_id
    groups = defaultdict(list)
    for group, study_id, column, relation, value in wanted:
        stored = pages.c.content["value", column.name]
        read = {"text": stored.as_string, "boolean": stored.as_boolean}.get(column.kind, stored.as_float)
        # The study is tested first, as another may keep text under the same name.
        groups[group].append(case((table.c.study_id == study_id, _RELATIONS[relation](read(), value))))
    for either in groups.values():
        own = pages.c.session_id == session_id, pages.c.part.in_(PARTS.values())
        yield exists().where(*own, or_(*either)).correlate(table)
