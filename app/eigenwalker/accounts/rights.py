"""Who may do what with a study or a walker set. Pages, the API, commands and exports all ask here.

A `researcher_id` of None is the operator: whoever runs commands on the installation, who may do anything.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, exists, or_, select, true

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies, study_shares
from eigenwalker.errors import ForbiddenError

Clause = ColumnElement[bool]
Role = Callable[[int], Clause]
Action = Literal[
    "see study", "manage study", "erase session",
    "filter by set", "use set", "inspect set", "publish set", "delete set",
]  # fmt: skip

# The id of no account, which therefore has only the rights that all researchers have.
ANY_RESEARCHER = 0


def _study_owner(researcher_id: int) -> Clause:
    """A study that a command made without an owner belongs to all researchers."""
    return (studies.c.owner_id == researcher_id) | studies.c.owner_id.is_(None)


def _shared_with(researcher_id: int) -> Clause:
    shared = select(study_shares.c.study_id).where(study_shares.c.researcher_id == researcher_id)
    return studies.c.id.in_(shared)


def _manages_its_study(researcher_id: int) -> Clause:
    return sessions.c.study_id.in_(select(studies.c.id).where(allowed(researcher_id, "manage study")))


def _public_visit(_: int) -> Clause:
    return sessions.c.study_id.is_(None)


def _set_owner(researcher_id: int) -> Clause:
    return walker_sets.c.owner_id == researcher_id


def _ownerless(_: int) -> Clause:
    return walker_sets.c.owner_id.is_(None) & ~walker_sets.c.built_in


def _built_in(_: int) -> Clause:
    return walker_sets.c.built_in


def _published(_: int) -> Clause:
    return walker_sets.c.published


def _sees_a_study_of_it(researcher_id: int) -> Clause:
    return walker_sets.c.id.in_(select(studies.c.set_id).where(allowed(researcher_id, "see study")))


class _Rule(NamedTuple):
    table: Table
    roles: tuple[Role, ...]
    refusal: str = "Only the set's owner may do this."


_RULES: Mapping[Action, _Rule] = {
    # Watch, preview, export, edit, open, close and copy it.
    "see study": _Rule(studies, (_study_owner, _shared_with), "This study is not shared with you."),
    # Share it, add it to the common pool, exclude or erase its participants and delete it.
    "manage study": _Rule(studies, (_study_owner,), "Only the study's owner may do this."),
    "erase session": _Rule(
        sessions, (_public_visit, _manages_its_study), "Only a study's owner may erase its participants."
    ),
    # Its name and its walkers' ids, which a study's results cannot do without.
    "filter by set": _Rule(walker_sets, (_set_owner, _ownerless, _published, _sees_a_study_of_it)),
    # Its walkers' coefficients and its public attributes.
    "use set": _Rule(walker_sets, (_set_owner, _ownerless, _published)),
    # All attributes, who walked, and the quality report.
    "inspect set": _Rule(walker_sets, (_set_owner, _ownerless, _built_in)),
    "publish set": _Rule(walker_sets, (_set_owner, _ownerless)),
    "delete set": _Rule(
        walker_sets,
        (_set_owner,),
        "Only its owner may delete a set; for one without, use the command.",
    ),
}


def allowed(researcher_id: int | None, action: Action) -> Clause:
    """A condition that picks the studies, sessions or sets to which the researcher may do this."""
    return true() if researcher_id is None else or_(*(role(researcher_id) for role in _RULES[action].roles))


def may(connection: Connection, researcher_id: int | None, action: Action, target_id: int | str) -> bool:
    target = _RULES[action].table.c.id == target_id
    return bool(connection.scalar(select(exists().where(target, allowed(researcher_id, action)))))


def require(connection: Connection, researcher_id: int | None, action: Action, target_id: int | str) -> None:
    if not may(connection, researcher_id, action, target_id):
        raise ForbiddenError(_RULES[action].refusal)
