"""A known walker is played back, disguised, and must come out of the fit again."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import HIPS
from eigenwalker.gait.vectors import unit
from eigenwalker.gait.walker_set import built_in
from tests.support.recordings import RATE_HZ, as_joints, as_markers, walk

TRUTH = built_in().walkers[0]
PERIOD_S = 2 * np.pi / TRUTH.coefficients[-1]


def fit_points(points, mm_per_unit=1.0, rate=RATE_HZ, **options):
    recording = mocap.Recording(tuple(points), np.stack(list(points.values()), axis=1), rate, mm_per_unit)
    return mocap.fit(recording, mocap.Options(**options))


def fit_frames(frames, **how):
    return fit_points(as_joints(frames), **how)


def error_mm(fit, truth=TRUTH):
    return np.abs(fit.coefficients - truth.coefficients)[:-1].max()


def turned(frames, axes, degrees):
    return frames @ Rotation.from_euler(axes, degrees, degrees=True).as_matrix().T


@pytest.mark.parametrize("treadmill", [False, True])
def test_every_built_in_walker_is_recovered(treadmill):
    for index, truth in enumerate(built_in().walkers):
        fit = fit_frames(walk(index, treadmill=treadmill))
        assert error_mm(fit, truth) < 2, truth.id
        assert fit.coefficients[-1] == pytest.approx(truth.coefficients[-1], rel=1e-3)
        assert fit.explained_variance > 0.999
        assert fit.speed_m_s == pytest.approx(truth.speed_m_s, rel=0.15 if treadmill else 0.01), truth.id
        assert any("treadmill" in note for note in fit.notes) == treadmill


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    heading=st.floats(0, 360),
    axes=st.permutations([0, 1, 2]),
    signs=st.tuples(*[st.sampled_from([1, -1])] * 3),
    skipped=st.integers(0, 60),
    mm_per_unit=st.sampled_from([1, 10, 1000]),
)
def test_axes_heading_phase_origin_and_units_do_not_matter(heading, axes, signs, skipped, mm_per_unit):
    frames = turned(walk()[skipped:], "z", heading)[..., axes] * signs + [900, -4000, 70]
    assert error_mm(fit_frames(frames / mm_per_unit, mm_per_unit=mm_per_unit)) < 2


def test_markers_in_left_handed_axes_give_the_same_walker():
    markers = as_markers(walk())
    mirrored = fit_points({name: track[:, [0, 2, 1]] for name, track in markers.items()})
    assert mirrored.coefficients == pytest.approx(fit_points(markers).coefficients, abs=0.01)
    assert "left-handed" in mirrored.notes[0]


@pytest.mark.parametrize("degrees", [8, 15, 30])
def test_a_camera_that_looks_down_is_levelled(degrees):
    assert error_mm(fit_frames(turned(walk(), "y", degrees))) < 10


def test_a_stoop_is_kept():
    frames = walk(treadmill=True)
    hips = frames[:, [w.PELVIS]]
    frames[:, : w.PELVIS] = turned(frames[:, : w.PELVIS] - hips, "y", 45) + hips
    assert w.terms(fit_frames(frames).coefficients)[0] == pytest.approx(frames.mean(axis=0), abs=15)


def test_a_treadmill_may_stand_at_any_angle():
    assert error_mm(fit_frames(turned(walk(treadmill=True), "z", 130))) < 15


@pytest.mark.parametrize(("cycles", "tolerance_mm"), [(1.1, 3), (1, 10)])
def test_one_cycle_is_enough(cycles, tolerance_mm):
    fit = fit_frames(walk(seconds=cycles * PERIOD_S))
    assert error_mm(fit) < tolerance_mm
    assert fit.spread_mm is None


def test_standing_and_turning_are_skipped():
    out = walk(seconds=3)
    still = np.repeat(out[:1], 90, axis=0)
    end = out[-1, w.PELVIS] * [1, 1, 0]
    turn = [turned(pose, "z", 2 * i) + end for i, pose in enumerate(walk(seconds=1.5, treadmill=True))]
    fit = fit_frames(np.concatenate([still, out, turn, turned(out, "z", 180) + end]))
    assert error_mm(fit) < 4
    assert fit.n_cycles > 4


def test_a_wandering_cadence_does_not_blur_a_long_walk():
    times = np.arange(60 * RATE_HZ) / RATE_HZ
    fit = fit_frames(w.poses(TRUTH.coefficients, TRUTH.coefficients[-1] * times + 1.5 * np.sin(times / 9)))
    assert error_mm(fit) < 2


def test_a_few_steps_are_found_in_a_long_wait():
    steps = walk(seconds=2, rate=30)
    frames = np.concatenate([np.repeat(steps[:1], 30 * 900, axis=0), steps])
    assert error_mm(fit_frames(frames, rate=30)) < 4


def test_noise_like_a_depth_cameras_averages_out():
    frames = walk(seconds=5, rate=30)
    fit = fit_frames(frames + np.random.default_rng(1).normal(0, 15, frames.shape), rate=30)
    assert error_mm(fit) < 10
    assert fit.coefficients[-1] == pytest.approx(TRUTH.coefficients[-1], rel=0.01)


def test_short_gaps_are_bridged():
    frames = walk()
    frames[np.arange(len(frames)) % 45 > 36, w.LEFT_ANKLE] = np.nan
    fit = fit_frames(frames)
    assert error_mm(fit) < 2
    assert "bridged" in fit.notes[0]


def test_the_recorded_cycle_lies_on_the_walker():
    fit = fit_frames(turned(walk()[17:], "z", 70) + 500)
    assert np.abs(fit.recorded - w.poses(fit.coefficients, w.cycle(len(fit.recorded)))).max() < 3


def test_a_missing_head_is_estimated_and_said_to_be():
    markers = {name: track for name, track in as_markers(walk()).items() if not name.endswith("HD")}
    fit = fit_points(markers)
    assert np.abs(w.terms(fit.coefficients - TRUTH.coefficients)[:, w.HEAD]).max() < 50
    assert "estimated" in fit.notes[0]


def gait(period, speed, duty, dip, treadmill=False):
    """Legs whose feet stand still for `duty` of the cycle, under hips that dip by that share of a leg."""
    leg, times = 850, np.arange(5 * RATE_HZ) / RATE_HZ
    frames = w.poses(TRUTH.coefficients, 2 * np.pi * times / period)
    hips = frames[:, HIPS].mean(axis=1)
    height = 0.9 * leg - dip * leg * np.cos(4 * np.pi * (times / period - duty / 2))
    frames[..., 2] += (height - hips[:, 2])[:, None]
    stride = 1000 * speed * period
    for hip, lag in ((w.LEFT_HIP, 0), (w.RIGHT_HIP, 0.5)):
        phase = (times / period + lag) % 1
        swing = np.clip((phase - duty) / (1 - duty), 0, 1)
        frames[:, hip + 2, 0] = stride * (duty / 2 - phase + (1 - np.cos(np.pi * swing)) / 2)
        frames[:, hip + 2, 2] = 70 + 120 * np.sin(np.pi * swing)
        thigh = frames[:, hip + 2] - frames[:, hip]
        bend = np.sqrt(np.maximum(leg**2 - (thigh**2).sum(axis=1), 0)) / 2
        frames[:, hip + 1] = frames[:, hip] + thigh / 2 + bend[:, None] * unit(np.cross(thigh, [0, 1, 0]))
    frames[..., 0] += 0 if treadmill else 1000 * speed * times[:, None]
    return frames


@pytest.mark.parametrize("treadmill", [False, True])
@pytest.mark.parametrize(("period", "speed"), [(1.1, 1.2), (0.95, 1.5), (0.8, 1.2), (1.6, 0.7)])
@pytest.mark.parametrize("dip", [0.018, 0.067])
def test_a_bouncy_walk_is_a_walk(period, speed, dip, treadmill):
    assert fit_frames(gait(period, speed, 0.58, dip, treadmill)).period_s == pytest.approx(period, rel=0.01)


@pytest.mark.parametrize("treadmill", [False, True])
@pytest.mark.parametrize(("period", "speed", "duty"), [(0.78, 1.3, 0.4), (0.76, 2, 0.45), (0.7, 3.5, 0.3)])
def test_even_a_slow_jog_is_a_run(period, speed, duty, treadmill):
    with pytest.raises(InvalidInputError, match="running"):
        fit_frames(gait(period, speed, duty, 0.035, treadmill))


def running():
    frames = walk(tempo=1.35)
    apart = np.abs(frames[:, w.LEFT_ANKLE, 0] - frames[:, w.RIGHT_ANKLE, 0])
    frames[..., 2] += 0.2 * apart[:, None]
    return frames


def played(seconds):
    """The walker at these times of its own walk."""
    frames = w.poses(TRUTH.coefficients, TRUTH.coefficients[-1] * seconds)
    frames[..., 0] += 1000 * TRUTH.speed_m_s * seconds[:, None]
    return frames


@pytest.mark.parametrize("noise_mm", [0, 4])
@pytest.mark.parametrize(
    ("at", "pause_s"), [([0.25], 0.3), ([0.25], 1.5), ([0.5], 0.6), ([0.1], 0.8), ([0.25, 0.75], 1.2)]
)
def test_pauses_within_a_stride_count_towards_its_period(at, pause_s, noise_mm):
    stops = np.repeat(np.arange(7)[:, None] + at, 2) * PERIOD_S
    clock = stops + pause_s * ((np.arange(len(stops)) + 1) // 2)
    frames = played(np.interp(np.arange(clock[0], clock[-1], 1 / RATE_HZ), clock, stops))
    fit = fit_frames(frames + np.random.default_rng(0).normal(0, noise_mm, frames.shape))
    assert fit.period_s == pytest.approx(PERIOD_S + pause_s * len(at), rel=0.01)
    assert fit.speed_m_s * fit.period_s == pytest.approx(TRUTH.speed_m_s * PERIOD_S, rel=0.02)
    assert fit.n_cycles > 5


def test_cycles_that_differ_are_all_averaged_and_their_spread_is_told():
    frames = walk(seconds=12 * PERIOD_S)
    frames[:, w.LEFT_WRIST, 1] += 60 * np.sin(np.arange(len(frames)) * 6 * np.pi / len(frames))
    fit = fit_frames(frames)
    assert (fit.n_cycles, fit.n_cycles_seen) == pytest.approx((12, 12), abs=0.2)
    assert error_mm(fit) < 5
    assert fit.spread_mm == pytest.approx(60 / np.sqrt(2 * 15), rel=0.1)
    assert fit.period_sd_s < 0.002


def test_of_two_paces_the_commoner_is_fitted_and_that_is_said():
    fit = fit_frames(played(np.cumsum(np.repeat([1, 0.7], 8 * RATE_HZ)) / RATE_HZ))
    assert fit.period_s == pytest.approx(PERIOD_S, rel=0.01)
    assert fit.n_cycles < 9 < 13 < fit.n_cycles_seen
    assert "commonest" in fit.notes[0]


def test_a_winding_path_gives_the_straight_walker():
    times = np.arange(40 * RATE_HZ) / RATE_HZ
    bend = 45 * np.tanh(5 * np.sin(times / 4))
    body = Rotation.from_euler("ZX", np.c_[np.cumsum(bend) / RATE_HZ, -bend / 8], degrees=True)
    path = np.cumsum(body.apply([1000 * TRUTH.speed_m_s / RATE_HZ, 0, 0]), axis=0)
    fit = fit_frames(walk(seconds=40, treadmill=True) @ body.as_matrix().swapaxes(1, 2) + path[:, None])
    assert fit.n_cycles > 35
    assert error_mm(fit) < 15


def test_all_of_a_very_long_walk_is_used():
    assert fit_frames(walk(seconds=600, rate=25), rate=25).n_cycles == pytest.approx(600 / PERIOD_S, rel=0.01)


def circling():
    poses = walk(treadmill=True) + np.array([0, -1500, 0])
    return np.stack([turned(pose, "z", 0.8 * index) for index, pose in enumerate(poses)])


def climbing():
    frames = walk()
    frames[..., 2] += 0.5 * frames[:, [w.PELVIS], 0]
    return frames


def with_long_gaps():
    frames = walk()
    frames[np.arange(len(frames)) % 60 > 30, w.RIGHT_KNEE] = np.nan
    return frames


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        (running, "running"),
        (circling, "turns throughout"),
        (climbing, "climbs"),
        (with_long_gaps, "right knee is missing or misplaced in 48%"),
        (lambda: walk()[::-1], "backwards"),
        (lambda: walk(seconds=0.8), "less than one whole gait cycle"),
        (lambda: walk(seconds=0.2)[8:], "less than one whole gait cycle"),
        (lambda: walk(tempo=0), "stands"),
        (lambda: walk() * 1000, "legs would be"),
    ],
)
def test_what_is_not_a_steady_walk_is_named(frames, cause):
    with pytest.raises(InvalidInputError, match=cause):
        fit_frames(frames())


def test_units_are_inferred_aloud_or_asked_for():
    fit = fit_frames(walk() / 10, mm_per_unit=None)
    assert error_mm(fit) < 2
    assert "cm was assumed" in fit.notes[0]
    with pytest.raises(InvalidInputError, match="inches would fit"):
        fit_frames(walk() / 25.4, mm_per_unit=None)
    assert error_mm(fit_frames(walk() / 25.4, mm_per_unit=None, units="inches")) < 2
    with pytest.raises(InvalidInputError, match="'furlong' is not a unit"):
        fit_frames(walk(), units="furlong")


def test_trials_are_combined_where_they_agree():
    slow, first, second = (fit_frames(walk(tempo=tempo)) for tempo in (0.7, 0.98, 1.02))
    combined, left_out = mocap.combine([slow, first, second, fit_frames(walk() * 1.2)])
    assert list(left_out) == [0, 3]
    assert f"period of {slow.period_s:.2f} s" in left_out[0]
    assert "body size" in left_out[3]
    assert second.period_s < combined.period_s < first.period_s
    assert combined.n_cycles == pytest.approx(first.n_cycles + second.n_cycles)
    assert error_mm(combined) < 2
    assert combined.n_cycles_seen > combined.n_cycles + slow.n_cycles
    assert combined.period_sd_s == pytest.approx(0.02 * PERIOD_S, rel=0.05)
