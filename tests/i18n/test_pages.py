"""The pages in a browser: in a pseudo-language, and from right to left."""

import re

import pytest
from playwright.sync_api import expect

from eigenwalker.settings import Settings
from tests.pages.test_check import high_sides
from tests.pages.test_visit import press, walker_is_shown
from tests.service.test_check import rated
from tests.support.lab import FormVisit, form_study
from tests.support.languages import CUT_OFF, LATIN, PSEUDO, install_pseudo_language, pseudo
from tests.support.pages import BLOCK_STORAGE, DESKTOP, PHONE, assert_usable
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.studies import make_study
from tests.support.visits import Visit

SCALE = {"attribute": "Смелость", "low_label": "робкий", "high_label": "смелый"}
# The site's name, file formats, study codes, and ids such as cmu-7.
NAMES = re.compile(r"Eigenwalker|\b[A-Z0-9]{3,6}\b|[a-z]+-\d+")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(Settings(data_dir=tmp_path_factory.mktemp("languages"))) as site:
        install_pseudo_language(site.settings)
        yield site


class Reader:
    """Reads each page on a phone and on a desktop, and notes what is wrong with its text."""

    def __init__(self, page):
        self.page, self.faults = page, set()

    def read(self, shown="h1"):
        page = self.page
        expect(page.locator(shown).locator("visible=true").first).to_be_visible()
        self.faults |= {
            f"English: {text}"
            for text in page.evaluate(LATIN)
            if re.search("[A-Za-z]{2}", NAMES.sub("", text))
        }
        for viewport in (DESKTOP, PHONE):
            page.set_viewport_size(viewport)
            self.faults |= {f"Cut off at {viewport['width']}: {text}" for text in page.evaluate(CUT_OFF)}

    def click(self, english):
        self.page.get_by_role("button", name=pseudo(english)).locator("visible=true").first.click()


@pytest.fixture
def reader(page):
    reader = Reader(page)
    yield reader
    assert not reader.faults, "\n".join(sorted(reader.faults))


def test_a_visit_has_no_english_left_and_nothing_cut_off(reader, page, site):
    page.goto(f"{site.url}/?lang={PSEUDO}")
    page.locator("#start summary").click()
    for name, typed in SCALE.items():
        page.locator(f"[name={name}]").fill(" " if name == "low_label" else typed)
    reader.click("Start rating")
    reader.read("#problem")
    page.locator("[name=low_label]").fill(SCALE["low_label"])
    reader.click("Start rating")
    press(page, 1)
    reader.read("#attribute")
    reader.click("Later…")
    reader.read("#private-link")
    expect(page).to_have_url(re.compile(rf"/rate/[\w-]+\?lang={PSEUDO}$"))

    visit = rated(site.client, **SCALE)
    page.goto(f"{site.url}/rate/{visit.id}?lang={PSEUDO}#token={visit.token}")
    reader.read("#attribute")
    reader.click("Finish")
    reader.read("dialog")
    reader.click("Test my axis")
    reader.read("#pair[data-state=asking]")
    for number, side in enumerate(high_sides(site, visit)[:7]):
        expect(page.locator("#pair-place")).to_contain_text(str(number + 1))
        expect(page.locator("#pair")).to_have_attribute("data-state", "asking")
        page.keyboard.press(f"Arrow{side.title()}")
    reader.read("#result")
    for fold in page.locator(".fold summary").all():
        fold.click()
    for filled in ("#plot circle", "#differences li", "#examples-note:not(:empty)"):
        expect(page.locator(filled).first).to_be_visible()
    reader.read("#result")
    assert "lang" not in page.locator("#share-link").input_value()

    undecided = Visit(site.client, **SCALE).rate([3] * 20)
    page.goto(f"{site.url}/result/{undecided.id}?lang={PSEUDO}")
    reader.read("#message .row")
    for path in ("/about", "/gallery", "/explore", "/lab", "/join/NOSUCH", "/result/gone", "/nowhere", "/"):
        page.goto(f"{site.url}{path}?lang={PSEUDO}")
        reader.read()


def test_a_study_has_no_english_left_and_nothing_cut_off(reader, page, site):
    question = {"name": "a", "text": "Сколько?", "kind": "number", "when": "before", "min": 1}
    texts = {"title": "Опыт", "instructions": "Смотрите", "consent_text": "", "debriefing": ""}
    design = {"scales": [SCALE], "walkers_each": 20, "practice_trials": 0, "questions": [question]}
    design |= {"views": [0], "display_s": None}
    design |= {"language": PSEUDO, "demographics": ["age", "sex", "country"], "completion_code": "123"}
    code = make_study(site.client, Account(site.settings), **texts, **design)
    page.goto(f"{site.url}/join/{code}/declined")
    reader.read()
    page.goto(f"{site.url}/join/{code}?PROLIFIC_PID=7")
    reader.read()
    reader.click("I agree: start")
    reader.read("#questions input")
    page.locator("#questions input").fill("2")
    reader.click("Go on")
    reader.read("#interlude")
    reader.click("Go on")
    reader.read("#attribute")
    for trial in range(20):
        expect(page.locator("#progress")).to_have_js_property("value", trial)
        press(page, 2)
    reader.read("#code")

    visit = FormVisit(site.client, form_study(site.settings, "surround", stimuli="square"))
    page.goto(f"{site.url}/rate/{visit.id}?lang={PSEUDO}#token={visit.token}")
    reader.read("#rating h1")  # The window is too small.
    page.set_viewport_size(DESKTOP)
    reader.read("#card")


def test_the_reader_notices_both_kinds_of_fault(page):
    page.set_content('<h1>Left over</h1><p style="height: 1em; width: 1em">ш ш ш</p>')
    reader = Reader(page)
    reader.read()
    assert reader.faults == {"English: Left over", "Cut off at 1440: ш ш ш", "Cut off at 360: ш ш ш"}


def test_in_arabic_all_agree_that_the_low_end_is_on_the_right(new_page, site):
    def is_right_of(first, second):
        return page.locator(first).first.bounding_box()["x"] > page.locator(second).first.bounding_box()["x"]

    page = new_page(locale="ar-EG", reduced_motion="reduce")
    page.goto(site.url)
    page.locator(".suggestions button").first.click()
    with page.expect_response("**/sessions"):
        page.locator("#start [type=submit]").click()
    walker_is_shown(page)
    page.locator(".languages summary").click()
    assert_usable(page)
    page.get_by_role("link", name="English").click()
    expect(page.locator("html")).to_have_attribute("dir", "ltr")
    walker_is_shown(page)
    assert is_right_of("#low-end", "#high-end") and is_right_of(
        "#buttons button", "#buttons button:last-child"
    )
    with page.expect_request("**/ratings/*") as sent:
        page.locator("#buttons button").first.click()
    assert sent.value.post_data_json["value"] == 1

    page.goto(f"{site.url}/result/{rated(site.client).id}")
    slider = page.locator("#viewer input")
    slider.click(position={"x": slider.bounding_box()["width"] - 5, "y": 20})
    assert float(slider.input_value()) <= -2
    assert is_right_of(".slider .low", ".slider .high") and is_right_of(
        "#ends [data-end=low]", "#ends [data-end=high]"
    )
    assert page.evaluate(
        "[...document.querySelectorAll('canvas')].every((it) => getComputedStyle(it).transform === 'none')"
    )


def test_the_switch_keeps_identifiers_and_a_session_that_only_the_tab_holds(page, site):
    def switch(name, code):
        page.locator(".languages summary").click()
        page.get_by_role("link", name=name).click()
        expect(page.locator("html")).to_have_attribute("lang", code)

    page.add_init_script(BLOCK_STORAGE)
    code = make_study(site.client, Account(site.settings), language="de", instructions="", practice_trials=0)
    page.goto(f"{site.url}/join/{code}?PROLIFIC_PID=a%26b#main")
    expect(page.locator("html")).to_have_attribute("lang", "de")
    switch("Français", "fr")
    assert page.url.endswith("?PROLIFIC_PID=a%26b&lang=fr#main")
    with page.expect_request("**/sessions") as sent:
        page.locator("#start [type=submit]").click()
    assert sent.value.post_data_json.items() >= {"participant": "a&b", "language": "fr"}.items()
    walker_is_shown(page)
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    page.keyboard.press("Escape")
    switch("Español", "es")
    walker_is_shown(page)
