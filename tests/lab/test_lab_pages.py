import re

import pytest
from playwright.sync_api import expect

from eigenwalker.form.results import Run
from eigenwalker.installation import open_installation
from eigenwalker.tasks.registry import task_of
from tests.support.lab import FormVisit, form_study, read_study, store_runs
from tests.support.pages import PHONE, assert_usable, calibrate
from tests.support.researchers import Account

PICTURE = "document.querySelector('.lab-patches').toDataURL()"
HIDE_AT_ONSET = """() => new MutationObserver((_, observer) => {
  observer.disconnect();
  const set = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  set(true);
  setTimeout(set, 50, false);
}).observe(document.querySelector("#cross"), { attributeFilter: ["hidden"] })"""


def test_the_demonstration_follows_the_slider_and_warns_before_noise(new_page, server):
    page = new_page(reduced_motion="reduce", viewport=PHONE)
    page.goto(f"{server.url}/lab")
    expect(page.locator("#by-orientation")).to_have_text("Walks right")
    expect(page.locator("#pause")).to_have_text("Play")
    for part in (
        page.locator("#stage"),
        page.get_by_label("Reveal"),
        page.get_by_text("How their stripes lie"),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
    size = page.locator(".lab-patches").bounding_box()["width"]
    page.get_by_label("A crowd").click()
    assert page.locator(".lab-patches").bounding_box()["width"] == size
    coarse = page.evaluate(PICTURE)
    page.get_by_label("Spatial frequency").press("End")
    expect(page.get_by_text("2 cycles a degree")).to_be_visible()
    assert page.evaluate(PICTURE) != coarse

    page.get_by_label("Noise").click()
    page.get_by_role("button", name="Leave it off").click()
    expect(page.get_by_label("Nothing")).to_be_checked()
    expect(page.locator(".lab-surround")).to_have_count(0)
    page.get_by_label("Noise").click()
    page.get_by_role("button", name="Show the noise").click()
    expect(page.locator(".lab-surround")).to_be_visible()
    assert_usable(page)


def stored(server, study):
    with open_installation(server.settings) as database:
        return read_study(database, study).participants[0]


def test_a_participant_calibrates_resumes_in_the_staircase_and_is_warned_of_flicker(page, server):
    study = form_study(server.settings, "surround", stimuli="square")
    visit = FormVisit(server.client, study).rate([1] * 34)
    page.goto(f"{server.url}/lab/run/{visit.id}#token={visit.token}")
    calibrate(page)
    expect(page.get_by_text("34 of 216 trials done")).to_be_visible()
    assert_usable(page)
    page.get_by_role("button", name="Go on").click()
    page.keyboard.press("ArrowRight")  # Too early to count.
    expect(page.locator("#answers")).to_be_visible()
    page.keyboard.press("ArrowLeft")

    page.reload()
    calibrate(page)
    expect(page.get_by_text("35 of 216 trials done")).to_be_visible()
    page.get_by_role("button", name="Go on").click()
    page.get_by_role("button", name="Turns clockwise").click()
    expect(page.get_by_role("heading", name="Time for a break")).to_be_visible()
    expect(page.get_by_text("Flicker warning")).to_be_visible()
    expect(page.locator(".lab-surround")).to_have_count(0)

    person = stored(server, study)
    assert person.run.answers[34:] == (1, 0)
    assert (person.session.device["card_px"], person.session.device["distance_cm"]) == (214, 28.65)
    details = person.answers[35].details
    assert details["pixels_per_deg"] == pytest.approx(12.5, abs=0.01)
    assert details["shown_ms"] >= 990
    assert (details["cropped_patches"], details["cropped_context"]) == (0, 0)


def test_the_end_waits_until_the_server_has_the_last_answer(new_page, server):
    study = form_study(server.settings, "crowd", stimuli="walker", length="classroom")
    visit = FormVisit(server.client, study).rate([1] * 179)
    page = new_page(viewport=PHONE, has_touch=True)
    page.goto(f"{server.url}/lab/run/{visit.id}#token={visit.token}")
    expect(page.get_by_text("This study needs a larger window")).to_be_visible()
    page.set_viewport_size({"width": 800, "height": 520})
    calibrate(page, 57.3)
    expect(page.locator("#misfit")).to_contain_text("no more than 29 cm")
    calibrate(page)
    # The tab is hidden for a moment as the stimulus starts, so the trial must be shown again.
    page.evaluate(HIDE_AT_ONSET)
    page.get_by_role("button", name="Go on").tap()
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    page.get_by_role("button", name="Go on").tap()
    page.context.set_offline(True)
    page.get_by_role("button", name="Walks right").tap()
    expect(page.locator("#trouble")).to_contain_text("safe in this browser")
    assert "/lab/run/" in page.url
    page.context.set_offline(False)
    expect(page).to_have_url(re.compile(f"/done/{visit.id}"))
    assert stored(server, study).run.answers[179:] == (1,)


def test_a_preview_runs_the_practice_and_the_staircase_and_stores_nothing(page, server):
    owner = Account(server.settings)
    study = form_study(server.settings, "images", owner, practice_trials=1, stimuli="walker")
    owner.sign_in(page, server.url).goto(f"{server.url}/research/studies/{study.code}/preview/rate")
    calibrate(page)
    assert_usable(page)
    expect(page.get_by_text("a few easy examples")).to_be_visible()
    page.get_by_role("button", name="Go on").click()
    page.get_by_role("button", name="Walks left").click()
    expect(page.get_by_role("heading", name="That was the practice")).to_be_visible()
    page.get_by_role("button", name="Go on").click()
    with page.expect_response(re.compile("values=[12]$")) as asked:
        page.get_by_role("button", name="Walks right").click()
    assert [trial["number"] for trial in asked.value.json()] == [1]
    with open_installation(server.settings) as database:
        assert not read_study(database, study).participants


def open_dashboard(page, server, experiment, n_people):
    owner = Account(server.settings)
    study = form_study(server.settings, experiment, owner, stimuli="square", length="classroom")
    answers = (0, 1, 1) * 60
    with open_installation(server.settings) as database:
        store_runs(
            database, study, [Run(task_of(study.design).form, "square", s, answers) for s in range(n_people)]
        )
    owner.sign_in(page, server.url).goto(f"{server.url}/research/studies/{study.code}")
    expect(page.get_by_role("heading", name="Staircases")).to_be_visible(timeout=120_000)


def test_the_dashboard_plays_peoples_image_beside_the_models(page, server):
    open_dashboard(page, server, "images", 1)
    expect(page.locator(".lab-strip")).to_have_count(2)
    page.get_by_label("Posture").fill("7")
    expect(page.locator(".lab-strip").first).to_have_css("object-position", "0px 50%")
    page.get_by_label("Threshold").select_option("corrected")
    expect(page.get_by_text("1.65")).to_have_count(0, timeout=120_000)
    assert_usable(page)


def test_the_dashboard_shows_the_fit_and_the_anova(page, server):
    open_dashboard(page, server, "crowd", 2)
    expect(page.get_by_text(re.compile(r"prior 0\.\d{4},\s+RMSE 0\.\d{3}"))).to_be_visible()
    expect(page.get_by_role("row", name="Spatial frequency × context")).to_contain_text("4, 4")
    with page.expect_download(timeout=120_000) as saving:
        page.get_by_role("link", name="CSV: ANOVA").click()
    assert "spatial frequency" in saving.value.path().read_text()
    assert_usable(page)
