"""Joining a study."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection, insert, select, update

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.studies import exclusions, recruitments
from eigenwalker.errors import ConflictError, EigenwalkerError
from eigenwalker.i18n import _
from eigenwalker.sessions.counting import recount, set_exclusion
from eigenwalker.sessions.store import NewSession, insert_sessions, new_seed
from eigenwalker.sets.store import load_set
from eigenwalker.studies.balance import Balance
from eigenwalker.studies.participants import identified_sessions
from eigenwalker.studies.places import no_room, places_taken
from eigenwalker.studies.planning import Start, plan_session
from eigenwalker.studies.store import find_study
from eigenwalker.tasks.registry import task_of
from eigenwalker.text import plain_code
from eigenwalker.tokens import token_hash

CLOSED = _("This study is closed to new participants.")
FULL = _("This study has all the participants it needs. A place may come free later.")


class _Admissions:
    """Admits people to one study. It holds the study's row, so other workers and edits wait their turn."""

    def __init__(self, connection: Connection, code: str, starts: Sequence[Start]) -> None:
        self._connection, self._study = connection, find_study(connection, code, lock=True)
        if not self._study.is_open:
            raise ConflictError(CLOSED, field="study")
        self._task, self._walker_set = task_of(self._study.design), load_set(connection, self._study.set_id)
        places = places_taken(connection, self._study)
        self._balance = Balance(self._task.cells(), places)
        # A stored session's id, or a new one's public id.
        self._taken: set[int | str] = {place.id for place in places}
        any_named = any(start.participant for start in starts)
        known = identified_sessions(connection, self._study) if any_named else {}
        self._own = {identifier: [each.id for each in earlier] for identifier, earlier in known.items()}
        self._seats = {
            identifier: (first.cell, first.turn) for identifier, (first, *_others) in known.items()
        }
        self._returned: set[str] = set()
        self._admitted: list[tuple[Start, NewSession]] = []
        hashes = [token_hash(start.token) for start in starts if start.token]
        held = select(sessions.c.token_hash, sessions.c.public_id).where(
            sessions.c.study_id == self._study.id, sessions.c.token_hash.in_(hashes)
        )
        self._held = {row.token_hash: row.public_id for row in connection.execute(held)} if hashes else {}

    def _plan(self, start: Start, seed: int, cell: int | None = None, turn: int | None = None) -> NewSession:
        new = plan_session(self._study.design, self._walker_set, start, seed, self._study.id, cell, turn)
        return replace(new, token=start.token or new.token, turn=turn)

    def admit(self, start: Start) -> NewSession:
        """The retry of a join whose reply was lost gets the id of the stored session."""
        if start.token and (public_id := self._held.get(token_hash(start.token))):
            return replace(self._plan(start, 0), public_id=public_id)
        if self._task.is_free_choice:
            start.scale()  # A refused person must not use up a place or an identifier.
        seed, identifier = new_seed(), (start.participant or "").casefold()
        if no_room(self._study, self._taken, own := self._own.get(identifier, [])):
            raise ConflictError(FULL, field="study")
        if own:
            # They keep their cell, so the study stays balanced whichever of their sessions comes to count.
            new = replace(self._plan(start, seed, *self._seats[identifier]), repeated=True)
            self._returned.add(identifier)
        else:
            new = self._plan(start, seed, *self._balance.deal(start.consent, seed))
        if self._taken.isdisjoint(own):
            self._taken.add(new.public_id)
        if identifier:
            self._own[identifier], self._seats[identifier] = [*own, new.public_id], (new.cell, new.turn)
        self._held[token_hash(new.token)] = new.public_id
        self._admitted.append((start, new))
        return new

    def store(self) -> None:
        if not self._admitted:
            return
        connection, (starts, new_sessions) = self._connection, zip(*self._admitted, strict=True)
        if rows := [
            {"session_id": session_id, "posting": start.posting, "submission": start.submission}
            for session_id, start in zip(insert_sessions(connection, new_sessions), starts, strict=True)
            if start.posting or start.submission
        ]:
            connection.execute(insert(recruitments), rows)
        known = identified_sessions(connection, self._study) if self._returned else {}
        for ids in ([session.id for session in known[identifier]] for identifier in self._returned):
            connection.execute(update(sessions).where(sessions.c.id.in_(ids)).values(person=ids[0]))
            recount(connection, ids[:1])
            if reason := connection.scalar(
                select(exclusions.c.reason).where(exclusions.c.session_id == ids[0])
            ):
                set_exclusion(connection, reason, sessions.c.id.in_(ids))


def join_studies(connection: Connection, starts: Sequence[Start]) -> list[NewSession | EigenwalkerError]:
    """A batch for the durable writer."""
    codes = [plain_code(start.study or "") for start in starts]
    admissions: dict[str, _Admissions] = {}
    outcomes: dict[int, NewSession | EigenwalkerError] = {}
    # Every worker locks studies in the same order, so none can wait for another in a circle.
    for place in sorted(range(len(starts)), key=codes.__getitem__):
        try:
            if codes[place] not in admissions:
                admissions[codes[place]] = _Admissions(connection, codes[place], starts)
            outcomes[place] = admissions[codes[place]].admit(starts[place])
        except EigenwalkerError as refusal:
            outcomes[place] = refusal
    for study in admissions.values():
        study.store()
    return [outcomes[place] for place in range(len(starts))]
