import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from eigenwalker.errors import EigenwalkerError, InvalidInputError, TooLargeError
from eigenwalker.spreadsheet import decode, read_file, read_rows, read_table

CLEAN = "walker,höhe,mass\nZoë,1.5,-60\nRenée,1.75,\nJörg,2,80.25\n"
VALUES = [[1.5, -60], [1.75, np.nan], [2, 80.25]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def old_workbook(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for (row, column), value in np.ndenumerate(np.array(rows, object)):
        sheet.write(row, column, value)
    book.save(content := io.BytesIO())
    return content.getvalue()


def open_document(rows):
    pd.DataFrame(rows).to_excel(content := io.BytesIO(), engine="odf", header=False, index=False)
    return content.getvalue()


CELLS = [["walker", "höhe", "mass"], ["Zoë", 1.5, -60], ["Renée", 1.75, ""], ["Jörg", 2, 80.25]]


def numbers(*cells):
    text = "id\tx\n" + "".join(f"row\t{cell}\n" for cell in cells)
    return read_table(text.encode(), "t.tsv").numbers([1]).ravel().tolist()


SAVED_AS = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "decomposed": CLEAN.replace("ë", "e\u0308").encode(),
    "separator line": f"sep=;\n{GERMAN}".encode(),
    "title": f"Our walkers,,\n,,\n{CLEAN},,\n,,\n".encode(),
    "comments": f"# Exported: 1 May, 2026\n# By: us\n{GERMAN}".encode(),
    "groups": f"Details,Values,\n{CLEAN}".encode(),
    "totals": f"{CLEAN}\nTotal,5.25,20.25\nMean,1.75,10.125".encode(),
    "padded": CLEAN.replace(",", " , ").encode(),
    "trailing separator": CLEAN.replace("\n", ",\n").encode(),
    "quoted": 'walker,höhe,mass\n"Zoë", "1,5","−60"\n"Renée","1,75",NA\nJörg,２,"80,25"'.encode(),
    "xls": old_workbook(CELLS),
    "ods": open_document(CELLS),
    "workbook": workbook(
        Notes=[["Read me"]],
        Data=[
            ["Title"],
            [],
            ["walker", "höhe", "mass"],
            ["Zoë", 1.5, -60],
            ["Renée", "1.75"],
            ["Jörg", 2, 80.25],
        ],
    ),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(form):
    table = read_table(SAVED_AS[form], "walkers")
    assert table.header == ("walker", "höhe", "mass")
    assert table.text(0) == ["Zoë", "Renée", "Jörg"]
    np.testing.assert_array_equal(table.numbers([1, 2]), VALUES)


def test_columns_are_found_whatever_their_case_and_spacing():
    table = read_table(b"Subject ID,File\n1,a.c3d\n", "t.csv", expect=["file"])
    assert (table.find("subject_id"), table.find("path", "file"), table.find("sex")) == (0, 1, None)


def test_rows_keep_their_line_numbers_past_quoted_line_breaks():
    rows = read_rows(b'a,b\n"two\nlines",1\n\nlast,2\n', "t.csv")
    assert [(row.line, row.cells) for row in rows] == [
        (1, ["a", "b"]),
        (2, ["two\nlines", "1"]),
        (4, [""]),
        (5, ["last", "2"]),
    ]


@pytest.mark.parametrize(
    ("text", "header", "n_rows"),
    [
        ("3,4,3\n2,5,1\n4,4,2\n", ("", "", ""), 3),
        ("a,3,5,2\nb,2,5,1\nc,4,4,2\n", ("", "", "", ""), 3),
        (",1,2,3\na,2,5,1\nb,4,4,2\n", ("", "1", "2", "3"), 2),
        ("face,104,101,230\na,2,5,1\nb,4,4,2\n", ("face", "104", "101", "230"), 2),
    ],
)
def test_a_first_row_of_numbers_is_told_from_numbered_columns(text, header, n_rows):
    table = read_table(text.encode(), "t.csv")
    assert (table.header, len(table.rows)) == (header, n_rows)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "2,000.5"], [1234, 2000.5]),
        (["1.234", "2.000,5"], [1234, 2000.5]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1\u00a0234,5", "(2,5)", "3-", "1E-2"], [1234.5, -2.5, -3, 0.01]),
    ],
)
def test_marks_are_read_by_the_rest_of_the_file(cells, expected):
    assert numbers(*cells) == expected


@pytest.mark.parametrize("cells", [["2", "1,234"], ["0,5", "1.234"], ["2.5", "1,234"]])
def test_an_ambiguous_number_is_refused_by_line_and_value(cells):
    with pytest.raises(InvalidInputError, match=r"line 3, column 2: '1.234' may have a decimal"):
        numbers(*cells)


@pytest.mark.parametrize("cell", ["about 3", "#DIV/0!", "inf", "1e999", "1_000", "2²", "1.2.3"])
def test_a_cell_that_is_no_number_is_refused_by_line_and_value(cell):
    with pytest.raises(InvalidInputError, match=f"line 3, column 2: '{cell}' is not a number"):
        numbers("1", cell)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,"))
def test_any_number_survives_either_decimal_mark(values, mark):
    values = [0.5, *values]
    assert numbers(*(repr(value).replace(".", mark) for value in values)) == values


@given(st.binary(max_size=60) | st.text('ab1,;."\n\t#\0\x1f ', max_size=40).map(str.encode))
def test_any_bytes_give_a_table_or_a_message(content):
    try:
        table = read_table(content, "t.csv")
        assert table.numbers(range(len(table.header))).shape == (len(table.rows), len(table.header))
    except EigenwalkerError as error:
        assert "t.csv" in str(error)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"mass\n1,5\n2,25\n3,5\n4,5\n2,5\n", "line 2, has 2 cells"),
        (b"a,b\n", "no rows under its header"),
        (b"a,b\n1,2\n3,4\n5,6\n7,8\n1,5,2\n", "line 6, has 3 cells"),
        (b'a,b\n1,2\n"3,4\n5,6\n', "line 3, opens a quotation mark"),
        (b"\xd0\xcf\x11\xe0" + bytes(50), "save it as xlsx or CSV"),
        (workbook(Data=[[1]])[:300], "damaged or password-protected"),
    ],
)
def test_a_broken_file_gets_a_message(content, message):
    with pytest.raises(InvalidInputError, match=message):
        read_table(content, "t")


def test_a_sheet_can_be_chosen_and_is_named():
    content = workbook(Small=[["a", "b"], [1, 2]], Large=[["c", "d"], [1, 2], [3, 4]])
    assert read_table(content, "t.xlsx").name == "t.xlsx (sheet Large)"
    assert read_table(content, "t.xlsx", sheet="Small").header == ("a", "b")
    with pytest.raises(InvalidInputError, match="only Large, Small"):
        read_table(content, "t.xlsx", sheet="Other")


def test_files_past_the_limit_are_refused_before_they_are_read_or_unpacked(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(3_000_000))
    with pytest.raises(TooLargeError, match=r"unpacked, holds 3\.0 MB; the limit is 1 MB"):
        read_rows(read_file(path), path.name, max_bytes=1_000_000)
    with pytest.raises(TooLargeError):
        read_file(path, max_bytes=100)


def test_an_accent_far_into_a_file_is_decoded():
    text = "1,2,3\n" * 50_000 + "Zoë,Renée,Jörg\n"
    assert decode(text.encode(), "t.csv") == text


@pytest.mark.parametrize("width", [2, 3000])
def test_a_title_is_skipped_over_a_very_narrow_or_very_wide_table(width):
    header = [f"rater{number}" for number in range(width)]
    text = "Ratings, May\n\n" + ",".join(header) + "\n" + (",".join(["1.5"] * width) + "\n") * 4
    table = read_table(text.encode(), "t.csv")
    assert (list(table.header), len(table.rows)) == (header, 4)


def test_a_workbook_gives_ids_without_decimals_and_keeps_its_errors():
    assert read_rows(workbook(Data=[[7, 1.0e-5, "#DIV/0!"]]), "t")[0].cells == ["7", "1e-05", "#DIV/0!"]
