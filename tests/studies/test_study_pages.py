"""Studies in a real browser, for the instructor and for participants."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from eigenwalker.studies.definition import write_definition
from eigenwalker.studies.templates import template
from tests.pages.test_visit import RATINGS, SET_HIDDEN
from tests.support.pages import BLOCK_STORAGE, assert_usable, click
from tests.support.researchers import PASSWORD, Account
from tests.support.studies import STUDIES, make_study, simulate_class
from tests.support.visits import MOOD, Visit

SHORT = {"views": [0], "walkers_each": 3}


@pytest.fixture(scope="module")
def account(server):
    return Account(server.settings)


@pytest.fixture
def platform():
    """Another site, on loopback, which frames whatever address follows its question mark."""

    class Framing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe width=900 height=800 src="{self.path.partition("?")[2]}">'.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Framing) as site:
        threading.Thread(target=site.serve_forever).start()
        yield f"http://localhost:{site.server_port}"
        site.shutdown()


def rate(page, *values):
    for value in values:
        expect(page.locator("#interlude")).to_be_hidden()
        expect(page.locator("#buttons")).to_have_attribute("data-state", "asking")
        page.locator("#buttons button").nth(value - 1).press("Enter")


def progress(server, account, code):
    return server.client.get(f"{STUDIES}/{code}/live", headers=account.headers).json()["progress"]


def test_an_instructor_goes_from_signing_in_to_a_live_class_axis(page, server, account):
    page.goto(f"{server.url}/research/studies")
    assert_usable(page)
    page.get_by_label("Name").fill(account.name)
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")
    expect(page.get_by_role("heading", name="Studies")).to_be_visible()
    assert_usable(page)
    page.get_by_role("link", name="Sex: female or male? Three").click()
    click(page, "Make the study")

    code = page.locator("#code").inner_text()
    expect(page.locator("#no-axis")).to_be_visible()
    # The last person differs on some walkers only: on all, their group's means would be equal.
    simulate_class(server.settings, code, lambda who, _, trial: 1 + trial.walker % (2 + who // 5) % 2, 6)
    expect(page.locator("#finished")).to_have_text("6")
    expect(page.get_by_role("slider")).to_be_visible()
    expect(page.locator("#people-errors rect")).to_have_count(9)
    page.get_by_label("The trait or group").select_option(index=2)
    expect(page.locator("#misses")).to_contain_text("structure only")
    assert page.get_by_role("img", name="QR code").evaluate("image => image.naturalWidth") > 0
    assert_usable(page)

    click(page, "Close the study")
    expect(page.locator("#closed")).to_be_visible()
    click(page, "Delete the study", "Delete for good")
    expect(page).to_have_url(f"{server.url}/research/studies")
    assert server.client.get(f"/join/{code}").status_code == 404


def test_the_form_stores_each_field_and_then_shows_a_frozen_design(page, server, account):
    account.sign_in(page, server.url).goto(f"{server.url}/research/studies/new")
    for section in ("Trials", "Display", "Questionnaire", "Online recruitment"):
        page.locator("summary", has_text=section).click()
    click(page, "Add a scale")
    for label, text in (("Trait", "Age"), ("Low end", "young"), ("High end", "old")):
        page.get_by_label(label).last.fill(text)
    typed = {
        "Views, in": "90°; -30",
        "Display time, in": "",
        "Steps on": "7",
        "Practice": "2",
        "Redirect at": "ftp://a",
    }
    for label, text in typed.items():
        page.get_by_label(label).fill(text)
    for label in ("Inverted", "Country"):
        page.get_by_label(label).check()
    click(page, "Make the study")
    expect(page.get_by_role("alert")).to_contain_text("https://")
    expect(page.get_by_label("Redirect at")).to_be_focused()
    assert_usable(page)
    page.get_by_label("Redirect at").fill("")
    click(page, "Make the study")

    code = page.locator("#code").inner_text()
    simulate_class(server.settings, code, lambda *_: 1, 1)
    page.get_by_role("link", name="Edit", exact=True).click()
    expect(page.get_by_label("Steps on")).to_be_disabled()
    page.get_by_label("Title").fill("<b>Week 2</b>")
    click(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Week 2</b>")
    expected = template("mood").changed(
        title="<b>Week 2</b>",
        scales=[MOOD, {"attribute": "Age", "low_label": "young", "high_label": "old"}],
        views=[90, -30],
        display_s=None,
        steps=7,
        practice_trials=2,
        conditions=["full", "inverted"],
        demographics=["country"],
    )
    stored = server.client.get(f"{STUDIES}/{code}", headers=account.headers).json()
    assert stored == expected.model_dump(mode="json")


def test_a_study_from_a_file_is_shared_pooled_and_copied_and_a_participant_erased(page, server, account):
    colleague = Account(server.settings)
    account.sign_in(page, server.url).goto(f"{server.url}/research/studies")
    for content in (b'{"title": "From a file", "steps": 1}', write_definition(template("calm"))):
        file = {"name": "study.json", "mimeType": "application/json", "buffer": content}
        page.get_by_label("From a study file").set_input_files(file)
        expect(page.get_by_role("alert").filter(has_text="steps").or_(page.locator("#code"))).to_be_visible()
    code = page.locator("#code").inner_text()
    simulate_class(server.settings, code, lambda *_: 1, 1, participant="P7")
    expect(page.locator("#joined")).to_have_text("1")
    page.get_by_label("identifier").fill("P7")
    click(page, "Erase…")
    click(page, "Erase for good")
    expect(page.locator("#joined")).to_have_text("0")

    page.get_by_label(colleague.name).check()
    page.get_by_label("common pool").check()
    for said in (f"Shared with {colleague.name}.", "now in the common pool"):
        expect(page.get_by_text(said)).to_be_visible()
    listed = server.client.get(STUDIES, headers=colleague.headers).json()["studies"]
    assert [study["joins_pool"] for study in listed if study["code"] == code] == [True]
    page.get_by_label("Link for").select_option("SONA")
    expect(page.get_by_label("The study's link")).to_have_value(
        f"{server.url}/join/{code}?survey_code=%SURVEY_CODE%"
    )
    click(page, "Copy the study")
    expect(page.get_by_label("Title")).to_have_value("Calm: nervous or relaxed? (copy)")


def test_a_participant_gets_the_code_only_once_the_server_has_every_rating(page, server, account):
    code = make_study(
        server.client, account, views=[0, 90], walkers_each=3, practice_trials=1, completion_code="K9"
    )
    page.goto(f"{server.url}/join")
    page.get_by_label("code").fill(f"{code[:3]} {code[3:]}".lower())
    click(page, "Go on")
    expect(page.get_by_text("voluntary")).to_be_visible()
    assert_usable(page)
    assert progress(server, account, code)["answered"] == []
    click(page, "I agree")
    expect(page.locator("#interlude")).to_contain_text("first impression")
    assert_usable(page)
    for heading, values in (("That was the practice", [1]), ("Time for a short break", [2, 3, 4])):
        click(page, "Go on")
        rate(page, *values)
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
    click(page, "Go on")
    page.route(RATINGS, lambda route: route.abort())
    rate(page, 5, 6, 1)
    expect(page.locator("#trouble")).to_contain_text("safe in this browser")
    assert "/rate/" in page.url
    page.unroute(RATINGS)
    expect(page.get_by_label("Your completion code")).to_have_value("K9")
    assert progress(server, account, code)["answered"] == [7]
    assert_usable(page)


def test_a_returning_participant_continues_and_is_sent_back_with_their_identifier(
    page, server, account, platform
):
    onward = f"{platform}/credit?survey_code="
    code = make_study(server.client, account, **SHORT, redirect_url=onward + "XXXX")
    page.goto(f"{server.url}/join/{code}?survey_code=71")
    click(page, "I agree", "Go on")
    rate(page, 2)
    expect(page.locator("#saving")).to_have_text("All saved")

    later = page.context.new_page()
    later.goto(f"{server.url}/join/{code}?survey_code=72")
    expect(later.get_by_role("button", name="I agree")).to_be_visible()
    later.goto(f"{server.url}/join/{code}?survey_code=71")
    click(later, "Continue with")
    expect(later.get_by_role("heading", name="Welcome back")).to_be_visible()
    click(later, "Go on")
    rate(later, 3, 4)
    expect(later).to_have_url(onward + "71")
    assert progress(server, account, code)["answered"] == [3]

    page.clock.install()
    page.goto(f"{server.url}/join/{code}?survey_code=71")
    click(page, "Continue with")
    expect(page.get_by_role("link", name="Confirm again")).to_be_visible()
    page.clock.run_for(60_000)
    click(page, "Delete my answers")
    expect(page.get_by_text("stays on its payment list")).to_be_visible()
    click(page, "Delete for good")
    expect(page.locator("#deleted")).to_be_visible()


def test_an_identifier_outlasts_a_mistyped_code_and_an_early_press(page, server, account):
    code = make_study(server.client, account, **SHORT, redirect_url="https://example.org/?id={participant}")
    page.goto(f"{server.url}/join/{code}")
    expect(page.get_by_text("cannot be given credit")).to_be_visible()
    page.route("**/studies/join.js", lambda route: route.abort(), times=1)
    page.goto(f"{server.url}/join/WRONG?survey_code=4711")
    page.get_by_label("code").fill(code)
    click(page, "Go on")
    expect(page.get_by_role("button", name="I agree")).to_be_disabled()
    page.locator("#start").evaluate("form => form.submit()")
    page.reload()
    expect(page.get_by_text("Your identifier 4711")).to_be_visible()
    Visit(server.client, study=code, consent=True, participant="4711")
    page.reload()
    expect(page.get_by_text("already been started with your identifier")).to_be_visible()


def test_a_study_works_in_another_sites_frame_without_cookies_or_storage(page, server, account, platform):
    code = make_study(server.client, account, **SHORT, completion_code="K9")
    page.add_init_script(BLOCK_STORAGE)
    page.goto(f"{platform}/?{server.url}/join/{code}?workerId=W1&assignmentId=A1")
    frame = page.frame_locator("iframe")
    click(frame, "I agree", "Go on")
    rate(frame, 1)
    expect(frame.locator("#saving")).to_have_text("All saved")
    page.frames[1].evaluate("location.reload()")
    click(frame, "Go on")
    rate(frame, 2, 3)
    expect(frame.get_by_label("Your completion code")).to_have_value("K9")
    assert page.context.cookies() == []
    listed = server.client.get(f"{STUDIES}/{code}/identifiers", headers=account.headers).text
    assert re.search(r"W1,,A1,.*,3,3,true", listed, re.IGNORECASE)


def test_the_display_time_runs_only_while_the_page_is_visible(page, server, account):
    code = make_study(server.client, account, **SHORT, display_s=100, answers_after_display=True)
    page.clock.install()
    page.goto(f"{server.url}/join/{code}")
    click(page, "I agree", "Go on")
    expect(page.locator("#buttons")).to_have_attribute("data-state", "asking")
    page.evaluate(SET_HIDDEN, True)
    page.clock.fast_forward(600_000)
    page.evaluate(SET_HIDDEN, False)
    expect(page.get_by_role("button", name="happy")).to_be_disabled()
    page.clock.fast_forward(100_000)
    expect(page.locator("#stage-note")).to_have_text("Give your answer.")
    expect(page.get_by_role("button", name="happy")).to_be_enabled()


def test_a_preview_runs_to_the_end_and_stores_nothing(page, server, account):
    code = make_study(
        server.client, account, "own", **SHORT, conditions=["full", "scrambled"], completion_code="K9"
    )
    methods = set()
    page.on("request", lambda request: methods.add(request.method))
    account.sign_in(page, server.url).goto(f"{server.url}/research/studies/{code}/preview")
    for label, text in (("Trait", "Haste"), ("One end", "slow"), ("The other end", "fast")):
        page.get_by_label(label).fill(text)
    page.get_by_label("group to preview").select_option("scrambled")
    click(page, "I agree", "Go on")
    expect(page.locator("#attribute")).to_have_text("Haste")
    assert_usable(page)
    rate(page, 1, 2, 3)
    expect(page.get_by_label("Your completion code")).to_have_value("K9")
    assert (methods, progress(server, account, code)["answered"]) == ({"GET"}, [])


def test_the_home_and_account_pages_are_usable_and_a_token_is_shown_once(page, server, account):
    account.sign_in(page, server.url).goto(f"{server.url}/research")
    assert_usable(page)
    page.goto(f"{server.url}/research/account")
    page.get_by_label("What is it for?").fill("Script")
    click(page, "Make a token")
    token = page.get_by_label("Your new token").input_value()
    assert_usable(page)
    headers = {"Authorization": f"Bearer {token}"}
    assert server.client.get(STUDIES, headers=headers).status_code == 200
    click(page, "Revoke Script")
    expect(page.get_by_label("Your new token")).to_have_count(0)
    assert server.client.get(STUDIES, headers=headers).status_code == 401


def test_joining_again_after_a_lost_reply_is_not_a_repeat(page, server, account):
    code = make_study(server.client, account, **SHORT)
    page.goto(f"{server.url}/join/{code}?PROLIFIC_PID=abc")
    page.route("**/api/v1/sessions", lambda route: (route.fetch(), route.abort()), times=1)
    click(page, "I agree")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.reload()
    click(page, "I agree", "Go on")
    expect(page.locator("#pass")).to_have_text("from the front")
    rate(page, 1, 2, 3)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert progress(server, account, code)["answered"] == [3]
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes('joining'))") == []


def test_the_result_leads_back_to_the_completion_code(page, server, account):
    code = make_study(server.client, account, views=[0], walkers_each=20, completion_code="C0FFEE")
    visit = Visit(server.client, study=code, consent=True).rate([1, 3, 6, 4] * 5)
    page.goto(f"{server.url}/rate/{visit.id}#token={visit.token}")
    click(page, "See the axis")
    page.get_by_role("link", name="Back to the study").click()
    expect(page.get_by_label("Your completion code")).to_have_value("C0FFEE")


def test_the_owner_excludes_and_erases_from_the_list_and_the_projector_fits(page, server, account):
    code = make_study(server.client, account, "sex")
    simulate_class(server.settings, code, lambda _, __, trial: 1 + trial.walker % 2, 5)
    Visit(server.client, study=code, consent=True, participant="<b>secret").rate([1])
    page.set_viewport_size({"width": 1024, "height": 768})
    account.sign_in(page, server.url).goto(f"{server.url}/research/studies/{code}")
    expect(page.get_by_role("slider")).to_be_visible()
    assert "secret" not in page.content()
    page.locator("#participants summary").click()
    row = page.locator("#participants tr", has_text="<b>secret")
    row.get_by_role("button", name="Exclude").click()
    page.get_by_label("Reason").fill("Asleep")
    page.get_by_label("Reason").press("Enter")
    expect(row).to_contain_text("Excluded: Asleep")
    expect(page.locator("#joined")).to_have_text("5")
    assert_usable(page)
    row.get_by_role("button", name="Include").click()
    expect(page.locator("#joined")).to_have_text("6")

    page.set_viewport_size({"width": 1024, "height": 768})
    click(page, "Full screen")
    projected = page.locator("#live:fullscreen")
    expect(projected).not_to_contain_text("secret")
    assert projected.evaluate("view => [view.scrollWidth, view.scrollHeight]") == [1024, 768]
    click(page, "Hide results")
    expect(page.get_by_role("slider")).to_be_hidden()
    assert projected.evaluate("view => [view.scrollWidth, view.scrollHeight]") == [1024, 768]
    page.reload()
    expect(page.get_by_role("button", name="Hide results")).to_have_attribute("aria-pressed", "true")

    page.locator("#participants summary").click()
    for choice, joined in (("Keep them", "6"), ("Erase them", "5")):
        row.get_by_role("button", name="Erase").click()
        page.locator("#erase-one").get_by_role("button", name=choice).click()
        expect(page.locator("#joined")).to_have_text(joined)
