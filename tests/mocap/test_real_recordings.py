import csv
import warnings
from dataclasses import replace

import c3d
import numpy as np
import pytest

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import mean_square
from tests.support.shared import SHARED, matching, needs_shared

pytestmark = needs_shared
FOLDER = SHARED / "mocap"
# The reference is one stride of these uneven walks, and the fit uses others. They are checked against the
# strides themselves instead.
OTHER_CYCLES = {"cmu/27_01.bvh", "cmu/29_01.bvh", "cmu/32_01.bvh", "cmu/91_13.amc"}


def median_stride_s(recording, names):
    """The time from one step of a foot ahead of the other to its next, without the fit's help."""
    left, right = (recording.points[1:, recording.names.index(name)] for name in names)
    apart = left - right
    reach = apart[:, apart.std(axis=0).argmax()]
    clear = np.flatnonzero(np.abs(reach) > np.ptp(reach) / 8)
    steps = clear[1:][np.diff(np.sign(reach[clear])) != 0]
    return np.median(steps[2:] - steps[:-2]) / recording.rate_hz


def test_periods_match_the_reference_and_two_harmonics_explain_the_walk():
    trials = [t for t in csv.DictReader((FOLDER / "trials.csv").read_text().splitlines()) if t["period_s"]]
    assert len(trials) == 67
    for trial in trials:
        fit = mocap.fit_file(FOLDER / trial["file"])
        assert fit.explained_variance >= 0.97, trial["file"]
        if trial["file"] not in OTHER_CYCLES:
            assert fit.period_s == pytest.approx(float(trial["period_s"]), rel=0.05), trial["file"]


@pytest.mark.parametrize(
    ("file", "ankles"),
    [
        ("cmu/27_01.bvh", ("LeftFoot", "RightFoot")),
        ("cmu/29_01.bvh", ("LeftFoot", "RightFoot")),
        ("cmu/32_01.bvh", ("LeftFoot", "RightFoot")),
        ("cmu/91_13.amc", ("lfoot", "rfoot")),
        ("samples/vanderzee_treadmill_p10.c3d", ("LLML", "RLML")),
        ("samples/shida_pd_SUB01.c3d", ("L.Ankle", "R.Ankle")),
    ],
)
def test_periods_match_the_recordings_own_strides(file, ankles):
    recording = mocap.read(FOLDER / file)
    assert mocap.fit(recording).period_s == pytest.approx(median_stride_s(recording, ankles), rel=0.05)


@pytest.mark.parametrize(
    ("file", "period_s", "n_strides", "halves_mm"),
    [
        ("100style_angry.bvh", 0.88, 73, 15),
        ("100style_elated.bvh", 1.18, 64, 25),
        ("137_33.amc", 0.82, 24, 55),
        ("137_38.amc", 1.64, 6, 55),
        ("137_12.amc", 1.70, 5, 55),
    ],
)
def test_an_acted_walk_is_fitted_from_most_of_its_strides(file, period_s, n_strides, halves_mm):
    recording = mocap.read(FOLDER / "styles" / file)
    fit = mocap.fit(recording)
    assert fit.period_s == pytest.approx(period_s, rel=0.03)
    assert fit.n_cycles > n_strides / 2
    first, second = (
        mocap.fit(replace(recording, points=half)) for half in np.array_split(recording.points, 2)
    )
    assert mean_square(w.terms(first.coefficients - second.coefficients)) < halves_mm**2


def test_the_c3d_and_trc_of_one_walk_give_one_walker():
    first = mocap.fit_file(FOLDER / "rehazenter/2014001_C4_05.c3d")
    second = mocap.fit_file(FOLDER / "samples/schreiber_2014001_C4_05.trc")
    assert second.coefficients == pytest.approx(first.coefficients, abs=0.01)


def test_a_recording_with_duplicate_labels_and_mostly_gaps_is_a_human_walk():
    fit = mocap.fit_file(FOLDER / "samples/bmc_Gait.c3d")
    assert fit.explained_variance > 0.97
    assert 1000 < w.body_size(fit.coefficients) < 1400
    assert any("share a name" in note for note in fit.notes)


@pytest.mark.parametrize("file", ["horst_S01_0002_Gait.trc", "qualisys_horst_S01_0002_Gait.c3d"])
def test_only_the_joints_that_are_truly_missing_are_named(file):
    with pytest.raises(InvalidInputError, match=r"no left knee, right knee, left ankle, right ankle \("):
        mocap.fit_file(FOLDER / "samples" / file)


def test_standing_trials_are_told_apart():
    for path in matching(FOLDER, "rehazenter/*_ST.c3d"):
        with pytest.raises(mocap.StandingError):
            mocap.fit_file(path)


def test_c3d_points_are_those_of_the_c3d_package():
    for path in matching(FOLDER, "samples/*.c3d"):
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            reader = c3d.Reader(file)
            labels = [label.strip() for label in reader.point_labels]
            points = np.array([points for _, points, _ in reader.read_frames()])
        recording = mocap.read(path)
        points[(points[..., 3] < 0) | ~points[..., :3].any(axis=-1)] = np.nan
        for name in recording.names[:40]:
            ours, theirs = recording.points[:, recording.names.index(name)], points[:, labels.index(name), :3]
            np.testing.assert_allclose(ours, theirs, atol=1e-3)
