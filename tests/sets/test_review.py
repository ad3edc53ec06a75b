"""Uploads as a clinic makes them: what is proposed, what is in doubt, and how an answer settles it."""

import pytest

from eigenwalker.errors import InvalidInputError
from tests.sets.lab import plan, recording, write
from tests.spreadsheet.test_spreadsheet import old_workbook, open_document, workbook

NUMBERS = range(1, 13)
FILES = {f"P{n:02}_walk{trial}.c3d": "x" for n in NUMBERS for trial in (1, 2)}
SCORES = {n: 7.5 * n % 29 for n in NUMBERS}


def csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def people(header="Code", name="P{:02}"):
    return [[header, "score"], *([name.format(n), score] for n, score in SCORES.items())]


def scores(review):
    return {int(take.file.split("/")[-1][1:3]): take.attributes.get("score") for take in review.takes}


@pytest.mark.parametrize(
    "tables",
    [
        {"a.csv": csv(people("Code"))},
        {"a.csv": csv(people("Subject No.", "{}"))},
        {"docs/clinical/a.csv": csv(people("Study ID")), "readme.txt": "Recorded in May, by us.\nThanks."},
        {
            "a.csv": csv([["ID", "age"], *([f"P{n}", 40 + n] for n in NUMBERS)]),
            "b.csv": csv(people("Nr", "{}")),
        },
        {
            "a.xlsx": workbook(
                Main=[["Code", "a", "b"], *([f"P{n}", "x", "y"] for n in NUMBERS)],
                More=people(),
                Notes=[["Hi"]],
            )
        },
        {"a.xlsx": workbook(Patients=people()[:7], Controls=[people()[0], *people()[7:]])},
        {"a.xls": old_workbook(people())},
        {"a.ods": open_document(people())},
        {"a.csv": csv([["No", *people()[0]], *([13 - n, *row] for n, row in enumerate(people()[1:], 1))])},
        {
            "a.csv": csv(
                [
                    [*people()[0], *(f"item{i}" for i in range(40))],
                    *([*row, *[1.5] * 40] for row in people()[1:]),
                ]
            )
        },
        {"a.csv": csv([["Patient", "Datei", "score"], *([f[:3], f, SCORES[int(f[1:3])]] for f in FILES)])},
        {
            "a.csv": csv(
                [
                    ["id", "Patient", "Trial", "score"],
                    *([i, int(f[1:3]), f[:-4], SCORES[int(f[1:3])]] for i, f in enumerate(FILES, 100)),
                ]
            )
        },
    ],
    ids=range(12),
)
def test_people_and_scores_are_found_by_their_values(tmp_path, tables):
    review = plan(write(tmp_path, FILES | tables))
    assert (review.doubts, len(review.people), len(review.takes)) == ([], 12, 24)
    assert scores(review) == SCORES


@pytest.mark.parametrize(
    ("tables", "option", "answer", "n_people"),
    [
        ({}, "group", "file", 24),
        (
            {
                "a.csv": csv(
                    [["Who", "file"], *([["Ann", "Bo", "Cy", "Di"][i // 6], f] for i, f in enumerate(FILES))]
                )
            },
            "person",
            ["who"],
            4,
        ),
        ({"a.csv": csv([["No", "Nr"], *([n, 13 - n] for n in NUMBERS)])}, "person", ["a.csv:Nr"], 12),
        ({"a.csv": csv(people("Code", "S{}"))}, "person", ["Code"], 12),
        ({"a.csv": csv([*people(), ["P1", 3]])}, "person", ["Code"], 12),
        ({"a.csv": csv(people()).replace("P03", "PO3")}, "assign", ["P03*=PO3"], 12),
        ({"a.csv": csv(people()), "b.csv": "who,age\nAnn,31\nBo,40"}, "table", ["a.csv"], 12),
        ({"a.csv": csv(people()), "b.csv": csv(people()).replace("7.5", "8")}, "table", ["b.csv=none"], 12),
        ({"a.csv": csv(people()), "b.sav": "x"}, "table", ["a.csv"], 12),
    ],
    ids=range(9),
)
def test_what_is_in_doubt_is_asked_and_an_answer_settles_it(tmp_path, tables, option, answer, n_people):
    assert plan(write(tmp_path, FILES | tables)).doubts
    review = plan(tmp_path, **{option: answer})
    assert (review.doubts, len(review.people)) == ([], n_people)


def attribute(folder, cells, **answers):
    rows = [["Code", "x"], *([f"P{n}", cell] for n, cell in enumerate(cells, 1))]
    review = plan(
        write(folder, {f"P{n}.c3d": "x" for n in range(1, len(rows))} | {"a.csv": csv(rows)}), **answers
    )
    return review.tables[0].attributes[0], [doubt.option for doubt in review.doubts]


@pytest.mark.parametrize(
    ("cells", "answers", "values", "doubts"),
    [
        ([26.8, "n.d.", 3, 14], {}, [26.8, None, 3, 14], []),
        ([26, -99, 3, 14, 999], {}, [26, None, 3, 14, None], []),
        ([36, 99, 3, 14], {}, [36, None, 3, 14], ["missing"]),
        ([26, 99, 3, 14], {"missing": ["x="]}, [26, 99, 3, 14], []),
        ([26, 0, 3, 14], {"missing": ["X=0"]}, [26, None, 3, 14], []),
        ([80, 99, 30, 64], {}, [80, 99, 30, 64], []),
        ([31, "40 or so", 28], {}, [31, None, 28], ["attribute"]),
        ([31, "40 or so", 28], {"missing": ["x=40 or so"]}, [31, None, 28], []),
        ([1, 2, 1], {"attribute": ["x=category"], "level": ["x:1=left"]}, ["left", "2", "left"], []),
        (["F", "female", "M", "n.d."], {}, ["female", "female", "male", None], []),
        (["y", "yes", "no"], {}, ["yes", "yes", "no"], ["level"]),
        (["control", "controls", "PD", "PD-MCI"], {}, ["control", "control", "PD", "PD-MCI"], ["level"]),
        (["y", "yes"], {"level": ["x:y=y"]}, ["y", "yes"], []),
    ],
)
def test_types_codes_and_levels(tmp_path, cells, answers, values, doubts):
    found, asked = attribute(tmp_path, cells, **answers)
    assert (found.values, asked) == (values, doubts)


def test_a_unit_stays_with_its_attribute(tmp_path):
    found, _ = attribute(tmp_path, ["1.62 m", "n.d.", "1.8m"])
    assert (found.name, found.values) == ("x (m)", [1.62, None, 1.8])


def test_everything_left_over_is_named(tmp_path):
    manifest = csv([["person", "file"], *([file[:3], file] for file in [*FILES][2:])])
    extras = {
        "manifest.csv": manifest,
        "film.mp4": "",
        "more.csv": csv([*people(), ["P13", 2]]),
        "new.csv": recording(0),
    }
    review = plan(write(tmp_path, FILES | extras))
    assert [each.file for each in review.left_over] == ["new.csv", *[*FILES][:2], "film.mp4"]
    assert review.without_files == ["P01", "P13"]
    assert scores(plan(tmp_path, assign=["P01*=P01"])) == SCORES


def test_an_answer_that_fits_nothing_is_refused(tmp_path):
    write(tmp_path, FILES | {"a.csv": csv(people())})
    for option, answer in [
        ("person", "Patient"),
        ("missing", "age=9"),
        ("assign", "Q*=a"),
        ("table", "b.csv"),
    ]:
        with pytest.raises(InvalidInputError, match=f"--{option} .* fits nothing"):
            plan(tmp_path, **{option: [answer]})


@pytest.mark.parametrize(
    ("names", "n_people", "in_doubt"),
    [
        ("P1_a P1_b", 1, True),
        ("ann_1 ann_2 bo_1", 2, True),
        ("sub-01_run-1 sub-01_run-2 sub-02_run-1", 2, True),
        ("walk_ann walk_bo", 2, False),
        ("subject_1 subject_2 subject_10", 3, False),
    ],
)
def test_loose_files_that_look_like_one_persons_trials_are_in_doubt(tmp_path, names, n_people, in_doubt):
    review = plan(write(tmp_path, {f"{name}.c3d": "x" for name in names.split()}))
    assert (len(review.people), bool(review.doubts)) == (n_people, in_doubt)
