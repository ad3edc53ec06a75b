"""What a study's display settings do in a browser, and what is recorded of it."""

import pytest
from playwright.sync_api import expect

from tests.support.pages import PHONE, assert_usable, calibrate
from tests.support.researchers import Account
from tests.support.studies import make_study

# The white pixels' share of the canvas, and their top and bottom in CSS pixels.
LIT = """() => {
  const canvas = document.querySelector("#walker"), { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  const rows = [];
  for (let at = 0; at < data.length; at += 4) if (data[at] > 128) rows.push(Math.floor(at / 4 / width));
  return rows.length && { area: rows.length, height: (rows.at(-1) - rows[0]) / devicePixelRatio };
}"""


def exported(server, owner, code, name):
    path = f"/api/v1/research/exports/{name}?study={code}&format=json"
    return server.client.get(path, headers=owner.headers).json()


def test_the_form_makes_a_calibrated_study_whose_walkers_have_their_visual_angle(new_page, server):
    owner, page = Account(server.settings), new_page(viewport=PHONE)
    owner.sign_in(page, server.url).goto(f"{server.url}/research/studies/new")
    for summary in ("Trials", "Display"):
        page.locator("summary", has_text=summary).click()
    typed = {
        "Own steps": "11",
        "Only these walkers": "cmu-2\ncmu-5\ncmu-6",
        "Views, in": "0",
        "Dot size": "20",
    }
    typed |= {"Least viewing time": "0.5", "Walker's height": "12", "Least window width": "400"}
    for label, text in typed.items():
        page.get_by_label(label).fill(text)
    page.get_by_role("button", name="Make the study").click()
    page.wait_for_url(lambda url: not url.endswith("/new"))
    code = page.url.rsplit("/", 1)[1]

    page.goto(f"{server.url}/join/{code}")
    expect(page.get_by_text("This study needs a larger window")).to_be_visible()
    expect(page.get_by_role("button", name="I agree")).to_have_count(0)
    page.set_viewport_size({"width": 400, "height": 740})
    page.get_by_role("button", name="I agree").click()
    calibrate(page, 200)
    expect(page.locator("#misfit")).to_contain_text("do not fit")
    calibrate(page)
    page.get_by_role("button", name="Go on").click()
    # Twelve degrees are 150 pixels from the floor, so somewhat fewer from the ankles.
    assert 120 < page.wait_for_function(LIT).json_value()["height"] < 165
    for count, key in enumerate("-05"):
        expect(page.locator("#count")).to_have_text(f"{count} of 3 answered")
        expect(page.get_by_role("button", name="11")).to_be_enabled()
        page.keyboard.press(key)
    page.wait_for_url("**/done/**")
    ratings = exported(server, owner, code, "ratings")
    assert [row["value"] for row in ratings] == [11, 10, 5]
    for row in ratings:
        assert row["shown_ms"] >= 500 and row["dropped_frames"] >= 0
        assert (row["walker_deg"], row["walker_px"]) == pytest.approx((12, 150.5), rel=0.005)
    assert exported(server, owner, code, "sessions")[0]["distance_cm"] == 28.65


def test_a_mask_adds_dots_and_eleven_buttons_fit_a_phone(new_page, server):
    owner, page, areas = Account(server.settings), new_page(viewport=PHONE), []
    for dots in (0, 150):
        code = make_study(server.client, owner, steps=11, mask_dots=dots, display_s=None)
        owner.sign_in(page, server.url).goto(f"{server.url}/research/studies/{code}/preview/rate")
        page.get_by_role("button", name="Go on").click()
        areas.append(page.wait_for_function(LIT).json_value()["area"])
    assert areas[1] > 2 * areas[0]
    assert_usable(page)
