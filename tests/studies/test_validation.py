"""Validation studies, from the button to the estimate."""

import html
import json
import re
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import stats

from eigenwalker.gait.sliders import named_axis
from eigenwalker.gait.walker import body_size
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sets.changes import add_set
from eigenwalker.stats.trends import fit_psychometric, mean_of, slopes
from tests.support.checks import Observer, walker_of
from tests.support.databases import on_sqlite
from tests.support.pages import assert_usable, click
from tests.support.raters import BY_BOUNCE, add_session
from tests.support.researchers import Account
from tests.support.studies import STUDIES
from tests.support.visits import Visit

SPEED = f"attribute/{built_in().digest}?attribute=speed"


def offered(client, owner, path):
    """The study that the form would make."""
    reply = client.get(f"/research/validate/{path}", headers=owner.headers)
    assert reply.status_code == 200, reply.text
    return json.loads(re.search(r'id="page-data"[^>]*>(.*?)</script>', reply.text, re.S)[1])["definition"]


def make(client, owner, study):
    reply = client.post(STUDIES, json=study, headers=owner.headers)
    assert reply.status_code == 201, reply.text
    return reply.json()["code"]


def table(client, owner, code, name):
    return client.get(f"{STUDIES}/{code}/results/{name}?format=json", headers=owner.headers).json()


def test_a_traits_held_axis_is_frozen_and_its_morphs_are_exported_but_never_pooled(client, owner, database):
    raters = [add_session(database, BY_BOUNCE) for _ in range(2)]
    study = offered(client, owner, "trait/Mood?hold=size") | {"repeats": 1, "practice_trials": 2}
    study["questions"] = [{"name": "hand", "kind": "text", "text": "Which hand?"}]
    assert "Held: Size" in study["axis"]["origin"]
    step, code = np.array(study["axis"]["step"]), make(client, owner, study)
    for rater in raters:
        client.delete(
            f"/api/v1/sessions/{rater.public_id}", headers={"Authorization": f"Bearer {rater.token}"}
        )
    kept = client.get(f"{STUDIES}/{code}", headers=owner.headers).json()
    assert kept | {name: study[name] for name in ("set", "questions")} == study
    assert kept == client.get(f"{STUDIES}/{make(client, owner, kept)}", headers=owner.headers).json()

    visit = Visit(client, study=code, consent=True).rate([1 + trial % 6 for trial in range(22)])
    asked = next(part["part"] for part in visit.started["parts"] if part["task"] == "questions")
    assert visit.put(f"0?part={asked}", {"q_hand": "left"}).status_code == 204
    (person,) = table(client, owner, code, "participants")
    assert (person["analysed"], person["q_hand"], type(person["slope"])) == (True, "left", float)
    Visit(client, study=code, consent=False).rate([1])
    assert (visit.get("/completion").status_code, visit.put(0, 7).status_code) == (200, 422)
    rows = table(client, owner, code, "trials")
    assert sorted((row["carrier"], row["alpha"]) for row in rows[2:]) == sorted(
        (carrier, alpha) for carrier in study["carriers"] for alpha in study["alphas"]
    )
    walkers = dict(
        zip(built_in().ids, built_in().coefficients, strict=True), average=built_in().coefficients.mean(0)
    )
    for trial, row in zip(visit.trials, rows, strict=True):
        path = visit.started["clips"].format(walker=trial["walker"])
        shown, carrier = walker_of(client.get(path, headers=visit.headers).json()), walkers[row["carrier"]]
        assert shown == pytest.approx(carrier + row["alpha"] * step, abs=0.1)
        assert body_size(shown) == pytest.approx(body_size(carrier), rel=0.02)
    assert client.get(path).status_code == 401
    assert visit.get(f"/walkers/{built_in().ids[0]}/frames").status_code == 404
    assert (
        client.get("/api/v1/research/traits", params={"study": code}, headers=owner.headers).text.count(
            "Mood"
        )
        == 0
    )


@on_sqlite
def test_a_factor_has_the_button_and_a_private_sets_morphs_stay_private(client, owner, database, settings):
    for trait in ("Mood", "Energy", "Pride"):
        for rater in np.random.default_rng(len(trait)).normal(BY_BOUNCE, 0.7, (5, len(BY_BOUNCE))):
            add_session(database, rater.round().clip(1, 6), (trait, "low", "high"))
    page = client.get("/research/factors", headers=owner.headers).text
    link = html.unescape(re.search(r'href="/research/validate/(factor/1[^"]*)"', page)[1])
    factors = client.get(f"/api/v1/research/factors?{link.partition('?')[2]}", headers=owner.headers).json()
    study = offered(client, owner, link)
    assert study["axis"]["step"] == pytest.approx(factors["factors"][0]["step_coefficients"])
    assert make(client, owner, study)

    walkers = [replace(each, id=f"patient_{n}") for n, each in enumerate(built_in().walkers[:12])]
    private, stranger = WalkerSet(tuple(walkers)), Account(settings)
    with database.write() as connection:
        add_set(connection, "Clinic", owner.id, private, dict.fromkeys(private.ids, "Real Name"), b"")
    path = f"attribute/{private.digest}?attribute=size&condition=structure_only&task=choice"
    study = offered(client, owner, path)
    code = make(client, owner, study)
    visit = Visit(client, study=code)
    walker = visit.trials[0]["left"]
    clip, preview = visit.started["clips"].format(walker=walker), f"/research/studies/{code}/preview/clip"
    assert client.get(clip, headers=visit.headers).status_code == 200
    assert "patient_" not in visit.get().text and "alpha" not in visit.get().text
    refused = [
        client.get(clip, headers=Visit(client).headers),
        client.get(f"/research/validate/{path}", headers=stranger.headers),
        client.get(f"{preview}?condition=full&walker={walker}", headers=stranger.headers),
        client.post(STUDIES, json=study, headers=stranger.headers),
    ]
    assert {reply.status_code for reply in refused} <= {403, 404}


@on_sqlite
def test_what_cannot_be_shown_is_refused_by_its_field(client, owner):
    study = offered(client, owner, SPEED)
    assert study["axis"]["step"] == named_axis(built_in(), "speed").step.tolist()
    for field, changes in [
        ("alphas", {"alphas": [0, -6]}),
        ("alphas", {"alphas": "0,5 1"}),
        ("alphas", {"alphas": [1]}),
        ("alphas", {"task": "choice", "alphas": [0, 1]}),
        ("carriers", {"carriers": ["nobody"]}),
        ("set", {"axis": study["axis"] | {"set": "other"}}),
        ("axis", {"axis": study["axis"] | {"step": [1, 2]}}),
        ("shows_result", {"shows_result": True}),
        ("blind_check", {"blind_check": True}),
    ]:
        reply = client.post(STUDIES, json=study | changes, headers=owner.headers)
        assert (reply.status_code, reply.json()["field"].split(".")[0]) == (422, field)
    code = make(client, owner, study | {"alphas": "−1, 0 ; 0.5"})
    assert client.get(f"{STUDIES}/{code}", headers=owner.headers).json()["alphas"] == [-1, 0, 0.5]


@on_sqlite
@pytest.mark.parametrize(("task", "known"), [("morph", 0.6), ("choice", 0.7)])
def test_a_known_slope_or_threshold_is_recovered_and_random_answers_give_nothing(client, owner, task, known):
    study = offered(client, owner, f"{SPEED}&task={task}") | {"carriers": ["average"], "repeats": 3}
    rng = np.random.default_rng(0)

    def estimate(effect):
        observer, code = Observer(study, effect, rng), make(client, owner, study)
        for _ in range(10):
            observer.take_part(Visit(client, study=code, consent=True))
        Visit(client, study=code, consent=True)
        return table(client, owner, code, "estimate")[0]

    found, chance = estimate(known), estimate(None)
    assert found["n_participants"] == 10
    assert known / 2 < found["ci_low"] < known < found["ci_high"] < 2 * known
    assert chance["estimate"] is None if task == "choice" else chance["ci_low"] < 0 < chance["ci_high"]


def test_the_estimates_agree_with_scipy_and_with_an_exact_curve():
    rng, levels = np.random.default_rng(0), np.array([0.2, 0.5, 1, 2])
    means = rng.normal(levels, size=(9, 4))
    each = [stats.linregress(levels, own).slope for own in means]
    assert mean_of(slopes(levels, means))[1:] == pytest.approx(
        stats.ttest_1samp(each, 0).confidence_interval()
    )
    exact = 0.05 + 0.9 * stats.norm.cdf(levels, scale=0.8)
    curve, _ = fit_psychometric(levels, np.tile(exact, (3, 1)))
    assert (1 / curve.sensitivity, curve.lapses) == pytest.approx(
        (0.8 * stats.norm.ppf(7 / 9), 0.1), abs=1e-3
    )


@pytest.mark.parametrize(
    ("chip", "keys"), [("Rated one by one", "123456"), ("Chosen in pairs", ["ArrowLeft"])]
)
def test_the_button_leads_to_a_study_that_runs_and_is_plotted(page, new_page, server, chip, keys):
    owner = Account(server.settings)
    owner.sign_in(page, server.url).goto(f"{server.url}/research/sets/{built_in().digest}")
    page.get_by_role("link", name="Validate this axis").click()
    page.get_by_role("link", name=chip).click()
    page.get_by_label("Values of α").fill("0.5, 1")
    for box in page.locator("[name=carriers]:checked").element_handles()[1:]:
        box.uncheck()
    assert_usable(page)
    click(page, "Make the study")
    expect(page.locator("#finding")).to_contain_text("once 3 participants have finished")
    code = page.url.rpartition("/")[2]
    study = server.client.get(f"{STUDIES}/{code}", headers=owner.headers).json()
    observer = Observer(study, 0.7, np.random.default_rng(0))
    for _ in range(2):
        observer.take_part(Visit(server.client, study=code, consent=True))

    visit, phone = Visit(server.client, study=code, consent=True), new_page()
    for browser, address in [
        (phone, f"/rate/{visit.id}#token={visit.token}"),
        (page, f"/research/studies/{code}/preview/rate"),
    ]:
        browser.goto(server.url + address)
        click(browser, "Go on")
        for trial in range(4):
            expect(browser.locator("#count")).to_have_text(f"{trial} of 4 answered")
            expect(browser.locator("[data-state=asking]")).to_be_visible()
            browser.keyboard.press(keys[trial % len(keys)])
        expect(browser.get_by_role("heading", name="Thank you")).to_be_visible()
    page.goto(f"{server.url}/research/studies/{code}")
    expect(page.locator("#finding img")).not_to_have_js_property("naturalWidth", 0)
    assert_usable(page)
