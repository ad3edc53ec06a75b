"""The result page."""

import io
import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from eigenwalker.gait.measures import measure
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.installation import open_installation
from eigenwalker.sessions.trials import Trial
from eigenwalker.sets.store import store_set
from eigenwalker.tasks.sex.truth import MALE, right_answers
from eigenwalker.traits.curation import Curator
from tests.support.cues import odd_traits
from tests.support.pages import assert_usable
from tests.support.raters import MOOD, add_session
from tests.support.visits import Visit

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
    def opened(values, *scales, owner=True, trials=TRIALS, **options):
        session = add_session(site_database, values, *scales, trials=trials, rater={"age": 77})
        page = new_page(**{"reduced_motion": "reduce"} | options)
        page.goto(f"{server.url}/result/{session.public_id}" + (f"#token={session.token}" if owner else ""))
        return page, session

    return opened


def picture(page, selector="#viewer canvas"):
    return page.locator(selector).first.evaluate(PICTURE)


def unfold(page, *headings):
    for heading in headings:
        page.locator("summary", has_text=heading).press("Enter")


@pytest.mark.parametrize("owner", [True, False])
def test_a_phone_opens_on_the_moving_axis_and_one_sentence_without_asking_for_them(open_result, owner):
    by_cadence = ratings_of(measure(built_in().coefficients)["cadence"])
    phone = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "reduced_motion": "no-preference"}
    page, _ = open_result(by_cadence, owner=owner, **phone)
    expect(page.locator("#gist")).to_have_text("Walkers with a quicker cadence were rated as more “happy”.")
    expect(page.locator(".actions .primary:visible")).to_be_in_viewport(ratio=1)
    for selector in ("#viewer canvas", ".slider input", ".slider .low", ".slider .high", "#gist"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("slider")).not_to_have_value("0")
    assert not re.search(r"Build \d|p value|Method", page.locator("main").inner_text())
    assert not page.evaluate("performance.getEntries().some(({name}) => /\\/axis\\b(?!-)|plot/.test(name))")


def test_the_slider_and_switches_change_the_walker_without_a_request_or_a_jump_in_phase(
    open_result, by_swing
):
    page, _ = open_result(by_swing)
    unfold(page, "Real walkers", "What changes", "How sure is this?")
    expect(page.locator("#examples figcaption").first).to_have_text("Rated 1 of 6")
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
    unfold(page, "How sure is this?")
    expect(page.locator("#loo")).not_to_be_empty()
    page.get_by_label("Method").select_option("paper")
    page.get_by_label("Eigenwalkers").fill("2")
    page.get_by_label("Eigenwalkers").press("Enter")
    link = page.get_by_label("Link to this result")
    expect(link).to_have_value(re.compile(rf"/result/{session.public_id}\?method=paper&components=2$"))

    guest = new_page()
    guest.goto(link.input_value())
    unfold(guest, "How sure is this?")
    expect(guest.locator("#loo")).to_have_text(page.locator("#loo").inner_text())
    expect(guest.get_by_role("link", name="Rate this yourself and compare")).to_be_visible()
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
    gif = Image.open(io.BytesIO(files["GIF"]))
    gif.seek(gif.n_frames - 1)
    last = np.asarray(gif.convert("RGB")).astype(int)
    title, low, high = last[:60], last[-60:, :240], last[-60:, 240:]
    assert title.max() > 200
    assert (low[..., 2] - low[..., 0]).max() > 100 < (high[..., 0] - high[..., 2]).max()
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
    expect(page.locator("#standing")).to_have_text("A first sketch")
    expect(page.locator("#gist")).to_contain_text("could be chance")
    page.get_by_role("link", name="Rate more walkers").click()
    expect(page).to_have_url(re.compile(f"/rate/{session.public_id}$"))
    expect(page.locator("#buttons")).to_be_visible()


def test_asymmetry_is_named_and_its_real_walkers_come_first(open_result):
    trait = odd_traits(Space.of(built_in()))["asymmetry"]
    page, _ = open_result(7 - ratings_of(trait), ("Symmetry", "uneven", "even"), owner=False)
    expect(page.locator("#gist")).to_contain_text("asymmetry")
    expect(page.locator("#notes")).to_contain_text("“uneven”")
    expect(page.locator("#result h2:visible").first).to_have_text("Real walkers at each end")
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
    expect(page.locator(".distance")).to_have_text([re.compile(r"^[23](\.\d)? SD from the average$")] * 4)
    page.get_by_role("link", name="See the crowd's axis").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Swagger")


def test_a_guest_rates_the_same_scale_and_ends_beside_the_sharer_until_that_result_is_deleted(
    server, new_page, by_swing
):
    value_of = dict(zip(built_in().ids, by_swing.tolist(), strict=True))
    sharer = Visit(server.client, attribute="Vigour & <vim>")
    sharer.rate([value_of[trial["walker"]] for trial in sharer.trials[:20]])
    page = new_page(reduced_motion="reduce")
    page.goto(f"{server.url}/result/{sharer.id}")
    expect(page.locator("#expiry")).to_contain_text("expires on")
    page.get_by_role("link", name="Rate this yourself and compare").click()
    page.get_by_role("button", name="Start rating").click()
    expect(page.locator("#buttons")).to_be_visible()
    own = page.url.rsplit("/", 1)[1]
    token = json.loads(page.evaluate(f"localStorage['eigenwalker.session.{own}']"))["token"]
    path, headers = f"/api/v1/sessions/{own}", {"Authorization": f"Bearer {token}"}
    for number, trial in enumerate(server.client.get(path, headers=headers).json()["trials"][:20]):
        server.client.put(
            f"{path}/ratings/{number}",
            json={"value": value_of[trial["walker"]], "response_ms": 900},
            headers=headers,
        )

    page.goto(f"{server.url}/result/{own}")
    expect(page.locator("#gist")).to_have_text(re.compile(r"agree closely\. The two axes put [89]\d%"))
    before = picture(page, ".twin canvas ~ canvas")
    page.get_by_role("slider").press("End")
    assert picture(page, ".twin canvas ~ canvas") != before
    link = page.get_by_label("Link to this result")
    assert sharer.id not in link.input_value()
    page.get_by_label("Show both axes").check()
    assert sharer.id in link.input_value()
    assert_usable(page)

    server.client.delete(sharer.path, headers=sharer.headers)
    page.reload()
    expect(page.locator("#comparison-note")).to_contain_text("has been deleted or has expired")
    expect(page.locator("#gist")).to_contain_text("arm swing")


def test_rating_sex_ends_with_the_share_correct(open_result):
    right = right_answers(built_in())
    page, _ = open_result(np.where(right == MALE, 2, 5), ("Sex", "Male", "Female"))
    n = np.count_nonzero(right)
    expect(page.locator("#headline")).to_have_text(f"100% correct on the walkers of known sex: {n} of {n}.")


def test_a_packed_clip_unpacks_to_the_very_numbers_of_the_plain_one(open_result, server, by_swing):
    page, _ = open_result(by_swing)
    path = f"/api/v1/sets/{built_in().digest}/walkers/{built_in().ids[7]}/frames"
    module = page.locator("link[href$='packed.js']").first.get_attribute("href")
    packed = server.client.get(path, params={"packed": True}).json()
    assert "frames" not in packed
    assert (
        page.evaluate(f"async clip => (await import('{module}')).unpack(clip)", packed)
        == server.client.get(path).json()
    )


def test_a_private_result_opens_for_its_rater_alone_and_has_no_link(
    server, site_database, new_page, by_swing
):
    private = WalkerSet(built_in().walkers[3:33])
    with site_database.write() as connection:
        store_set(connection, private, "Private result")
    session = add_session(site_database, by_swing[3:33], set_id=private.digest)
    page, address = new_page(), f"{server.url}/result/{session.public_id}"
    page.goto(address)
    expect(page.locator("#message")).to_contain_text("This result is private")
    page = new_page()
    page.goto(f"{address}#token={session.token}")
    expect(page.locator("#gist")).to_contain_text("arm swing")
    expect(page.get_by_role("button", name="Delete everything")).to_be_visible()
    expect(page.get_by_role("link", name="Share")).to_have_count(0)
