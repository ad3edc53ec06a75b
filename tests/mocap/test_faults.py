"""Faults that real recordings have are mended or named, and never averaged into the walker."""

import numpy as np
import pytest

from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w
from tests.mocap.test_fitting import error_mm, fit_frames, fit_points, turned
from tests.support.recordings import as_joints, as_markers, walk


@pytest.mark.parametrize("joint", ["shoulder", "elbow", "wrist", "hip", "knee", "ankle"])
def test_one_swapped_pair_is_named(joint):
    points = as_joints(walk())
    points[f"left_{joint}"], points[f"right_{joint}"] = points[f"right_{joint}"], points[f"left_{joint}"]
    with pytest.raises(InvalidInputError, match=f"swapped between.* {joint}s"):
        fit_points(points)


def test_folded_arms_are_not_swapped():
    frames = walk()
    frames[:, w.LEFT_WRIST] = frames[:, w.LEFT_ELBOW] + [60, -290, 0]
    frames[:, w.RIGHT_WRIST] = frames[:, w.RIGHT_ELBOW] + [60, 290, 0]
    pose = w.terms(fit_frames(frames).coefficients)[0]
    assert pose[w.LEFT_WRIST, 1] < pose[w.RIGHT_WRIST, 1]


def test_spikes_are_bridged():
    frames = walk()
    frames[10::25, w.LEFT_ANKLE, 1] += 200
    fit = fit_frames(frames)
    assert error_mm(fit) < 2
    assert fit.explained_variance > 0.999
    assert any("jumps" in note for note in fit.notes)


def test_a_huge_number_for_a_hidden_marker_is_a_gap():
    markers = as_markers(walk(seconds=1.5))
    whole = fit_points(markers)
    markers["LKNE"][40:45] = 9999999
    assert error_mm(fit_points(markers), whole) < 3


@pytest.mark.parametrize("degrees", [-9, 7])
def test_a_camera_that_is_askew_does_not_tilt_the_walker(degrees):
    fit = fit_frames(turned(walk(), "x", degrees))
    assert error_mm(fit) < 25
    assert any("askew" in note for note in fit.notes)


@pytest.mark.parametrize("hidden", [["LFHD", "LBHD"], ["LWRA"]])
def test_a_long_gap_in_a_marker_that_can_be_spared_leaves_the_cycle(hidden):
    markers = as_markers(walk(seconds=1.5))
    expected = fit_points({name: track for name, track in markers.items() if name not in hidden})
    for name in hidden:
        markers[name][35:55] = np.nan
    assert error_mm(fit_points(markers), expected) < 0.01
