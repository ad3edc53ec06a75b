"""The front and rating pages, and the faults known from other online experiment tools."""

import re

import pytest
from playwright.sync_api import expect

from eigenwalker.folders import TEMPLATES
from eigenwalker.settings import Settings
from tests.support.pages import PHONE, assert_usable, click
from tests.support.server import Server
from tests.support.visits import Visit

RATINGS = "**/ratings/*"
WALKERS_LOADED = "() => performance.getEntries().filter(({name}) => name.includes('/frames')).length >= 24"
SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""

LOOKS = """buttons => buttons.map((button) => {
    const {width, height, color, backgroundColor, borderColor} = getComputedStyle(button);
    return [Math.round(parseFloat(width)), height, color, backgroundColor, borderColor].join();
})"""
LINES = """labels => labels.map((label) => {
    const text = new Range();
    text.selectNodeContents(label);
    return text.getClientRects().length;
})"""


def open_visit(page, server, visit):
    page.goto(f"{server.url}/rate/{visit.id}#token={visit.token}")
    walker_is_shown(page)


def walker_is_shown(page):
    expect(page.locator("#rating")).to_be_visible()
    expect(page.locator("#stage-note")).to_be_empty()


def press(page, *keys):
    for key in keys:
        walker_is_shown(page)
        page.keyboard.press(str(key))


def all_saved(page):
    expect(page.locator("#saving")).to_have_text("All saved")


@pytest.fixture
def visit(page, server):
    visit = Visit(server.client)
    open_visit(page, server, visit)
    return visit


def test_a_visitor_goes_from_the_front_page_to_a_result_without_cookies_or_other_hosts(page, server):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(server.url)
    expect(page.get_by_role("checkbox")).not_to_be_checked()
    assert_usable(page)
    page.get_by_role("button", name="Mood").click()
    page.get_by_role("button", name="Start rating").click()

    expect(page.get_by_role("heading", name="Mood")).to_be_visible()
    expect(page.locator("#buttons button")).to_have_text(["1 sad", "2", "3", "4", "5", "6 happy"])
    press(page, *(1 + trial % 6 for trial in range(19)))
    expect(page.get_by_role("button", name="Finish")).to_be_disabled()
    press(page, 3)
    expect(page.locator("#encouragement")).to_contain_text("Keep going")
    assert_usable(page)
    page.get_by_role("button", name="Finish").click()
    click(page, "Show it now")

    expect(page).to_have_url(re.compile(r"/result/[\w-]+$"))
    expect(page.get_by_role("slider").first).to_be_visible()
    assert page.context.cookies() == []
    assert all(url.startswith(server.url) for url in requested)


def test_the_front_page_names_a_bad_scale_and_keeps_markup_as_text(page, server):
    page.goto(server.url)
    markup = "<img src=x onerror=alert(1)>"
    for label, text in (("Trait", markup), ("One end", "same"), ("The other end", "SAME")):
        page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The two ends must differ.")
    page.get_by_label("The other end").fill("שונה" * 20)
    page.keyboard.press("Enter")
    expect(page.locator("#attribute")).to_have_text(markup)
    assert_usable(page)


def test_a_chosen_trait_puts_start_in_view_and_a_folded_mistake_unfolds(new_page, server):
    page = new_page(viewport=PHONE)
    page.goto(f"{server.url}/?attribute=Mood&low_label=sad&high_label=happy")
    expect(page.get_by_role("button", name="Start rating")).to_be_in_viewport(ratio=1)
    page.get_by_text("About you").click()
    page.get_by_label("Your age").fill("500")
    page.get_by_text("About you").click()
    click(page, "Start rating")
    expect(page.get_by_label("Your age")).to_be_focused()


def test_the_buttons_are_alike_and_all_fits_on_any_phone_without_a_broken_word(page, server):
    words = {
        "attribute": "Selbstständigkeit",
        "low_label": "unselbstständig",
        "high_label": "durchsetzungsfähig",
    }
    open_visit(page, server, Visit(server.client, **words))
    for width, height in ((844, 340), (320, 568), (1440, 900)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [width, height]
        assert len(set(page.locator("#buttons button").evaluate_all(LOOKS))) == 1
        assert page.locator("#attribute, #low-end, #high-end").evaluate_all(LINES) == [1, 1, 1]


def test_no_form_reloads_its_page_when_sent_before_its_script_has_run():
    forms = [form for path in TEMPLATES.rglob("*.html") for form in re.findall("<form.*", path.read_text())]
    assert forms
    assert [form for form in forms if not re.search("(method|action)=", form)] == []


def test_the_about_page_credits_the_recordings(page, server):
    page.goto(f"{server.url}/about")
    for credit in ("Schreiber", "mocap.cs.cmu.edu", "EIA-0196217", "ACCAD"):
        expect(page.locator("#credits")).to_contain_text(credit)
    assert_usable(page)


def test_undo_takes_the_last_rating_back(page, visit):
    press(page, 1, 2, 3, "Backspace", "Backspace", 6)
    all_saved(page)
    assert visit.stored() == {0: 1, 1: 6}


def test_a_double_click_or_a_held_key_rates_one_walker(page, visit):
    page.wait_for_function(WALKERS_LOADED)
    press(page, 1, 1)
    page.get_by_role("button", name="Undo").dblclick()
    press(page, "Backspace")
    page.get_by_role("button", name="4").dblclick()
    for key in ("2", "Enter"):
        for _ in range(5):
            page.keyboard.down(key)
        page.keyboard.up(key)
    all_saved(page)
    assert visit.stored() == {0: 4, 1: 2, 2: 4}


def test_a_tap_rates_and_reduced_motion_offers_a_pause(new_page, server):
    page = new_page(viewport=PHONE, has_touch=True, is_mobile=True, reduced_motion="reduce")
    page.goto(server.url)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    visit = Visit(server.client)
    open_visit(page, server, visit)
    page.get_by_role("button", name="Pause").tap()
    page.get_by_role("button", name="happy").tap()
    expect(page.locator("#count")).to_have_text("1 of 20 rated")
    all_saved(page)
    assert visit.stored() == {0: 6}


def test_walkers_are_loaded_ahead_and_ratings_outlast_a_lost_network(page, visit):
    page.wait_for_function(WALKERS_LOADED)
    place = page.locator("#buttons").bounding_box()
    page.context.set_offline(True)
    values = [1 + trial % 6 for trial in range(20)]
    press(page, *values)
    expect(page.locator("#trouble")).to_contain_text("safe in this browser")
    assert (visit.stored(), page.locator("#buttons").bounding_box()) == ({}, place)

    click(page, "Finish", "Show it now")
    expect(page.locator("#trouble")).to_contain_text("has to wait for the server")
    page.evaluate("() => { const later = Date.now() + 60_000; Date.now = () => later; }")
    page.context.set_offline(False)
    expect(page.locator("#trouble")).to_contain_text("Press Finish")
    assert visit.stored() == dict(enumerate(values))
    assert "/rate/" in page.url


def test_a_reload_keeps_the_place_and_unsent_ratings(page, visit):
    page.route(RATINGS, lambda route: route.fulfill(status=503))
    press(page, 5, 4)
    page.reload()
    expect(page.locator("#count")).to_have_text("2 of 20 rated")
    press(page, 3)
    page.unroute(RATINGS)
    all_saved(page)
    assert visit.stored() == {0: 5, 1: 4, 2: 3}


def test_a_lost_confirmation_counts_nothing_twice(page, visit):
    page.route(RATINGS, lambda route: (route.fetch(), route.abort()), times=1)
    press(page, 5, 4)
    all_saved(page)
    assert [rating["value"] for rating in visit.get().json()["ratings"]] == [5, 4]


def test_what_a_closed_tab_left_is_sent_even_if_someone_else_comes_next(page, server, visit):
    page.route(RATINGS, lambda route: route.abort())
    press(page, 2)
    expect(page.locator("#trouble")).not_to_be_empty()
    later = page.context.new_page()
    page.close()
    with later.expect_response(RATINGS):
        later.goto(server.url)
    assert visit.stored() == {0: 2}

    expect(later.get_by_role("heading", name="Continue, or start as someone else?")).to_be_visible()
    assert_usable(later)
    later.get_by_role("button", name="Start as someone else").click()
    later.get_by_role("button", name="Forget them").click()
    expect(later.get_by_role("button", name="Start rating")).to_be_visible()
    later.goto(f"{server.url}/rate/{visit.id}")
    expect(later.locator("#message")).to_contain_text("does not hold that session")


@pytest.mark.parametrize("path", ["/", "/rate/{id}"])
def test_a_new_tab_asks_before_it_continues(page, server, visit, path):
    press(page, 2)
    later = page.context.new_page()
    later.goto(server.url + path.format(id=visit.id))
    later.get_by_role("button", name="Continue").click()
    expect(later.locator("#count")).to_have_text("1 of 20 rated")


def test_a_private_link_resumes_on_another_device_which_can_delete_everything(new_page, page, visit):
    press(page, 1, 2)
    all_saved(page)
    page.get_by_role("button", name="Later").click()
    other = new_page()
    other.goto(page.get_by_label("Your private link").input_value())
    expect(other.locator("#count")).to_have_text("2 of 20 rated")
    assert visit.token not in other.url
    click(other, "Later", "Delete everything", "Delete for good")
    expect(other.locator("#deleted")).to_be_visible()
    assert visit.get().status_code == 404

    page.keyboard.press("Escape")
    page.keyboard.press("3")
    expect(page.locator("#message")).to_contain_text("This session is gone")
    expect(page.locator("#rating")).to_be_hidden()


def test_a_server_restart_loses_nothing(page, tmp_path):
    with Server(Settings(data_dir=tmp_path)) as server:
        visit = Visit(server.client)
        open_visit(page, server, visit)
        page.wait_for_function(WALKERS_LOADED)
        press(page, 1)
        server.kill()
        press(page, 2, 3)
        server.start()
        all_saved(page)
        assert visit.stored() == {0: 1, 1: 2, 2: 3}


def test_a_hidden_tab_stops_the_response_clock(page, server):
    page.clock.install()
    open_visit(page, server, Visit(server.client))
    page.evaluate(SET_HIDDEN, True)
    page.clock.fast_forward(600_000)
    page.evaluate(SET_HIDDEN, False)
    page.clock.fast_forward(100_000)
    with page.expect_request(RATINGS) as sent:
        press(page, 4)
    answer = sent.value.post_data_json
    assert 100_000 <= answer["response_ms"] < 200_000
    assert 600_000 <= answer["hidden_ms"] < 700_000
