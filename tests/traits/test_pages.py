from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.atlas import Atlas
from tests.support.pages import assert_usable
from tests.support.raters import BY_BOUNCE, add_session
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.studies import STUDIES, make_study

MARKUP = ("<img src=x onerror=alert(1)>" + "W" * 50, "</script>", '"' + "W" * 79)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Under a path prefix, which every link and form must keep."""
    settings = Settings(data_dir=tmp_path_factory.mktemp("atlas"), root_path="/lab/walk")
    with open_installation(settings) as database, Server(settings) as server:
        for sex in ("female", "male") * 3:
            for scale in (("Mood", "sad", "happy"), MARKUP):
                add_session(database, BY_BOUNCE, scale, rater={"sex": sex})
        server.database, server.account = database, Account(settings)
        yield server


@pytest.fixture
def signed_in(site, new_page):
    return site.account.sign_in(new_page(reduced_motion="reduce"), site.url)


def test_a_researcher_merges_publishes_undoes_and_erases(site, signed_in):
    page = signed_in
    gloomy = add_session(site.database, 7 - BY_BOUNCE, ("Gloom", "bright", "gloomy"))
    page.goto(f"{site.url}/research/atlas")
    page.get_by_role("link", name="Gloom").click()
    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_label("synonym of").select_option(label="Mood (sad–happy), 6 raters")
    page.get_by_label("first label").check()
    page.get_by_role("button", name="Merge", exact=True).click()
    expect(page.locator(".history")).to_contain_text("Merged in Gloom (bright–gloomy), reversed")
    page.get_by_label("Low end", exact=True).fill("happy")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("alert")).to_contain_text("must differ")
    page.get_by_label("Low end", exact=True).fill("up")
    page.get_by_label("High end", exact=True).fill("down")
    page.get_by_role("button", name="Rename").click()
    page.get_by_role("radio", name="happy", exact=True).check()
    page.get_by_role("button", name="Rename").click()
    assert Atlas(site.database, None).report("Mood").means.mean[0] == 7 - BY_BOUNCE[0]
    page.get_by_role("button", name="Flip").click()
    expect(page.locator(".history")).to_contain_text("Turned round to Mood (down–up)")
    page.get_by_role("button", name="Publish").click()
    page.get_by_role("link", name="see it in the gallery").click()
    expect(page.locator("main")).to_contain_text("as 7 raters saw it")
    page.go_back()
    page.get_by_role("button", name="Undo: Merged in Gloom").click()
    expect(page.locator(".history li")).to_have_count(3)

    page.goto(f"{site.url}/research/erase")
    page.get_by_label("link or id").fill(f"{site.url}/result/{gloomy.public_id}?scale=0#token=x")
    page.get_by_role("button", name="Erase…").click()
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("status")).to_contain_text("erased")
    assert Atlas(site.database, None).traits("Gloom") == []


def test_filters_follow_from_the_list_to_a_trait_and_two_groups_move_as_one(site, signed_in):
    page = signed_in
    page.goto(f"{site.url}/research/atlas")
    page.get_by_text("Filters:").click()
    page.get_by_label("Rater’s sex").select_option("female")
    page.get_by_label("Too fast").check()
    page.get_by_label("Youngest age").fill("50")
    page.get_by_label("Oldest age").fill("20")
    page.get_by_role("button", name="Apply filters").click()
    expect(page.get_by_label("Oldest age")).to_have_accessible_description(
        "“Oldest age” must not be below “Youngest age”, which is 50."
    )
    assert_usable(page)
    for label in ("Youngest age", "Oldest age"):
        page.get_by_label(label).clear()
    page.get_by_role("button", name="Apply filters").click()
    page.get_by_role("link", name="Mood").click()
    expect(page.get_by_role("heading", name="3 raters")).to_be_visible()
    page.get_by_role("link", name="Compare groups").click()
    expect(page.get_by_role("heading", name="B: exclude too fast, sex male")).to_be_visible()
    page.locator("#viewer-a input").press("End")
    expect(page.locator("#viewer-b .alpha")).to_contain_text("+6.0")
    page.locator("#viewer-b").get_by_role("button", name="Lines").click()
    expect(page.locator("#viewer-a [data-do=lines]")).to_have_attribute("aria-pressed", "true")


def test_every_page_is_usable_and_keeps_a_strangers_markup_as_text(site, signed_in):
    page, atlas = signed_in, Atlas(site.database, None)
    trait = atlas.find(MARKUP[0]).id
    atlas.edit.publish(trait)
    own = f"/research/atlas/{trait}"
    for path in ("/research/atlas", own, f"{own}/compare", f"{own}/edit", f"/gallery/{trait}", "/gallery"):
        page.goto(site.url + path)
        expect(page.locator("main")).to_contain_text(MARKUP[0])
        page.evaluate("document.querySelector('details')?.setAttribute('open', '')")
        assert_usable(page)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    ends = [page.locator(f"[data-trait='{trait}'][data-end={end}]") for end in ("low", "high")]
    assert ends[0].screenshot() != ends[1].screenshot()
    page.get_by_role("link", name=MARKUP[0]).click()
    page.get_by_role("link", name="Rate it yourself").click()
    expect(page.locator("[name=high_label]")).to_have_value(MARKUP[2])
    with page.expect_request("**/api/v1/sessions") as start:
        page.get_by_role("button", name="Start rating").click()
    assert start.value.post_data_json["trait"] == trait


def test_an_ended_sign_in_leads_to_the_sign_in_page_and_back(site, signed_in):
    page, code = signed_in, make_study(site.client, site.account)
    page.goto(f"{site.url}/research/studies/{code}")
    page.get_by_role("button", name="Copy the study").dblclick()
    page.wait_for_url("**/edit")
    assert len(site.client.get(STUDIES, headers=site.account.headers).json()["studies"]) == 2
    for path, button in [
        ("/research/atlas/Mood/edit", "Hide"),
        (f"/research/studies/{code}", "Close the study"),
    ]:
        site.account.sign_in(page, site.url).goto(site.url + path)
        page.context.clear_cookies()
        page.get_by_role("button", name=button).click()
        page.wait_for_url(f"**/research/sign-in?{urlencode({'next': path})}")
