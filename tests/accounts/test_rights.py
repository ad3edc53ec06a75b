"""Every role against every action and export."""

import io
import re
import zipfile

import pytest

from eigenwalker.exports.pooled.export import CODEBOOK, DATASET, TABLES
from eigenwalker.gait.walker_set import Walker, WalkerSet, built_in
from eigenwalker.sets.catalogue import find_entry
from eigenwalker.sets.changes import add_set, publish
from eigenwalker.studies.store import create_study, share_study
from eigenwalker.studies.templates import template
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.researchers import PASSWORD, Account
from tests.support.server import environment
from tests.support.studies import STUDIES, simulate_class

# The owner comes last, because what they do changes things.
ROLES = ("stranger", "colleague", "shared with", "owner")
SETS, EXPORTS = "/research/sets/{set}", "/api/v1/research/exports"
STUDY = STUDIES + "/{code}"
OK = 200
GROUPS = ("ataxia", "control")

# Method, path, body, and the status for each role. The study and its private set are the owner's.
ACTIONS = [
    ("GET", "/research/studies/{code}", None, (401, 404, OK, OK)),
    ("GET", "/research/studies/{code}/preview", None, (401, 404, OK, OK)),
    ("GET", STUDY, None, (401, 404, OK, OK)),
    ("GET", STUDY + "/live", None, (401, 404, OK, OK)),
    ("GET", STUDY + "/identifiers", None, (401, 404, OK, OK)),
    ("GET", "/api/v1/research/traits?study={code}", None, (401, 404, OK, OK)),
    ("PATCH", STUDY, {"is_open": True}, (401, 404, OK, OK)),
    ("PATCH", STUDY, {"joins_pool": False}, (401, 404, 403, OK)),
    ("GET", STUDY + "/participants", None, (401, 404, OK, OK)),
    ("PUT", STUDY + "/participants/1/exclusion", {"reason": "Careless"}, (401, 404, 403, OK)),
    ("DELETE", STUDY + "/participants/1/exclusion", None, (401, 404, 403, OK)),
    ("DELETE", STUDY + "/participants/999", None, (401, 404, 403, 404)),
    ("POST", STUDY + "/copy", None, (401, 404, 404, OK)),
    ("PUT", STUDY + "/shares", {"names": ["shared with"]}, (401, 404, 403, OK)),
    ("POST", "/research/erase/find", {"link": "{first}"}, (401, 404, 403, OK)),
    ("POST", "/research/erase", {"link": "{first}"}, (401, 404, 403, OK)),
    ("DELETE", "/api/v1/research/sessions/{second}", None, (401, 404, 403, OK)),
    ("POST", STUDY + "/erasures", {"participant": "P7"}, (401, 404, 403, OK)),
    *(
        ("GET", SETS + path, None, (401, 404, 404, OK))
        for path in ("", "/walkers", "/axes?attribute=diagnosis", "/delete")
    ),
    ("GET", "/explore?set={set}", None, (404, 404, 404, 404)),
    ("GET", "/api/v1/render?set={set}&format=csv", None, (404, 404, 404, 404)),
    ("POST", SETS + "/publish", None, (401, 404, 404, OK)),
    # The set is published from here on, without attributes.
    ("GET", "/explore?set={set}", None, (OK, OK, OK, OK)),
    ("GET", SETS + "/walkers", None, (401, OK, OK, OK)),
    ("GET", SETS + "/axes?attribute=diagnosis", None, (401, 404, 404, OK)),
    ("GET", SETS + "/delete", None, (401, 403, 403, OK)),
    ("POST", SETS + "/make-default", None, (401, OK, OK, OK)),
    ("POST", SETS + "/publish", {"attribute": "diagnosis"}, (401, 403, 403, OK)),
    ("POST", SETS + "/unpublish", None, (401, 403, 403, OK)),
    ("DELETE", STUDY, None, (401, 404, 403, OK)),
]


class Lab:
    def __init__(self, client, settings, database, owned=True):
        self.client = client
        accounts = {role: Account(settings, role) for role in ROLES[1:]}
        self.headers = {"stranger": {}} | {role: account.headers for role, account in accounts.items()}
        owner_id = accounts["owner"].id if owned else None
        walkers = (
            Walker(f"w{number}", 1.01 * each.coefficients, 1.2, "ward-9", {"diagnosis": GROUPS[number % 2]})
            for number, each in enumerate(built_in().walkers[:20])
        )
        self.set = WalkerSet(tuple(walkers))
        with database.write() as connection:
            add_set(connection, "Clinic", owner_id, self.set, dict.fromkeys(self.set.ids, "Real Name"), b"")
        study = create_study(database, template("mood").changed(set=self.set.digest, views=[0]), owner_id)
        share_study(database, study, ["shared with"])

        def answer(person, _, trial):
            return 1 + (trial.walker + person % 2) % 6

        first, second, _ = simulate_class(settings, study.code, answer, 3)
        simulate_class(settings, study.code, answer, 1, participant="P7")
        self.names = {"code": study.code, "set": self.set.digest}
        self.names |= {"first": first.public_id, "second": second.public_id}

    def ask(self, role, method, path, body=None):
        if body and "link" in body:
            body = {"link": body["link"].format(**self.names)}
        sent = {"json" if path.startswith("/api") else "data": body}
        return self.client.request(method, path.format(**self.names), headers=self.headers[role], **sent)

    def secrets_in(self, reply):
        text = reply.text
        if reply.content.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(reply.content))
            text = "".join(archive.read(name).decode() for name in archive.namelist())
        secrets = {
            "coefficients": re.escape(repr(float(self.set.coefficients[0, -1]))),
            "attributes": "ataxia|diagnosis|ward-9",
            "people": "Real Name",
        }
        return {name for name, pattern in secrets.items() if re.search(pattern, text)}


def test_every_role_against_every_action(client, settings, database):
    lab = Lab(client, settings, database)
    for method, path, body, expected in ACTIONS:
        replies = [lab.ask(role, method, path, body) for role in ROLES]
        assert tuple(OK if each.is_success else each.status_code for each in replies) == expected, (
            method,
            path,
        )


@on_sqlite
@pytest.mark.parametrize("is_published", [False, True])
def test_every_role_against_every_export(client, settings, database, is_published):
    lab = Lab(client, settings, database)
    lab.ask("owner", "PATCH", STUDY, {"joins_pool": True}).raise_for_status()
    if is_published:
        with database.read() as connection:
            publish(database, find_entry(connection, "Clinic"))
    anyones = {"coefficients"} if is_published else set()
    expected = dict(
        zip(ROLES, [set(), anyones, anyones, {"coefficients", "attributes", "people"}], strict=True)
    )
    for role in ROLES:
        learned = set()
        for table in [*TABLES, CODEBOOK, DATASET]:
            for scope in ("study={code}", "set={set}", "") if table == "walkers" else ("study={code}",):
                reply = lab.ask(role, "GET", f"{EXPORTS}/{table}?identifiers=true&{scope}")
                if scope.startswith("study"):
                    assert reply.is_success == (role in ("shared with", "owner")), (role, table)
                learned |= lab.secrets_in(reply)
        assert learned == expected[role], role


@on_sqlite
def test_every_researcher_uses_a_set_without_an_owner_but_none_deletes_it(client, settings, database):
    lab = Lab(client, settings, database, owned=False)
    assert len(lab.secrets_in(lab.ask("colleague", "GET", SETS + "/walkers"))) == 3
    assert "Delete the set" not in lab.ask("colleague", "GET", SETS).text
    assert lab.ask("colleague", "POST", SETS + "/delete?told=0-4").status_code == 403
    assert lab.ask("colleague", "DELETE", STUDY).is_success


def test_a_removed_accounts_work_goes_to_the_colleague_named(client, settings, database):
    lab = Lab(client, settings, database)
    client.post("/research/sign-in", data={"name": "owner", "password": PASSWORD})
    assert "your 1 study and 1 set" in client.get("/research/account").text
    refused = [
        ("wrong", "colleague", 401),
        (PASSWORD, "", 409),
        (PASSWORD, "owner", 422),
        (PASSWORD, "x", 404),
    ]
    for password, heir, status in [*refused, (PASSWORD, "shared with", 200)]:
        reply = client.post("/research/account/remove", data={"current": password, "to": heir})
        assert reply.status_code == status
    assert [lab.ask(role, "GET", SETS).status_code for role in ROLES] == [401, 404, 200, 401]

    removed = run("accounts", "remove", "shared with", "--to", "colleague", env=environment(settings))
    assert "1 study and 1 set to colleague" in removed.stdout, removed.stderr
    assert lab.ask("colleague", "POST", STUDY + "/erasures", {"participant": "P7"}).json() == {"erased": 1}
