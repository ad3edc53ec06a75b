import numpy as np
import pytest

from eigenwalker.gait.walker import poses
from eigenwalker.gait.walker_set import built_in

pytestmark = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def test_each_listed_walker_has_a_clip_that_interpolates_within_a_millimetre(client):
    walkers = client.get("/api/v1/walkers").json()["walkers"]
    assert len(walkers) == 40 and {walker["source"] for walker in walkers} == {"rehazenter", "cmu", "accad"}
    for walker in walkers:
        clip = client.get(f"/api/v1/walkers/{walker['id']}/frames").json()
        frames, coefficients = np.array(clip["frames"]), np.array(walker["coefficients"])
        between = (np.arange(len(frames)) + 0.5) * 2 * np.pi / len(frames)
        error = (frames + np.roll(frames, -1, axis=0)) / 2 - poses(coefficients, between)
        assert np.linalg.norm(error, axis=-1).max() < 1
        assert clip["frequency_hz"] == pytest.approx(coefficients[-1] / (2 * np.pi))


def test_a_sets_clips_are_cached_for_ever_with_or_without_compression(client):
    path = f"/api/v1/sets/{built_in().digest}/walkers/cmu-2/frames"
    packed, plain = client.get(path), client.get(path, headers={"Accept-Encoding": "identity"})
    assert packed.json() == plain.json() != client.get(path, params={"condition": "inverted"}).json()
    assert packed.headers["content-encoding"] == "gzip" and "content-encoding" not in plain.headers
    assert "immutable" in packed.headers["cache-control"]
    assert client.get(path, params={"condition": "sideways"}).json()["field"] == "condition"
    assert client.get(path.replace("cmu-2", "nobody")).status_code == 404
    assert client.get(path.replace(built_in().digest, "unknown")).status_code == 404
