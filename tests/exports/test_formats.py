import csv
import io
import json
import math
import re
import zipfile
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.exports import binary_formats, workbook
from eigenwalker.exports.dataset import write_dataset
from eigenwalker.exports.formats import FORMATS, save
from eigenwalker.tabular.table import Column, Table

COLUMNS = [
    Column("trait", "text", "What was rated."),
    Column("value", "integer", "The answer."),
    Column("score", "number", "The score."),
    Column("fast", "boolean", "Whether it was fast."),
    Column("at", "time", "When."),
]
NOON = datetime(2026, 5, 1, 14, tzinfo=timezone(timedelta(hours=2)))
ROWS = [
    ('气分, "настроение"\n😀', -3, -0.25, True, NOON),
    ("calm", np.int64(2), np.float64(1.5), np.False_, NOON),
    ("tense", None, math.nan, None, None),
]
TABLE = Table("ratings", "Some ratings.", COLUMNS, lambda: ROWS, filters="sex female", simulated=True)
READERS = {
    "csv": pd.read_csv,
    "excel-csv": pd.read_csv,
    "xlsx": partial(pd.read_excel, engine="openpyxl"),
    "json": pd.read_json,
    "parquet": pd.read_parquet,
    "sav": pd.read_spss,
}
FORMULAS = [
    "=1+1",
    "+A1",
    "-2+3",
    "@SUM(A1)",
    "\t=1",
    " =1",
    "＝1",
    "a;=1",
    "a\n=1",
    "{=1}",
    "<r><f>1</f></r>",
]


def content(table, format):
    FORMATS[format].write(table, file := io.BytesIO())
    return file.getvalue()


def texts(*values):
    return Table("t", "", [Column(values[0], "text", "")], lambda: [(value,) for value in values])


@pytest.mark.parametrize("format", READERS)
def test_every_format_loads_in_pandas_with_the_same_values(format, tmp_path):
    save(TABLE, tmp_path / "out", format)
    frame = READERS[format](tmp_path / "out")
    assert list(frame) == ["trait", "value", "score", "fast", "at", "filters", "simulated"]
    assert list(frame.trait) == [row[0] for row in ROWS]
    numbers = frame[["value", "score", "fast"]].astype(float)
    np.testing.assert_array_equal(numbers, [[-3, -0.25, 1], [2, 1.5, 0], [np.nan] * 3])
    assert pd.to_datetime(frame["at"], utc=True)[0] == datetime(2026, 5, 1, 12, tzinfo=UTC)
    assert set(frame.filters) == {"sex female"}
    assert frame.simulated.all()


@pytest.mark.parametrize("format", READERS)
def test_a_table_without_rows_is_still_a_valid_file(format, tmp_path):
    save(replace(TABLE, rows=list), tmp_path / "out", format)
    assert len(READERS[format](tmp_path / "out")) == 0


def test_only_the_csv_for_excel_has_a_byte_order_mark():
    assert content(TABLE, "csv").startswith(b"trait,")
    assert content(TABLE, "excel-csv").startswith(b"\xef\xbb\xbftrait,")


@pytest.mark.parametrize("separator", ",;\t")
def test_no_csv_cell_starts_a_formula_whatever_the_spreadsheet_splits_on(separator):
    text = content(texts(*FORMULAS), "csv").decode()
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        rows = csv.reader(io.StringIO(text), delimiter=separator, quoting=quoting)
        assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_negative_numbers_stay_numbers():
    assert ",-3,-0.25," in content(TABLE, "csv").decode()
    assert content(texts("label", "-3"), "csv") == b"label\nlabel\n-3\n"


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="'\0"), min_size=1), min_size=1))
def test_any_text_survives_csv_but_for_the_apostrophes(values):
    rows = csv.reader(io.StringIO(content(texts(*values), "csv").decode(), newline=""))
    assert [cell.replace("'", "") for (cell,) in rows][1:] == values


@given(st.lists(st.text(st.characters(codec="utf-8"), min_size=1) | st.just("_x0041_"), min_size=1))
def test_any_text_survives_xlsx(values):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content(texts("label", *values), "xlsx")))
    assert [cell for (cell,) in book.get_sheet_by_index(0, load_merged_cells=False).to_python()][2:] == values


def test_xlsx_keeps_formulas_and_markup_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(content(texts(*FORMULAS), "xlsx"))).active
    assert [(cell.data_type, cell.value) for cell in sheet["A"][1:]] == [("s", text) for text in FORMULAS]


def test_xlsx_continues_on_further_sheets_and_ends_with_the_codebook(monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 4)
    sheets = pd.read_excel(io.BytesIO(content(texts(*"abcdefg"), "xlsx")), sheet_name=None, engine="openpyxl")
    assert list(sheets) == ["t", "t 2", "t 3", "codebook"]
    assert [value for name in ("t", "t 2", "t 3") for value in sheets[name].a] == list("abcdefg")


def test_spss_gets_legal_names_and_the_meanings_as_labels(tmp_path):
    names = ["mood: sad–happy", "Mood sad happy", "with", "1st", "気分" * 40, "😀"]
    table = Table("t", "", [Column(name, "number", f"Of {name[:8]}") for name in names], lambda: [range(6)])
    save(table, tmp_path / "t.SAV")
    frame, metadata = pyreadstat.read_sav(tmp_path / "t.SAV")
    assert frame.to_numpy().tolist() == [list(range(6))]
    assert metadata.column_labels == [f"Of {name[:8]}" for name in names]


def test_a_table_too_large_for_spss_is_refused_and_not_cut(monkeypatch):
    monkeypatch.setattr(binary_formats, "SPSS_CELLS", 20)
    with pytest.raises(TooLargeError, match="20 cells"):
        content(TABLE, "sav")


@pytest.mark.parametrize("format", ["csv", "json", "parquet"])
def test_shared_cells_and_ready_times_give_the_same_file(format):
    ready = [(*row[:4], row[4] and "2026-05-01T12:00:00.000Z") for row in ROWS]
    packed = replace(TABLE, rows=lambda: [(*row[:2], row[2:]) for row in ready], n_shared=3)
    assert content(packed, format) == content(TABLE, format)


def test_the_zip_follows_psych_ds_and_lists_exactly_the_columns_used():
    other = replace(texts("=odd", "x"), name="traits-wide")
    write_dataset([TABLE, other], file := io.BytesIO(), name="Walks", description="Rated walks.")
    archive = zipfile.ZipFile(file)
    metadata = json.loads(archive.read("dataset_description.json"))
    data = [name for name in archive.namelist() if name.startswith("data/")]
    assert [bool(re.fullmatch(r"data/[a-z]+-[a-zA-Z0-9]+_data\.csv", name)) for name in data] == [True, True]
    used = [column for name in data for column in archive.read(name).decode().split("\n")[0].split(",")]
    assert [variable["name"] for variable in metadata["variableMeasured"]] == used
    assert (metadata["@type"], metadata["name"]) == ("Dataset", "Walks (simulated)")
    assert "Filters: sex female." in metadata["description"]
    assert b"ratings,value,integer,The answer." in archive.read("documentation/codebook.csv")


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    (path := tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(ValueError, match="zip"):
        save(replace(TABLE, rows=lambda: [("too few",)]), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_an_unknown_extension_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(InvalidInputError, match="'pdf' is not one of csv, excel-csv, xlsx"):
        save(TABLE, tmp_path / "out.pdf")
