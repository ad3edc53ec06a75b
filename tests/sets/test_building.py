from dataclasses import replace

import numpy as np
import pytest

from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sets import offsets
from eigenwalker.sets.attributes import spelled_like
from eigenwalker.sets.building import Recipe, anonymous, build
from eigenwalker.sets.log import BuildLog
from eigenwalker.sets.quality import Quality
from tests.sets.lab import built_from, plan, recording, write
from tests.support.recordings import write_recording
from tests.support.shared import SHARED, needs_shared


def statuses(built):
    return {outcome.file: outcome.status for outcome in built.log.files}


def test_each_person_becomes_their_own_walker_with_their_attributes(built):
    walker = built.walker_set.walkers[built.walker_set.index("patient_03")]
    assert walker.coefficients == pytest.approx(built_in().coefficients[3], abs=3)
    assert set(walker.attributes) == {"group", "score"}
    assert len(built.walker_set) == 22


def test_the_kept_cycle_lies_on_its_walker(built):
    for fit in built.log.fits.values():
        frames = w.poses(np.array(fit.fitted), w.cycle(len(fit.recorded)))
        assert np.abs(frames - fit.recorded).max() < 10


def test_several_processes_build_the_same_set(lab, built):
    assert build(plan(lab), Recipe(), processes=2).walker_set.digest == built.walker_set.digest


def test_bad_files_are_reported_and_the_rest_are_used(tmp_path):
    files = {
        "a/1.csv": recording(0),
        "a/2.csv": recording(0, tempo=1.02),
        "a/slow.csv": recording(0, tempo=0.75),
        "a/stand.csv": recording(0, tempo=0),
        "b/broken.c3d": b"\x02\x50 no more",
    }
    built = built_from(write(tmp_path, files))
    assert built.walker_set.ids == ("a",)
    assert list(map(statuses(built).get, files)) == ["used", "used", "left out", "skipped", "refused"]
    assert all(outcome.cause for outcome in built.log.files if outcome.status != "used")
    assert "There is no walker for b" in built.log.notes[-1]
    assert built.walker_set.coefficients[0, -1] == pytest.approx(
        1.01 * built_in().coefficients[0, -1], rel=0.005
    )


def test_no_usable_file_is_a_refusal(tmp_path):
    with pytest.raises(InvalidInputError, match="No recording could be used"):
        built_from(write(tmp_path, {"empty.bvh": ""}))


def test_a_folder_of_different_people_is_not_averaged_into_one(tmp_path):
    files = {f"{'patients' if index < 3 else 'controls'}/{index}.csv": recording(index) for index in range(6)}
    walkers = built_from(write(tmp_path, files)).walker_set.walkers
    assert {walker.id: walker.attributes["folder"] for walker in walkers} == {
        f: f.split("/")[0] for f in files
    }


def test_people_are_found_at_any_depth_despite_an_odd_trial(tmp_path):
    files = {f"ward/p{index}/day{day}/walk.csv": recording(index) for index in (0, 1) for day in (1, 2)}
    files |= {f"alone/{trial}.csv": recording(2, scale=1.2 if trial == 3 else 1) for trial in range(4)}
    built = built_from(write(tmp_path, files))
    assert {person: len(fit.files) for person, fit in built.log.fits.items()} == {
        "alone": 3,
        "ward/p0": 2,
        "ward/p1": 2,
    }


def test_attributes_come_from_the_trials_that_were_used(tmp_path):
    manifest = (
        "person,file,age,visit,pace\na,stand.csv,31,,still\na,1.csv,,before,usual\na,1.csv,,after,usual"
    )
    built = built_from(
        write(tmp_path, {"1.csv": recording(0), "stand.csv": recording(0, 0), "manifest.csv": manifest})
    )
    assert built.walker_set.walkers[0].attributes == {"age": 31, "pace": "usual"}
    assert "disagree on visit" in built.log.fits["a"].notes[-1]


def test_ids_and_order_tell_nothing_and_differ_between_builds(built):
    one, other = anonymous(built), anonymous(built)
    assert one.walker_set.digest != other.walker_set.digest
    assert not set(one.walker_set.ids) & set(other.walker_set.ids)
    assert b"patient" not in one.walker_set.to_json() and b"female" not in one.walker_set.to_json()
    assert [one.people[walker_id] for walker_id in one.walker_set.ids] != list(built.walker_set.ids)
    for walker in one.walker_set.walkers:
        original = built.walker_set.walkers[built.walker_set.index(one.people[walker.id])]
        assert walker.coefficients is original.coefficients


def from_another_lab(walkers, **attributes):
    """With shoulders 40 mm wider, as another marker placement gives."""
    offset = np.zeros((5, 15, 3))
    offset[0, [w.LEFT_SHOULDER, w.RIGHT_SHOULDER], 1] = 20, -20
    step = w.assemble(offset, 0.0)
    return [
        replace(each, coefficients=each.coefficients + step, source="new", attributes=attributes)
        for each in walkers
    ]


def shoulders(walkers):
    poses = w.terms(np.stack([walker.coefficients for walker in walkers]))[:, 0]
    return poses[:, w.LEFT_SHOULDER, 1] - poses[:, w.RIGHT_SHOULDER, 1]


def test_an_extension_loses_its_labs_offset_but_no_difference_within_it():
    base = built_in().walkers
    new = from_another_lab(base[::2])
    moved, _ = offsets.onto(base, new, "They")
    assert shoulders(moved).mean() == pytest.approx(shoulders(base).mean(), abs=0.1)
    assert np.diff(shoulders(moved)) == pytest.approx(np.diff(shoulders(new)), abs=0.05)
    assert [each.coefficients[-1] for each in moved] == [each.coefficients[-1] for each in new]


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (from_another_lab(built_in().walkers[:4]), "too few"),
        (from_another_lab(built_in().walkers[::2], age=85.0), "in age"),
        (from_another_lab(built_in().walkers[::2], sex="female"), "in sex"),
        (
            [replace(each, coefficients=0.7 * each.coefficients) for each in built_in().walkers[:9]],
            "body size",
        ),
    ],
)
def test_an_offset_that_may_be_a_real_difference_is_kept(new, cause):
    moved, note = offsets.onto(built_in().walkers, new, "They")
    assert moved == new
    assert cause in note


@pytest.mark.parametrize(("group", "removed"), [("control", True), ("patient", False)])
def test_sources_are_matched_only_if_they_are_not_the_groups_to_compare(group, removed):
    old = [replace(each, source="old", attributes={"group": "control"}) for each in built_in().walkers[:8]]
    walkers, notes = offsets.between_sources(old + from_another_lab(old, group=group))
    assert shoulders(walkers[8:]) - shoulders(walkers[:8]) == pytest.approx(0 if removed else 40, abs=0.1)
    assert removed or "differ from the others in group" in notes[0]


def test_extending_keeps_the_built_in_walkers_and_joins_their_attributes(tmp_path):
    manifest = "file,Gender,AGE\n" + "".join(
        f"{index}.csv,{'MW'[index % 2]},{30 + index}\n" for index in range(8)
    )
    files = {f"{index}.csv": recording(5 * index) for index in range(8)} | {"manifest.csv": manifest}
    plain, kept, moved = (
        built_from(write(tmp_path, files), **recipe).walker_set
        for recipe in ({}, {"extend": True, "remove_offsets": False}, {"extend": True})
    )
    assert np.array_equal(moved.coefficients[8:], built_in().coefficients)
    assert np.array_equal(kept.coefficients[:8], plain.coefficients)
    assert moved.coefficients[:8, :-1].mean(0) == pytest.approx(
        built_in().coefficients[:, :-1].mean(0), abs=3
    )
    assert moved.walkers[1].attributes == {"sex": "female", "age": 31}


def test_a_sex_in_unknown_codes_does_not_join_the_built_in_attribute():
    rows = spelled_like([{"Sex": "H", "Age": 31.0}, {"Sex": "M"}], [{"sex": "male", "age": 40.0}])
    assert rows == [{"Sex (new walkers)": "H", "age": 31}, {"Sex (new walkers)": "M"}]


def test_the_report_names_an_odd_walker_and_a_copy():
    first, *others = built_in().walkers[:18]
    wide = first.coefficients.copy()
    wide[3 * w.LEFT_ANKLE + 1] += 300
    walkers = (replace(first, id="wide", coefficients=wide), replace(others[0], id="twin"), *others)
    quality = Quality.of("Test", WalkerSet(walkers), {}, BuildLog())
    oddities = {each.person: " ".join(each.oddities) for each in quality.outliers}
    assert "Stance width" in oddities["wide"]
    assert f"twin (of {others[0].id})" in quality.notes[0]
    assert len(oddities) < 6
    assert sum(quality.variance_shares) == pytest.approx(1)


@needs_shared
def test_a_real_labs_folder_becomes_a_set_without_a_manifest():
    built = built_from(SHARED / "mocap/rehazenter")
    assert len(built.walker_set) == 18
    recorded = {file: status for file, status in statuses(built).items() if file.endswith(".c3d")}
    assert all(status == ("skipped" if "_ST" in file else "used") for file, status in recorded.items())
    assert built.walker_set.walkers[built.walker_set.index("2014001")].attributes["age"] == 31


@needs_shared
def test_a_skeleton_is_found_beside_its_motion(tmp_path):
    for name in ("91.asf", "91_02.amc"):
        write(tmp_path / "cmu/ninety-one", {name: (SHARED / "mocap/cmu" / name).read_bytes()})
    assert statuses(built_from(tmp_path)) == {"91_02.amc": "used"}


@needs_shared
def test_the_documented_layout_of_the_public_set_builds_from_plug_in_gait_files(tmp_path):
    for number, sample in enumerate(sorted((SHARED / "mocap/samples").glob("vicon_pig_*.c3d")), 1):
        write(tmp_path, {f"SUBJ0{number}/SUBJ{number} (1).c3d": sample.read_bytes()})
        write_recording(tmp_path / f"SUBJ0{number}/SUBJ{number} (0).c3d", tempo=0)
    built = built_from(write(tmp_path, {"people.csv": "person,age\nSUBJ01,21\nSUBJ02,45\nSUBJ03,80"}))
    assert [walker.attributes["age"] for walker in built.walker_set.walkers] == [21, 45, 80]
    assert sorted(statuses(built).values()) == ["skipped"] * 3 + ["used"] * 3
