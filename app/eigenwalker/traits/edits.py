"""What researchers have done to traits. The state is replayed from a list, so any one edit can be undone."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple, Self

from sqlalchemy import Connection, select

from eigenwalker.db.tables.traits import trait_edits

Action = Literal["merge", "rename", "hide", "publish"]


class Edit(NamedTuple):
    """`flipped` compares a merged key with its target's key, or a `wording` with its own key."""

    id: int
    set_id: str
    trait_key: str
    action: Action
    target_key: str | None
    flipped: bool
    wording: list[str] | None
    created_at: datetime


class Edits:
    """The edits of the common pool or of one study. A merged key's own edits rest until it is unmerged."""

    def __init__(self, edits: Sequence[Edit]) -> None:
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
    def load(cls, connection: Connection, study_id: int | None) -> Self:
        rows = connection.execute(
            select(*trait_edits.c[Edit._fields])
            .where(trait_edits.c.study_id == study_id)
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

    def latest(self, key: str, *actions: Action) -> Edit | None:
        return next((edit for edit in reversed(self._by_key.get(key, ())) if edit.action in actions), None)

    def history(self, root: str) -> list[Edit]:
        """The edits that bear on a trait, oldest first."""
        merges = (self._merges[key] for key in self._merged.get(root, ()))
        return sorted([*self._by_key.get(root, ()), *merges])

    def publications(self) -> list[Edit]:
        """Of the traits that are published, and neither hidden nor merged into another."""
        keys = (key for key in self._by_key if key not in self._merges and not self.latest(key, "hide"))
        return [edit for key in keys if (edit := self.latest(key, "publish"))]
