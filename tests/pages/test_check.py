"""The blind check in a browser."""

from playwright.sync_api import expect

from eigenwalker.installation import open_installation
from eigenwalker.sessions.store import own_session
from tests.pages.test_visit import open_visit
from tests.service.test_check import bounces, rated
from tests.support.pages import PHONE, assert_usable, click
from tests.support.researchers import Account
from tests.support.studies import make_study
from tests.support.visits import Visit


def high_sides(server, visit):
    with open_installation(server.settings) as database, database.read() as connection:
        return [
            trial.shown["high_side"]
            for trial in own_session(connection, visit.id, visit.token).part(1).trials
        ]


def pair_is_shown(page, number):
    expect(page.locator("#pair-place")).to_contain_text(f"Pair {number + 1} ")
    expect(page.locator("#pair")).to_have_attribute("data-state", "asking")


def press_sides(page, sides, first=0):
    for number, side in enumerate(sides, first):
        pair_is_shown(page, number)
        page.keyboard.press(f"Arrow{side.title()}")


def missing(sides):
    return [{"left": "right", "right": "left"}[side] for side in sides]


def test_a_check_goes_on_offline_after_a_reload_and_on_a_phone_and_ends_in_the_reveal(page, new_page, server):
    visit = rated(server.client)
    open_visit(page, server, visit)
    click(page, "Finish")
    assert_usable(page)
    click(page, "Test my axis")
    pair_is_shown(page, 0)
    assert_usable(page)
    sides = high_sides(server, visit)
    page.context.set_offline(True)
    press_sides(page, sides[:1])
    expect(page.locator("#trouble")).to_contain_text("safe")
    page.context.set_offline(False)
    press_sides(page, sides[1:2], first=1)
    page.reload()
    pair_is_shown(page, 2)

    phone = new_page(viewport=PHONE, has_touch=True, is_mobile=True)
    phone.goto(f"{server.url}/rate/{visit.id}#token={visit.token}")
    pair_is_shown(phone, 2)
    left, right = (phone.get_by_role("button", name=f"The {side} one") for side in ("left", "right"))
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    phone.get_by_role("button", name=f"The {sides[2]} one").tap()
    pair_is_shown(phone, 3)
    press_sides(page, missing(sides[2:3]), first=2)  # Too late: the phone's choice stands.
    press_sides(page, sides[3:7], first=3)
    expect(page.get_by_text("Your axis predicted 7 of your 7 choices.")).to_be_visible()
    expect(page.locator("#check-meaning")).to_contain_text("The test was blind")
    assert_usable(page)
    page.go_back()
    expect(page.locator("#buttons")).to_be_visible()


def test_a_check_after_a_look_is_not_called_blind_and_a_failed_one_leads_back_to_rating(page, server):
    visit = rated(server.client)
    open_visit(page, server, visit)
    click(page, "Finish", "Show it now")
    page.get_by_role("link", name="Test my axis").click()
    pair_is_shown(page, 0)
    sides = high_sides(server, visit)
    click(page, "Stop and show my axis")
    page.get_by_role("link", name="Rate more walkers").click()
    click(page, "Finish")
    expect(page.get_by_text("will not be blind")).to_be_visible()
    click(page, "Test my axis")
    press_sides(page, missing(sides[:3]))
    expect(page.get_by_text("Your axis predicted 0 of your 3 choices.")).to_be_visible()
    page.get_by_role("link", name="Rate more walkers").click()
    click(page, "Finish")
    expect(page.locator("#check-meaning")).to_contain_text("does not show that the axis is wrong")


def test_a_study_runs_the_check_before_its_last_page(page, server):
    design = {"views": [0], "walkers_each": 20, "practice_trials": 0, "blind_check": True}
    code = make_study(server.client, Account(server.settings), **design)
    visit, alike = Visit(server.client, study=code), Visit(server.client, study=code).rate([3] * 20)
    page.goto(f"{server.url}/rate/{visit.rate(bounces(visit)).id}#token={visit.token}")
    click(page, "Go on")
    press_sides(page, high_sides(server, visit)[:7])
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    page.goto(
        f"{server.url}/rate/{alike.id}#token={alike.token}"
    )  # Without an axis there is nothing to check.
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
