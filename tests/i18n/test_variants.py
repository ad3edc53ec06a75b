"""Studies in one language or several. Dutch is the site's own, so no shipped translation matters here."""

import re

import pytest
from playwright.sync_api import expect

from eigenwalker.settings import Settings
from eigenwalker.studies.templates import CONSENT
from eigenwalker.tasks.questions.task import PARTS
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.filters import Filters
from tests.support.databases import on_sqlite
from tests.support.pages import assert_usable, click
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.studies import STUDIES, answer, exported, join, make_study
from tests.support.visits import Visit

BOX = "My ratings, and what I say about myself, may be used for research."
CATALOGUE = {CONSENT: "Vrijwillig.", BOX: "Mag.", "Mood": "Stemming", "sad": "bedroefd", "happy": "blij"}
STUDY = {
    "title": "Trust",
    "language": "en",
    "consent_text": "Agree?",
    "scales": [{"attribute": "Trust", "low_label": "little", "high_label": "much"}],
    "questions": [{"name": "hand", "text": "Hand?", "options": ["left", "right"], "when": "before"}],
    "views": [0],
    "walkers_each": 20,
}
DUTCH = {
    "title": "Vertrouwen",
    "consent_text": "Akkoord {x}?",
    "scales": [{"attribute": "Vertrouwen", "low_label": "weinig {n}", "high_label": "veel"}],
    "questions": [{"text": "Welke hand?", "options": ["links", "rechts"]}],
}


def with_dutch(settings):
    settings.data_dir.mkdir(exist_ok=True)
    entries = (f'msgid "{english}"\nmsgstr "{dutch}"\n' for english, dutch in CATALOGUE.items())
    (settings.data_dir / "nl.po").write_text("\n".join(entries))
    return settings


@pytest.fixture
def owner(client, settings):
    return Account(with_dutch(settings))


def consent_page(client, address, accepted=""):
    html = client.get(address, headers={"Accept-Language": accepted}).text
    return html, re.search('<html lang="(.*?)"', html)[1], re.search('"consent_id".*value="(.*?)"', html)[1]


def test_variants_share_a_link_a_trait_and_a_coding(client, database, owner):
    code = make_study(client, owner, **STUDY, variants={"NL": DUTCH})
    sessions = []
    for query, accepted, language, consent in [
        ("", "fr, nl-BE;q=0.5", "nl", "Akkoord {x}?"),
        ("?lang=nl", "en", "nl", "Akkoord {x}?"),
        ("", "fr", "en", "Agree?"),
    ]:
        html, shown_in, consent_id = consent_page(client, f"/join/{code}{query}", accepted)
        assert (
            shown_in == language and consent in html and re.findall('hreflang="(.*?)"', html) == ["en", "nl"]
        )
        sessions.append(session := join(client, code, language=language, consent_id=consent_id))
        assert answer(client, session, 0, {"q_hand": 2}, PARTS["before"]).status_code == 204
        for trial in range(20):
            answer(client, session, trial, 1 + trial % 6)
    dutch, _, english = sessions
    assert (dutch["scales"], english["scales"]) == (DUTCH["scales"], STUDY["scales"])
    assert dutch["study"]["title"] == "Vertrouwen"
    assert dutch["parts"][0]["pages"][0][0]["options"] == ["links", "rechts"]
    for path in ("rate", "done", "result"):
        assert '<html lang="nl"' in client.get(f"/{path}/{dutch['id']}").text
    assert client.get(f"/api/v1/sessions/{dutch['id']}/comparison?with={english['id']}").status_code == 200

    texts = {row["consent_id"]: row["consent_text"] for row in exported(client, owner, "consent", study=code)}
    rows = exported(client, owner, "sessions", study=code, language="nl", answer="q_hand=right")
    assert [(row["language"], row["q_hand"]) for row in rows] == [("nl", "2")] * 2
    assert texts[rows[0]["consent_id"]] == "Akkoord {x}?"
    (trait,) = Atlas(database, None, Filters(study=code)).traits()
    assert (trait.title, trait.n_raters) == ("Trust (little–much)", 3)
    groups = f"/api/v1/research/traits/{trait.id}/comparison?study={code}&a_language=nl&b_language=en"
    compared = client.get(groups, headers=owner.headers).json()
    assert (compared["a"]["n_raters"], compared["b"]["n_raters"]) == (2, 1)

    file = client.get(f"{STUDIES}/{code}", headers=owner.headers).json()
    assert client.post(STUDIES, json=file, headers=owner.headers).status_code == 201
    for name, status in (("title", 200), ("consent_text", 409)):
        file["variants"]["nl"][name] = "Anders"
        assert client.put(f"{STUDIES}/{code}", json=file, headers=owner.headers).status_code == status


@on_sqlite
def test_the_sites_own_texts_are_read_and_agreed_to_in_the_pages_language(client, owner):
    unstated, dutch = make_study(client, owner), make_study(client, owner, language="nl")
    assert CONSENT in consent_page(client, f"/join/{unstated}", "nl")[0]
    html, language, consent_id = consent_page(client, f"/join/{dutch}", "en")
    assert language == "nl" and "Vrijwillig." in html
    client.headers["Accept-Language"] = language
    assert join(client, dutch, language=language, consent_id=consent_id)["low_label"] == "bedroefd"
    assert [row["consent_text"] for row in exported(client, owner, "consent", study=dutch)] == ["Vrijwillig."]
    Visit(client, consent=True, language="nl", consent_id=consent_page(client, "/", "nl")[2])
    assert [row["consent_text"] for row in exported(client, owner, "consent")] == ["Mag."]


@on_sqlite
def test_an_incomplete_variant_is_refused_at_its_field(client, owner):
    three = [{"text": "?", "options": ["a", "b", "c"]}]
    for changes, field in [
        ({"language": None}, "language"),
        ({"language": "it"}, "language"),
        ({"language": "nl-BE"}, "variants"),
        ({"variants": {"it": DUTCH}}, "variants"),
        ({"instructions": "Look."}, "variants.nl.instructions"),
        ({"consent_text": ""}, "variants.nl.consent_text"),
        ({"variants": {"nl": DUTCH | {"scales": []}}}, "variants.nl.scales"),
        ({"variants": {"nl": DUTCH | {"questions": three}}}, "variants.nl.questions.0.options"),
        ({"variants": {"nl": DUTCH | {"steps": 3}}}, "variants.nl.steps"),
    ]:
        reply = client.post(
            STUDIES, json=STUDY | {"variants": {"nl": DUTCH}} | changes, headers=owner.headers
        )
        assert (reply.status_code, reply.json()["field"]) == (422, field)


def test_a_variant_is_made_in_the_form_and_previewed(page, tmp_path):
    with Server(with_dutch(Settings(data_dir=tmp_path))) as server:
        Account(server.settings).sign_in(page, server.url).goto(f"{server.url}/research/studies/new")
        for card in ("Languages", "Questionnaire"):
            page.locator("summary", has_text=card).click()
        page.get_by_label("Nederlands", exact=True).check()
        click(page, "Add a question")
        page.get_by_label("Asked").select_option("before")
        typed = {"Question": "Hand?", "Name in the exports": "hand", "Options": "left\nright"}
        for label, text in (
            typed | {"Question (Nederlands)": "Welke?", "Options (Nederlands)": "links"}
        ).items():
            page.get_by_label(label, exact=True).fill(text)
        click(page, "Make the study")
        options = page.get_by_label("Options (Nederlands)")
        expect(options).to_have_accessible_description(re.compile("as many entries"))
        assert_usable(page)
        options.fill("links\nrechts")
        click(page, "Make the study")
        study = f"{server.url}/research/studies/{page.locator('#code').inner_text()}"
        join(server.client, study.rpartition("/")[2])
        page.goto(f"{study}/edit")
        expect(options).to_have_value("links\nrechts")
        expect(options).to_be_disabled()
        page.get_by_label("Title (Nederlands)").fill("Stemming?")
        click(page, "Save")
        page.wait_for_url(study)
        page.goto(f"{study}/preview?lang=nl")
        expect(page.get_by_role("heading", level=1)).to_have_text("Stemming?")
        click(page, "I agree")
        expect(page.get_by_label("rechts")).to_be_visible()
