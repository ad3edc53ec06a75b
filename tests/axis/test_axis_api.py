"""The axis routes."""

import csv
import io
import re

import numpy as np
import pytest
from PIL import Image

from eigenwalker.gait.axis import fit_axis
from eigenwalker.gait.simulated import SimulatedRater
from eigenwalker.gait.walker import cycle, poses
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sessions.trials import Trial
from eigenwalker.sets.store import store_set
from eigenwalker.traits.curation import Curator
from eigenwalker.web.axis_schemas import AxisReply
from tests.support.databases import on_sqlite
from tests.support.raters import MOOD, add_session, add_study
from tests.support.visits import Visit


@pytest.fixture
def by_swing(cues):
    """Ratings of all 40 walkers that rise with arm swing."""
    return 1 + cues["arm_swing"].argsort().argsort() * 6 // 40


def get(client, session, route="axis", token=None, **query):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return client.get(f"/api/v1/sessions/{session.public_id}/{route}", params=query, headers=headers)


def test_an_axis_comes_with_the_twentieth_walker_and_follows_every_change(client, space, by_swing):
    visit = Visit(client, consent=True, age=77, country="IS")
    walkers = [built_in().index(trial["walker"]) for trial in visit.trials[:20]]
    visit.rate(by_swing[walkers[:19]])
    early = visit.get("/axis")
    assert (early.status_code, "has 19" in early.json()["detail"]) == (409, True)

    visit.put(19, int(by_swing[walkers[19]]))
    reply = client.get(f"{visit.path}/axis")
    axis = AxisReply.model_validate(reply.json())
    assert set(reply.json()) == set(AxisReply.model_fields)
    assert (axis.method, axis.n_ratings, axis.n_unrated, axis.verdict.kind) == ("bayes", 20, 100, "linear")
    assert list(axis.scores.values()) == pytest.approx(fit_axis(space, walkers, by_swing[walkers]).scores)
    assert axis.differences[0].measure == "arm_swing"
    assert visit.token not in reply.text and not {"age", "sex", "country"} & set(reply.json())

    visit.put(0, 7 - int(by_swing[walkers[0]]))
    assert visit.get("/axis").json()["scores"] != axis.scores
    client.delete(visit.path, headers=visit.headers)
    assert visit.get("/axis").status_code == client.get(f"/result/{visit.id}").status_code == 404


@on_sqlite
@pytest.mark.parametrize("method", ["bayes", "paper"])
def test_frames_are_the_mean_plus_alpha_steps(client, database, by_swing, method):
    session = add_session(database, by_swing)
    axis = get(client, session, method=method).json()
    for alpha in (-6, 0.5, 6):
        clip = get(client, session, "axis/frames", alpha=alpha, method=method).json()
        added = np.array(axis["mean"]["frames"]) + alpha * np.array(axis["step"]["frames"])
        walker = np.array(axis["mean_coefficients"]) + alpha * np.array(axis["step_coefficients"])
        assert np.abs(clip["frames"] - added).max() < 0.1
        assert np.abs(clip["frames"] - poses(walker, cycle(len(added)))).max() < 0.01
        frequency = axis["mean"]["frequency_hz"] + alpha * axis["step"]["frequency_hz"]
        assert clip["frequency_hz"] == pytest.approx(frequency) and frequency > 0


@on_sqlite
def test_bad_requests_name_their_field(client, database, by_swing):
    session = add_session(database, by_swing[:20])
    for route, query, status, field in [
        ("axis", {"method": "best"}, 422, "method"),
        ("axis", {"components": 0}, 422, "components"),
        ("axis", {"method": "paper", "components": 19}, 409, "components"),
        ("axis", {"scale": 1}, 404, "scale"),
        ("crowd", {"scale": 10**30}, 404, "scale"),
        ("axis", {"scale": -1}, 422, "scale"),
        ("axis", {"examples": 999}, 422, "examples"),
        ("axis/render", {"view": "nan"}, 422, "view"),
        ("axis/frames", {}, 422, "alpha"),
        *(("axis/frames", {"alpha": alpha}, 422, "alpha") for alpha in (6.1, -7, "nan", "inf", "x")),
    ]:
        reply = get(client, session, route, **query)
        assert (reply.status_code, reply.json()["field"]) == (status, field), query


@on_sqlite
def test_equal_ratings_and_repeats_of_few_walkers_are_explained(client, database):
    equal = get(client, add_session(database, [4] * 25))
    assert (equal.status_code, "equal ratings" in equal.json()["detail"]) == (409, True)
    few = add_session(database, [1, 6] * 15, trials=[Trial(trial % 10, 0) for trial in range(30)])
    assert "has 10" in get(client, few).json()["detail"]


@on_sqlite
def test_each_scale_has_its_own_axis_and_practice_does_not_count(client, database, by_swing):
    trials = [
        Trial(0, 0, 0, practice=True),
        *(Trial(walker, 0, scale) for scale in (0, 1) for walker in range(40)),
    ]
    session = add_session(
        database, [6, *by_swing, *(7 - by_swing)], MOOD, ("Age", "young", "old"), trials=trials
    )
    mood, age = (get(client, session, scale=scale).json() for scale in (0, 1))
    assert (mood["n_ratings"], age["n_ratings"], age["attribute"]) == (40, 40, "Age")
    assert age["step_coefficients"] == pytest.approx(-np.array(mood["step_coefficients"]), abs=1e-4)


@on_sqlite
def test_a_private_set_needs_the_token_and_shows_only_rated_walkers(client, database, by_swing):
    private = WalkerSet(built_in().walkers[:30])
    with database.write() as connection:
        store_set(connection, private, "Patients")
    session = add_session(database, by_swing[:20], ("Secret", "no", "yes"), set_id=private.digest)
    for route in ("axis", "axis/frames", "axis/render", "crowd", "preview.png", "ratings.csv"):
        assert get(client, session, route, alpha=1).status_code == 401
        assert get(client, session, route, token="wrong", alpha=1).status_code == 403
    assert not re.search('Secret|og:|packed"', client.get(f"/result/{session.public_id}").text)
    public = add_session(database, by_swing, ("Secret", "no", "yes"))
    assert get(client, public, "comparison", **{"with": session.public_id}).status_code == 401
    assert get(client, session, "comparison", session.token, **{"with": public.public_id}).status_code == 409
    axis = get(client, session, token=session.token, examples=10).json()
    named = {example["walker"] for end in axis["examples"].values() for example in end}
    assert set(axis["scores"]) == named == set(private.ids[:20])


@on_sqlite
def test_a_hidden_result_is_hidden_from_its_own_rater_too(client, database, by_swing):
    session = add_session(
        database, by_swing, study_id=add_study(database, "HIDDEN", design={"shows_result": False})
    )
    for route in ("axis", "axis/frames", "axis/render", "crowd", "preview.png"):
        assert get(client, session, route, token=session.token, alpha=1).status_code == 403
    assert client.get(f"/result/{session.public_id}").status_code == 403


@on_sqlite
def test_downloads_are_a_looping_gif_and_a_formula_safe_table_for_the_rater_alone(client, database, by_swing):
    session = add_session(database, by_swing, ("=1+1", "أ", "b"))
    with Image.open(io.BytesIO(get(client, session, "axis/render").content)) as gif:
        assert gif.info["loop"] == 0 and gif.n_frames > 100
    drawn, clip = (
        get(client, session, route, alpha=2, format="json") for route in ("axis/render", "axis/frames")
    )
    assert np.allclose(drawn.json()["frames"][0], clip.json()["frames"][0], atol=0.1)
    assert get(client, session, "ratings.csv").status_code == 401
    table = get(client, session, "ratings.csv", token=session.token).content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert {row["walker"]: int(row["value"]) for row in rows} == dict(
        zip(built_in().ids, by_swing, strict=True)
    )
    assert (rows[0]["trait"], rows[0]["low_label"]) == ("'=1+1", "أ")


@on_sqlite
def test_a_sweep_keeps_to_the_range_and_a_download_to_the_chosen_part(client, database, by_swing):
    session = add_session(database, by_swing)
    axis = get(client, session).json()
    low, high = axis["alpha_range"]
    assert -2.5 < low <= -2 < 3 < high
    mean, step = (np.array(axis[clip]["frames"]) for clip in ("mean", "step"))
    for part, change in {"both": step[0], "build": step.mean(0), "movement": step[0] - step.mean(0)}.items():
        sweep = get(client, session, "axis/render", format="json", fps=5, part=part).json()
        assert np.allclose(sweep["frames"][0], mean[0] + low * change, atol=0.2)


@on_sqlite
def test_the_reply_says_what_was_followed_and_words_no_chance_axis_as_fact(client, database, cues, rng):
    values = SimulatedRater.judging(cues, {"cadence": -1}, 0).rate(range(20), rng)
    said = get(client, add_session(database, values)).json()["went_by"]
    assert said["sentence"] == "Walkers with a quicker cadence were rated as more “sad”."
    assert [cue["measure"] for cue in said["followed"]] == ["cadence"]
    assert "only goes along" in said["notes"][0]
    clicked = get(client, add_session(database, rng.integers(1, 7, 20))).json()["went_by"]
    assert "could be chance" in clicked["sentence"]


@on_sqlite
def test_the_crowd_appears_once_its_trait_is_published_in_the_raters_own_direction(
    client, database, by_swing
):
    for _ in range(6):
        add_session(database, by_swing)
    session = add_session(database, 7 - by_swing, ("Mood", "happy", "sad"))
    assert get(client, session, "crowd").json() is None
    Curator(database, None).publish("Mood")
    crowd = get(client, session, "crowd").json()
    assert (crowd["n_others"], crowd["agreement"]) == (6, pytest.approx(1))
    assert crowd["step"]["frequency_hz"] == pytest.approx(get(client, session).json()["step"]["frequency_hz"])
