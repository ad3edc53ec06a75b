"""The study form's own behaviour, and the ways out of a study, in a real browser."""

import html
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.pages import assert_usable, click
from tests.support.researchers import Account
from tests.support.studies import QUESTIONS, STUDIES, make_study


@pytest.fixture(scope="module")
def account(server):
    return Account(server.settings)


def test_the_form_keeps_typing_and_refuses_beside_the_field_in_its_words(page, server, account):
    account.sign_in(page, server.url).goto(f"{server.url}/research/studies/new")
    page.locator("summary", has_text="Questionnaire").click()
    click(page, "Add a question")
    typed = {"High end": "SAD", "Question": "Why?", "Name in the exports": "why?", "Options": "one\n\ntwo\n"}
    for label, text in typed.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("link", name="Form illusion 1").click()
    page.get_by_label("Experiment").select_option("crowd")
    expect(page.get_by_label("Title")).to_have_value("Form illusion 3: the crowd")
    page.get_by_label("Title").fill("Mine")
    page.get_by_role("link", name="Calm").click()
    expect(page.get_by_label("Title")).to_have_value("Mine")
    expect(page.get_by_label("Instructions")).to_have_value(re.compile("nervous"))

    def refused(label, words, mended):
        click(page, "Make the study")
        field = page.get_by_label(label, exact=True)
        expect(field).to_have_accessible_description(words)
        expect(field).to_be_focused()
        assert_usable(page)
        field.fill(mended)

    refused("Low end", "“Low end” and “High end” must differ.", "glad")
    refused("Name in the exports", re.compile("^“Name in the exports” must have only the letters"), "Why")
    page.locator("summary", has_text="Trials").first.click()
    page.get_by_label("Full", exact=True).uncheck()
    click(page, "Make the study")
    expect(page.get_by_role("alert")).to_have_text("“Stimulus conditions” must not be empty.")
    page.get_by_label("Full", exact=True).check()
    click(page, "Make the study")
    stored = server.client.get(
        f"{STUDIES}/{page.locator('#code').inner_text()}", headers=account.headers
    ).json()
    assert [(each["name"], each["options"]) for each in stored["questions"]] == [("why", ["one", "two"])]

    page.goto(f"{server.url}/research/account")
    for label in ("Current password", "New password"):
        page.get_by_label(label).fill("not the right password")
    click(page, "Change the password")
    expect(page.get_by_label("Current password")).to_have_accessible_description("This password is wrong.")


def test_a_half_filled_page_of_questions_outlives_a_reload(page, server, account):
    questions = [each | {"when": "before", "new_page": False} for each in QUESTIONS]
    page.goto(f"{server.url}/join/{make_study(server.client, account, questions=questions)}")
    click(page, "I agree: start")
    ticks = [page.get_by_label(label, exact=True).last for label in ("right", "very", "dance")]
    for tick in ticks:
        tick.check()
    page.get_by_label("Any remarks?").press_sequentially("half")
    page.reload()
    expect(page.get_by_label("Any remarks?")).to_have_value("half")
    assert all(tick.is_checked() for tick in ticks) and page.locator("#questions :checked").count() == 3
    page.get_by_label("a bit").first.check()
    with page.expect_request("**/ratings/*") as sent:
        click(page, "Go on")
    assert sent.value.post_data_json["value"].items() >= {("q_hand", 2), ("q_notes", "half")}
    assert "half" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_declining_stores_nothing_and_leads_back_to_the_platform(page, server, account):
    back = f"{server.url}/about?who="
    for settings in ({"decline_code": "NO42"}, {"decline_url": back + "{participant}"}):
        code = make_study(server.client, account, completion_code="YES", **settings)
        page.goto(f"{server.url}/join/{code}?PROLIFIC_PID=p1")
        page.get_by_role("link", name="I do not agree").click()
        if "decline_code" in settings:
            expect(page.get_by_label("Your code")).to_have_value("NO42")
            assert_usable(page)
            assert "YES" not in page.content()
    expect(page).to_have_url(back + "p1")
    assert page.evaluate("localStorage.length") == 0
    assert [
        each["n_joined"] for each in server.client.get(STUDIES, headers=account.headers).json()["studies"][:2]
    ] == [0, 0]


def test_the_snippet_for_mturk_passes_the_workers_id_on(page, server, account):
    code = make_study(server.client, account)
    dashboard = server.client.get(f"/research/studies/{code}", headers=account.headers).text
    snippet = html.unescape(re.search('data-snippet="(.*?)"', dashboard)[1])
    body = snippet.replace("LINK", f"{server.url}/join/{code}")
    page.route(re.compile(r"/hit\?"), lambda route: route.fulfill(body=body, content_type="text/html"))
    page.goto(
        f"{server.url}/hit?assignmentId=A1&hitId=H1&workerId=W123&turkSubmitTo={quote('https://a.example')}"
    )
    with page.expect_popup() as opened:
        page.get_by_role("link").click()
    expect(opened.value.get_by_text("Your identifier W123")).to_be_visible()
