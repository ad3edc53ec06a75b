import io

import numpy as np
import pandas as pd
import pingouin
import pytest

from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import built_in
from eigenwalker.stats.ratings import Ratings
from eigenwalker.studies.class_result import likeness
from eigenwalker.tasks.sex.truth import right_answers
from tests.support.databases import on_sqlite
from tests.support.raters import BY_BOUNCE
from tests.support.studies import STUDIES, make_study, simulate_class
from tests.support.visits import MOOD, Visit

RIGHT = right_answers(built_in())


@pytest.fixture
def live(client, owner):
    def ask(code, **query):
        reply = client.get(f"{STUDIES}/{code}/live", params=query, headers=owner.headers)
        return reply.json() if reply.status_code == 200 else reply.status_code

    return ask


def test_the_dashboard_follows_ratings_withdrawals_and_deletions(client, owner, live):
    code = make_study(client, owner)
    assert live(code)["result"] is None
    first = Visit(client, study=code, consent=True, participant="secret-id").rate([1, 2, 3])
    second = Visit(client, study=code, consent=True).rate([4])
    seen = live(code)
    assert (seen["progress"]["answered"], seen["progress"]["n_trials"]) == ([3, 1], 120)
    assert "once 20 walkers" in seen["result"]["no_axis"]
    assert first.id not in str(seen) and "secret-id" not in str(seen)
    assert live(code, since=seen["version"]) == 204

    client.delete(f"{second.path}/ratings/0", headers=second.headers)
    seen = live(code, since=seen["version"])
    assert seen["progress"]["answered"] == [3, 0]
    client.delete(first.path, headers=first.headers)
    assert live(code, since=seen["version"])["progress"]["answered"] == [0]


@on_sqlite
@pytest.mark.filterwarnings("ignore:The inplace keyword")  # pingouin's own use of pandas.
def test_the_class_axis_and_agreement_match_an_independent_computation(client, owner, settings, live):
    code = make_study(client, owner, views=[30], practice_trials=3)
    table = np.clip(BY_BOUNCE[:, None] + np.random.default_rng(1).integers(-2, 3, (40, 6)), 1, 6)
    simulate_class(
        settings, code, lambda person, _, trial: 1 if trial.practice else table[trial.walker, person], 6
    )
    result = live(code)["result"]

    long = pd.DataFrame(table).melt(ignore_index=False).reset_index()
    icc = pingouin.intraclass_corr(long, "index", "variable", "value")["ICC"]
    assert [result["agreement"][name] for name in ("icc_2_1", "icc_2_k")] == pytest.approx([icc[1], icc[4]])
    alike = [np.corrcoef(table[:, n], np.delete(table, n, axis=1).mean(axis=1))[0, 1] for n in range(6)]
    assert result["likeness"] == pytest.approx(sorted(alike), abs=1e-3)
    assert result["axis"]["p_value"] < 0.01
    head_heights = np.array([result["axis"][part]["frames"] for part in ("mean", "step")])[:, :, 0, 2]
    assert np.ptp(head_heights.sum(axis=0)) > np.ptp(head_heights[0]) + 2


@on_sqlite
def test_repeated_identifiers_and_people_without_consent_change_no_result(client, owner, settings, live):
    code = make_study(client, owner, views=[30])
    simulate_class(settings, code, lambda _, __, trial: BY_BOUNCE[trial.walker], 1, participant="P")
    before = live(code)["result"]
    Visit(client, study=code, participant="P", consent=True).rate([6, 1] * 5)
    Visit(client, study=code).rate([1, 6] * 5)
    after = live(code)
    assert after["result"] == before
    assert (after["progress"]["n_repeated"], after["progress"]["n_without_consent"]) == (1, 1)


@on_sqlite
def test_free_choices_are_grouped_and_a_reversed_scale_is_flipped(client, owner, settings, live):
    code = make_study(client, owner, "own")
    other = {"attribute": "Age", "low_label": "young", "high_label": "old"}
    backwards = {"attribute": "MOOD", "low_label": "happy", "high_label": "sad"}
    simulate_class(settings, code, lambda _, __, trial: 1 + trial.walker % 6, 1, **other)
    simulate_class(settings, code, lambda _, __, trial: BY_BOUNCE[trial.walker], 1, **MOOD)
    simulate_class(settings, code, lambda _, __, trial: 7 - BY_BOUNCE[trial.walker], 1, **backwards)
    seen = live(code)
    assert [(trait["attribute"], trait["n_people"]) for trait in seen["traits"]] == [("Mood", 2), ("Age", 1)]
    assert seen["result"]["likeness"] == [1, 1]
    assert live(code, trait=seen["traits"][1]["trait_key"])["result"]["axis"]["high_label"] == "old"


@on_sqlite
@pytest.mark.parametrize("method", ["bayes", "paper"])
def test_the_dashboard_the_atlas_and_the_exports_give_one_figure(client, owner, settings, live, method):
    code, rng = make_study(client, owner, views=[30], walkers_each=10), np.random.default_rng(0)
    leniency = rng.integers(-2, 3, 12)
    simulate_class(
        settings, code, lambda person, _, trial: np.clip(BY_BOUNCE[trial.walker] + leniency[person], 1, 6), 12
    )
    asked = {"params": {"study": code, "method": method}, "headers": owner.headers}
    result, atlas = (
        live(code, method=method)["result"],
        client.get("/api/v1/research/traits/Mood", **asked).json(),
    )
    exported = pd.read_csv(io.BytesIO(client.get("/api/v1/research/exports/axes", **asked).content))
    assert result["axis"]["loo_r"] == atlas["loo_r"] == pytest.approx(exported.loo_r[0])
    assert result["axis"]["method"] == atlas["method"] == exported.method[0] == method
    assert (result["agreement"], result["axis"]["step"]) == (atlas["reliability"], atlas["axis"]["step"])


@on_sqlite
def test_the_dashboard_and_a_students_result_follow_the_studys_edits(client, owner, settings, live):
    code = make_study(client, owner, "own")
    gloom = {"attribute": "Gloom", "low_label": "bright", "high_label": "gloomy"}
    simulate_class(settings, code, lambda _, __, trial: BY_BOUNCE[trial.walker], 3, **MOOD)
    student = Visit(client, study=code, consent=True, **gloom)
    student.rate([7 - int(BY_BOUNCE[built_in().index(trial["walker"])]) for trial in student.trials[:25]])
    before = live(code)
    assert client.get(f"{student.path}/crowd").json() is None

    def edit(trait, **edit):
        client.post(f"/api/v1/research/traits/{trait}/edits?study={code}", json=edit, headers=owner.headers)
        return live(code, since=before["version"])["traits"], client.get(f"{student.path}/crowd").json()

    (trait,), crowd = edit("Gloom", action="merge", into="Mood", reverse=True)
    assert (trait["n_people"], crowd["group"], crowd["n_others"], crowd["has_evidence"]) == (
        4,
        "class",
        3,
        True,
    )
    assert (crowd["high_label"], crowd["agreement"]) == ("gloomy", pytest.approx(1))
    assert edit("Mood", action="hide") == ([], None)


def test_likeness_is_undefined_for_a_rater_without_spread_or_without_company():
    table = np.full((20, 4), np.nan)
    table[:10, 0], table[:10, 1], table[:10, 2], table[10:, 3] = range(10), range(10), 3, range(10)
    raters, walkers = np.nonzero(~np.isnan(table.T))
    alike = likeness(Ratings.from_long(walkers, raters, table[walkers, raters], 20))
    assert alike == pytest.approx([1, 1, np.nan, np.nan], nan_ok=True)


@on_sqlite
def test_the_sex_dashboard_shows_the_planted_errors_by_group_view_and_walker(client, owner, settings, live):
    known = np.flatnonzero(RIGHT)
    structure_seen = []

    def answer(person, session, trial):
        """Everyone misses two walkers. In profile the two who see structure only miss 5 and 7."""
        n_missed = 2
        if session.condition == "structure_only" and trial.view == 90:
            structure_seen.append(person)
            n_missed = 5 if person == structure_seen[0] else 7
        return 3 - RIGHT[trial.walker] if trial.walker in known[:n_missed] else RIGHT[trial.walker]

    code = make_study(client, owner, "sex")
    simulate_class(settings, code, answer, 6)
    errors, one = live(code)["sex"], 100 / len(known)
    bars = {
        (bar["condition"], bar["view"]): (bar["percent"], bar["standard_error"]) for bar in errors["people"]
    }
    assert bars.pop(("structure_only", 90)) == pytest.approx((6 * one, one))
    assert list(bars.values()) == [pytest.approx((2 * one, 0))] * 8
    assert errors["misses"]["percent"] == [100] * 2 + [0] * (len(known) - 2)
    figure = client.get(f"{STUDIES}/{code}/errors.svg", headers=owner.headers).text
    assert "structure only (2 people)" in figure and "90°" in figure


@on_sqlite
def test_someone_who_leaves_after_one_wrong_answer_weighs_one_answer(client, owner, settings, live):
    code, missed = make_study(client, owner, "sex", views=[0], conditions=["full"]), np.flatnonzero(RIGHT)[:5]
    simulate_class(
        settings, code, lambda _, __, t: 3 - RIGHT[t.walker] if t.walker in missed else RIGHT[t.walker], 2
    )
    simulate_class(settings, code, lambda _, __, t: 3 - RIGHT[t.walker], 1, share=lambda _: 1 / 20)
    [bar] = live(code)["sex"]["people"]
    assert (bar["n_people"], bar["percent"]) == (3, pytest.approx(100 * 11 / 41))
    assert bar["standard_error"] < 3


@on_sqlite
def test_the_classifiers_errors_equal_a_regression_refitted_without_each_walker(client, owner, live):
    known = np.flatnonzero(RIGHT)
    scores = Space.of(built_in()).scores[known]
    predictors, sex = np.column_stack([np.ones(len(known)), scores[:, :4]]), 2.0 * RIGHT[known] - 3
    wrong = [
        predictors[n] @ np.linalg.lstsq(np.delete(predictors, n, axis=0), np.delete(sex, n))[0] * sex[n] <= 0
        for n in range(len(known))
    ]
    bars = live(make_study(client, owner, "sex"))["sex"]["classifier"]
    assert len(bars) == 8
    assert (bars[0]["condition"], bars[0]["method"]) == ("full", "paper")
    assert bars[0]["percent"] == pytest.approx(100 * np.mean(wrong))
