"""Merging, renaming, flipping, hiding and publishing traits, and undoing each. No rating is touched."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import delete, insert, select, update

from eigenwalker.db.database import Database
from eigenwalker.db.schema import now
from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.traits import trait_edits
from eigenwalker.errors import ConflictError, InvalidInputError, NotFoundError
from eigenwalker.sessions.scale import Scale
from eigenwalker.text import fold
from eigenwalker.traits.catalogue import Trait, describe, find_trait, first_scales
from eigenwalker.traits.edits import WORDED, Edit, EditAction, Edits, Wording, reworded_without
from eigenwalker.traits.pool import NO_FILTERS, Pool, open_pool
from eigenwalker.validation import refusing_invalid

_SUMMARIES = {"rename": "Renamed to", "flip": "Turned round to", "publish": "Published as"}


@dataclass(frozen=True)
class PastEdit:
    """One edit as people read it."""

    id: int
    action: EditAction
    summary: str
    created_at: datetime


@dataclass(frozen=True)
class _Editing:
    """A transaction in which nobody else edits the traits of this walker set. `keys` are those asked for."""

    pool: Pool
    edits: Edits
    keys: list[str]
    seen: int | None

    def trait(self, key: str, edits: Edits | None = None) -> Trait:
        root = self.edits.root(key)[0]
        found = describe(root, edits or self.edits, first_scales(self.pool, self.edits.members(root)))
        if found is None:
            raise NotFoundError("This trait has no ratings any more.", field="trait")
        return found

    def standing(self, trait: Trait, *actions: EditAction) -> int | None:
        edit = self.edits.latest(trait.id, *actions) if trait.id == self.keys[0] else None
        return edit.id if edit else None

    def record(self, trait: Trait, action: EditAction, **columns: Any) -> int:
        for key in self.keys:
            if self.edits.root(key)[0] != key:
                raise ConflictError(
                    f"That trait has been merged into {self.trait(key).title}, so nothing was changed.",
                    field="trait",
                )
            if self.seen is not None and any(edit.id > self.seen for edit in self.edits.history(key)):
                raise ConflictError(
                    f"{self.trait(key).title} was edited since you opened this page, so nothing was changed.",
                    field="seen",
                )
        row = {
            "study_id": next(iter(self.pool.study_ids), None),
            "set_id": trait.set_id,
            "trait_key": trait.id,
            "flipped": False,
        }
        stored = insert(trait_edits).values(row | columns | {"action": action, "created_at": now()})
        return int(self.pool.connection.execute(stored.returning(trait_edits.c.id)).scalar_one())

    def reword(self, trait: Trait, wording: Wording) -> int:
        """An edit that is sent again finds its wording standing."""
        if wording == trait.wording and (standing := self.standing(trait, "rename", "flip")):
            return standing
        return self.record(
            trait, "flip" if wording == trait.wording.turned() else "rename", **wording.columns
        )


@dataclass(frozen=True)
class Curator:
    """Edits the traits of the common pool or of one `study`; neither's edits bear on the other.

    Traits are given by id or name, and each method returns the id of the edit, for `undo`. With `seen`, the
    newest edit that a page knew of, a trait that has been edited since is left alone.
    """

    database: Database
    researcher_id: int | None
    study: str | Sequence[str] = ()
    seen: int | None = None

    @contextmanager
    def _editing(self, *names: str) -> Iterator[_Editing]:
        with open_pool(self.database, self.researcher_id, NO_FILTERS.with_changes(study=self.study)) as pool:
            if len(pool.study_ids) > 1:
                raise InvalidInputError("Each study has edits of its own: name one study.", field="study")
            found = [find_trait(pool, name) for name in names]
        keys = [name if name in trait.keys else trait.id for name, trait in zip(names, found, strict=True)]
        with self.database.write() as connection:
            own_set = select(walker_sets.c.id).where(walker_sets.c.id == found[0].set_id)
            connection.execute(own_set.with_for_update(key_share=True))
            edits = Edits.load(connection, pool.study_ids)
            yield _Editing(replace(pool, connection=connection), edits, keys, self.seen)

    def merge(self, trait: str, into: str, *, reverse: bool = False, unpublish: bool = False) -> int:
        """`reverse` says that the low end of `trait` means the high end of `into`.

        `unpublish` accepts that a published trait leaves the gallery by joining one that is not in it.
        """
        with self._editing(trait, into) as editing:
            key, target_key = editing.keys
            source, target = editing.trait(key), editing.trait(target_key)
            merge = editing.edits.latest(key, "merge")
            if merge and merge.target_key == target_key and source.id != key:
                return merge.id
            if obstacle := merge_obstacle(source, target):
                raise ConflictError(obstacle, field="into")
            if source.is_shown and not target.is_shown and not unpublish:
                raise ConflictError(
                    f"{source.title} is published and {target.title} is not, so this merge would take it out "
                    "of the gallery. Publish that one first, merge the other way, or agree to unpublish.",
                    field="unpublish",
                )
            flipped = source.wording.flipped ^ reverse ^ target.wording.flipped
            return editing.record(source, "merge", flipped=flipped, target_key=target.id)

    def rename(
        self,
        trait: str,
        name: str | None = None,
        low_label: str | None = None,
        high_label: str | None = None,
        *,
        reverse: bool | None = False,
    ) -> int:
        """What is not given stays. A label that moves to the other end turns the trait round.

        Of two new labels, `reverse` says that the low one means the old high one. None refuses, to ask that.
        """
        with self._editing(trait) as editing, refusing_invalid():
            found = editing.trait(editing.keys[0])
            new = Scale(
                attribute=found.name if name is None else name,
                low_label=found.low_label if low_label is None else low_label,
                high_label=found.high_label if high_label is None else high_label,
            )
            flipped = found.wording.flipped != _turns(found, new, reverse)
            return editing.reword(found, Wording(new.attribute, new.low_label, new.high_label, flipped))

    def flip(self, trait: str) -> int:
        """Turns the trait round: its labels change ends, and its values follow."""
        with self._editing(trait) as editing:
            found = editing.trait(editing.keys[0])
            return editing.reword(found, found.wording.turned())

    def hide(self, trait: str) -> int:
        with self._editing(trait) as editing:
            found = editing.trait(editing.keys[0])
            return editing.standing(found, "hide") or editing.record(found, "hide")

    def publish(self, trait: str) -> int:
        """Fixes the wording as it stands, so that no later session can change what the public reads."""
        with self._editing(trait) as editing:
            found = editing.trait(editing.keys[0])
            if editing.pool.study_ids:
                raise ConflictError("Only a trait of the common pool can be published.", field="study")
            if found.hidden:
                raise ConflictError(
                    f"{found.title} is hidden; undo that before publishing it.", field="trait"
                )
            return editing.standing(found, "publish") or editing.record(
                found, "publish", **found.wording.columns
            )

    def undo(self, trait: str, edit_id: int | None = None) -> PastEdit:
        """Takes back one of the trait's edits, by default the last."""
        with self._editing(trait) as editing:
            found, edits = editing.trait(editing.keys[0]), editing.edits
            matching = [past for past in history(editing.pool, found) if edit_id in (None, past.id)]
            if not matching:
                which = "edit" if edit_id is None else f"edit {edit_id}"
                raise NotFoundError(f"{found.title} has no {which} to undo.", field="edit")
            undone, connection = matching[-1], editing.pool.connection
            if undone.action in ("rename", "flip"):
                own, *later = (e for e in edits.history(found.id) if e.id >= undone.id and e.action in WORDED)
                before = editing.trait(found.id, edits.worded_before(own)).wording
                if own.action == "rename" and any(edit.action == "publish" for edit in later):
                    raise ConflictError(
                        "The trait was published under this wording; undo the publishing first, or rename.",
                        field="edit",
                    )
                for edit, wording in zip(later, reworded_without(own, before, later), strict=True):
                    connection.execute(
                        update(trait_edits).where(trait_edits.c.id == edit.id), wording.columns
                    )
            connection.execute(delete(trait_edits).where(trait_edits.c.id == undone.id))
        return undone


def _turns(old: Trait, new: Scale, reverse: bool | None) -> bool:
    low, high, old_low, old_high = map(fold, (new.low_label, new.high_label, old.low_label, old.high_label))
    if low == old_high or high == old_low:
        return True
    if reverse and (low == old_low) != (high == old_high):
        raise InvalidInputError("A label stays at its end, so the trait cannot be reversed.", field="reverse")
    if low == old_low or high == old_high:
        return False
    if reverse is None:
        raise InvalidInputError(
            f"Both labels change: does “{new.low_label}” mean “{old.low_label}” or “{old.high_label}”?",
            field="reverse",
        )
    return reverse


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


def history(pool: Pool, trait: Trait) -> list[PastEdit]:
    """The edits that stand, oldest first."""
    firsts = first_scales(pool, trait.keys)

    def summary(edit: Edit) -> str:
        if edit.action in WORDED:
            return f"{_SUMMARIES[edit.action]} {edit.worded.title}"
        if edit.action == "hide":
            return "Hidden"
        first = firsts.get(edit.trait_key)
        if first is None:
            return "Merged in a scale that has no ratings now"
        turned = ", reversed" if trait.reverses(first.trait_key, first.flipped) else ""
        return f"Merged in {Wording.of(first).title}{turned}"

    edits = Edits.load(pool.connection, pool.study_ids).history(trait.id)
    return [PastEdit(edit.id, edit.action, summary(edit), edit.created_at) for edit in edits]
