"""One session in several tabs and devices, and several sessions in one browser."""

import json

from playwright.sync_api import expect

from tests.pages.test_visit import RATINGS, all_saved, open_visit, press
from tests.support.pages import BLOCK_STORAGE, assert_usable, click
from tests.support.visits import Visit

TWENTY = [1, 3, 6, 4] * 5
# It answers any key with the number of its trial.
COUNTING_TASK = """export const ask = (run, signal) => new Promise((resolve) => {
    addEventListener("keydown", () => resolve({value: run.position + 1}), {signal});
});"""


def store_as_version_0_1(page, server, *visits, **more):
    stored = {
        f"session.{visit.id}": {"id": visit.id, "token": visit.token, "title": f"Trait {at}"}
        | {"study": None, "usedAt": at}
        for at, visit in enumerate(visits)
    }
    page.goto(f"{server.url}/healthz")
    items = {f"eigenwalker.{key}": json.dumps(value) for key, value in (stored | more).items()}
    page.evaluate("items => void Object.assign(localStorage, items)", items)


def test_a_stale_tab_replaces_nothing_and_catches_up(page, server):
    visit = Visit(server.client).rate([1, 1])
    open_visit(page, server, visit)
    page.route(RATINGS, lambda route: route.abort())
    press(page, "Backspace", 2, 2, 2, 2)
    visit.rate([1, 6, 6, 6])
    page.unroute(RATINGS)
    expect(page.locator("#trouble")).to_contain_text("caught up")
    all_saved(page)
    assert visit.stored() == {0: 1, 1: 6, 2: 6, 3: 6, 4: 2}

    visit.rate([5] * 8)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.locator("#count")).to_have_text("8 of 20 rated")
    press(page, "Backspace", 3)
    all_saved(page)
    assert list(visit.stored().values()) == [5] * 7 + [3]


def test_two_tabs_without_a_network_share_their_place(page, server):
    visit = Visit(server.client)
    other = page.context.new_page()
    page.context.route(RATINGS, lambda route: route.abort())
    for tab in (page, other):
        open_visit(tab, server, visit)
    press(page, 1, 2)
    expect(other.locator("#count")).to_have_text("2 of 20 rated")
    press(other, 3, "Backspace", "Backspace", 4)
    page.context.unroute(RATINGS)
    all_saved(other)
    assert visit.stored() == {0: 1, 1: 4}


def test_a_session_and_an_outbox_that_version_0_1_stored_open_whole(page, server):
    visit = Visit(server.client)
    answers = [{"value": 5, "response_ms": 900, "hidden_ms": 0}, {"value": 2}, None]
    outbox = {
        f"outbox.{visit.id}.{trial}": {"id": visit.id, "token": visit.token, "trial": trial}
        | {"answer": answer, "postedAt": 1_798_000_000_000 + trial}
        for trial, answer in enumerate(answers)
    }
    store_as_version_0_1(page, server, visit, **outbox)
    page.route(RATINGS, lambda route: route.abort())
    page.goto(server.url)
    click(page, "Continue with “Trait 0”")
    expect(page.locator("#count")).to_have_text("2 of 20 rated")
    press(page, 3)
    page.unroute(RATINGS)
    all_saved(page)
    press(page, "Backspace", "Backspace", 6)
    all_saved(page)
    assert visit.stored() == {0: 5, 1: 6}


def test_someone_else_stops_the_first_persons_tab_whose_ratings_still_arrive(page, server):
    visit = Visit(server.client).rate(TWENTY)
    open_visit(page, server, visit)
    page.context.route(RATINGS, lambda route: route.abort())
    press(page, 2)
    other = page.context.new_page()
    other.goto(f"{server.url}/result/{visit.id}#token=mangled")
    expect(other.get_by_role("heading")).to_have_text(["Continue, or start as someone else?"])
    click(other, "Start as someone else")
    link = other.get_by_label("Private links").input_value().split()[-1]
    assert_usable(other)
    click(other, "Forget them")
    expect(page.locator("#message")).to_contain_text("someone else has started")
    page.keyboard.press("4")
    page.context.unroute(RATINGS)
    expect(other.get_by_text("A shared axis")).to_be_visible()
    assert list(visit.stored().values()) == [*TWENTY, 2]

    assert server.client.get(f"/result/{visit.id}.", follow_redirects=True).status_code == 200
    other.goto(f"{link}.")
    expect(other.locator("#count")).to_contain_text("21 of")


def test_everything_that_a_browser_holds_is_listed_and_deleted_unless_unticked(page, server):
    visits = [Visit(server.client) for _ in range(7)]
    server.client.delete(visits[3].path, headers=visits[3].headers)
    store_as_version_0_1(page, server, *visits)
    page.goto(server.url)
    expect(page.get_by_role("button", name="Continue with")).to_have_count(7)
    click(page, "Delete everything")
    page.get_by_role("checkbox", name="Trait 0").uncheck()
    assert_usable(page)
    click(page, "Delete for good")
    expect(page.locator("#deleted")).to_be_visible()
    expect(page.get_by_role("button", name="Continue with")).to_have_count(1)
    assert [visit.get().status_code for visit in visits] == [200] + [404] * 6


def test_without_storage_the_result_stays_its_owners_after_a_reload(page, server):
    page.add_init_script(BLOCK_STORAGE)
    open_visit(page, server, Visit(server.client).rate(TWENTY))
    click(page, "Finish", "Show it now")
    page.locator("#share").click()
    page.reload()
    expect(page.get_by_role("button", name="Delete everything")).to_be_visible()


def test_a_new_task_is_one_module_and_parts_run_in_turn(page, server):
    visit = Visit(server.client)
    reply = visit.get().json() | {"study": {"code": "ANY", "title": "Parts", "participant": None}}
    reply["parts"].insert(0, {"part": -1, "task": "counting", "n_trials": 2, "answers": []})
    page.route(f"**{visit.path}", lambda route: route.fulfill(json=reply))
    page.route(
        "**/counting.js", lambda route: route.fulfill(body=COUNTING_TASK, content_type="text/javascript")
    )
    page.route(RATINGS, lambda route: route.abort())
    page.goto(f"{server.url}/rate/{visit.id}#token={visit.token}")
    for count in ("0 of 2 answered", "1 of 2 answered", "0 of 120 answered"):
        expect(page.locator("#count")).to_have_text(count)
        page.keyboard.press("x")
    page.get_by_role("button", name="Go on").click()
    press(page, 6)
    stored = page.evaluate("Object.values(localStorage).map((text) => JSON.parse(text))")
    waiting = [(each["part"], each["trial"], each["answer"]["value"]) for each in stored if "answer" in each]
    assert sorted(waiting) == [(-1, 0, 1), (-1, 1, 2), (0, 0, 6)]
