"""A site with one of everything, so that a request can get past the lookups."""

import re
from functools import cache

from fastapi.routing import iter_route_contexts

from eigenwalker.gait.walker_set import built_in
from eigenwalker.web.access import COOKIE
from eigenwalker.web.app import create_app
from tests.support.lab import FormVisit, form_study
from tests.support.researchers import Account
from tests.support.studies import STUDIES, make_study, simulate_class
from tests.support.visits import Visit

# A quote of each kind, a tag, a formula, a template and a path.
MARKUP = "='\"><b id=typed>{{7*7}}/../é"
N_RATERS = 6


@cache
def routes():
    """Each (method, route) of the site, so that a route added later is tried too."""
    return [(method, route) for route in iter_route_contexts(create_app().routes) for method in route.methods]


def fill(path, values):
    return re.sub(r"\{(\w+)[^}]*\}", lambda name: values[name[1]], path)


class Furnished:
    """Every text that a user chose holds `MARKUP`."""

    def __init__(self, server):
        self.server, self.client = server, server.client
        self.account = Account(server.settings)
        self.cookie = {"Cookie": f"{COOKIE}={self.account.cookie}"}
        self.scales = [
            {"attribute": f"{MARKUP}{number}", "low_label": f"{MARKUP}-", "high_label": f"{MARKUP}+"}
            for number in range(3)
        ]
        texts = dict.fromkeys(["title", "instructions", "consent_text", "completion_code"], MARKUP)
        self.code = make_study(self.client, self.account, scales=self.scales, views=[0], **texts)
        self._simulate(self.code, steps=6)
        self.client.patch(f"{STUDIES}/{self.code}", json={"joins_pool": True}, headers=self.account.headers)
        self.sex_code = make_study(self.client, self.account, "sex", views=[0], title=MARKUP)
        self._simulate(self.sex_code, steps=2)
        self.form = form_study(server.settings, "images", self.account, length="classroom")
        self.form_visit = FormVisit(self.client, self.form, participant=MARKUP)
        self.visit = Visit(self.client, consent=True, **self.scales[0])
        self.visit.rate(1 + trial % 6 for trial in range(22))
        traits = "/api/v1/research/traits"
        self.trait = self.client.get(traits, headers=self.account.headers).json()["traits"][0]["id"]
        self.client.post(
            f"{traits}/{self.trait}/edits", json={"action": "publish"}, headers=self.account.headers
        ).raise_for_status()

    def _simulate(self, code, steps):
        def answer(person, _, trial):
            return 1 + (trial.walker * (trial.scale + 1) // 7 + (person * trial.walker % 5 == 0)) % steps

        simulate_class(self.server.settings, code, answer, N_RATERS)

    def values(self, path):
        """A real value for each parameter that the path may have."""
        is_lab = "/lab" in path
        return {
            "session_id": (self.form_visit if is_lab else self.visit).id,
            "code": self.form.code if is_lab else self.sex_code if "/errors." in path else self.code,
            "set_id": built_in().digest,
            "walker_id": self.visit.trials[0]["walker"],
            "trait": self.trait,
            "trait_id": self.trait,
            "table": "loadings" if "/factors" in path else "sessions",
            "name": "participants" if is_lab else "icon.svg",
            "session": "9999",
            "number": "1",
            "figure": "map",
            "format": "svg",
            "stimulus": "walker",
            **dict.fromkeys(["part", "trial", "edit_id", "credential_id", "upload_id"], "9"),
            **dict.fromkeys(["version", "invitation", "token"], "unknown"),
        }

    def headers(self, path):
        """The credentials that the path takes."""
        if path.startswith("/api/v1/sessions"):
            return (self.form_visit if "/lab" in path else self.visit).headers
        return self.account.headers if path.startswith("/api/") else self.cookie
