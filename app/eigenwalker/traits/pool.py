"""Which sessions count: the common pool or some studies, as one researcher may see it, under filters."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import cached_property
from typing import Self

from sqlalchemy import ColumnElement, Connection, Table, and_, bindparam, exists, false, or_, select, true

from eigenwalker.accounts.rights import allowed
from eigenwalker.db.database import Database
from eigenwalker.db.schema import RowId, unexpired
from eigenwalker.db.tables.sessions import answers, scales, sessions
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies
from eigenwalker.db.tables.traits import summaries
from eigenwalker.errors import NotFoundError
from eigenwalker.sessions.answers import IS_RATING
from eigenwalker.sessions.counting import set_aside
from eigenwalker.sets.catalogue import find_entry
from eigenwalker.stats.consistency import Consistency
from eigenwalker.tasks.questions.stored import Asked, Wanted, answer_clauses
from eigenwalker.text import plain_code
from eigenwalker.traits.consistency import read_consistency
from eigenwalker.traits.filters import PUBLIC_VISITS, Filters
from eigenwalker.traits.quality import FLAGS, Flags
from eigenwalker.traits.summaries import refresh

Clause = ColumnElement[bool]
NO_FILTERS = Filters()


@dataclass(frozen=True)
class Pool:
    """A `researcher_id` of None stands for whoever runs the installation, who sees everything."""

    connection: Connection
    researcher_id: int | None
    filters: Filters = NO_FILTERS
    study_ids: tuple[int, ...] = ()
    set_id: str | None = None
    wanted_answers: tuple[Wanted, ...] = ()

    def filtered(self, filters: Filters) -> Self:
        """The same moment and researcher under other filters."""
        study_ids = tuple(map(self._study, filters.own_studies))
        asked = Asked(self.connection, study_ids if filters.answer else ())
        wanted = tuple(each for condition in filters.answer for each in asked.wanted(condition))
        return type(self)(
            self.connection, self.researcher_id, filters, study_ids, self._set(filters.set), wanted
        )

    def _study(self, code: str) -> int:
        named = select(studies.c.id).where(
            studies.c.code == plain_code(code), allowed(self.researcher_id, "see study")
        )
        study_id: int | None = self.connection.scalar(named)
        if study_id is None:
            raise NotFoundError(f"There is no study with the code {code!r}.", field="study")
        return study_id

    def _set(self, name: str | None) -> str | None:
        if name is None:
            return None
        return find_entry(self.connection, name, allowed(self.researcher_id, "filter by set")).id

    def scope(self, table: Table, *, repeats: bool = False) -> Clause:
        """The rows of `sessions` or `summaries` that belong here before any filter.

        `repeats` keeps the excluded ones, and in a study also a person's further sessions.
        """
        c = table.c
        clauses = [unexpired(table)]
        if table is sessions:
            clauses.append(c.consent)
        if self.study_ids:
            return and_(*clauses, c.study_id.in_(self.study_ids), true() if repeats else ~set_aside(table))
        opted_in = select(studies.c.id).where(studies.c.joins_pool)
        clauses += [
            ~c.repeated if repeats else ~set_aside(table),
            or_(c.study_id.is_(None), c.study_id.in_(opted_in)),
        ]
        if self.researcher_id is not None:
            own_sets = select(walker_sets.c.id).where(allowed(self.researcher_id, "use set"))
            own_studies = select(studies.c.id).where(allowed(self.researcher_id, "see study"))
            clauses.append(or_(c.set_id.in_(own_sets), c.study_id.in_(own_studies)))
        return and_(*clauses)

    def _rater_filters(self, table: Table) -> Iterator[Clause]:
        c, filters = table.c, self.filters
        if PUBLIC_VISITS in filters.study:
            yield c.study_id.is_(None)
        if filters.since:
            yield c.created_at >= datetime.combine(filters.since, time(), UTC)
        if filters.until:
            yield c.created_at < datetime.combine(filters.until + timedelta(days=1), time(), UTC)
        if filters.min_age is not None:
            yield c.age >= filters.min_age
        if filters.max_age is not None:
            yield c.age <= filters.max_age
        for column, wanted in ((c.set_id, self.set_id), (c.sex, filters.sex), (c.country, filters.country)):
            if wanted is not None:
                yield column == wanted
        if code := filters.language:
            spoken, session_id = sessions.alias(), c.id if table is sessions else c.session_id
            in_it = (spoken.c.language == code) | spoken.c.language.startswith(f"{code}-")
            yield exists().where(spoken.c.id == session_id, in_it).correlate(table)
        yield from answer_clauses(self.wanted_answers, table)

    @cached_property
    def consistency(self) -> Consistency:
        """Against all others in scope, so that no filter changes a session's flag."""
        return read_consistency(self.connection, self.scope(summaries, repeats=True))

    @cached_property
    def unrelated(self) -> frozenset[int]:
        return frozenset(self.consistency.raters[self.consistency.unrelated].tolist())

    def _summary_filters(self) -> Iterator[Clause]:
        yield from (~summaries.c[flag] for flag in self.filters.exclude if flag in FLAGS)
        if "unrelated" in self.filters.exclude:
            # Written out, as they can be more than a statement takes parameters.
            ids = bindparam(None, sorted(self.unrelated), RowId, expanding=True, literal_execute=True)
            yield summaries.c.session_id.not_in(ids)
        if self.filters.view is not None:
            yield summaries.c.view == self.filters.view

    def summary_condition(self) -> Clause:
        return and_(self.scope(summaries), *self._rater_filters(summaries), *self._summary_filters())

    def session_condition(self, *, repeats: bool = False) -> Clause:
        """On `sessions`. `repeats` is as in `scope`."""
        own_scales = scales.alias()
        clauses = [exists().where(own_scales.c.session_id == sessions.c.id), *self._rater_filters(sessions)]
        if wanted := list(self._summary_filters()):
            passes: Clause = (
                exists().where(summaries.c.session_id == sessions.c.id, *wanted).correlate(sessions)
            )
            # A session without ratings has no summary. It is unfinished, and has no other flag.
            is_empty = ~exists().where(summaries.c.session_id == sessions.c.id).correlate(sessions)
            keeps_empty = self.filters.view is None and "unfinished" not in self.filters.exclude
            clauses.append(or_(passes, is_empty if keeps_empty else false()))
        return and_(self.scope(sessions, repeats=repeats), *clauses)

    def rating_condition(self, *, practice: bool = False) -> Clause:
        """On `answers`, for the sessions that meet `session_condition`."""
        in_view = true() if self.filters.view is None else answers.c.view == self.filters.view
        return and_(IS_RATING, true() if practice else ~answers.c.practice, in_view)


@contextmanager
def open_pool(database: Database, researcher_id: int | None, filters: Filters = NO_FILTERS) -> Iterator[Pool]:
    """The ratings at one moment, which includes every rating that was confirmed before this call."""
    refresh(database)
    with database.snapshot() as connection:
        yield Pool(connection, researcher_id).filtered(filters)


UNRATED = Flags(too_fast=False, one_value=False, unfinished=True)


def qualities(pool: Pool) -> dict[int, Flags]:
    """The flags by session id, repeats included. A session that is missing is `UNRATED`."""
    flags = select(*summaries.c["session_id", *FLAGS]).where(pool.scope(summaries, repeats=True))
    return {session_id: Flags(*found) for session_id, *found in pool.connection.execute(flags)}
