"""One visit and one study in the engines of Firefox and Safari."""

import pytest

from tests.support.other_browsers import firefox, webkit
from tests.support.researchers import Account
from tests.support.studies import make_study

READY = """const find = (id) => document.getElementById(id);
return find("count").textContent.startsWith(arguments[0]) && find("buttons").dataset.state === "asking"
  && !find("stage-note").textContent"""
HAS_DOTS = """
const canvas = [...document.querySelectorAll("canvas")].find((each) => each.getClientRects().length);
const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
return data.filter((value, i) => i % 4 === 0 && value > 200).length > 50"""


def rate(browser, values):
    for done, value in enumerate(values):
        browser.until(READY, f"{done} of")
        if done == 0:
            browser.until(HAS_DOTS)
        browser.press(str(value))


@pytest.mark.parametrize("start", [firefox, webkit])
def test_a_visit_and_a_study(start, server, tmp_path):
    account = Account(server.settings)
    code = make_study(
        server.client, account, views=[0], walkers_each=3, practice_trials=0, completion_code="K9"
    )
    with start(tmp_path) as browser:
        browser.open(server.url)
        browser.click("Mood")
        browser.click("Start rating")
        rate(browser, [1 + trial % 6 for trial in range(20)])
        browser.click("Finish")
        browser.click("Show it now")
        browser.see("input[type=range]")
        browser.until(HAS_DOTS)
        session = browser.evaluate("return location.pathname").rpartition("/")[2]
        assert server.client.get(f"/api/v1/sessions/{session}/axis").json()["n_ratings"] == 20

        browser.open(f"{server.url}/join/{code}")
        browser.click("I agree")
        browser.click("Go on")
        rate(browser, [2, 5, 3])
        browser.see("input", "K9")
    exported = server.client.get(
        f"/api/v1/research/exports/ratings?format=json&study={code}", headers=account.headers
    )
    assert [row["value"] for row in exported.json()] == [2, 5, 3]
