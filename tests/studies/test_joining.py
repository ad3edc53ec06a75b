import asyncio
import csv
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import permutations

import pytest
from sqlalchemy import func, select

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.gait.walker_set import built_in
from eigenwalker.studies.recruitment import Recruitment, fill_in, from_link
from tests.support import load
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.server import Server, environment
from tests.support.studies import STUDIES, make_study
from tests.support.visits import MOOD, Visit

SHORT = {"views": [0], "walkers_each": 3}
SEX = {walker.id: walker.attributes.get("sex") for walker in built_in().walkers}


def stored(database, *columns):
    with database.read() as connection:
        return connection.execute(select(*sessions.c[columns]).order_by(sessions.c.id)).all()


def view_order(trials):
    return tuple(dict.fromkeys(trial["view"] for trial in trials))


def test_300_people_joining_at_once_through_three_workers_are_dealt_exactly_evenly(settings):
    made = run("studies", "create", "--template", "sex", "--json", env=environment(settings))
    code = json.loads(made.stdout)["code"]

    async def join(port, consent):
        with closing(await load.Connection.open(port)) as connection:
            return (
                await connection.request("POST", "/api/v1/sessions", {"study": code, "consent": consent})
            ).json()

    async def join_all(port):
        return await asyncio.gather(*(join(port, person % 5 > 1) for person in range(300)))

    # A thread of its own, because the browser's tests leave an event loop running in this one.
    with Server(settings, "--workers", "3") as server, ThreadPoolExecutor(1) as pool:
        joined = pool.submit(load.run, join_all(server.port)).result()
        assert Visit(server.client, study=code).rate([1, 2]).stored() == {0: 1, 1: 2}
    cells = [(each["condition"], view_order(each["trials"]), each["consent"]) for each in joined]
    assert list(Counter(condition for condition, _, _ in cells).values()) == [100] * 3
    assert set(Counter(cell[:2] for cell in cells).values()) == {16, 17}
    assert list(Counter(cell for cell in cells if cell[2]).values()) == [10] * 18


@on_sqlite
def test_the_mood_template_counterbalances_three_blocks_of_all_walkers(client, owner, database):
    code = make_study(client, owner)
    visits = [Visit(client, study=code.lower()) for _ in range(6)]
    assert {view_order(visit.trials) for visit in visits} == set(permutations((0, 30, 90)))
    first = visits[0].started
    assert (first["low_label"], first["high_label"], first["display_s"]) == ("sad", "happy", 7)
    for start in (0, 40, 80):
        assert sorted(trial["walker"] for trial in first["trials"][start : start + 40]) == sorted(SEX)
    assert len(set(stored(database, "seed"))) == 6


def test_the_next_person_takes_the_place_of_an_erased_one(client, owner):
    code = make_study(client, owner)
    visits = [Visit(client, study=code, participant=f"P{n}", consent=True).rate([1]) for n in range(6)]
    erasures = f"{STUDIES}/{code}/erasures"
    assert client.post(erasures, json={"participant": "p4"}, headers=owner.headers).json() == {"erased": 1}
    assert client.post(erasures, json={"participant": "p4"}, headers=owner.headers).status_code == 404
    assert [visit.get().status_code for visit in visits] == [200, 200, 200, 200, 404, 200]
    assert view_order(Visit(client, study=code, consent=True).trials) == view_order(visits[4].trials)


def test_a_repeated_identifier_gets_a_new_flagged_session_in_the_same_cell(client, owner, database):
    code = make_study(client, owner)
    first = Visit(client, study=code, participant="abc", consent=True).rate([3, 4])
    again = Visit(client, study=code, participant="ABC", consent=True)
    assert (again.stored(), first.stored()) == ({}, {0: 3, 1: 4})
    assert client.get(first.path, headers=again.headers).status_code == 403
    Visit(client, study=make_study(client, owner), participant="abc")
    assert stored(database, "repeated") == [(False,), (True,), (False,)]
    assert view_order(again.trials) == view_order(first.trials)


def payment_list(client, owner, code):
    table = client.get(f"{STUDIES}/{code}/identifiers", headers=owner.headers).content.decode("utf-8-sig")
    return [
        (row["participant"], int(row["n_answered"]), row["status"])
        for row in csv.DictReader(table.splitlines())
    ]


def test_a_persons_first_finished_session_counts_or_until_then_their_furthest(client, owner):
    code = make_study(client, owner, **SHORT)
    stub, second, third = (Visit(client, study=code, participant="P", consent=True) for _ in range(3))

    def counted():
        traits = client.get(f"/api/v1/research/exports/traits?study={code}", headers=owner.headers).text
        means = {float(row["mean"]) for row in csv.DictReader(traits.splitlines()) if row["mean"]}
        [(_, n_answered, status)] = payment_list(client, owner, code)
        live = client.get(f"{STUDIES}/{code}/live", headers=owner.headers).json()
        assert live["progress"]["answered"] == [n_answered]
        return means, n_answered, status

    second.rate([2])
    assert counted() == ({2}, 1, "unfinished")
    stub.rate([1, 1])
    assert counted() == ({1}, 2, "unfinished")
    third.rate([3, 3, 3])
    second.rate([2, 2, 2])
    third.put(0, 3)
    Visit(client, study=code, participant="P").rate([4, 4, 4])
    assert counted() == ({3}, 3, "finished")
    client.delete(third.path, headers=third.headers)
    assert counted() == ({2}, 3, "finished")


def test_whoever_deletes_a_finished_session_stays_on_the_payment_list_until_erased(client, owner):
    code = make_study(client, owner, **SHORT, completion_code="C0DE42")
    for name, values in (("done", [1, 2, 3]), ("left", [1])):
        visit = Visit(client, study=code, participant=name, consent=True).rate(values)
        assert visit.started["study"]["keeps_identifier"]
        assert client.delete(visit.path, headers=visit.headers).status_code == 204
    Visit(client, study=code, participant="DONE", consent=True)
    assert payment_list(client, owner, code) == [("done", 3, "finished, withdrew")]
    client.post(f"{STUDIES}/{code}/erasures", json={"participant": "Done"}, headers=owner.headers)
    assert payment_list(client, owner, code) == []


def test_only_one_tab_is_the_first_to_go_to_the_credit_address(client, owner):
    visit = Visit(client, study=make_study(client, owner, **SHORT, redirect_url="https://example.org/"))
    claim = partial(client.post, f"{visit.path}/redirect", headers=visit.headers)
    assert claim().status_code == 409
    visit.rate([1, 2, 3])
    assert [claim().json()["first"] for _ in range(2)] == [True, False]
    assert visit.get("/completion").json()["redirected"]


def test_a_retry_with_its_own_token_gets_the_same_session_and_no_other_token_does(client, owner, database):
    joining = {"study": make_study(client, owner), "participant": "abc", "consent": True}
    first, retry = (Visit(client, **joining, token="a" * 32) for _ in range(2))
    assert (retry.started, first.token) == (first.started, "a" * 32)
    assert Visit(client, **joining, token="b" * 32).id != first.id
    assert [repeated for (repeated,) in stored(database, "repeated")] == [False, True]
    assert client.post("/api/v1/sessions", json=joining | {"token": "short"}).json()["field"] == "token"


@on_sqlite
def test_only_what_the_study_asks_for_is_stored(client, owner, database):
    code = make_study(client, owner, demographics=["age"])
    device = {"refresh_hz": 120, "pixel_ratio": 2, "viewport_width": 360, "viewport_height": 740}
    Visit(client, study=code, consent=True, age=30, sex="male", country="DE", device=device)
    assert stored(database, "age", "sex", "country", "device") == [(30, None, None, device)]


@on_sqlite
def test_a_free_choice_needs_a_scale_and_a_fixed_scale_cannot_be_replaced(client, owner):
    free = make_study(client, owner, "own")
    refused = client.post("/api/v1/sessions", json={"study": free})
    assert (refused.status_code, refused.json()["field"]) == (422, "attribute")
    assert Visit(client, study=free, **MOOD).started["attribute"] == "Mood"
    assert Visit(client, study=make_study(client, owner, "calm"), **MOOD).started["attribute"] == "Calm"


@on_sqlite
def test_a_closed_study_admits_nobody_but_lets_its_participants_finish(client, owner, database):
    code = make_study(client, owner)
    assert "I agree" in client.get(f"/join/{code}?PROLIFIC_PID=a").text
    with database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(sessions)) == 0
    visit = Visit(client, study=code)
    client.patch(f"{STUDIES}/{code}", json={"is_open": False}, headers=owner.headers)
    assert client.post("/api/v1/sessions", json={"study": code}).status_code == 409
    assert client.post("/api/v1/sessions", json={"study": "NOSUCH"}).status_code == 404
    assert visit.rate([2]).stored() == {0: 2}


def test_the_completion_code_and_redirect_come_only_with_the_last_rating(client, owner):
    redirect = "https://example.org/done?who={participant}&s={{%SESSION_ID%}}"
    code = make_study(client, owner, **SHORT, completion_code="C0DE42", redirect_url=redirect)
    visit = Visit(client, study=code, participant="a&b", submission="S1", consent=True).rate([1, 2])
    for early in (client.get(f"/join/{code}"), client.get(f"/done/{visit.id}"), visit.get()):
        assert "C0DE42" not in early.text and "example.org" not in early.text
    assert visit.get("/completion").status_code == 409
    visit.put(2, 3)
    assert client.get(f"{visit.path}/completion").status_code == 401
    assert visit.get("/completion").json() == {
        "completion_code": "C0DE42",
        "redirect_url": "https://example.org/done?who=a%26b&s=S1",
        "has_result": False,
        "percent_correct": None,
        "redirected": False,
        "debriefing_html": "",
    }
    listed = client.get(f"{STUDIES}/{code}/identifiers?format=json", headers=owner.headers).text
    assert '"participant":"a&b"' in listed and '"finished":true' in listed


@on_sqlite
def test_a_sex_judgement_is_scored_on_the_server_without_its_practice(client, owner):
    visit = Visit(client, study=make_study(client, owner, "sex", views=[0], practice_trials=2))
    assert all(set(trial) == {"walker", "view", "scale", "practice"} for trial in visit.trials)
    clip = client.get(visit.started["clips"].replace("{walker}", visit.trials[0]["walker"])).json()
    assert set(clip) == {"frequency_hz", "frames"}
    right = [{"female": 1, "male": 2}[SEX[trial["walker"]]] for trial in visit.trials]
    visit.rate([3 - value for value in right[:7]] + right[7:])
    assert visit.get("/completion").json()["percent_correct"] == 100 * (1 - 5 / (len(right) - 2))


@on_sqlite
def test_hidden_results_close_the_axis_routes(client, owner):
    code = make_study(client, owner, "sex", views=[0], shows_result=False)
    visit = Visit(client, study=code)
    visit.rate([1 + trial % 2 for trial in range(len(visit.trials))])
    assert [visit.get(path).status_code for path in ("/axis", "/axis/frames?alpha=1")] == [403, 403]
    completion = visit.get("/completion").json()
    assert (completion["has_result"], completion["percent_correct"]) == (False, None)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"PROLIFIC_PID": "p", "STUDY_ID": "s", "SESSION_ID": "x"}, ("p", "s", "x")),
        ({"workerId": "w", "hitId": "h", "assignmentId": "a"}, ("w", "h", "a")),
        ({"id": " 1234 "}, ("1234", None, None)),
        ({"survey_code": "1234", "id": "other"}, ("1234", None, None)),
        ({"PROLIFIC_PID": "{{%PROLIFIC_PID%}}", "id": "%SURVEY_CODE%", "hitId": ""}, (None, None, None)),
    ],
)
def test_identifiers_are_taken_from_each_platforms_link(query, expected):
    found = from_link(query)
    assert (found.participant, found.posting, found.submission) == expected


@pytest.mark.parametrize("placeholder", ["XXXX", "%SURVEY_CODE%", "{{%PROLIFIC_PID%}}", "{participant}"])
def test_each_platforms_placeholder_is_filled_in(placeholder):
    address = "https://example.org/credit?token=XXXX&survey_code="
    assert fill_in(address + placeholder, Recruitment(participant="12 3")) == address + "12%203"


@on_sqlite
def test_exports_hold_only_consenting_sessions_and_identifiers_only_on_request(client, owner):
    code = make_study(client, owner)
    for consent, value in ((True, 1), (True, 2), (False, 3)):
        Visit(client, study=code, participant=f"person-{consent}", consent=consent).rate([value])

    def exported(**query):
        reply = client.get("/api/v1/research/exports/ratings", params=query, headers=owner.headers)
        return list(csv.DictReader(reply.text.splitlines()))

    assert [(row["value"], row["repeated"].lower()) for row in exported(study=code)] == [
        ("1", "false"),
        ("2", "true"),
    ]
    assert "person-" not in str(exported(study=code))
    assert {row["participant"] for row in exported(study=code, identifiers=True)} == {"person-True"}
    assert exported() == []
    client.patch(f"{STUDIES}/{code}", json={"joins_pool": True}, headers=owner.headers)
    assert [row["value"] for row in exported()] == ["1"]


def test_an_identifier_is_the_same_in_any_letter_case_of_any_alphabet(client, database, owner):
    code = make_study(client, owner, **SHORT)
    for name in ("Özlem", "özlem", "Ozlem"):
        Visit(client, study=code, consent=True, participant=name)
    with database.read() as connection:
        assert connection.scalars(select(sessions.c.repeated).order_by(sessions.c.id)).all() == [0, 1, 0]
    reply = client.post(f"{STUDIES}/{code}/erasures", json={"participant": "ÖZLEM"}, headers=owner.headers)
    assert reply.json() == {"erased": 2}


@on_sqlite
def test_the_consent_page_warns_of_a_missing_identifier_and_of_starting_again(client, owner):
    code = make_study(client, owner, redirect_url="https://example.org/?survey_code=XXXX")
    first = Visit(client, study=code, participant="P")
    pages = [client.get(f"/join/{code}?id={name}").text for name in ("", "p", "q")]
    assert ["cannot be given credit" in page for page in pages] == [True, False, False]
    assert ["already been started" in page for page in pages] == [False, True, False]
    assert first.id not in pages[1]
