"""Every route is asked for what it must not give, so that a route added later is asked too."""

import csv
from xml.etree import ElementTree

import pytest

from eigenwalker.exports.pooled.export import TABLES
from eigenwalker.settings import Settings
from eigenwalker.web.access import COOKIE
from tests.support.furnished import MARKUP, Furnished, fill, routes
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.studies import STUDIES, make_study
from tests.support.visits import Visit

SECRET = "zebra"
SCALE = {"attribute": SECRET, "low_label": "low", "high_label": "high"}
RATINGS = [1 + trial % 6 for trial in range(20)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(Settings(data_dir=tmp_path_factory.mktemp("site"))) as server:
        yield Furnished(server)


def readings(site, values, query, headers):
    """Each GET route's reply, and each table's."""
    paths = [route.path for method, route in routes() if method == "GET" and "render" not in route.path]
    for path in [*paths, *(f"/api/v1/research/exports/{table}" for table in TABLES)]:
        yield path, site.client.get(fill(path, site.values(path) | values), params=query, headers=headers)


def test_a_colleague_can_neither_read_nor_change_a_study(site):
    code = make_study(site.client, site.account, title=SECRET, scales=[SCALE])
    visit = Visit(site.client, study=code, consent=True, participant=SECRET).rate(RATINGS)
    listing = site.client.get(f"/api/v1/research/traits?study={code}", headers=site.account.headers)
    trait = listing.json()["traits"][0]["id"]
    colleague = {"Cookie": f"{COOKIE}={Account(site.server.settings).cookie}"}
    values = {"code": code, "trait": trait, "trait_id": trait}
    for query in ({"identifiers": True}, {"study": code}, {"a_study": code, "b_study": code}):
        for path, reply in readings(site, values, query, colleague):
            # Whoever has the code is invited to take part.
            assert SECRET not in reply.text or path == "/join/{code}", (path, query)
    own_file = site.client.get(f"{STUDIES}/{code}", headers=site.account.headers).json()
    for method, route in routes():
        if "/research/" in route.path and any(
            f"{{{name}}}" in route.path for name in (*values, "session_id")
        ):
            path = fill(route.path, site.values(route.path) | values | {"session_id": visit.id})
            body = {"json": own_file if route.path.endswith("{code}") else {"action": "hide"}}
            if route.path.startswith("/research"):
                body = {"data": {"edit": 1} if route.path.endswith("undo") else {"action": "hide"}}
            reply = site.client.request(method, path, params={"study": code}, headers=colleague, **body)
            assert reply.status_code == 404, (method, route.path)
    assert site.client.post("/research/erase", data={"link": visit.id}, headers=colleague).status_code == 404
    assert len(visit.stored()) == len(RATINGS)


def test_no_researcher_sees_the_words_or_the_identifier_of_someone_who_did_not_consent(site):
    code = make_study(site.client, site.account, "own")
    site.client.patch(f"{STUDIES}/{code}", json={"joins_pool": True}, headers=site.account.headers)
    words = SCALE | {"attribute": "unconsented"}
    Visit(site.client, study=code, participant="unconsented", **words).rate(RATINGS)
    Visit(site.client, **words).rate(RATINGS)
    for query in ({"identifiers": True, "hidden": True}, {"identifiers": True, "study": code}):
        for path, reply in readings(site, {"code": code}, query, site.cookie):
            assert "unconsented" not in reply.text, (path, query)


def test_typed_text_stays_text_and_researchers_pages_refuse_framing(site):
    quoting = set()
    for path, reply in readings(site, {}, {}, site.cookie):
        media_type = reply.headers.get("content-type", "").partition(";")[0]
        assert reply.headers["x-content-type-options"] == "nosniff"
        assert "default-src 'none'" in reply.headers["content-security-policy"]
        assert not set(reply.headers.get("content-disposition", "")) & set('<>"/')
        if path.startswith("/research"):
            assert "frame-ancestors 'none'" in reply.headers["content-security-policy"], path
        if media_type == "text/html":
            assert "<b id=typed>" not in reply.text, path
        if media_type == "image/svg+xml":
            assert ElementTree.fromstring(reply.text).find(".//*[@id='typed']") is None, path
        if media_type == "text/csv":
            cells = [cell for row in csv.reader(reply.text.splitlines()) for cell in row]
            assert not any(cell.startswith(MARKUP[:2]) for cell in cells), path
        if "id=typed" in reply.text:
            quoting.add(media_type)
    assert quoting >= {"text/html", "image/svg+xml", "text/csv"}
