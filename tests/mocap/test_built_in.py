from dataclasses import replace

import numpy as np
import pytest

from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import ANKLES, mean_square, starting_phase
from eigenwalker.gait.sources import remove_source_offsets
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import BUILT_IN_FILE, WalkerSet, built_in
from tests.support.command import run
from tests.support.shared import SHARED, needs_shared

WALKERS = built_in().walkers
FRAMES = w.poses(built_in().coefficients, w.cycle(48))
SOURCES = np.array([walker.source for walker in WALKERS])


def test_there_are_forty_walkers_with_what_is_known_of_them():
    assert len(set(built_in().ids)) == 40
    assert all(0.4 < walker.speed_m_s < 1.7 for walker in WALKERS)
    known = {walker.source: set(walker.attributes) for walker in WALKERS}
    assert known == {"rehazenter": {"sex", "age", "height_m", "mass_kg"}, "cmu": set(), "accad": {"sex"}}


def test_the_released_numbers_keep_their_id():
    """Ratings are pooled by this id, so a better fit must not change the shipped file."""
    assert built_in().digest == "d57c891365ae8fc8"


def test_no_leading_eigenwalker_tells_the_lab():
    for scores in Space.of(built_in()).scores.T[:10]:
        assert abs(np.corrcoef(scores, SOURCES == "rehazenter")[0, 1]) < 0.3


def test_all_walk_forward_in_phase_with_their_left_on_the_left():
    pose_terms = w.terms(built_in().coefficients)
    assert np.abs(starting_phase(pose_terms)).max() < 1e-3
    assert (pose_terms[:, 1, w.LEFT_ANKLE, 0] > 180).all()
    assert (pose_terms[:, 0, w.LEFT_HIP, 1] > 50).all()


def test_no_foot_floats_and_no_head_tips():
    lowest = FRAMES[:, :, ANKLES, 2].min(axis=1)
    assert ((lowest > 45) & (lowest < 85)).all()
    neck = (FRAMES[:, :, w.HEAD] - FRAMES[:, :, w.CLAVICLES]).mean(axis=1)
    forward, sideways = np.degrees(np.arctan2(neck[:, :2], neck[:, 2:])).T
    assert np.abs(forward).max() < 20
    assert np.abs(sideways).max() < 4


def test_bones_keep_their_length():
    starts, ends = np.array(w.BONES).T
    lengths = np.linalg.norm(FRAMES[:, :, starts] - FRAMES[:, :, ends], axis=-1)
    assert (lengths.std(axis=1) / lengths.mean(axis=1)).max() < 0.07


def test_a_labs_offset_is_removed_but_not_its_cadence():
    offset = np.zeros((w.N_TERMS, 15, 3))
    offset[0, w.LEFT_SHOULDER, 1] = 30
    first = [replace(walker, source="a") for walker in WALKERS[:6]]
    second = [replace(x, source="b", coefficients=x.coefficients + w.assemble(offset, 1.0)) for x in first]
    lone = replace(WALKERS[30], source="c")
    pooled = WalkerSet(remove_source_offsets([*first, *second, lone])).coefficients
    assert pooled[6:12] - pooled[:6] == pytest.approx(np.tile(w.assemble(0 * offset, 1.0), (6, 1)), abs=0.02)
    assert w.terms(pooled[12])[:, 1:] == pytest.approx(w.terms(lone.coefficients)[:, 1:], abs=0.02)


@needs_shared
def test_the_documented_command_rebuilds_the_shipped_walkers_closely(tmp_path):
    manifest, output = BUILT_IN_FILE.with_name("built_in_trials.csv"), tmp_path / "built_in.json"
    result = run(
        *(
            "sets",
            "build",
            manifest,
            "--root",
            SHARED / "mocap",
            "--remove-source-offsets",
            "--output",
            output,
        ),
        env={"EIGENWALKER_DATA_DIR": str(tmp_path)},
    )
    assert result.returncode == 0, result.stderr
    rebuilt = WalkerSet.from_json(output.read_bytes())
    apart_mm = np.sqrt(mean_square(w.terms(rebuilt.coefficients - built_in().coefficients)))
    periods = built_in().coefficients[:, -1] / rebuilt.coefficients[:, -1]
    assert np.median(apart_mm) < 4
    assert apart_mm.max() < 30
    assert periods == pytest.approx(1, rel=0.05)
    facts = [[(x.id, x.source, x.attributes) for x in s.walkers] for s in (rebuilt, built_in())]
    assert facts[0] == facts[1]
