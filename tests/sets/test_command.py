import csv
import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from eigenwalker.cli.main import create_cli
from eigenwalker.errors import ConflictError, InvalidInputError, NotFoundError
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.settings import Settings
from tests.sets.lab import lab_files, write, zipped
from tests.support.command import run
from tests.support.researchers import Account


@pytest.fixture
def sets(tmp_path, monkeypatch):
    """Runs `eigenwalker sets` in this process, on an empty installation, and returns what it prints."""
    monkeypatch.setenv("EIGENWALKER_DATA_DIR", str(tmp_path / "data"))

    def invoke(*arguments):
        result = CliRunner().invoke(create_cli(), ["sets", *map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return invoke


def test_a_fresh_installation_builds_a_set_and_reports_each_bad_file(tmp_path):
    files = lab_files(10)
    files["manifest.csv"] += "\nlost,walks/[bold]lost.csv,calm,3"
    manifest = write(tmp_path, files) / "manifest.csv"
    done = run(
        "sets",
        "build",
        manifest,
        "--name",
        "Clinic",
        "--json",
        env={"EIGENWALKER_DATA_DIR": str(tmp_path / "data")},
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.splitlines() == [
        "Read 10 of 11 files.",
        "Refused: walks/[bold]lost.csv: The file was not found.",
    ]
    result = json.loads(done.stdout)
    assert (result["name"], result["n_walkers"], len(result["files"])) == ("Clinic", 10, 11)
    assert "patient_09" in Path(result["report"]).read_text(encoding="utf-8")


def test_a_set_is_built_published_rated_by_visitors_and_deleted(sets, lab):
    built = sets("build", lab, "--name", "Clinic", "--json")
    assert "22  private            Clinic" in sets("list")
    assert "patient_21" in (shown := sets("show", "clinic"))
    used, seen = (sum(each[name] for each in built["walkers"]) for name in ("n_cycles", "n_cycles_seen"))
    assert f"Cycles: {used:.0f} used of {seen:.0f} seen." in shown
    with pytest.raises(ConflictError, match="already a set"):
        sets("build", lab, "--name", "CLINIC")
    with pytest.raises(ConflictError, match="publish 'Clinic' first"):
        sets("make-default", "Clinic")
    assert "attributes: none.\nThese stay private" in sets("publish", "Clinic")
    assert "attributes: score.\n" in sets("publish", "Clinic", "--attribute", "SCORE")
    sets("make-default", built["id"])
    assert sets("list", "--json")["default"] == built["id"]

    with pytest.raises(ConflictError, match="--yes"):
        sets("delete", "Clinic")
    assert "Ratings that go with Clinic: 0" in sets("delete", "Clinic", "--yes")
    assert sets("list", "--json")["default"] == built_in().digest
    assert not Path(built["report"]).exists()
    with pytest.raises(NotFoundError, match="the sets are 'Built-in'"):
        sets("show", "Clinic")
    with pytest.raises(ConflictError, match="built-in set cannot be deleted"):
        sets("delete", "built-in", "--yes")


def test_the_export_is_the_key_from_ids_to_people(sets, lab, built, tmp_path):
    ids = {each["person"]: each["id"] for each in sets("build", lab, "--name", "A", "--json")["walkers"]}
    sets("export", "A", "-o", tmp_path / "walkers.csv")
    with (tmp_path / "walkers.csv").open(encoding="utf-8") as file:
        rows = {row["person"]: row for row in csv.DictReader(file)}
    walker, row = built.walker_set.walkers[0], rows[built.walker_set.ids[0]]
    assert (row["walker"], row["group"]) == (ids[walker.id], walker.attributes["group"])
    assert list(map(float, list(row.values())[-226:])) == walker.coefficients.tolist()
    assert float(row["sin1_left_ankle_x"]) > 100


def test_an_attribute_becomes_an_axis_on_each_kind_of_information(sets, lab, tmp_path):
    sets("build", lab, "--name", "A")
    table = sets("axis", "A", "GROUP").splitlines()
    assert table[0] == "group: anxious to calm, 22 walkers"
    assert [line.split()[0] for line in table[2:]] == [
        "full",
        "size_normalised",
        "kinematics_only",
        "structure_only",
    ]
    axis = sets("axis", "A", "score", "--information", "kinematic", "-o", tmp_path / "axis.json", "--json")
    assert axis["loo_r"] > 0.5
    assert axis["step_coefficients"][-1] > 0  # The score rises with cadence.
    assert json.loads((tmp_path / "axis.json").read_text()) == axis


def test_a_zip_is_built_for_one_owner(sets, tmp_path):
    account = Account(Settings())
    write(tmp_path, {"lab.zip": zipped(lab_files(2))})
    assert "--extend" in sets("build", tmp_path / "lab.zip", "--name", "A", "--owner", account.name)
    assert sets("show", "A", "--json")["owner_id"] == account.id


def test_output_writes_named_walkers_and_stores_nothing(sets, lab, built, tmp_path):
    manifest = write(tmp_path, {"list.csv": (lab / "manifest.csv").read_text()}) / "list.csv"
    sets("build", manifest, "--root", lab, "--output", tmp_path / "set.json")
    assert WalkerSet.from_json((tmp_path / "set.json").read_bytes()).digest == built.walker_set.digest
    assert not (tmp_path / "data").exists()
    with pytest.raises(InvalidInputError, match="cannot be written"):
        sets("build", manifest, "--root", lab, "--output", manifest)


def test_a_build_in_doubt_needs_an_answer_or_a_yes(sets, tmp_path):
    files = lab_files(6)
    files["manifest.csv"] = files["manifest.csv"].replace(",5", ",<5")
    folder = write(tmp_path / "lab", files | {"notes.pdf": "x"})
    with pytest.raises(ConflictError, match=r"(?s)In doubt \(--attribute\).*'<5'.*Nothing was built"):
        sets("build", folder, "--name", "A")
    assert "score: number, 0 to 4; known in 5 of 6 rows; missing: <5" in sets("build", folder, "--review")
    assert sets("build", folder, "--review", "--missing", "score=<5", "--json")["doubts"] == []
    assert "Files: 6 used, 1 left over." in sets("build", folder, "--name", "A", "--yes")
