import json

import numpy as np
import pytest

from eigenwalker.gait.walker_set import built_in
from tests.support.command import run
from tests.support.recordings import bvh_text, walk, write_recording


def test_fit_prints_one_json_object_and_writes_the_matrix(tmp_path):
    result = run("fit", write_recording(tmp_path / "walk.csv"), "--json", "-o", tmp_path / "walker.txt")
    fit = json.loads(result.stdout)
    assert fit["coefficients"] == pytest.approx(built_in().coefficients[0], abs=2)
    assert fit["period_s"] == pytest.approx(2 * np.pi / fit["coefficients"][-1])
    assert (fit["n_cycles"], fit["n_cycles_seen"], fit["spread_mm"]) == pytest.approx((4, 4, 0), abs=0.5)
    assert 0.99 < fit["explained_variance"] <= 1
    assert np.loadtxt(tmp_path / "walker.txt")[45, 0] == pytest.approx(120 * fit["period_s"])


def test_unknown_units_are_refused_in_one_sentence_until_given(tmp_path):
    (tmp_path / "walk.bvh").write_text(bvh_text(walk(), mm_per_unit=40))
    refused = run("fit", tmp_path / "walk.bvh", "--json")
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert "--units" in refused.stderr
    speed = built_in().walkers[0].speed_m_s
    assert f"{speed:.2f} m/s" in run("fit", tmp_path / "walk.bvh", "--units", "40").stdout


def test_the_matrix_never_replaces_the_recording(tmp_path):
    path = write_recording(tmp_path / "walk.csv")
    before = path.read_bytes()
    assert "would replace" in run("fit", path, "-o", path).stderr
    assert path.read_bytes() == before
