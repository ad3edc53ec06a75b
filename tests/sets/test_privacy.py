"""Who gets to see a set, from its upload to its deletion."""

import re

import pytest
from fastapi.routing import iter_route_contexts
from sqlalchemy import select

from eigenwalker.db.schema import all_tables
from eigenwalker.gait.walker_set import built_in
from eigenwalker.sessions.design import MIN_WALKERS
from eigenwalker.sets.changes import MIN_WALKERS_FOR_VISITORS
from tests.sets.lab import built_from, lab_files, store, write
from tests.support.databases import on_sqlite
from tests.support.researchers import Account
from tests.support.visits import MOOD, Visit

RATINGS = [1 + index % 6 for index in range(20)]
SECRETS = re.compile(r"patient_\d|female\d|anxious|Clinic")


class Clinic:
    """A researcher with a private set."""

    def __init__(self, client, settings, built):
        self.client, self.account = client, Account(settings)
        self.set = store(client.app.state.site.database, built, owner_id=self.account.id)
        self.id, self.path = self.set.digest, f"/research/sets/{self.set.digest}"
        self.clip = f"/api/v1/sets/{self.id}/walkers/{self.set.ids[0]}/frames"

    def do(self, action, account=None, **form):
        return self.client.post(f"{self.path}/{action}", data=form, headers=(account or self.account).headers)

    def get(self, path="", account=None):
        return self.client.get(self.path + path, headers=(account or self.account).headers)

    def new_study(self, account=None, title="Mood in the ward"):
        definition = {"title": title, "set": self.id, "scales": [MOOD]}
        return self.client.post(
            "/api/v1/research/studies", json=definition, headers=(account or self.account).headers
        )

    def participant(self, account=None, **study):
        return Visit(self.client, study=self.new_study(account, **study).json()["code"], consent=True)

    def deletion(self):
        """The action of the form on the page that lists the losses."""
        return re.search(r'action="[^"]*/(delete[^"]*)"', self.get("/delete").text)[1]


@pytest.fixture
def clinic(client, settings, built):
    return Clinic(client, settings, built)


@pytest.fixture
def colleague(settings):
    return Account(settings)


def all_replies(client, clinic, visit, code, headers):
    """Asks every GET route of the site for the set, so that a route added later is asked too."""
    trait = client.get(f"/api/v1/research/traits?study={code}", headers=clinic.account.headers).json()[
        "traits"
    ][0]
    walker = clinic.set.ids[0]
    values = {"set_id": clinic.id, "walker_id": walker, "session_id": visit.id, "code": code, "format": "svg"}
    values |= {"trait": trait["id"], "trait_id": trait["id"]}
    queries = [{"set": clinic.id, "alpha": 1, "attribute": "score", "format": "csv"}, {"study": code}]
    paths = [route.path for route in iter_route_contexts(client.app.routes) if "GET" in (route.methods or ())]
    assert {"/explore", "/gallery", "/api/v1/render", "/research/sets/{set_id}/report"} <= set(paths)
    for path in paths:
        filled = re.sub(r"\{(\w+)[^}]*\}", lambda name: values.get(name[1], "x"), path)
        for query in queries:
            yield path, client.get(filled, params=query, headers=headers)


@on_sqlite
def test_no_route_shows_a_private_set_to_a_stranger_or_a_colleague(client, clinic, colleague):
    code = clinic.new_study().json()["code"]
    visit = Visit(client, study=code, consent=True).rate(RATINGS)
    for headers in ({}, colleague.headers, Visit(client).headers):
        for path, reply in all_replies(client, clinic, visit, code, headers):
            assert reply.status_code < 500, path
            assert not SECRETS.search(reply.text), path
            assert not any(walker_id in reply.text for walker_id in clinic.set.ids[1:]), path
            if "{set_id}" in path or path.startswith(("/api/v1/sessions/", "/research/studies/{code}")):
                assert reply.is_client_error, path
    for path in ("/explore", "/explore/walker", "/explore/steps", "/api/v1/render"):
        assert client.get(path, params={"set": clinic.id}).status_code == 404


@on_sqlite
def test_a_participant_sees_the_walkers_but_no_name_or_attribute(client, clinic):
    code = clinic.new_study().json()["code"]
    visit = Visit(client, study=code, consent=True).rate(RATINGS)
    clip = visit.started["clips"].format(walker=visit.trials[0]["walker"])
    for path in (clip, f"{visit.path}/axis", f"{visit.path}/axis/frames?alpha=2"):
        reply = client.get(path, headers=visit.headers)
        assert (reply.status_code, reply.headers["cache-control"]) == (200, "no-store")
        assert client.get(path).status_code == 401
    for path, reply in all_replies(client, clinic, visit, code, visit.headers):
        assert not SECRETS.search(reply.text), path


def test_a_colleague_can_do_nothing_with_a_private_set(clinic, colleague):
    for action in ("publish", "unpublish", "make-default", clinic.deletion()):
        assert clinic.do(action, colleague).status_code == 404
    assert clinic.new_study(colleague).status_code == 404
    assert clinic.do("make-default").status_code == 409


def test_the_same_recordings_under_the_same_name_are_two_unrelated_sets(client, settings, built, clinic):
    twin = Clinic(client, settings, built)
    assert twin.id != clinic.id
    assert clinic.id not in client.get("/research/sets", headers=twin.account.headers).text
    twin.do("publish")
    assert (client.get(twin.clip).status_code, client.get(clinic.clip).status_code) == (200, 404)
    twin.do(twin.deletion())
    assert (twin.get().status_code, clinic.get().status_code) == (404, 200)


@on_sqlite
def test_no_route_shows_the_attributes_of_a_shared_studys_set_or_the_unchosen_ones(client, clinic, colleague):
    code = clinic.new_study().json()["code"]
    visit = Visit(client, study=code, consent=True).rate(RATINGS)
    shares = f"/api/v1/research/studies/{code}/shares"
    client.put(shares, json={"names": [colleague.name]}, headers=clinic.account.headers).raise_for_status()
    coefficient = repr(float(clinic.set.coefficients[0, -1]))
    for path, reply in all_replies(client, clinic, visit, code, colleague.headers):
        assert not re.search(rf"patient_\d|anxious|{re.escape(coefficient)}", reply.text), path

    clinic.do("publish", attribute=["score"])
    clinic.do("make-default")
    for headers in ({}, colleague.headers):
        for path, reply in all_replies(client, clinic, visit, code, headers):
            assert not re.search(r"patient_\d|anxious", reply.text), path
    for attribute, is_public in (("score", True), ("group", False)):
        order = {"axis": attribute, "alpha": 1, "format": "csv"}
        assert client.get("/api/v1/render", params=order).is_success == is_public
        assert clinic.get(f"/axes?attribute={attribute}", colleague).is_success == is_public


def test_publishing_shows_walkers_and_chosen_attributes_but_never_names(client, clinic, colleague):
    assert clinic.do("publish", attribute=["person"]).status_code == 422
    clinic.do("publish")
    assert "anxious" not in clinic.get("/walkers", colleague).text
    clinic.do("publish", attribute=["group"])
    assert client.get(clinic.clip).is_success
    assert client.get("/explore", params={"set": clinic.id}).is_success
    assert "patient_03" in clinic.get("/walkers").text
    exported = clinic.get("/walkers", colleague).text
    assert "anxious" in exported and "patient" not in exported
    assert clinic.get("/report", colleague).status_code == 403
    assert [clinic.do(action, colleague).status_code for action in ("unpublish", clinic.deletion())] == [
        403,
        403,
    ]


def visitors_rate(client):
    return {trial["walker"] for trial in Visit(client).trials}


def test_visitors_rate_a_published_set_and_then_the_built_in_one_again(client, clinic):
    clinic.do("publish")
    clinic.do("make-default")
    earlier = Visit(client).rate(RATINGS)
    assert visitors_rate(client) == set(clinic.set.ids)
    client.post(f"/research/sets/{built_in().digest}/make-default", headers=clinic.account.headers)
    assert visitors_rate(client) == set(built_in().ids)
    assert set(client.get(f"{earlier.path}/axis").json()["scores"]) == set(clinic.set.ids)


@on_sqlite
def test_a_set_made_private_again_leaves_the_gallery_the_explorer_and_share_links(client, clinic):
    clinic.do("publish")
    clinic.do("make-default")
    visits = [Visit(client, consent=True).rate(RATINGS) for _ in range(5)]
    headers = clinic.account.headers
    trait = client.get("/api/v1/research/traits", headers=headers).json()["traits"][0]["id"]
    client.post(f"/api/v1/research/traits/{trait}/edits", json={"action": "publish"}, headers=headers)
    public = [clinic.clip, f"/gallery/{trait}", f"/api/v1/traits/{trait}", f"/explore/steps?set={clinic.id}"]
    public += [f"{visits[0].path}/axis", f"/api/v1/render?set={clinic.id}&format=csv"]
    assert [client.get(path).status_code for path in public] == [200] * 6

    clinic.do("unpublish")
    assert [client.get(path).status_code for path in public] == [404, 404, 404, 404, 401, 404]
    assert client.get("/api/v1/traits").json()["traits"] == []
    assert visits[0].get("/axis").is_success
    assert visitors_rate(client) == set(built_in().ids)


@on_sqlite
def test_a_set_that_a_colleague_studies_stays_published(clinic, colleague):
    clinic.do("publish")
    clinic.new_study(colleague)
    assert "must stay published" in clinic.do("unpublish").json()["detail"]


@on_sqlite
@pytest.mark.parametrize("n_people", [1, 2, MIN_WALKERS - 1])
def test_a_small_set_has_its_pages_but_is_not_for_visitors(client, settings, tmp_path, n_people):
    small = Clinic(client, settings, built_from(write(tmp_path / "lab", lab_files(n_people))))
    small.do("publish")
    assert all(small.get(path).is_success for path in ("", "/report", "/walkers"))
    assert client.get("/explore", params={"set": small.id}).status_code < 500
    assert small.new_study().status_code < 500
    assert f"has {n_people}:" in small.do("make-default").json()["detail"]
    assert MIN_WALKERS_FOR_VISITORS == MIN_WALKERS


def test_deleting_tells_what_goes_and_then_leaves_no_trace(client, database, clinic, colleague):
    unrelated = Visit(client).rate([3])
    clinic.do("publish")
    clinic.do("make-default")
    gone = [clinic.participant().rate([1, 2, 3]), clinic.participant(title="Second").rate([4])]
    outdated = clinic.deletion()
    hers = f"/api/v1/research/studies/{clinic.new_study(colleague).json()['code']}"
    assert f"Studies of {colleague.name} use" in clinic.do(outdated).json()["detail"]
    client.delete(hers, headers=colleague.headers).raise_for_status()
    gone.append(Visit(client).rate([5, 6]))
    assert [clinic.do(action).status_code for action in ("delete", outdated)] == [409, 409]

    told = " ".join(re.sub("<[^>]+>", " ", clinic.get("/delete").text).split())
    assert "6 ratings in all" in told
    assert "Mood in the ward 1 3 Second 1 1 Visitors of this site 1 2" in told
    assert clinic.do(clinic.deletion()).is_success

    assert [visit.get().status_code for visit in gone] == [404] * 3
    assert client.get(clinic.clip).status_code == 404
    assert unrelated.stored() == {0: 3}
    assert visitors_rate(client) == set(built_in().ids)
    with database.read() as connection:
        for table in all_tables().sorted_tables:
            assert clinic.id not in repr(connection.execute(select(table)).all()), table


@on_sqlite
def test_the_built_in_set_can_be_neither_deleted_nor_hidden(client, colleague):
    for action in ("delete?told=0", "unpublish"):
        reply = client.post(f"/research/sets/{built_in().digest}/{action}", headers=colleague.headers)
        assert reply.status_code == 403
