import numpy as np
import pytest

from eigenwalker.errors import InvalidInputError
from eigenwalker.stats.stimulus_table import read_stimulus_table

RATINGS = np.random.default_rng(0).integers(1, 7, (10, 3))
RATERS = ("Ann", "Bo", "Cy")


@pytest.fixture
def read(tmp_path):
    def read(header, rows, **options):
        lines = [header, *rows] if header else rows
        (tmp_path / "t.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
        return read_stimulus_table(tmp_path / "t.csv", **options)

    return read


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("Stimulus ID", [3, 1, 40, 2, 5, 6, 9, 8, 7, 11]),
        ("", range(10)),
        ("Gesicht", range(1, 11)),
        ("Gesicht", [3, 1, 4, 2, 5, 6, 9, 8, 7, 10]),
        ("Gesicht", [301, 105, 440, 207, 512, 613, 914, 815, 716, 111]),
        ("Gesicht", [1, 2, 3, 4, 5, 6, 8, 9, 10, 12]),
    ],
)
def test_a_column_of_stimulus_numbers_is_not_data(read, name, numbers):
    table = read([name, *RATERS], np.column_stack([numbers, RATINGS]))
    assert (table.columns, table.stimuli) == (RATERS, tuple(map(str, numbers)))
    assert table.ignored == {name or "column 1": "stimulus numbers"}
    np.testing.assert_array_equal(table.values, RATINGS)


def test_stimulus_numbers_are_found_in_the_last_column_and_without_a_header(read):
    assert read([*RATERS, "Gesicht"], np.column_stack([RATINGS, range(1, 11)])).columns == RATERS
    np.testing.assert_array_equal(read(None, np.column_stack([range(1, 11), RATINGS])).values, RATINGS)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        (RATERS, [[1, 2, 3, 4, 5], [2, 3, 4, 5, 6], [1, 1, 3, 5, 5]]),
        (("r1", "r2", "r3"), [[1, 2, 3, 4, 5], [2, 2, 4, 5, 6], [1, 1, 3, 5, 5]]),
        (RATERS, np.random.default_rng(0).permuted(np.tile(range(1, 11), (3, 1)), axis=1)),
        (RATERS, np.random.default_rng(0).permutation(100)[:30].reshape(3, 10)),
        (RATERS, [[1, 2, 2, 5]] * 3),
    ],
    ids=["offset raters", "numbered raters", "rankings", "0 to 100", "full agreement"],
)
def test_raters_who_only_look_like_numbering_or_a_mean_stay(read, header, columns):
    assert read(header, np.transpose(columns)).columns == header


def test_totals_in_any_language_are_not_data(read):
    rows = [[f"w{i}", *row, round(row.mean(), 2), round(row.std(), 2)] for i, row in enumerate(RATINGS)]
    table = read(["Name", *RATERS, "Mittel", "SD"], [*rows, ["Summe", *RATINGS.sum(axis=0)]])
    np.testing.assert_array_equal(table.values, RATINGS)
    assert list(table.ignored) == ["Name", "Mittel", "SD", "line 12"]


def test_a_trait_called_mean_is_data(read):
    assert read(["kind", "warm", "mean"], RATINGS).columns == ("kind", "warm", "mean")


def test_columns_are_dropped_and_kept_by_name_in_any_case(read):
    assert read(["item", "Bo", "Cy"], RATINGS, keep=["Item"], drop=["BO"]).columns == ("item", "Cy")
    with pytest.raises(InvalidInputError, match="no column 'Di', only Ann, Bo, Cy"):
        read(RATERS, RATINGS, drop=["Di"])


def test_columns_with_one_name_stay_apart(read):
    assert read(["rater"] * 3, RATINGS).columns == tuple(f"rater (column {n})" for n in (1, 2, 3))


def test_a_slip_in_a_numeric_column_is_refused_and_not_skipped(read):
    with pytest.raises(InvalidInputError, match="line 12, column 2: '4 or 5'"):
        read(RATERS, [*RATINGS, [1, "4 or 5", 2]])
