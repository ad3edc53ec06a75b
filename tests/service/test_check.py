"""The blind check, through the API."""

import csv
import io
from itertools import count

import numpy as np
import pytest

from eigenwalker.gait.measures import measure
from eigenwalker.gait.walker_set import built_in
from tests.support.checks import judged_visit, put_choice, start_check, take_check
from tests.support.cues import FAMILIES
from tests.support.databases import on_sqlite
from tests.support.raters import BY_BOUNCE
from tests.support.researchers import Account
from tests.support.studies import STUDIES, make_study
from tests.support.visits import Visit


@pytest.fixture(autouse=True)
def known_seeds(monkeypatch):
    for module in ("tasks.check.pairs", "studies.planning", "studies.joining"):
        monkeypatch.setattr(f"eigenwalker.{module}.new_seed", count(1).__next__)


def bounces(visit, n=20):
    return BY_BOUNCE[[built_in().index(trial["walker"]) for trial in visit.trials[:n]]]


def rated(client, **fields):
    visit = Visit(client, **fields)
    return visit.rate(bounces(visit))


def bouncier(walkers):
    return ("left", "right")[measure(walkers)["bounce"].argmax()]


def flatter(walkers):
    return bouncier(walkers[::-1])


def exported(client, account, table, query=""):
    reply = client.get(f"/api/v1/research/exports/{table}?{query}", headers=account.headers)
    return list(csv.DictReader(io.StringIO(reply.text)))


def test_a_pass_is_revealed_exported_apart_from_the_ratings_and_deleted_with_them(client, settings):
    visit, owner = rated(client, consent=True), Account(settings)
    before = [exported(client, owner, table) for table in ("ratings", "traits")]
    first = start_check(visit).json()
    assert (first["state"], first["answered"], first["hits"], first["pair"]["number"]) == ("open", 0, 0, 0)
    assert start_check(visit).json() == first
    take_check(visit, bouncier, at_most=2)
    assert "high_side" not in visit.get().text + visit.get("/parts/1/trials").text
    passed = {"state": "passed", "answered": 7, "hits": 7, "blind": True}
    assert take_check(visit, bouncier) == start_check(visit).json() == passed | {"pair": None}
    for _ in range(2):
        assert visit.get("/axis").json()["check"] == passed | {
            "n_ratings": 20,
            "is_this_axis": True,
            "confirms": True,
        }

    assert [exported(client, owner, table) for table in ("ratings", "traits")] == before
    rows = exported(client, owner, "choices")
    assert [(row["pair"], row["check"]) for row in rows] == [(str(n), "passed") for n in range(7)]
    assert all(row["choice"] == row["high_side"] and row["carrier"] in built_in().ids for row in rows)
    client.delete(visit.path, headers=visit.headers)
    assert (exported(client, owner, "choices"), start_check(visit).status_code) == ([], 404)


def test_no_retry_changes_a_check(client):
    visit = rated(client)
    assert put_choice(visit, 0, "left").status_code == 409
    assert take_check(visit, flatter, at_most=1)["hits"] == 0
    (given,) = (answer["value"] for answer in visit.get().json()["parts"][1]["answers"])
    other, waiting = {"left": "right", "right": "left"}[given], start_check(visit).json()
    assert put_choice(visit, 0, given).json() == waiting
    packed = client.put(f"{visit.path}/check/0?packed=true", json={"choice": given}, headers=visit.headers)
    assert packed.num_bytes_downloaded < 6000
    refused = [
        put_choice(visit, 0, other),
        put_choice(visit, 2, "left"),
        visit.put("0?part=1", other),
        visit.put("5?part=1", "left"),
        client.delete(f"{visit.path}/ratings/0?part=1", headers=visit.headers),
    ]
    assert {reply.status_code for reply in refused} == {409}
    assert {put_choice(visit, 1, "up").status_code, visit.put("1?part=1", [1]).status_code} == {422}
    assert client.post(f"{visit.path}/check").status_code == 401

    # Turning the ratings round, or taking them back, would turn the misses into hits if the axis followed.
    visit.rate(7 - bounces(visit))
    client.delete(f"{visit.path}/ratings/0", headers=visit.headers)
    assert start_check(visit).json() == waiting
    failed = {"state": "failed", "answered": 3, "hits": 0, "blind": True, "pair": None}
    assert take_check(visit, flatter) == failed
    assert {put_choice(visit, 3, "left").status_code, visit.put("3?part=1", "left").status_code} == {409}
    assert start_check(visit.rate(bounces(visit, 30))).json() == failed


@on_sqlite
def test_a_check_needs_an_axis_and_speaks_only_for_that_one(client):
    assert [start_check(Visit(client).rate(values)).status_code for values in ([1, 2], [3] * 20)] == [
        409,
        409,
    ]
    visit = rated(client)
    take_check(visit, bouncier)
    assert visit.rate(bounces(visit, 40)).get("/axis").json()["check"]["confirms"]
    check = visit.rate(7 - bounces(visit, 40)).get("/axis").json()["check"]
    assert (check["state"], check["is_this_axis"], check["confirms"]) == ("passed", False, False)


@on_sqlite
def test_a_check_is_not_blind_once_any_route_has_given_the_axis(client):
    looker, early = rated(client), Visit(client)
    for path in (
        "/result/{}",
        "/api/v1/sessions/{}/axis",
        "/api/v1/sessions/{}/axis/frames?alpha=3",
        "/api/v1/sessions/{}/preview.png",
        looker.path + "/comparison?with={}",
    ):
        visit = rated(client)
        assert take_check(visit, bouncier, at_most=6)["blind"]
        assert client.get(path.format(visit.id)).status_code == 200
        check = take_check(visit, bouncier)
        assert (check["state"], check["blind"]) == ("passed", False)
    assert not visit.get("/axis").json()["check"]["confirms"]
    assert (early.get("/axis").status_code, client.get(f"/result/{early.id}").status_code) == (409, 200)
    assert start_check(early.rate(bounces(early))).json()["blind"]


def test_a_study_switches_it_on(client, settings):
    owner, design = Account(settings), {"views": [0], "walkers_each": 21, "practice_trials": 0}
    without = Visit(client, study=make_study(client, owner, **design))
    assert start_check(without.rate(bounces(without, 21))).status_code == 409
    assert without.get("/axis").json()["check"] is None

    code = make_study(client, owner, blind_check=True, conditions=["kinematics_only"], **design)
    visit = rated(client, study=code, consent=True)
    assert {start_check(visit).status_code, visit.put("0?part=1", "left").status_code} == {409}
    assert take_check(visit.rate(bounces(visit, 21)), bouncier)["state"] == "passed"
    assert len(exported(client, owner, "choices", f"study={code}")) == 7
    live = client.get(f"{STUDIES}/{code}/live", headers=owner.headers).json()
    assert (live["check"], live["progress"]["answered"]) == ({"taken": 1, "passed": 1}, [21])
    few = client.post(
        STUDIES, json={"title": "Few", "walkers_each": 19, "blind_check": True}, headers=owner.headers
    )
    assert (few.status_code, few.json()["field"]) == (422, "blind_check")


@on_sqlite
def test_a_pass_lifts_the_hedge_from_a_noisy_raters_result_and_leaves_the_verdict(client):
    rng, lifted = np.random.default_rng(0), 0
    for family in FAMILIES.values():
        visit, rater = judged_visit(client, family, 0.5, rng)
        passed = take_check(visit, rater.choose)["state"] == "passed"
        report = visit.get("/axis").json()
        assert ("chance" not in report["went_by"]["sentence"]) == (passed or report["verdict"]["consistent"])
        lifted += passed and not report["verdict"]["consistent"]
    assert lifted
