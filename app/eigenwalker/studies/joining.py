"""Joining a study."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel, Field
from sqlalchemy import Connection, insert, select

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.db.tables.studies import recruitments
from eigenwalker.errors import ConflictError, EigenwalkerError
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.rater import Rater
from eigenwalker.sessions.scale import Scale
from eigenwalker.sessions.store import NewSession, insert_sessions, new_seed
from eigenwalker.sets.store import load_set
from eigenwalker.studies.balance import Balance
from eigenwalker.studies.participants import identified_sessions
from eigenwalker.studies.recruitment import Recruitment
from eigenwalker.studies.schedule import cells, hand_of_walkers, plan_trials
from eigenwalker.studies.store import Study, find_study
from eigenwalker.text import Label, plain_code
from eigenwalker.tokens import token_hash
from eigenwalker.validation import refusing_invalid

CLOSED = "This study is closed to new participants."


class ScaleChoice(BaseModel):
    """Needed for a public visit and where a study lets people choose; ignored elsewhere."""

    attribute: Label | None = None
    low_label: Label | None = None
    high_label: Label | None = None

    def scale(self) -> Scale:
        with refusing_invalid():
            return Scale(**self.model_dump(include=set(Scale.model_fields), exclude_none=True))


class Start(Rater, ScaleChoice, Recruitment):
    study: Label | None = Field(None, description="A study's code. Without one this is a public visit.")
    token: str | None = Field(
        None,
        pattern=r"^[A-Za-z0-9_-]{32,128}$",
        description="For a study: a random token of the caller's own, so that a retry gets the same session.",
    )


def _plan(study: Study, walker_set: WalkerSet, start: Start, seed: int, cell: int, turn: int) -> NewSession:
    design = study.design
    variant = cells(design)[cell]
    unasked = {name: None for name in ("age", "sex", "country") if name not in design.demographics}
    return NewSession(
        rater=start.model_copy(update=unasked),
        set_id=study.set_id,
        scales=[start.scale()] if design.is_free_choice else design.scales,
        trials=plan_trials(design, variant, hand_of_walkers(design, walker_set, study.id, turn), seed),
        steps=design.steps,
        seed=seed,
        condition=variant.condition,
        study_id=study.id,
        cell=cell,
        answers_final=design.task == "form",
    )


def plan_unbalanced(study: Study, walker_set: WalkerSet, start: Start, seed: int) -> NewSession:
    """A session in any cell, which takes no place in the balancing."""
    return replace(_plan(study, walker_set, start, seed, seed % len(cells(study.design)), seed), cell=None)


class _Door:
    """Admits people to one study. It holds the study's row, so other workers and edits wait their turn."""

    def __init__(self, connection: Connection, code: str, starts: Sequence[Start]) -> None:
        self._study = find_study(connection, code, lock=True)
        if not self._study.is_open:
            raise ConflictError(CLOSED, field="study")
        self._walker_set = load_set(connection, self._study.set_id)
        self._balance = Balance(connection, self._study.id, cells(self._study.design))
        any_named = any(start.participant for start in starts)
        self._seen = set(identified_sessions(connection, self._study)) if any_named else set()
        hashes = [token_hash(start.token) for start in starts if start.token]
        held = select(sessions.c.token_hash, sessions.c.public_id).where(
            sessions.c.study_id == self._study.id, sessions.c.token_hash.in_(hashes)
        )
        self._held = {row.token_hash: row.public_id for row in connection.execute(held)} if hashes else {}

    def readmit(self, start: Start) -> NewSession | None:
        """For the retry of a join whose reply was lost. Only the id and the token are the stored ones."""
        if not start.token or not (public_id := self._held.get(token_hash(start.token))):
            return None
        stand_in = plan_unbalanced(self._study, self._walker_set, start, 0)
        return replace(stand_in, public_id=public_id, token=start.token)

    def admit(self, start: Start) -> NewSession:
        new = self._place(start)
        if start.token:
            self._held[token_hash(start.token)] = new.public_id
        return replace(new, token=start.token or new.token)

    def _place(self, start: Start) -> NewSession:
        study, seed = self._study, new_seed()
        if study.design.is_free_choice:
            start.scale()  # A refused person must not use up a place or an identifier.
        if start.participant and start.participant.casefold() in self._seen:
            return replace(plan_unbalanced(study, self._walker_set, start, seed), repeated=True)
        if start.participant:
            self._seen.add(start.participant.casefold())
        return _plan(study, self._walker_set, start, seed, *self._balance.deal(start.consent, seed))


def join_studies(connection: Connection, starts: Sequence[Start]) -> list[NewSession | EigenwalkerError]:
    """A batch for the durable writer."""
    codes = [plain_code(start.study or "") for start in starts]
    doors: dict[str, _Door] = {}
    outcomes: dict[int, NewSession | EigenwalkerError] = {}
    admitted: dict[int, NewSession] = {}
    # Every worker locks studies in the same order, so none can wait for another in a circle.
    for place in sorted(range(len(starts)), key=codes.__getitem__):
        try:
            if codes[place] not in doors:
                doors[codes[place]] = _Door(connection, codes[place], starts)
            door = doors[codes[place]]
            if again := door.readmit(starts[place]):
                outcomes[place] = again
            else:
                outcomes[place] = admitted[place] = door.admit(starts[place])
        except EigenwalkerError as refusal:
            outcomes[place] = refusal
    if admitted:
        ids = insert_sessions(connection, list(admitted.values()))
        _store_recruitments(connection, dict(zip(ids, (starts[place] for place in admitted), strict=True)))
    return [outcomes[place] for place in range(len(starts))]


def _store_recruitments(connection: Connection, starts: dict[int, Start]) -> None:
    if rows := [
        {"session_id": session_id, "posting": start.posting, "submission": start.submission}
        for session_id, start in starts.items()
        if start.posting or start.submission
    ]:
        connection.execute(insert(recruitments), rows)
