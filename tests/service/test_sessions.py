from collections import Counter
from datetime import timedelta

from sqlalchemy import func, select, update

from eigenwalker.db.schema import now
from eigenwalker.db.tables.sessions import answers, scales, sessions
from eigenwalker.sessions import store
from eigenwalker.sessions.store import delete_empty, delete_expired
from tests.support.databases import on_sqlite
from tests.support.visits import MOOD, Visit

PERSON = {"age": 31, "sex": "female", "country": "Germany", "participant": "P-17"}


def count(database, table):
    with database.read() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def stored_session(database):
    with database.read() as connection:
        return connection.execute(select(sessions)).one()


def test_a_visit_shows_each_walker_once_from_each_view(client):
    walkers = [walker["id"] for walker in client.get("/api/v1/walkers").json()["walkers"]]
    trials = Visit(client).trials
    assert [trial["view"] for trial in trials] == [30] * 40 + [0] * 40 + [90] * 40
    for start in (0, 40, 80):
        assert Counter(trial["walker"] for trial in trials[start : start + 40]) == Counter(walkers)
    assert trials != Visit(client).trials


def test_without_consent_nothing_personal_is_stored_and_the_session_expires(client, database):
    Visit(client, **PERSON)
    row = stored_session(database)
    assert (row.consent, row.age, row.sex, row.country, row.participant) == (False, None, None, None, None)
    assert row.expires_at - row.created_at == timedelta(days=30)


def test_with_consent_the_person_is_described_and_the_session_stays(client, database):
    visit = Visit(client, consent=True, **PERSON)
    row = stored_session(database)
    assert (row.age, row.sex, row.country, row.expires_at) == (31, "female", "DE", None)
    assert visit.token not in str(row)


def test_an_expired_session_is_gone_at_once_and_then_swept(client, database):
    expired, kept = Visit(client).rate([1, 2]), Visit(client).rate([3])
    with database.write() as connection:
        connection.execute(
            update(sessions).where(sessions.c.public_id == expired.id).values(expires_at=now())
        )
    assert expired.get().status_code == expired.put(2, 1).status_code == 404
    delete_expired(database)
    assert (count(database, sessions), count(database, answers), kept.stored()) == (1, 1, {0: 3})


def test_empty_sessions_go_within_hours_but_an_offline_pages_answers_still_arrive(
    client, database, monkeypatch
):
    monkeypatch.setattr(store, "EMPTY_KEPT_FOR_PAGES", 2)
    pages = [Visit(client, device={"pixel_ratio": 2}) for _ in range(3)]
    scripts = [Visit(client, consent=True), Visit(client).rate([4])]
    with database.write() as connection:
        connection.execute(update(sessions).values(created_at=now() - timedelta(hours=4)))
    visits = [*pages, *scripts, Visit(client)]
    delete_empty(database)
    assert [visit.put(0, 3).status_code for visit in visits] == [404, 204, 204, 404, 204, 204]


def test_deleting_removes_the_session_and_its_ratings(client, database):
    visit = Visit(client).rate([1, 2, 3])
    assert client.delete(visit.path, headers=visit.headers).status_code == 204
    assert visit.get().status_code == visit.put(0, 1).status_code == 404
    assert [count(database, table) for table in (sessions, scales, answers)] == [0, 0, 0]


def test_only_the_sessions_own_token_opens_it(client):
    mine, other = Visit(client).rate([4]), Visit(client)
    requests = [("GET", ""), ("DELETE", ""), ("PUT", "/ratings/0"), ("DELETE", "/ratings/0")]
    for method, path in [*requests, ("GET", "/walkers/cmu-2/frames")]:
        for headers, status in (({}, 401), (other.headers, 403)):
            reply = client.request(method, mine.path + path, headers=headers, json={"value": 1})
            assert (reply.status_code, reply.json()["field"]) == (status, "token")
    assert mine.stored() == {0: 4}


def test_labels_in_any_script_and_markup_stay_text(client):
    for label in (
        "気分",
        "می\u200cخواهم",
        "👩\u200d🔬",
        "<script>alert(1)</script>",
        "'; DROP TABLE answers; --",
    ):
        assert Visit(client, attribute=label).get().json()["attribute"] == label


@on_sqlite
def test_a_bad_start_is_refused_with_its_field(client, database):
    for fields, named in [
        ({"attribute": "  "}, "attribute must not be blank"),
        ({"attribute": "\u200b\u3164"}, "attribute must not be blank"),
        ({"attribute": None}, "attribute"),
        ({"low_label": "x" * 81}, "low_label"),
        ({"high_label": "a\0b"}, "high_label must not hold the control character U+0000"),
        ({"low_label": "ＨAPPY "}, "low_label and high_label must differ"),
        ({"age": 500}, "age"),
        ({"sex": "yes"}, "sex"),
        ({"country": "Atlantis"}, "country"),
        ({"consent": "no"}, "consent"),
    ]:
        reply = client.post("/api/v1/sessions", json=MOOD | fields)
        assert reply.status_code == 422 and named in reply.json()["detail"], fields
    surrogate = rb'{"attribute": "\ud800", "low_label": "a", "high_label": "b"}'
    for body in (surrogate, b"{", b"[" * 100_000, b"\xff"):
        reply = client.post("/api/v1/sessions", content=body, headers={"Content-Type": "application/json"})
        assert reply.status_code in (400, 422)
    assert client.post("/api/v1/sessions", json=MOOD | {"attribute": "x" * 300_000}).status_code == 413
    assert count(database, sessions) == 0


def test_a_nul_in_an_address_is_refused(client):
    assert client.get("/api/v1/sessions/a%00b").status_code == 400
