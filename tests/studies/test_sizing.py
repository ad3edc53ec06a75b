import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.databases import on_sqlite
from tests.support.pages import assert_usable
from tests.support.researchers import Account
from tests.support.studies import STUDIES, make_study, simulate_class


@pytest.fixture
def plan(client, owner):
    return lambda code, **aims: client.get(f"{STUDIES}/{code}/plan", params=aims, headers=owner.headers)


@on_sqlite
def test_the_plan_follows_the_design(client, owner, plan):
    design = {
        "views": [0, 90],
        "walkers_each": 10,
        "practice_trials": 0,
        "conditions": ["full", "size_normalised"],
    }
    found = plan(make_study(client, owner, **design), agreement=0.25, seconds=5.5).json()
    # 12 raters a walker, of whom each sees a quarter of the walkers, in two conditions.
    assert (found["for_reliability"], found["n_trials"], found["minutes"]) == (96, 20, 3)
    assert plan(make_study(client, owner, "form-images")).json()["for_reliability"] is None


def test_a_pilot_gives_the_agreement_to_those_who_may_see_it(client, settings, owner, plan):
    code, pilot = (make_study(client, owner, views=[0]) for _ in range(2))
    assert plan(code, pilot=pilot).status_code == 409
    rng = np.random.default_rng(0)
    simulate_class(settings, pilot, lambda person, session, trial: 2 + trial.walker % 2 + rng.integers(3), 12)
    agreement = client.get(f"{STUDIES}/{pilot}/live", headers=owner.headers).json()["result"]["agreement"]
    found = plan(code, pilot=pilot).json()
    assert found["for_reliability"] == plan(code, agreement=agreement["icc_2_1"]).json()["for_reliability"]
    assert f"{agreement['icc_2_1']:.2f}" in found["sentences"][2]
    assert plan(code, pilot=make_study(client, Account(settings))).status_code == 404
    assert [
        plan(code, **aims).status_code for aims in ({"power": 1}, {"pilot": pilot, "agreement": 0.3})
    ] == [422] * 2


def test_the_studys_page_plans(new_page, server):
    account = Account(server.settings)
    page = account.sign_in(new_page(), server.url)
    study = page.request.post(
        f"{server.url}{STUDIES}", data={"title": "Plan"}, headers=account.headers
    ).json()
    page.goto(f"{server.url}/research/studies/{study['code']}")
    page.get_by_label("Assumed ICC(2,1)").fill("0.25")
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator("#plan")).to_contain_text("A reliability of 0.8 needs 12")
    assert_usable(page)
