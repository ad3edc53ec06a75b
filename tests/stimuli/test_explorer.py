import json
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from eigenwalker.gait.clip import Clip
from eigenwalker.gait.measures import measure
from eigenwalker.gait.sliders import measured
from eigenwalker.gait.walker import LEFT_ANKLE, LEFT_WRIST, PELVIS
from eigenwalker.gait.walker_set import built_in
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.curation import Curator
from tests.support.canvas import grey_levels
from tests.support.pages import PHONE, assert_usable
from tests.support.server import Server
from tests.support.visits import Visit

WALKER = built_in().ids[7]


def visit(page, url):
    page.goto(url)
    expect(page.locator("#cadence")).to_contain_text("steps a minute")


def picture(page):
    expect(page.locator("canvas")).to_have_attribute("aria-busy", "false")
    page.evaluate("async () => { for (let i = 0; i < 2; i++) await new Promise(requestAnimationFrame); }")
    return grey_levels(page)


def test_an_axis_is_offered_only_with_evidence_or_when_the_address_names_it(page, server):
    offered = {slider.name: slider for slider in measured(built_in())}
    assert list(offered)[:3] == ["sex", "size", "speed"]
    assert (offered["sex"].low, offered["sex"].high) == ("female", "male")
    visit(page, f"{server.url}/explore")
    expect(page.get_by_label("Age", exact=True)).to_have_count(0)
    visit(page, f"{server.url}/explore?shift=age:2")
    expect(page.get_by_label("Age", exact=True)).to_have_value("2")
    expect(page.get_by_label("Age", exact=True)).to_have_accessible_description(re.compile("could be chance"))


def downloaded(page):
    page.get_by_label("Format").select_option("json")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return {name: np.array(value) for name, value in json.loads(download.value.path().read_bytes()).items()}


def test_a_held_quantity_stays_and_a_slider_with_nothing_left_says_so(page, server):
    visit(page, f"{server.url}/explore?shift=sex:3")
    average = built_in().coefficients.mean(axis=0)[2]
    taller = downloaded(page)["frames"][:, 0, 2].mean() - average
    page.get_by_text("Hold constant").click()
    page.get_by_label("Hold Height").check()
    expect(page.get_by_label("Sex", exact=True)).to_have_accessible_description(re.compile(r"\d+% is left"))
    assert abs(downloaded(page)["frames"][:, 0, 2].mean() - average) < taller / 10
    for label in ("Hold Cadence", "Hold Stride"):
        page.get_by_label(label).check()
    expect(page.get_by_label("Walking speed", exact=True)).to_be_disabled()
    expect(page).to_have_url(re.compile("hold=height&hold=cadence&hold=stride"))
    page.reload()
    expect(page.get_by_text("Nothing is left of this axis").first).to_be_visible()
    assert_usable(page)


def test_the_head_and_the_mask_dots_on_show_stay_in_the_picture(page, server):
    visit(page, f"{server.url}/explore?shift=size:6&shift=sex:6&phase=0")
    assert not picture(page)[:8].any()
    assert downloaded(page)["screen"][..., 1].min() > 6
    visit(page, f"{server.url}/explore?mask=200")
    page.evaluate("document.querySelector('canvas').style.width = '1200px'")
    across = downloaded(page)["screen"][..., 0]
    assert 0 < across.min() < across.max() < 400


def test_the_page_is_usable_and_states_each_axis_accuracy(page, server):
    visit(page, f"{server.url}/explore")
    expect(page.get_by_label("Sex", exact=True)).to_have_accessible_description(
        re.compile(r"20 walkers · leave-one-out \d+% correct")
    )
    expect(page.get_by_label("Walking speed", exact=True)).to_have_accessible_description(
        re.compile(r"40 walkers.*r = 0\.\d\d")
    )
    assert_usable(page)


def test_sliders_combine_without_a_request(page, server):
    visit(page, f"{server.url}/explore?phase=0.2")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    seen = [picture(page)]
    for label, value in (("Sex", 3), ("Eigenwalker 2", -2), ("Mask", 40), ("Azimuth", 90), ("Dot size", 60)):
        page.get_by_label(label, exact=True).fill(str(value))
        seen.append(picture(page))
        assert not np.array_equal(seen[-1], seen[-2]), label
    expect(page).to_have_url(re.compile(r"dot_size=60.*shift=sex:3&shift=eigenwalker2:-2&phase=0\.2"))
    assert requests == []


def test_the_address_and_the_download_both_hold_exactly_what_is_shown(new_page, server):
    page = new_page()
    visit(page, f"{server.url}/explore?set={built_in().digest}&phase=0.4")
    page.get_by_label("Start from").select_option(WALKER)
    for label in ("Upside down", "Scramble positions", "Scramble phases", "Lines"):
        page.get_by_label(label).check()
    values = {"Seed": 77, "Size": 2, "Walking speed": -1.5, "Mask": 45, "Azimuth": -70, "Elevation": 20}
    for label, value in values.items():
        page.locator("#state").get_by_label(label, exact=True).fill(str(value))
    page.get_by_role("button", name="Step forwards").click()
    page.get_by_role("button", name="Copy link").click()
    assert parse_qs(urlsplit(page.url).query)["seed"] == ["77"]

    again = new_page()
    visit(again, page.get_by_label("Link to this walker").input_value())
    expect(again.get_by_role("button", name="Play")).to_be_visible()
    shown = picture(page)
    assert np.abs(picture(again) - shown).sum() < 0.02 * shown.sum()

    page.evaluate("Object.assign(document.querySelector('canvas').style, {width: '400px', height: '600px'})")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == f"{WALKER}.gif"
    with Image.open(download.value.path()) as gif:
        first = np.array(gif.convert("L"), int)
    assert np.abs(picture(page) - first).sum() < 0.12 * first.sum()


def test_a_refused_download_says_why(page, server):
    visit(page, f"{server.url}/explore")
    page.get_by_label("Frames a second").fill("30")
    page.get_by_role("button", name="Download").click()
    expect(page.get_by_role("alert")).to_contain_text("A GIF cannot keep time at 30 fps")


def test_a_download_outwaits_a_long_queue(page, server):
    # Time limits pass at once if they are under a minute.
    page.add_init_script("""const timeout = AbortSignal.timeout.bind(AbortSignal);
        AbortSignal.timeout = (ms) => (window.queued && ms < 60_000 ? AbortSignal.abort() : timeout(ms));""")
    visit(page, f"{server.url}/explore")
    page.evaluate("window.queued = true")
    page.get_by_label("Format").select_option("json")
    with page.expect_download():
        page.get_by_role("button", name="Download").click()


def test_a_mangled_address_still_shows_a_walker(page, server):
    visit(
        page, f"{server.url}/explore?walker=<b>x&shift=mood:2&shift=sex:99&view=abc&seed=-4&mask=1e9&phase=no"
    )
    expect(page.locator("#problem")).to_have_text("This set has no mood, <b>x.")
    for label, value in {"Sex": "6", "Azimuth": "30", "Seed": "0", "Mask": "500"}.items():
        expect(page.get_by_label(label, exact=True)).to_have_value(value)


def test_sliders_together_reverse_no_arm_in_the_download_or_its_sweep(page, server):
    visit(page, f"{server.url}/explore?shift=speed:-6&shift=eigenwalker1:2")
    expect(page.get_by_label("Walking speed", exact=True)).to_have_value("-2")
    expect(page.locator("#problem")).to_contain_text("toned down")
    for sweep in ("", "speed"):
        page.get_by_label("Sweep").select_option(sweep)
        forwards = downloaded(page)["frames"][:75, :, 0]
        assert np.corrcoef(forwards[:, LEFT_WRIST], forwards[:, LEFT_ANKLE])[0, 1] < 0.1


def test_surprise_and_reset_move_the_sliders_and_reduced_motion_starts_paused(new_page, server):
    page = new_page(reduced_motion="reduce", viewport=PHONE)
    visit(page, f"{server.url}/explore")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    average = picture(page)
    page.get_by_role("button", name="Surprise me").click()
    expect(page).to_have_url(re.compile("(shift=.*){4}"))
    assert not np.array_equal(picture(page), average)
    page.get_by_role("button", name="Reset").click()
    expect(page).not_to_have_url(re.compile("shift"))
    assert np.array_equal(picture(page), average)


def test_turning_the_walker_moves_the_sliders(page, server):
    visit(page, f"{server.url}/explore")
    page.locator("canvas").press("ArrowRight")
    expect(page.get_by_label("Azimuth")).to_have_value("35")
    expect(page).to_have_url(re.compile("view=35"))


def test_a_lost_connection_is_reported_and_the_next_try_works(page, server):
    visit(page, f"{server.url}/explore")
    page.context.set_offline(True)
    page.get_by_label("Upside down").check()
    expect(page.locator("#problem")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.locator("#problem")).to_be_hidden()


def test_only_published_traits_get_a_slider_and_all_works_under_a_path_prefix(page, tmp_path):
    bounce = measure(built_in().coefficients)["bounce"]
    values = dict(zip(built_in().ids, 1 + bounce.argsort().argsort() * 6 // len(bounce), strict=True))
    with Server(Settings(data_dir=tmp_path, root_path="/walk")) as server:
        for attribute in ["<i>Bounce</i>", "Unpublished"] * 5:
            rater = Visit(server.client, attribute=attribute, consent=True)
            rater.rate(values[trial["walker"]] for trial in rater.trials[:20])
        with open_installation(server.settings) as database:
            Curator(database, None).publish("<i>Bounce</i>")

        visit(page, f"{server.url}/explore?phase=0")
        expect(page.get_by_text("Unpublished")).to_have_count(0)
        slider, average = page.get_by_role("slider", name="<i>Bounce</i>"), picture(page)
        expect(slider).to_have_accessible_description(re.compile("5 raters · leave-one-out r = "))
        slider.fill("3")
        expect(slider).to_have_attribute("aria-valuetext", "+3.0, happy")
        assert not np.array_equal(picture(page), average)

        heights = downloaded(page)["frames"][:, PELVIS, 2]
    assert np.ptp(heights) > 1.2 * np.ptp(Clip.of(built_in().coefficients.mean(axis=0)).frames[:, PELVIS, 2])


@pytest.mark.parametrize("query", ["seed=-1", "seed=x", "walker=nobody", "scramble=all", "set=none"])
def test_bad_clip_requests_are_refused(server, query):
    assert server.client.get(f"/explore/walker?{query}").status_code in (404, 422)
