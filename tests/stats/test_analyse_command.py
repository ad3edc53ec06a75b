import json

import pytest

from tests.support.command import run
from tests.support.shared import SHARED, needs_shared

# The example of Shrout and Fleiss (1979), as a German spreadsheet saves it.
JUDGES = "Urteile;;;;\r\n\r\nPerson;Ä;B;C;D\r\n1;9;2;5;8\r\n2;6;1;3;2\r\n3;8;4;6;8\r\n"
JUDGES += "4;7;1;2;6\r\n5;10;5;6;9\r\n6;6;2;4;7\r\n"


@pytest.fixture
def judges(tmp_path):
    (path := tmp_path / "judges.csv").write_bytes(JUDGES.encode("utf-8-sig"))
    return path


@needs_shared
def test_the_published_face_dimensions_are_reproduced():
    table = SHARED / "ratings/oosterhof-todorov-2008.csv"
    result = json.loads(run("analyse", "factors", table, "--drop", "threatening", "--json").stdout)
    assert result["explained_variance"] == pytest.approx([0.6331, 0.1826], abs=5e-5)
    assert result["loadings"]["trustworthy"][0] == pytest.approx(0.941, abs=5e-4)
    assert result["loadings"]["dominant"][1] == pytest.approx(0.929, abs=5e-4)
    assert len(result["columns"]) == 13


def test_the_textbook_reliabilities_are_reproduced(judges):
    result = json.loads(run("analyse", "reliability", judges, "--json").stdout)
    assert [result[name] for name in ("icc_2_1", "icc_2_k", "alpha")] == pytest.approx(
        [0.29, 0.62, 0.91], abs=5e-3
    )
    assert result["columns"] == ["Ä", "B", "C", "D"]


def test_the_report_names_the_columns_and_the_figures_are_saved(judges, tmp_path):
    done = run(
        "analyse", "factors", judges, "--factors", 2, "--rotation", "promax", "--figures", tmp_path / "out"
    )
    assert "Columns used: Ä, B, C, D\nIgnored: Person (stimulus numbers)" in done.stdout
    assert {path.stem for path in (tmp_path / "out").glob("*.svg")} == {
        "scree",
        "loadings",
        "correlations",
        "map",
    }


def test_a_refusal_is_one_sentence_on_standard_error(judges):
    done = run("analyse", "factors", judges, "--factors", 9, "--json")
    assert (done.returncode, done.stdout, done.stderr) == (
        1,
        "",
        "These data allow 1 to 4 components, not 9.\n",
    )
