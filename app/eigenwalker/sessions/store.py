"""Sessions: one person's run through a sequence of parts."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hmac import compare_digest
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, insert, select, update

from eigenwalker.db.bulk import delete_sessions
from eigenwalker.db.database import Database
from eigenwalker.db.facts import get_fact
from eigenwalker.db.schema import now
from eigenwalker.db.tables.sessions import answers, scales, sessions
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import ForbiddenError, NotFoundError, UnauthorizedError
from eigenwalker.gait.conditions import Condition
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.i18n import _
from eigenwalker.i18n.codes import Direction, direction_of
from eigenwalker.sessions.consent import ConsentText, store_consent_texts
from eigenwalker.sessions.design import PUBLIC_VISIT, Design
from eigenwalker.sessions.rater import Rater
from eigenwalker.sessions.scale import SessionScale
from eigenwalker.sessions.trials import MAIN, Part
from eigenwalker.sessions.variants import study_language_for, worded, worded_scales
from eigenwalker.sets.store import load_set
from eigenwalker.tokens import new_token, token_hash

LIFETIME_WITHOUT_CONSENT = timedelta(days=30)
LIFETIME_WHILE_EMPTY = timedelta(hours=3)
EMPTY_KEPT_FOR_PAGES = 10_000
LAST_LASTING = "last_lasting_session"  # The last that was started before empty ones expired.
NO_SUCH_SESSION = _("There is no such session; it may have been deleted or have expired.")


def new_seed() -> int:
    # Spreadsheets and JavaScript keep 15 digits.
    return secrets.randbits(48)


@dataclass(frozen=True)
class NewSession:
    rater: Rater
    set_id: str
    scales: Sequence[SessionScale]
    parts: Sequence[Part]
    seed: int
    condition: Condition = "full"
    study_id: int | None = None
    cell: int | None = None
    turn: int | None = None
    repeated: bool = False
    agreed_to: ConsentText | None = None
    public_id: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    token: str = field(default_factory=new_token)


@dataclass(frozen=True)
class Session:
    id: int
    public_id: str
    token_hash: str
    walker_set: WalkerSet
    set_is_published: bool
    study_id: int | None
    design: Design
    cell: int | None
    condition: Condition
    seed: int
    consent: bool
    language: str | None
    direction: Direction | None
    expires_at: datetime | None
    revision: int
    axis_seen: int | None
    device: dict[str, Any] | None
    scales: list[SessionScale]
    parts: list[Part]

    def part(self, number: int = MAIN) -> Part:
        return find_part([part._asdict() for part in self.parts], number)


def find_part(stored: Sequence[Mapping[str, Any]], number: int = MAIN) -> Part:
    """In a value of `sessions.parts`."""
    for part in stored:
        if part["number"] == number:
            return Part(**part)
    raise NotFoundError(f"This session has no part {number}.", field="part")


def append_part(connection: Connection, session_id: int, part: Part) -> None:
    """Adds an open-ended part to a session under way, unless one of that number has trials already."""
    this = sessions.c.id == session_id
    stored = connection.scalar(select(sessions.c.parts).where(this).with_for_update(key_share=True))
    kept = [each for each in stored or () if each["number"] != part.number or each["blocks"]]
    if all(each["number"] != part.number for each in kept):
        connection.execute(update(sessions).where(this).values(parts=[*kept, part._asdict()]))


def note_axis_seen(database: Database, session: Session) -> None:
    """Before any reply that gives the axis away: from then on a check is not blind."""
    if session.axis_seen is None:
        unseen = update(sessions).where(sessions.c.id == session.id, sessions.c.axis_seen.is_(None))
        with database.write() as connection:
            connection.execute(unseen.values(axis_seen=sessions.c.revision))


def insert_sessions(connection: Connection, new_sessions: Sequence[NewSession]) -> list[int]:
    """Stores sessions and returns their row ids."""
    store_consent_texts(connection, (new.agreed_to for new in new_sessions if new.agreed_to))
    statement = insert(sessions).returning(sessions.c.public_id, sessions.c.id)
    stored = {row.public_id: row.id for row in connection.execute(statement, list(map(_row, new_sessions)))}
    scale_rows = [
        dict(scale, session_id=stored[new.public_id], scale=position)
        | dict(zip(("trait_key", "flipped"), scale.pooling(new.set_id), strict=True))
        for new in new_sessions
        for position, scale in enumerate(new.scales)
    ]
    if scale_rows:
        connection.execute(insert(scales), scale_rows)
    return [stored[new.public_id] for new in new_sessions]


def _row(new: NewSession) -> dict[str, Any]:
    rater, started = new.rater, now()
    return {
        "public_id": new.public_id,
        "token_hash": token_hash(new.token),
        "set_id": new.set_id,
        "study_id": new.study_id,
        "cell": new.cell,
        "turn": new.turn,
        "repeated": new.repeated,
        "condition": new.condition,
        "seed": new.seed,
        "n_trials": sum(part.n_trials or 0 for part in new.parts),
        "consent": rater.consent,
        "consent_id": new.agreed_to and new.agreed_to.id,
        **{name: getattr(rater, name) if rater.consent else None for name in ("age", "sex", "country")},
        "language": rater.language,
        "direction": rater.language and direction_of(rater.language),
        "participant": None if new.study_id is None else rater.participant,
        "created_at": started,
        "expires_at": None if rater.consent else started + LIFETIME_WITHOUT_CONSENT,
        "revision": 0,
        "device": rater.device and rater.device.model_dump(exclude_none=True),
        "parts": [part._asdict() for part in new.parts],
    }


_ASKED = ("attribute", "low_label", "high_label", "steps")
_FIND = (
    select(sessions, walker_sets.c.published, studies.c.design, *scales.c[*_ASKED, "trait_key", "flipped"])
    .add_columns(scales.c.condition.label("scale_condition"))
    .join_from(sessions, walker_sets)
    .outerjoin(studies, studies.c.id == sessions.c.study_id)
    .outerjoin(scales, scales.c.session_id == sessions.c.id)
    .where(sessions.c.public_id == bindparam("public_id"))
    .order_by(scales.c.scale)
)


def require_live(row: Row[Any] | None) -> Row[Any]:
    """An expired session is gone at once, whenever the sweep comes."""
    if row is None or (row.expires_at is not None and row.expires_at <= now()):
        raise NotFoundError(NO_SUCH_SESSION, field="id")
    return row


def require_token(stored_hash: str, token: str | None) -> None:
    if token is None:
        raise UnauthorizedError(_("This needs the session's token as a bearer token."), field="token")
    if not compare_digest(stored_hash, token_hash(token)):
        raise ForbiddenError(_("This token does not belong to this session."), field="token")


def _find(connection: Connection, public_id: str) -> Session:
    rows = connection.execute(_FIND, {"public_id": public_id}).all()
    row = require_live(rows[0] if rows else None)
    design = PUBLIC_VISIT if row.design is None else Design.model_validate(row.design)
    asked = [
        SessionScale.model_construct(
            **{name: getattr(each, name) for name in _ASKED},
            condition=each.scale_condition,
            pooled_as=(each.trait_key, each.flipped),
        )
        for each in rows
        if each.attribute is not None
    ]
    return Session(
        id=row.id,
        public_id=row.public_id,
        token_hash=row.token_hash,
        walker_set=load_set(connection, row.set_id),
        set_is_published=row.published,
        study_id=row.study_id,
        design=worded(design, row.language),
        cell=row.cell,
        condition=row.condition,
        seed=row.seed,
        consent=row.consent,
        language=row.language,
        direction=row.direction,
        expires_at=row.expires_at,
        revision=row.revision,
        axis_seen=row.axis_seen,
        device=row.device,
        scales=worded_scales(design, row.language, asked),
        parts=sorted((Part(**part) for part in row.parts), key=lambda part: part.number),
    )


def study_language(connection: Connection, public_id: str) -> str | None:
    """That in which the session reads its study, if that has one."""
    query = select(studies.c.design, sessions.c.language).join_from(sessions, studies)
    row = connection.execute(query.where(sessions.c.public_id == public_id)).first()
    return study_language_for(Design.model_validate(row.design), row.language) if row else None


def own_session(connection: Connection, public_id: str, token: str | None) -> Session:
    """The session, for the one person who holds its token."""
    session = _find(connection, public_id)
    require_token(session.token_hash, token)
    return session


def session_for_result(connection: Connection, public_id: str, token: str | None) -> Session:
    """The session, for anyone who may see its axis: with a published set, the id alone is enough."""
    session = _find(connection, public_id)
    if not session.design.shows_result:
        raise ForbiddenError(_("This study does not show participants their result."))
    if not session.set_is_published:
        require_token(session.token_hash, token)
    return session


def delete_expired(database: Database) -> None:
    delete_sessions(database, sessions.c.expires_at <= now())


def delete_empty(database: Database) -> None:
    """Anyone can start sessions, so those without an answer must not fill the disk.

    A page that lost its connection may still hold answers to one. So the newest of those that a page started,
    which it shows by describing its display, are kept.
    """
    of_a_page = sessions.c.device.is_not(None)
    with database.read() as connection:
        empty = (
            (sessions.c.id > int(get_fact(connection, LAST_LASTING) or 0))
            & (sessions.c.created_at <= now() - LIFETIME_WHILE_EMPTY)
            & ~exists().where(answers.c.session_id == sessions.c.id)
        )
        newest = select(sessions.c.id).where(empty, of_a_page).order_by(sessions.c.id.desc())
        first_too_many = connection.scalar(newest.offset(EMPTY_KEPT_FOR_PAGES).limit(1)) or 0
    delete_sessions(database, empty & (~of_a_page | (sessions.c.id <= first_too_many)))
