"""The site under its operator's name."""

import json
import re

import pytest

from eigenwalker.formatting import markdown
from eigenwalker.sessions.consent import CONSENT_BOX
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.researchers import Account
from tests.support.server import environment
from tests.support.studies import make_study
from tests.support.visits import MOOD, Visit

SITE = "/research/site"
LAB = {
    "site_name": "Gait <lab>",
    "institution": "Institute of Walking",
    "contact": "data@lab.example",
    "imprint_url": "https://lab.example/imprint",
    "privacy_url": "https://lab.example/privacy",
    "consent_text": "# Consent\n- We keep your *ratings*.",
}


def test_pages_name_the_operator_and_the_home_page_asks_until_there_is_a_contact(client, settings):
    account = Account(settings)
    assert "Name a contact" in client.get("/research", headers=account.headers).text
    refused = client.post(SITE, data=LAB | {"imprint_url": "javascript:x"}, headers=account.headers)
    assert refused.status_code == 422
    assert "Link to the imprint must be" in refused.text and "Institute of Walking" in refused.text
    assert "Saved." in client.post(SITE, data=LAB, headers=account.headers).text
    assert "Name a contact" not in client.get("/research", headers=account.headers).text
    for path in ("/", "/about", "/explore", f"/join/{make_study(client, account)}", "/done/x", "/nowhere"):
        html = client.get(path, headers={"Accept": "text/html"}).text
        assert "Gait &lt;lab&gt;</title>" in html, path
        footer = html.partition("<footer")[2]
        assert all(LAB[name] in footer for name in LAB if name not in ("site_name", "consent_text")), path
    assert "We keep your <em>ratings</em>" in client.get("/about").text


def test_each_session_keeps_the_consent_text_that_it_was_shown(client, settings):
    account = Account(settings)

    def shown(path):
        return re.search(r'name="consent_id"[^>]*value="(\w+)"', client.get(path).text)[1]

    def exported(table, query=""):
        reply = client.get(f"/api/v1/research/exports/{table}?format=json&{query}", headers=account.headers)
        return reply.json()

    def agreed(query=""):
        texts = {row["consent_id"]: row["consent_text"] for row in exported("consent", query)}
        return [texts[row["consent_id"]] for row in exported("sessions", query)]

    Visit(client, consent=True, consent_id=(earlier := shown("/")))
    client.post(SITE, data=LAB, headers=account.headers)
    assert "We keep your <em>ratings</em>" in client.get("/").text
    stale = client.post("/api/v1/sessions", json=MOOD | {"consent": True, "consent_id": earlier})
    assert stale.status_code == 409
    Visit(client, consent=True, consent_id=shown("/"))
    assert agreed() == [CONSENT_BOX, f"{LAB['consent_text']}\n\n{CONSENT_BOX}"]

    code = make_study(client, account, consent_text="Our own terms")
    Visit(client, study=code, consent=True, consent_id=shown(f"/join/{code}"))
    assert agreed(f"study={code}") == ["Our own terms"]


@on_sqlite
def test_a_command_changes_only_what_it_is_given(client, settings, tmp_path):
    client.post(SITE, data=LAB, headers=Account(settings).headers)
    (file := tmp_path / "consent.md").write_bytes("Einwilligung für alle\r\n".encode("utf-16"))
    done = run("site", "--name", "", "--consent-file", file, "--json", env=environment(settings))
    assert json.loads(done.stdout) == LAB | {
        "site_name": "Eigenwalker",
        "consent_text": "Einwilligung für alle",
    }


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<script>x</script>", "&lt;script&gt;"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        ("![a](https://lab.example/a.png)", "!<a href"),
        ("### One\n##### Two", "<h2>One</h2>\n<h3>Two</h3>"),
        ("one\ntwo", "one<br />\ntwo"),
    ],
)
def test_markdown_gives_safe_html_that_fits_the_page(text, html):
    assert html in markdown(text)
