"""Studies: finding, making, changing, sharing and deleting them."""

import secrets
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, exists, select, update

from eigenwalker.accounts.researchers import Researcher, find_researcher
from eigenwalker.accounts.rights import ANY_RESEARCHER, allowed
from eigenwalker.db.bulk import delete_sessions
from eigenwalker.db.database import Database, upsert
from eigenwalker.db.schema import now
from eigenwalker.db.tables.accounts import researchers
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies, study_shares
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.i18n import _
from eigenwalker.sessions.attendance import Cohort
from eigenwalker.sessions.design import PLATFORM_FIELDS, Design
from eigenwalker.sets.catalogue import entry_for, set_as_seen, usable_set
from eigenwalker.sets.store import load_set
from eigenwalker.studies.definition import Definition, settings_of
from eigenwalker.tasks.registry import tasks_of
from eigenwalker.text import plain_code

# Nothing that looks like something else from the back of a room, and no vowels to spell words with.
CODE_LETTERS = "CDFGHJKMNPRTVWX34679"
CODE_LENGTH = 6
NO_SUCH_STUDY = _("There is no study with this code.")
# These change nothing that a participant rates, and a mistake in them must be mendable.
NEVER_FROZEN = {"title", "debriefing", "max_participants", "abandoned_after_min", *PLATFORM_FIELDS}


@dataclass(frozen=True)
class Study:
    id: int
    code: str
    title: str
    owner_id: int | None
    set_id: str
    design: Design
    is_open: bool
    joins_pool: bool
    created_at: datetime
    hides_results: bool

    @property
    def definition(self) -> Definition:
        # The built-in set goes unnamed, so that the file also works in another release.
        set_id = None if self.set_id == built_in().digest else self.set_id
        return Definition(title=self.title, set=set_id, **settings_of(self.design))

    def cohort(self, snapshot: Connection) -> Cohort:
        return Cohort(snapshot, self.id, self.code, self.set_id)


_STUDIES = select(*(studies.c[field.name] for field in fields(Study)))


def _study(row: Row[Any]) -> Study:
    return replace(Study(**row._asdict()), design=Design.model_validate(row.design))


def find_study(
    connection: Connection, code: str, researcher_id: int | None = None, *, lock: bool = False
) -> Study:
    """With a `researcher_id`, another's study is as good as missing. The `lock` makes joins wait."""
    query = _STUDIES.where(studies.c.code == plain_code(code), allowed(researcher_id, "see study"))
    row = connection.execute(query.with_for_update(key_share=True) if lock else query).first()
    if row is None:
        raise NotFoundError(NO_SUCH_STUDY, field="study")
    return _study(row)


def list_studies(connection: Connection, researcher_id: int | None = None) -> list[Study]:
    """The newest first."""
    query = _STUDIES.where(allowed(researcher_id, "see study")).order_by(studies.c.id.desc())
    return list(map(_study, connection.execute(query)))


def is_frozen(connection: Connection, study: Study) -> bool:
    return bool(connection.scalar(select(exists().where(sessions.c.study_id == study.id))))


def _columns(definition: Definition, walker_set: WalkerSet) -> dict[str, Any]:
    for task in (tasks := tasks_of(definition)):
        task.require_runnable(walker_set)
        task.require_runnable_beside(tasks[0], walker_set)
    return {"title": definition.title, "set_id": walker_set.digest, "design": settings_of(definition)}


def _hold_set(connection: Connection, researcher_id: int, set_id: str) -> None:
    """Until the commit, its owner can neither make it private nor delete it."""
    connection.execute(select(walker_sets.c.id).where(walker_sets.c.id == set_id).with_for_update(read=True))
    entry_for(connection, researcher_id, "use set", set_id)


def create_study(
    database: Database, definition: Definition, owner_id: int | None, is_open: bool = True
) -> Study:
    """Without an owner it belongs to all of the installation's researchers."""
    set_id, user_id = definition.set or built_in().digest, owner_id or ANY_RESEARCHER
    with database.read() as connection:
        columns = _columns(definition, usable_set(connection, user_id, set_id))
    columns |= {"owner_id": owner_id, "is_open": is_open, "joins_pool": False, "created_at": now()}
    with database.write() as connection:
        _hold_set(connection, user_id, set_id)
        statement = upsert(connection, studies).on_conflict_do_nothing().returning(studies.c.id)
        while True:
            code = "".join(secrets.choice(CODE_LETTERS) for _place in range(CODE_LENGTH))
            if connection.scalar(statement, columns | {"code": code}):
                return find_study(connection, code)


def copy_study(database: Database, study: Study, owner_id: int | None) -> Study:
    """Closed, and without what would credit its participants to the old posting."""
    copy = study.definition.changed(title=f"{study.title[:190]} (copy)", **dict.fromkeys(PLATFORM_FIELDS))
    return create_study(database, copy, owner_id, is_open=False)


def _freezing(design: Design) -> dict[str, Any]:
    """The settings that must stay once someone has joined."""
    variants = {code: variant.model_dump(exclude=NEVER_FROZEN) for code, variant in design.variants.items()}
    settings = settings_of(design) | {"variants": variants}
    return {name: value for name, value in settings.items() if name not in NEVER_FROZEN}


def redefine_study(database: Database, code: str, definition: Definition, researcher_id: int) -> None:
    set_id = definition.set or built_in().digest
    with database.write() as connection:
        study = find_study(connection, code, researcher_id, lock=True)
        wanted = _freezing(definition)
        frozen = [name for name, value in _freezing(study.design).items() if wanted.get(name) != value]
        frozen += ["set"] * (set_id != study.set_id)
        if frozen and is_frozen(connection, study):
            raise ConflictError(
                f"Someone has joined, so {frozen[0]} can no longer change; copy the study instead.",
                field=frozen[0],
            )
        # Someone the study is shared with may keep its private set, but not choose one.
        if set_id != study.set_id:
            _hold_set(connection, researcher_id, set_id)
        # Nor may they turn it into a sex judgement, whose results would tell a private attribute.
        is_new_use = set_id != study.set_id or definition.task != study.design.task
        walker_set = (
            set_as_seen(connection, researcher_id, set_id) if is_new_use else load_set(connection, set_id)
        )
        connection.execute(update(studies).where(studies.c.id == study.id), _columns(definition, walker_set))


def switch(database: Database, study: Study, **settings: bool) -> None:
    """Sets `is_open`, `joins_pool` or `hides_results`."""
    if settings:
        with database.write() as connection:
            connection.execute(update(studies).where(studies.c.id == study.id), settings)


def delete_study(database: Database, study: Study) -> None:
    """In small transactions, so that other people's ratings are not kept waiting."""
    switch(database, study, is_open=False)
    delete_sessions(database, sessions.c.study_id == study.id)
    with database.write() as connection:
        connection.execute(delete(studies).where(studies.c.id == study.id))


def shared_with(connection: Connection, study: Study) -> list[Researcher]:
    query = select(researchers.c.id, researchers.c.name).join(study_shares)
    return [Researcher(*row) for row in connection.execute(query.where(study_shares.c.study_id == study.id))]


def share_study(database: Database, study: Study, names: list[str]) -> None:
    """With exactly these researchers."""
    with database.write() as connection:
        find_study(connection, study.code, lock=True)
        chosen = {find_researcher(connection, name).id for name in names} - {study.owner_id}
        connection.execute(delete(study_shares).where(study_shares.c.study_id == study.id))
        for researcher_id in chosen:
            connection.execute(study_shares.insert().values(study_id=study.id, researcher_id=researcher_id))
