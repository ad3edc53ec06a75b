"""The cap, abandoned places, exclusions and the list of participants."""

import io
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from sqlalchemy import update

from eigenwalker.db.schema import now
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.errors import ConflictError
from eigenwalker.installation import open_installation
from eigenwalker.studies.joining import join_studies
from eigenwalker.studies.planning import Start
from eigenwalker.traits import public
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.raters import BY_BOUNCE
from tests.support.server import environment
from tests.support.studies import STUDIES, make_study, simulate_class
from tests.support.visits import Visit

SHORT = {"views": [0], "walkers_each": 3}


@pytest.fixture
def get(client, owner):
    return lambda path, **query: client.get(path, params=query, headers=owner.headers)


def exported(get, table, **query):
    return pd.read_csv(io.BytesIO(get(f"/api/v1/research/exports/{table}", **query).content))


def fall_silent(settings, minutes):
    with open_installation(settings) as database, database.write() as connection:
        connection.execute(update(sessions).values(active_at=now() - timedelta(minutes=minutes)))


def test_a_full_study_refuses_until_a_place_comes_free(client, owner, settings, get):
    code = make_study(client, owner, max_participants=2, **SHORT)
    study = f"{STUDIES}/{code}"

    def join(**more):
        return client.post("/api/v1/sessions", json={"study": code, "consent": True, **more}).status_code

    Visit(client, study=code, consent=True, participant="done").rate([1, 2, 3])
    slow = Visit(client, study=code, consent=True).rate([1])
    assert join() == 409 and get(f"{study}/live").json()["is_full"]
    page = client.get(f"/join/{code}").text
    assert "all the participants it needs" in page and "I agree" not in page
    assert "I agree" in client.get(f"/join/{code}?participant=DONE").text
    assert join(participant="DONE") == 201

    fall_silent(settings, 29)
    assert join() == 409
    fall_silent(settings, 31)
    listed = get(f"{study}/participants").json()["participants"]
    assert [each["status"] for each in listed] == ["finished", "abandoned", "abandoned"]
    assert [join(), join()] == [201, 409]
    slow.rate([1, 2, 3])
    assert client.get(f"{slow.path}/completion", headers=slow.headers).status_code == 200

    for each in listed[:2]:
        assert join() == 409
        client.put(
            f"{study}/participants/{each['session']}/exclusion", json={"reason": "x"}, headers=owner.headers
        )
    assert [join(), join()] == [201, 409]
    assert client.put(
        study, json=get(study).json() | {"max_participants": 3}, headers=owner.headers
    ).is_success
    assert [join(), join()] == [201, 409]


def test_the_cap_holds_when_workers_admit_at_once(client, owner, settings):
    starts = [Start(study=make_study(client, owner, max_participants=7, **SHORT), consent=True)] * 3
    with open_installation(settings) as database, ThreadPoolExecutor(6) as threads:

        def admit(_):
            with database.write() as connection:
                return join_studies(connection, starts)

        outcomes = [each for batch in threads.map(admit, range(6)) for each in batch]
    assert sum(not isinstance(each, ConflictError) for each in outcomes) == 7


@on_sqlite
def test_finishers_come_out_even_in_cells_and_walkers(client, owner, settings, get):
    code = make_study(
        client, owner, max_participants=16, conditions=["full", "inverted"], views=[0, 90], walkers_each=10
    )
    rng, n_missing = np.random.default_rng(0), 16
    while n_missing:
        finishes = rng.random(n_missing) < 0.6
        simulate_class(settings, code, lambda *_: 3, n_missing, share=(0.5 + finishes / 2).item)
        n_missing -= int(finishes.sum())
        fall_silent(settings, 31)
    assert list(exported(get, "sessions", study=code, exclude="unfinished").cell.value_counts()) == [4] * 4
    ratings = exported(get, "ratings", study=code, exclude="unfinished")
    assert Counter(ratings.groupby(["condition", "walker"]).session.nunique()) == {2: 80}


def test_every_figure_follows_an_exclusion_and_the_rows_stay(client, owner, settings, get, monkeypatch):
    monkeypatch.setattr(public, "LARGE_CROWD", 5)  # Such a crowd takes in new ratings late.
    code, rng = make_study(client, owner, attention_checks=1), np.random.default_rng(0)
    study = f"{STUDIES}/{code}"

    table = np.clip(BY_BOUNCE + rng.integers(-1, 2, (7, 3, 40)), 1, 6)
    table[0] = rng.integers(1, 7, (3, 40))

    def answer(person, _, trial):
        return table[person, (0, 30, 90).index(trial.view), trial.walker]

    joined = simulate_class(settings, code, answer, 7)
    client.put(
        f"/api/v1/sessions/{joined[0].public_id}/ratings/0?part={joined[0].parts[1].number}",
        json={"value": joined[0].parts[1].trials[0].shown["asked"] % 7 + 1},
        headers={"Authorization": f"Bearer {joined[0].token}"},
    ).raise_for_status()
    client.patch(study, json={"joins_pool": True}, headers=owner.headers)
    trait = get("/api/v1/research/traits").json()["traits"][0]["id"]
    assert run("traits", "publish", trait, env=environment(settings)).returncode == 0

    careless, *others = get(f"{study}/participants").json()["participants"]
    assert (careless["flags"], careless["attention_failed"], careless["status"]) == (
        ["unrelated"],
        1,
        "finished",
    )
    assert max(abs(careless["agreement_others"]), abs(careless["agreement_self"])) < 0.3
    assert all(not each["flags"] and each["agreement_self"] > 0.6 for each in others)
    likeness = get(f"{study}/live").json()["result"]["likeness"]
    assert sorted(each["agreement_others"] for each in [careless, *others]) == pytest.approx(
        likeness, abs=1e-3
    )
    unflagged = exported(get, "traits", exclude="unrelated")

    def raters():
        live = get(f"{study}/live").json()
        atlas = (get(f"/api/v1/research/traits/{trait}", **scope).json() for scope in ({}, {"study": code}))
        gallery = client.get(f"/api/v1/traits/{trait}").json()
        return {
            len(live["progress"]["answered"]),
            len(live["result"]["likeness"]),
            *(each["n_raters"] for each in (*atlas, gallery)),
        }

    assert raters() == {7}
    number = str(careless["session"])
    run(
        "studies", "exclude", code, number, "--reason", "=random", env=environment(settings)
    ).check_returncode()
    assert raters() == {6}
    assert list(exported(get, "traits")["mean"]) == list(unflagged["mean"])
    for scope in ({}, {"study": code}):
        assert exported(get, "ratings", **scope).excluded.value_counts().to_dict() == {False: 720, True: 120}
    marked = exported(get, "sessions", study=code).query("excluded or unrelated")
    assert marked[["session", "exclusion_reason"]].values.tolist() == [[careless["session"], "'=random"]]
    run("studies", "include", code, number, env=environment(settings)).check_returncode()
    assert raters() == {7}


def test_an_exclusion_or_erasure_takes_in_all_of_a_persons_sessions(client, owner, get):
    code, other = make_study(client, owner, **SHORT), make_study(client, owner)
    people = f"{STUDIES}/{code}/participants"
    Visit(client, study=code, consent=True, participant="p").rate([1])
    Visit(client, study=code, consent=True).rate([2])
    named, by_code = (each["session"] for each in get(people).json()["participants"])

    def exclude(path, reason):
        return client.put(f"{path}/exclusion", json={"reason": reason}, headers=owner.headers).status_code

    assert [exclude(f"{people}/{named}", reason) for reason in (" ", "first", "second")] == [422, 204, 204]
    assert exclude(f"{STUDIES}/{other}/participants/{named}", "x") == exclude(f"{people}/{2**70}", "x") == 404
    Visit(client, study=code, consent=True, participant="P").rate([1, 2, 3])
    assert [each["exclusion_reason"] for each in get(people).json()["participants"]] == [
        "second",
        None,
        "second",
    ]
    assert get(f"{STUDIES}/{code}/live").json()["progress"]["answered"] == [1]
    erased = [
        client.delete(f"{people}/{each}", headers=owner.headers).json() for each in (named, by_code, named)
    ]
    assert [each.get("erased") for each in erased] == [2, 1, None]


@on_sqlite
def test_hidden_results_are_withheld_from_the_class(client, owner, settings, get):
    code = make_study(client, owner, views=[0])
    student = simulate_class(settings, code, lambda _, __, trial: BY_BOUNCE[trial.walker], 4)[0]
    for hidden in (True, False):
        client.patch(f"{STUDIES}/{code}", json={"hides_results": hidden}, headers=owner.headers)
        assert get(f"{STUDIES}/{code}/live").json()["hides_results"] == hidden
        assert (client.get(f"/api/v1/sessions/{student.public_id}/crowd").json() is None) == hidden
