"""The result page."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from eigenwalker.gait.measures import measure
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import built_in
from eigenwalker.installation import open_installation
from eigenwalker.sessions.trials import Trial
from eigenwalker.traits.curation import Curator
from tests.support.cues import odd_traits
from tests.support.pages import assert_usable
from tests.support.raters import MOOD, add_session

TRIALS = [Trial(walker, view) for view in (30, 0) for walker in range(40)]
PICTURE = """async canvas => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
}"""


def ratings_of(trait):
    return 1 + trait.argsort().argsort() * 6 // 40


@pytest.fixture(scope="module")
def site_database(server):
    with open_installation(server.settings) as database:
        yield database


@pytest.fixture
def by_swing():
    return ratings_of(measure(built_in().coefficients)["arm_swing"])


@pytest.fixture
def open_result(server, site_database, new_page):
    def opened(values, *scales, owner=True, trials=TRIALS):
        session = add_session(site_database, values, *scales, trials=trials, rater={"age": 77})
        page = new_page(reduced_motion="reduce")
        page.goto(f"{server.url}/result/{session.public_id}" + (f"#token={session.token}" if owner else ""))
        return page, session

    return opened


def picture(page, selector="#viewer canvas"):
    return page.locator(selector).first.evaluate(PICTURE)


def test_the_slider_and_switches_change_the_walker_without_a_request_or_a_jump_in_phase(
    open_result, by_swing
):
    page, _ = open_result(by_swing)
    expect(page.locator("#verdict")).to_have_text("These ratings follow something in the walk.")
    expect(page.locator("#differences li").first).to_contain_text(
        re.compile(r"swings the hands \d+ mm further")
    )
    expect(page.locator("#joints")).to_contain_text("moves the wrists")
    expect(page.locator("#plot circle")).to_have_count(40)
    assert_usable(page)

    viewer, slider = page.locator("#viewer"), page.get_by_role("slider", name="From sad to happy")
    page.route("**/*", lambda route: (requested.append(route.request.url), route.abort()))
    requested, start = [], picture(page)
    viewer.get_by_role("button", name="Play").click()
    while picture(page) == start:
        pass
    viewer.get_by_role("button", name="Pause").click()
    seen = [picture(page)]
    slider.press("End")
    expect(slider).to_have_attribute("aria-valuetext", "6 towards happy")
    seen.append(picture(page))
    slider.fill("0")
    assert picture(page) == seen[0]

    slider.fill("-6")
    for name in ("Build only", "Movement only", "Both", "Lines", "Side"):
        viewer.get_by_role("button", name=name).click()
        seen.append(picture(page))
    viewer.locator("canvas").hover()
    page.mouse.down()
    page.mouse.move(200, 300)
    page.mouse.up()
    seen.append(picture(page))
    assert len(set(seen)) == len(seen)

    viewer.get_by_role("button", name="Sweep").click()
    expect(slider).not_to_have_value("-6")
    assert not [url for url in requested if "/crowd" not in url]


def test_the_method_is_chosen_on_the_page_and_travels_with_the_share_link(open_result, new_page, by_swing):
    page, session = open_result(by_swing)
    page.get_by_label("Method").select_option("paper")
    page.get_by_label("Eigenwalkers").fill("2")
    page.get_by_label("Eigenwalkers").press("Enter")
    link = page.get_by_label("Link to this result")
    expect(link).to_have_value(re.compile(rf"/result/{session.public_id}\?method=paper&components=2$"))

    guest = new_page()
    guest.goto(link.input_value())
    expect(guest.locator("#loo")).to_have_text(page.locator("#loo").inner_text())
    expect(guest.get_by_role("link", name="Make your own axis")).to_be_visible()
    expect(guest.get_by_role("button", name=re.compile("Delete|CSV"))).to_have_count(0)
    expect(guest.get_by_role("link", name="Rate more walkers")).to_have_count(0)
    assert session.token not in page.url + guest.content()


def test_the_owner_downloads_and_then_deletes_everything(open_result, server, by_swing):
    page, session = open_result(by_swing)
    files = {}
    for kind in ("GIF", "JSON", "CSV"):
        with page.expect_download(timeout=90_000) as download:
            page.get_by_role("button", name=kind).click()
        assert download.value.suggested_filename == f"eigenwalker-Mood.{kind.lower()}"
        files[kind] = Path(download.value.path()).read_bytes()
    assert files["GIF"].startswith(b"GIF89a")
    assert len(json.loads(files["JSON"])["step_coefficients"]) == 226
    assert len(files["CSV"].splitlines()) == 41
    page.get_by_text("As a stimulus").click()
    page.get_by_label("Format").select_option("c3d")
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("button", name="At the slider").click()
    assert download.value.suggested_filename == "Mood.c3d"

    page.get_by_role("button", name="Delete everything").click()
    page.get_by_role("button", name="Delete for good").click()
    expect(page).not_to_have_url(re.compile("/result/"))
    assert server.client.get(f"/result/{session.public_id}").status_code == 404


def test_random_clicks_are_called_weak_evidence_with_a_way_back_to_the_walkers(open_result):
    markup = "<b>x</b></script>"
    page, session = open_result(np.random.default_rng(1).integers(1, 7, 20), (markup, "<i>", "&amp;"))
    expect(page.get_by_role("heading", level=1)).to_have_text(markup)
    expect(page.locator("#verdict")).to_contain_text("weak")
    expect(page.locator("#gist")).to_contain_text("could be chance")
    page.get_by_role("link", name="Rate more walkers").click()
    expect(page).to_have_url(re.compile(f"/rate/{session.public_id}$"))
    expect(page.locator("#buttons")).to_be_visible()


def test_asymmetry_is_named_and_its_real_walkers_come_first(open_result):
    trait = odd_traits(Space.of(built_in()))["asymmetry"]
    page, _ = open_result(7 - ratings_of(trait), ("Symmetry", "uneven", "even"), owner=False)
    expect(page.locator("#verdict")).to_contain_text("asymmetry")
    expect(page.locator("#verdict-detail")).to_contain_text("“uneven”")
    expect(page.locator("#result h2").first).to_have_text("Real walkers at each end")
    expect(page.locator("#examples [data-end=low] figcaption").first).to_have_text("Rated 1 of 6")


def test_equal_ratings_are_explained_and_another_scale_stays_in_reach(open_result, by_swing):
    trials = [Trial(walker, 0, scale) for scale in (0, 1) for walker in range(40)]
    page, _ = open_result([3] * 40 + [*by_swing], MOOD, ("Energy", "tired", "lively"), trials=trials)
    expect(page.locator("#message")).to_contain_text("equal ratings")
    expect(page.get_by_role("button", name="Delete everything")).to_be_visible()
    assert_usable(page)
    page.get_by_role("link", name="Energy").click()
    expect(page.get_by_role("slider", name="From tired to lively")).to_be_visible()
    expect(page.get_by_role("link", name="Rate more walkers")).to_have_count(0)


def test_a_published_trait_is_shown_beside_the_crowd(open_result, site_database, by_swing):
    scale = ("Swagger", "meek", "bold")
    for _ in range(5):
        add_session(site_database, by_swing, scale)
    Curator(site_database, None).publish("Swagger")
    page, _ = open_result(by_swing, scale)
    expect(page.locator("#agreement")).to_contain_text("agree closely with the average of 5 other raters")
    page.get_by_role("link", name="See the crowd's axis").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Swagger")
