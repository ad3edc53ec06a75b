"""Several tables as one zip in the Psych-DS layout."""

import re
import zipfile
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from typing import IO

import orjson

from eigenwalker.tabular.table import SIMULATED_NOTICE, Table, codebook
from eigenwalker.tabular.text_formats import defuse, timestamp, write_csv


def write_dataset(
    tables: Sequence[Table],
    file: IO[bytes],
    *,
    name: str,
    description: str,
    documents: Iterable[tuple[str, str | bytes]] = (),
) -> None:
    """The description, one `data/table-NAME_data.csv` a table, the codebook, and `documents` by path."""
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("dataset_description.json", _metadata(tables, name, description))
        members = {_data_path(table): table for table in tables}
        for path, table in (members | {"documentation/codebook.csv": codebook(tables)}).items():
            with archive.open(path, "w", force_zip64=True) as member:
                write_csv(table, member)
        for path, content in documents:
            archive.writestr(path, content)


def _data_path(table: Table) -> str:
    """A keyword's value may hold only letters and digits."""
    first, *others = re.findall(r"[A-Za-z0-9]+", table.name)
    return f"data/table-{first}{''.join(word.title() for word in others)}_data.csv"


def _metadata(tables: Sequence[Table], name: str, description: str) -> bytes:
    meanings: dict[str, dict[str, None]] = {}
    for table in tables:
        for column in table.all_columns:
            meanings.setdefault(defuse(column.name), {})[column.meaning] = None
    notes = [description, *(f"{_data_path(table)}: {table.description}" for table in tables)]
    filters = {table.filters for table in tables if table.filters is not None}
    notes += [f"Filters: {text}." for text in sorted(filters)]
    if any(table.simulated for table in tables):
        name, notes = f"{name} (simulated)", [SIMULATED_NOTICE, *notes]
    metadata = {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": name,
        "description": "\n".join(notes),
        "isBasedOn": {
            "@type": "SoftwareApplication",
            "name": "Eigenwalker",
            "softwareVersion": version("eigenwalker"),
        },
        "dateCreated": timestamp(datetime.now(UTC)),
        "variableMeasured": [
            {"@type": "PropertyValue", "name": column, "description": " ".join(texts)}
            for column, texts in meanings.items()
        ],
    }
    return orjson.dumps(metadata, option=orjson.OPT_INDENT_2)
