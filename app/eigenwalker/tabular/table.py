"""A table to export. Its columns are declared once, and drive every format and the codebook."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any, Literal

ColumnKind = Literal["text", "integer", "number", "boolean", "time"]
# An aware datetime, or its text as in 2026-05-01T12:00:00.000Z.
Time = datetime | str
# So few that a batch is gone before the garbage collector would look at it.
CELLS_IN_BATCH = 8000


@dataclass(frozen=True)
class Column:
    """Values are str, int, float, bool or a `Time`, by `kind`. None and NaN are missing."""

    name: str
    kind: ColumnKind
    meaning: str


FILTERS = Column("filters", "text", "The filters that selected this export's sessions, or none.")
SIMULATED_NOTICE = "SIMULATED DATA: no person gave these ratings."
SIMULATED = Column("simulated", "boolean", "These data come from simulated raters, not from people.")


@dataclass(frozen=True)
class Table:
    """`rows` gives one value a column and is called once for each file, so a table never sits in memory.

    `filters` and `simulated` become columns of their own, which no format or later copying loses.
    With `n_shared`, a row ends in one tuple for that many last columns. Rows that share it, as a session's
    ratings share its facts, are written about a quarter faster.
    """

    name: str
    description: str
    columns: Sequence[Column]
    rows: Callable[[], Iterable[Sequence[Any]]]
    filters: str | None = None
    simulated: bool = False
    n_shared: int = 0

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns, *self.stamps]

    def packed_batches(self, n_cells: int = CELLS_IN_BATCH) -> Iterator[list[Sequence[Any]]]:
        """Runs of rows as one sequence for each unshared column, and a last one of the shared tuples."""
        rows = iter(self.rows())
        width = len(self.columns) - self.n_shared + bool(self.n_shared)
        while batch := list(islice(rows, max(n_cells // len(self.columns), 1))):
            columns = [values for _, values in zip(range(width), zip(*batch, strict=True), strict=True)]
            yield [*columns] if self.n_shared else [*columns, [()] * len(batch)]

    def batches(self, n_cells: int = CELLS_IN_BATCH) -> Iterator[list[Sequence[Any]]]:
        """Runs of rows, of about `n_cells`, as one sequence for each of `all_columns`."""
        for *own, shared in self.packed_batches(n_cells):
            yield [
                *own,
                *zip(*shared, strict=True),
                *([stamp] * len(shared) for stamp in self.stamps.values()),
            ]

    @property
    def stamps(self) -> dict[Column, object]:
        stamps: dict[Column, object] = {}
        if self.filters is not None:
            stamps[FILTERS] = self.filters
        if self.simulated:
            stamps[SIMULATED] = True
        return stamps


def codebook(tables: Sequence[Table]) -> Table:
    """One row for each column of the given tables."""
    return Table(
        "codebook",
        "The type and meaning of each exported column.",
        (
            Column("table", "text", "The table that has the column."),
            Column("column", "text", "The column's name."),
            Column("type", "text", "One of text, integer, number, boolean and time (UTC)."),
            Column("meaning", "text", "What the column holds."),
        ),
        lambda: (
            (table.name, column.name, column.kind, column.meaning)
            for table in tables
            for column in table.all_columns
        ),
        simulated=any(table.simulated for table in tables),
    )
