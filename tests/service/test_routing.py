"""Every route is an ordinary one, and is found whichever file holds it."""

import re

from fastapi import APIRouter, Depends
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from eigenwalker.errors import ForbiddenError
from eigenwalker.web.app import create_app
from eigenwalker.web.routes import ratings
from tests.support.databases import on_sqlite
from tests.support.visits import Visit

pytestmark = on_sqlite


def test_a_guard_on_the_rating_routes_takes_effect(settings, monkeypatch):
    def guard():
        raise ForbiddenError("Closed.")

    guarded = APIRouter(dependencies=[Depends(guard)])
    for route in ratings.router.routes:
        guarded.add_api_route(route.path, route.endpoint, methods=route.methods)
    monkeypatch.setattr(ratings, "router", guarded)
    with TestClient(create_app(settings)) as client:
        assert Visit(client).put(0, 3).json()["detail"] == "Closed."


def test_no_route_is_hidden_by_an_earlier_one(settings):
    routes = list(iter_route_contexts(create_app(settings).routes))
    assert len(routes) > 50
    for route in routes:
        path = re.sub(r"\{[^}]*\}", "1", route.path)
        first = next(each for each in routes if each.methods & route.methods and each.path_regex.match(path))
        assert first.endpoint is route.endpoint
