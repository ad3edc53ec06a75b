"""Every route refuses a stranger, unless it is named here."""

import re

from fastapi.routing import iter_route_contexts

from tests.support.databases import on_sqlite
from tests.support.visits import Visit

pytestmark = on_sqlite

# A path with its parameters written as {}. Those under a session check that session's id or token.
PUBLIC = {
    "/",
    "/about",
    "/api/v1/lab/demonstration/{}",
    "/api/v1/render",
    "/api/v1/sessions",
    "/api/v1/sessions/{}",
    "/api/v1/sessions/{}/axis",
    "/api/v1/sessions/{}/axis/render",
    "/api/v1/sessions/{}/axis/frames",
    "/api/v1/sessions/{}/calibration",
    "/api/v1/sessions/{}/captioned.gif",
    "/api/v1/sessions/{}/check",
    "/api/v1/sessions/{}/check/{}",
    "/api/v1/sessions/{}/comparison",
    "/api/v1/sessions/{}/completion",
    "/api/v1/sessions/{}/preview.png",
    "/api/v1/sessions/{}/crowd",
    "/api/v1/sessions/{}/lab",
    "/api/v1/sessions/{}/lab/calibration",
    "/api/v1/sessions/{}/lab/trials",
    "/api/v1/sessions/{}/ratings.csv",
    "/api/v1/sessions/{}/redirect",
    "/api/v1/sessions/{}/parts/{}/trials",
    "/api/v1/sessions/{}/ratings/{}",
    "/api/v1/sessions/{}/walkers/{}/frames",
    "/api/v1/sets/{}/walkers/{}/frames",
    "/api/v1/traits",
    "/api/v1/traits/{}",
    "/api/v1/walkers",
    "/api/v1/walkers/{}/frames",
    "/demo/{}",
    "/done/{}",
    "/explore",
    "/explore/steps",
    "/explore/walker",
    "/gallery",
    "/gallery/{}",
    "/healthz",
    "/join",
    "/join/{}",
    "/join/{}/declined",
    "/jspsych-plugin.js",
    "/lab",
    "/lab/run/{}",
    "/openapi.json",
    "/player.js",
    "/rate/{}",
    "/research/sign-in",
    "/research/sign-out",
    "/research/welcome/{}",
    "/result/{}",
    "/static/{}/{}",
}


def guarded_routes(app):
    for route in iter_route_contexts(app.routes):
        path = re.sub(r"\{[^}]*\}", "{}", route.path)
        if path not in PUBLIC:
            yield from ((method, path) for method in route.methods)


def test_no_route_answers_a_stranger_unless_it_is_listed_as_public(client):
    strangers = [{}, Visit(client).headers, {"Cookie": "eigenwalker_sign_in=made-up"}]
    routes = list(guarded_routes(client.app))
    answered = {
        (method, path)
        for method, path in routes
        for headers in strangers
        if client.request(method, path.replace("{}", "1"), headers=headers).status_code != 401
    }
    ways_in = {"/research/sign-in", "/research/sign-out", "/research/welcome/{}"}
    assert {path for path in PUBLIC if "/research" in path} == ways_in
    assert ("GET", "/research") in routes
    assert answered == set()


def test_every_guarded_page_sends_a_browser_to_sign_in(client):
    for method, path in guarded_routes(client.app):
        if method == "GET" and path.startswith("/research"):
            reply = client.get(
                path.replace("{}", "1"), headers={"Accept": "text/html"}, follow_redirects=False
            )
            assert reply.headers.get("location", "").startswith("/research/sign-in?next="), path
