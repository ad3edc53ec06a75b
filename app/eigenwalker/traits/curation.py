"""Merging, renaming, hiding and publishing traits, and undoing each. No rating is touched."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import delete, insert

from eigenwalker.db.database import Database
from eigenwalker.db.schema import now
from eigenwalker.db.tables.traits import trait_edits
from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.sessions.scale import Scale
from eigenwalker.text import fold
from eigenwalker.traits.catalogue import Trait, find_trait, first_scales
from eigenwalker.traits.edits import Action, Edit, Edits
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import Pool, open_pool
from eigenwalker.validation import refusing_invalid


@dataclass(frozen=True)
class Change:
    """One edit as people read it."""

    id: int
    action: Action
    summary: str
    created_at: datetime


@dataclass(frozen=True)
class Curator:
    """Edits the traits of the common pool or of one `study`; neither's edits bear on the other.

    Traits are given by id or name, and each method returns the id of the edit, for `undo`.
    """

    database: Database
    researcher_id: int | None
    study: str | None = None

    @contextmanager
    def _pool(self) -> Iterator[Pool]:
        with open_pool(self.database, self.researcher_id, Filters(study=self.study)) as pool:
            yield pool

    def _record(self, pool: Pool, trait: Trait, action: Action, flipped: bool = False, **more: Any) -> int:
        row = {"study_id": pool.study_id, "set_id": trait.set_id, "trait_key": trait.id, "flipped": flipped}
        with self.database.write() as connection:
            stored = insert(trait_edits).values(action=action, created_at=now(), **row, **more)
            return int(connection.execute(stored.returning(trait_edits.c.id)).scalar_one())

    def merge(self, trait: str, into: str, *, reverse: bool = False) -> int:
        """`reverse` says that the low end of `trait` means the high end of `into`."""
        with self._pool() as pool:
            source, target = find_trait(pool, trait), find_trait(pool, into)
            if obstacle := merge_obstacle(source, target):
                raise ConflictError(obstacle, field="into")
            flipped = source.keys[source.id] ^ reverse ^ target.keys[target.id]
            return self._record(pool, source, "merge", flipped, target_key=target.id)

    def rename(
        self, trait: str, name: str | None = None, low_label: str | None = None, high_label: str | None = None
    ) -> int:
        """What is not given stays. Labels that change places turn the trait round, with its values."""
        with self._pool() as pool, refusing_invalid():
            found = find_trait(pool, trait)
            new = Scale(
                attribute=found.name if name is None else name,
                low_label=found.low_label if low_label is None else low_label,
                high_label=found.high_label if high_label is None else high_label,
            )
            turns = fold(new.low_label) == fold(found.high_label) or fold(new.high_label) == fold(
                found.low_label
            )
            wording = [new.attribute, new.low_label, new.high_label]
            return self._record(pool, found, "rename", found.keys[found.id] != turns, wording=wording)

    def hide(self, trait: str) -> int:
        with self._pool() as pool:
            found = find_trait(pool, trait)
            return _standing(pool, found, "hide") or self._record(pool, found, "hide")

    def publish(self, trait: str) -> int:
        """Fixes the wording as it stands, so that no later session can change what the public reads."""
        with self._pool() as pool:
            found = find_trait(pool, trait)
            if pool.study_id is not None:
                raise ConflictError("Only a trait of the common pool can be published.", field="study")
            if found.hidden:
                raise ConflictError(
                    f"{found.title} is hidden; undo that before publishing it.", field="trait"
                )
            wording = [found.name, found.low_label, found.high_label]
            return _standing(pool, found, "publish") or self._record(
                pool, found, "publish", found.keys[found.id], wording=wording
            )

    def undo(self, trait: str, edit_id: int | None = None) -> Change:
        """Takes back one of the trait's edits, by default the last."""
        with self._pool() as pool:
            found = find_trait(pool, trait)
            changes = history(pool, found)
            matching = [change for change in changes if edit_id in (None, change.id)]
            if not matching:
                which = "edit" if edit_id is None else f"edit {edit_id}"
                raise NotFoundError(f"{found.title} has no {which} to undo.", field="edit")
            undone = matching[-1]
            if undone.action == "rename" and (_standing(pool, found, "publish") or 0) > undone.id:
                raise ConflictError(
                    "The trait was published under this wording; undo the publishing first, or rename it.",
                    field="edit",
                )
        with self.database.write() as connection:
            connection.execute(delete(trait_edits).where(trait_edits.c.id == undone.id))
        return undone


def _standing(pool: Pool, trait: Trait, action: Action) -> int | None:
    edit = Edits.load(pool.connection, pool.study_id).latest(trait.id, action)
    return None if edit is None else edit.id


def merge_obstacle(source: Trait, target: Trait) -> str | None:
    if source.id == target.id:
        return "A trait cannot be merged into itself."
    if source.set_id != target.set_id:
        return "These traits were rated on different walker sets, and those never mix."
    if source.condition != target.condition:
        return f"These traits have different stimulus conditions: {source.condition} and {target.condition}."
    if source.steps != target.steps:
        return f"These traits have different numbers of steps: {source.steps} and {target.steps}."
    return None


def history(pool: Pool, trait: Trait) -> list[Change]:
    """The edits that stand, oldest first."""
    firsts = first_scales(pool, trait.keys)

    def summary(edit: Edit) -> str:
        if edit.wording:
            verb = "Renamed to" if edit.action == "rename" else "Published as"
            return "{} {} ({}–{})".format(verb, *edit.wording)
        if edit.action == "hide":
            return "Hidden"
        first = firsts.get(edit.trait_key)
        if first is None:
            return "Merged in a scale that has no ratings now"
        turned = ", reversed" if trait.reverses(first.trait_key, first.flipped) else ""
        return f"Merged in {first.attribute} ({first.low_label}–{first.high_label}){turned}"

    edits = Edits.load(pool.connection, pool.study_id).history(trait.id)
    return [Change(edit.id, edit.action, summary(edit), edit.created_at) for edit in edits]
