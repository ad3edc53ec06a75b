"""What researchers have done to traits. The state is replayed from a list, so any one edit can be undone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple, Self

from sqlalchemy import Connection, Row, select

from eigenwalker.db.tables.traits import trait_edits
from eigenwalker.errors import ConflictError
from eigenwalker.text import fold

EditAction = Literal["merge", "rename", "flip", "hide", "publish"]
# Each of these stores the trait's whole wording, and the last one holds.
WORDED: tuple[EditAction, ...] = ("rename", "flip", "publish")


class Wording(NamedTuple):
    """`flipped` says that the labels run against the trait's key."""

    name: str
    low_label: str
    high_label: str
    flipped: bool

    @classmethod
    def of(cls, scale: Row[Any]) -> Self:
        return cls(scale.attribute, scale.low_label, scale.high_label, scale.flipped)

    def turned(self, turn: bool = True) -> "Wording":
        return Wording(self.name, self.high_label, self.low_label, not self.flipped) if turn else self

    @property
    def title(self) -> str:
        return f"{self.name} ({self.low_label}–{self.high_label})"

    @property
    def columns(self) -> dict[str, Any]:
        return {"wording": list(self[:3]), "flipped": self.flipped}


class Edit(NamedTuple):
    """`flipped` compares a merged key with its target's key, or a `wording` with its own key."""

    id: int
    set_id: str
    trait_key: str
    action: EditAction
    target_key: str | None
    flipped: bool
    wording: list[str] | None
    created_at: datetime

    @property
    def worded(self) -> Wording:
        return Wording._make([*(self.wording or ()), self.flipped])


def reworded_without(undone: Edit, before: Wording, later: Sequence[Edit]) -> Iterator[Wording]:
    """The wordings of the later edits, less what they only took over from the one that is undone."""
    old, new = (wording.turned(wording.flipped) for wording in (before, undone.worded))
    taken_over = [True] * 3
    for edit in later:
        own = edit.worded.turned(edit.flipped)
        taken_over = [still and own[part] == new[part] for part, still in enumerate(taken_over)]
        parts = ((old if still else own)[part] for part, still in enumerate(taken_over))
        wording = Wording._make([*parts, False]).turned(edit.flipped ^ undone.flipped ^ before.flipped)
        if fold(wording.low_label) == fold(wording.high_label):
            raise ConflictError(
                "Both ends would have the same label; undo the later edits first.", field="edit"
            )
        yield wording


class Edits:
    """The edits of the common pool or of some studies. A merged key's own edits rest until it is unmerged."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        self.all = edits
        self._by_key: dict[str, list[Edit]] = defaultdict(list)
        self._merges: dict[str, Edit] = {}
        for edit in edits:
            self._by_key[edit.trait_key].append(edit)
            # Two researchers may have merged the same traits at the same moment, even into each other.
            if edit.target_key and self.root(edit.target_key)[0] != edit.trait_key:
                self._merges.setdefault(edit.trait_key, edit)
        self._merged: dict[str, dict[str, bool]] = defaultdict(dict)
        for key in self._merges:
            root, flipped = self.root(key)
            self._merged[root][key] = flipped

    @classmethod
    def load(cls, connection: Connection, study_ids: Sequence[int] = ()) -> Self:
        study = trait_edits.c.study_id
        rows = connection.execute(
            select(*trait_edits.c[Edit._fields])
            .where(study.in_(study_ids) if study_ids else study.is_(None))
            .order_by(trait_edits.c.id)
        )
        return cls(list(map(Edit._make, rows)))

    def root(self, key: str) -> tuple[str, bool]:
        """The key that this one was merged into, or itself, and whether the two run opposite ways."""
        flipped = False
        while (merge := self._merges.get(key)) and merge.target_key:
            key, flipped = merge.target_key, flipped ^ merge.flipped
        return key, flipped

    def members(self, root: str) -> dict[str, bool]:
        """The root, then the keys merged into it, each with whether it runs against the root."""
        return {root: False} | self._merged.get(root, {})

    def latest(self, key: str, *actions: EditAction) -> Edit | None:
        return next((edit for edit in reversed(self._by_key.get(key, ())) if edit.action in actions), None)

    def worded_before(self, edit: Edit) -> Self:
        return type(self)([each for each in self.all if each.id < edit.id or each.action not in WORDED])

    def wordings(self, key: str) -> list[Wording]:
        """Oldest first."""
        return [edit.worded for edit in self._by_key.get(key, ()) if edit.action in WORDED]

    def history(self, root: str) -> list[Edit]:
        """The edits that bear on a trait, oldest first."""
        merges = (self._merges[key] for key in self._merged.get(root, ()))
        return sorted([*self._by_key.get(root, ()), *merges])

    def publications(self) -> list[Edit]:
        """Of the traits that are published, and neither hidden nor merged into another."""
        keys = (key for key in self._by_key if key not in self._merges and not self.latest(key, "hide"))
        return [edit for key in keys if (edit := self.latest(key, "publish"))]
