"""Which files are whose, from manifests and folders as people save them."""

import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.mocap import Options
from eigenwalker.sets.files import Folder
from tests.sets.lab import plan, write

FILES = {"Zoë/walk.c3d": "x", "bo/walk.c3d": "x", "bo/second.bvh": "x"}
EXPECTED = [
    ("Zoë", "Zoë/walk.c3d", {"sex": "female", "height": 1.62}),
    ("Bo", "bo/walk.c3d", {"sex": "male"}),
    ("Bo", "bo/second.bvh", {"sex": "male", "height": 1.8}),
]
CLEAN = (
    "person,file,sex,height\nZoë,Zoë/walk.c3d,female,1.62\nBo,bo/walk.c3d,male,\nBo,bo/second.bvh,male,1.8\n"
)


def planned(folder, files, target="list.csv"):
    found = plan(write(folder, files) / target)
    assert [trial.problem for trial in found.takes if trial.problem] == []
    return [(t.person, t.path.relative_to(folder).as_posix(), t.attributes) for t in found.takes]


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [["Gait study"], [], *(line.split(",") for line in CLEAN.splitlines())]:
        book.active.append([float(cell) if cell[:1].isdigit() else cell for cell in row])
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("1.", "1,").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Gait study 2026\n\n" + CLEAN.replace("\nBo", "\n,,,\nBo"),
        CLEAN.replace("person,file", "Subject ID,File name").replace("male,\n", "male,NA\n"),
        CLEAN.replace("person,file", "participant,Datei"),
        CLEAN.replace("Bo,bo/second.bvh,male", " BO ,BO\\Second.BVH,Male "),
        CLEAN.replace("bo/second.bvh", "second").replace("bo/walk", "C:\\Users\\lab\\bo\\walk"),
        CLEAN.replace("Zoë/", "./Zoe\u0308/"),
        CLEAN.replace("height\n", "height\n,,,m\n").replace("male,\n", "male,#DIV/0!\n"),
        CLEAN.replace("1.62", "1.62 m").replace("male,1.8", "male.,1.8 m"),
        CLEAN.replace("Zoë/walk", "walk").replace("bo/walk", "walk"),
        workbook(),
    ],
    ids=range(13),
)
def test_a_manifest_means_the_same_however_it_was_saved(tmp_path, content):
    found = planned(tmp_path, FILES | {"list.csv": content})
    assert [
        (*row[:2], {name.removesuffix(" (m)"): v for name, v in row[2].items()}) for row in found
    ] == EXPECTED


def test_a_folder_is_read_by_the_manifest_in_it_even_one_level_down(tmp_path):
    write(tmp_path / "study", FILES | {"trials.csv": CLEAN, "readme.txt": "Recorded in May."})
    assert [trial.person for trial in plan(tmp_path).takes] == ["Zoë", "Bo", "Bo"]


def test_a_missing_file_is_never_replaced_by_another_persons(tmp_path):
    manifest = "person,file\nAl,al/second.bvh\nEd,walk.c3d\nCy,\nDi," + "x" * 300
    trials = plan(write(tmp_path, FILES | {"list.csv": manifest}) / "list.csv").takes
    missing, ambiguous, empty, long = (trial.problem for trial in trials)
    assert missing == long == "The file was not found."
    assert "bo/walk.c3d and Zoë/walk.c3d" in ambiguous
    assert empty == "The row names no file."


@given(st.lists(st.sampled_from(["..", ".", "", "inside", "secret.c3d", "a.c3d", "C:", "ROOT"]), max_size=5))
def test_a_confined_folder_finds_nothing_outside_itself(tmp_path_factory, parts):
    top = write(tmp_path_factory.getbasetemp() / "confined", {"secret.c3d": "x", "inside/a.c3d": "x"})
    written = "/".join(parts).replace("ROOT", str(top))
    try:
        assert Folder(top / "inside", confined=True).locate(written) == top / "inside/a.c3d"
    except InvalidInputError as error:
        assert "not found" in str(error)


def test_rows_without_a_person_are_one_walker_each(tmp_path):
    rows = planned(tmp_path, FILES | {"list.csv": "file,person\nbo/walk.c3d,\nZoë/walk.c3d,n/a"})
    assert [person for person, _, _ in rows] == ["bo/walk.c3d", "Zoë/walk.c3d"]


def test_settings_and_further_names_are_not_attributes(tmp_path):
    manifest = "id,Name,file,source,units,rate_hz,asf,aid\n7,Bo Berg,bo/walk.c3d,Oslo,cm,50,bo.asf,none\n"
    write(tmp_path, FILES | {"bo.asf": "x", "list.csv": manifest + "8,Al,second,,,,,cane"})
    first, second = plan(tmp_path / "list.csv", Options(units="mm")).takes
    assert (first.person, first.source, first.attributes) == ("7", "Oslo", {"aid": "none"})
    assert first.options == Options("cm", 50, asf=tmp_path / "bo.asf")
    assert second.options == Options("mm")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Bo,bo/walk.c3d\nZoë,Zoë/walk.c3d\n", "first row that names its columns"),
        ("who,age\nBo,31\n", "no column 'file'"),
        ("person,file,age,Age\nBo,bo/walk.c3d,31,32\n", "two columns named"),
        ("person,file\n", "no rows"),
    ],
)
def test_an_unclear_manifest_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        planned(tmp_path, FILES | {"list.csv": content})


def test_too_many_recordings_are_refused(tmp_path):
    with pytest.raises(TooLargeError, match="limit is 5,000"):
        planned(tmp_path, {"list.csv": "person,file\n" + "a,a.c3d\n" * 5001})


def test_a_sub_folder_is_a_person_and_clutter_is_ignored(tmp_path):
    clutter = {"__MACOSX/bo/._walk.c3d": "x", "bo/._walk.c3d": "x", "~$a.xlsx": "x", "bo/bo.asf": "x"}
    rows = planned(tmp_path, FILES | clutter | {"p10.trc": "x", "p9.trc": "x", "p9.c3d": "x"}, ".")
    assert [person for person, _, _ in rows] == ["bo", "bo", "p9", "p9", "p10", "Zoë"]


def test_a_table_of_people_describes_folders_and_files_named_after_them(tmp_path):
    files = dict.fromkeys(["SUBJ01/SUBJ1 (1).c3d", "07_01.bvh", "07_02.bvh", "70_01.bvh"], "x")
    rows = planned(tmp_path, files | {"people.csv": "id,age\nSubj1,31\n7,58\n"}, ".")
    assert [(person, attributes) for person, _, attributes in rows] == [
        ("7", {"age": 58}),
        ("7", {"age": 58}),
        ("70_01", {}),
        ("Subj1", {"age": 31}),
    ]


def test_numbered_trials_are_not_taken_for_numbered_people(tmp_path):
    files = dict.fromkeys(["al/1.c3d", "bo/1.c3d"], "x") | {"people.csv": "id,age\n1,31\n2,58\n"}
    with pytest.raises(InvalidInputError, match="named after one of its people"):
        planned(tmp_path, files, "people.csv")


def test_a_folder_without_recordings_says_what_it_looked_for(tmp_path):
    with pytest.raises(InvalidInputError, match=r"no recordings.*\.c3d"):
        planned(tmp_path, {"photo.jpg": "x"}, ".")
