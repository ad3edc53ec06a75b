"""Tables as Parquet and SPSS files, each with its codebook inside."""

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

from eigenwalker.errors import TooLargeError
from eigenwalker.tabular.table import Column, Table, Time

SPSS_CELLS = 10_000_000
CELLS_IN_ROW_GROUP = 1_000_000
SPSS_KEYWORDS = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}


def _in_utc(moment: Time | None) -> datetime | None:
    """Without its zone, which SPSS cannot store."""
    if isinstance(moment, str):
        return datetime.fromisoformat(moment.removesuffix("Z"))
    return moment and moment.astimezone(UTC).replace(tzinfo=None)


def write_parquet(table: Table, file: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    types = {
        "text": pa.string(),
        "integer": pa.int64(),
        "number": pa.float64(),
        "boolean": pa.bool_(),
        "time": pa.timestamp("ms", "UTC"),
    }
    fields = [pa.field(c.name, types[c.kind], metadata={"meaning": c.meaning}) for c in table.all_columns]
    schema = pa.schema(fields, metadata={"description": table.description})
    with pq.ParquetWriter(file, schema) as writer:
        for batch in table.batches(CELLS_IN_ROW_GROUP):
            arrays = [
                pa.array(
                    list(map(_in_utc, values)) if column.kind == "time" else values,
                    types[column.kind],
                    from_pandas=True,
                )
                for values, column in zip(batch, table.all_columns, strict=True)
            ]
            writer.write_batch(pa.record_batch(arrays, schema=schema))


def write_spss(table: Table, file: IO[bytes]) -> None:
    """Meanings become variable labels. ReadStat needs the whole table in memory."""
    import pandas as pd
    import pyreadstat

    columns = table.all_columns
    values: list[list[Any]] = [[] for _ in columns]
    for batch in table.batches():
        for collected, more in zip(values, batch, strict=True):
            collected.extend(more)
        if len(values[0]) * len(columns) > SPSS_CELLS:
            message = f"An SPSS file is limited to {SPSS_CELLS:,} cells here: use filters, or export CSV."
            raise TooLargeError(message, field="format")
    series = {}
    for name, column in zip(_spss_names(columns), columns, strict=True):
        cells = values.pop(0)
        if column.kind == "text":
            series[name] = pd.Series([cell or "" for cell in cells], dtype=object)
        elif column.kind == "time":
            series[name] = pd.Series(map(_in_utc, cells), dtype="datetime64[ms]")
        else:
            series[name] = pd.Series(cells, dtype="float64")
    with _scratch_path() as path:
        labels: list[str | None] = [_cut(column.meaning, 255) for column in columns]
        pyreadstat.write_sav(pd.DataFrame(series), path, column_labels=labels, row_compress=True)
        with path.open("rb") as written:
            written.seek(0)
            shutil.copyfileobj(written, file)


@contextmanager
def _scratch_path() -> Iterator[Path]:
    """ReadStat writes only to a path. A file without a name leaves nothing if the process is killed."""
    if sys.platform == "win32":
        with tempfile.TemporaryDirectory() as scratch:
            yield Path(scratch, "table.sav")
    else:
        with tempfile.TemporaryFile() as file:
            yield Path(f"/dev/fd/{file.fileno()}")


def _spss_names(columns: Sequence[Column]) -> list[str]:
    """SPSS wants distinct names of at most 64 bytes that start with a letter and are no keyword."""
    names, taken = [], set(SPSS_KEYWORDS)
    for position, column in enumerate(columns, start=1):
        name = re.sub(r"\W+", "_", column.name).strip("_")
        name = _cut(name if name[:1].isalpha() else f"v{name}", 50)
        while name.casefold() in taken:
            name = f"{name}_{position}"
        taken.add(name.casefold())
        names.append(name)
    return names


def _cut(text: str, n_bytes: int) -> str:
    return text.encode()[:n_bytes].decode(errors="ignore")
