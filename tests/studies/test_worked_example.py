"""The worked example of docs/online-studies.md, from the form to the exports. Raters are simulated."""

import re
from collections import Counter

import numpy as np
from playwright.sync_api import expect

from eigenwalker.gait.walker_set import built_in
from eigenwalker.installation import open_installation
from eigenwalker.sessions.saving import Answer, AnswerChange
from eigenwalker.tasks.registry import apply_changes
from tests.support.pages import PHONE, assert_usable, click
from tests.support.researchers import Account
from tests.support.studies import QUESTIONS, exported, join

SCALES = [("Mood", "sad", "happy"), ("Confidence", "timid", "confident"), ("Warmth", "cold", "warm")]
N_WALKERS = 20
# For each trait, what an honest rater sees in each walker.
TRUTH = {
    trait: dict(zip(built_in().ids, np.random.default_rng(seed).integers(2, 7, len(built_in())), strict=True))
    for seed, (trait, *_) in enumerate(SCALES)
}


def make_in_the_form(page, url):
    page.goto(f"{url}/research/studies/new?template=own")
    for section in ("Trials", "Participants", "Questionnaire", "Online recruitment"):
        page.locator("summary", has_text=re.compile(f"^{section}")).click()
    for scale in SCALES:
        click(page, "Add a scale")
        for label, text in zip(("Trait", "Low end", "High end"), scale, strict=True):
            page.get_by_label(label, exact=True).last.fill(text)
    page.locator("[name=scale_design]").select_option("between")
    for question in QUESTIONS:
        click(page, "Add a question")
        row = page.locator("[data-rows=questions] > *").last
        for key, value in sorted(question.items(), key=lambda pair: pair[0] != "kind"):
            control = row.locator(f"[data-key={key}]")
            if key in ("kind", "when"):
                control.select_option(value)
            elif isinstance(value, bool):
                control.set_checked(value)
            else:
                control.fill("\n".join(value) if isinstance(value, list) else str(value))
    for label, text in {
        "Title": "First impressions",
        "Steps on the scale": "7",
        "Walkers for each person": str(N_WALKERS),
        "Consent text": f"# Your rights\n- You may stop.\n- Read our [privacy notice]({url}/about).",
        "Instructions": "Go by your **first** impression.",
        "Debriefing": "# What this was about\nHow walks are read.",
        "Attention checks": "2",
        "Most participants": "80",
        "Redirect at the end": f"{url}/about?cc=DONE",
        "Redirect for those": f"{url}/about?cc=NO",
    }.items():
        page.get_by_label(label).fill(text)
    page.get_by_label("Participants see their own result").uncheck()
    click(page, "Make the study")
    page.get_by_label("Link for").select_option("Prolific")
    return page.locator("#code").inner_text(), page.get_by_label("The study's link").input_value()


def take_part_in_a_browser(page, link, name, careless=False):
    page.goto(re.sub(r"\{\{%\w+%\}\}", name, link))
    expect(page.get_by_role("link", name="privacy notice")).to_have_attribute("target", "_blank")
    with page.expect_response("**/api/v1/sessions") as joined:
        click(page, "I agree")
    assert joined.value.status == 201
    go_on = page.get_by_role("button", name="Go on")
    go_on.click()
    expect(page.get_by_label("left")).to_be_focused()  # It is required.
    page.get_by_label("left").check()
    with page.expect_response("**/ratings/0?part=-3*"):
        go_on.click()
    with page.expect_response(re.compile(r"/sessions/[\w-]+$")) as resumed:
        page.reload()
    session = resumed.value.json()
    expect(page.locator("#interlude strong")).to_have_text("first")
    go_on.click()
    check, n_checks = page.locator("#attention:visible"), 0
    for number, trial in enumerate(session["trials"]):
        expect(page.locator("#count")).to_have_text(f"{number} of {N_WALKERS} answered")
        if check.count():
            asked, n_checks = int(check.inner_text().removeprefix("Choose ")), n_checks + 1
            page.keyboard.press(str(1 + asked % 7 if careless else asked))
        page.locator("#buttons[data-state=asking]").wait_for()
        page.keyboard.press(str(1 if careless else TRUTH[session["attribute"]][trial["walker"]]))
    assert n_checks == 2
    page.get_by_label("dance").check()
    for statement in ("I am calm", "I am tired"):
        page.get_by_role("group", name=statement).get_by_label("a bit").check()
    if not careless:
        assert_usable(page)
    go_on.click()
    page.get_by_label("Any remarks?").fill("Très bien")
    go_on.click()
    expect(page.get_by_role("heading", name="What this was about")).to_be_visible()
    page.get_by_role("link", name="confirm that you took part").click()
    expect(page).to_have_url(re.compile("cc=DONE$"))


def simulate(server, code, people, careless=False):
    changes = []
    for person in people:
        session, rng = join(server.client, code, participant=f"p{person}"), np.random.default_rng(person)
        seen = [TRUTH[session["attribute"]][trial["walker"]] for trial in session["trials"]]
        rated = rng.integers(1, 8, N_WALKERS) if careless else seen + rng.integers(-1, 2, N_WALKERS)
        given = {
            -3: [{"q_hand": 1 + person % 2, "q_sleep": 5 + person % 4}],
            -2: [1 + asked % 7 if careless else asked for asked in session["parts"][1]["asked"]],
            0: rated.tolist(),
            2: [{"q_mood_1": 1, "q_mood_2": 3, "q_sports_2": True}, {}],
        }
        changes += [
            AnswerChange(session["id"], session["token"], trial, Answer(value=value, response_ms=1500), part)
            for part, values in given.items()
            for trial, value in enumerate(values)
        ]
    with open_installation(server.settings) as database, database.write() as connection:
        assert not any(apply_changes(connection, changes))


def test_a_study_for_a_journal_runs_from_the_form_alone(page, new_page, server):
    owner = Account(server.settings)
    code, link = make_in_the_form(owner.sign_in(page, server.url), server.url)
    take_part_in_a_browser(new_page(viewport=PHONE), link, "careful")
    take_part_in_a_browser(new_page(), link, "careless", careless=True)
    simulate(server, code, [0], careless=True)
    simulate(server, code, range(1, 78))
    assert server.client.post("/api/v1/sessions", json={"study": code, "consent": True}).status_code == 409

    page.locator("#participants summary").click()
    for name in ("careless", "p0"):
        row = page.get_by_role("row").filter(has=page.get_by_text(name, exact=True))
        expect(row).to_contain_text("0 of 2")
        row.get_by_role("button", name="Exclude").click()
        page.get_by_label("Reason").fill("Failed both checks")
        page.get_by_role("dialog").get_by_role("button", name="Exclude").click()
        expect(row).to_contain_text("Excluded: Failed both checks")
    simulate(server, code, [78, 79])

    rows = exported(server.client, owner, "sessions", study=code, identifiers=True)
    excluded = {row["participant"]: row["exclusion_reason"] for row in rows if row["exclusion_reason"]}
    assert excluded == dict.fromkeys(["careless", "p0"], "Failed both checks")
    kept = [row for row in rows if not row["exclusion_reason"]]
    assert sorted(Counter(row["scales"] for row in kept).values()) == [26, 27, 27]
    assert {(row["attention_passed"], row["steps"], row["n_ratings"]) for row in kept} == {("2", "7", "20")}
    wanted = {"participant": "careful", "q_hand": "1", "q_sleep": "", "q_mood_2": "2", "q_notes": "Très bien"}
    assert wanted.items() <= kept[0].items()

    means = exported(server.client, owner, "traits", study=code)
    assert sum(int(row["n_raters"]) for row in means) == 80 * N_WALKERS
    pairs = [(float(row["mean"]), TRUTH[row["trait"]][row["walker"]]) for row in means]
    assert np.corrcoef(pairs, rowvar=False)[0, 1] > 0.95

    page.goto(f"{server.url}/research/atlas/Mood/compare?study={code}")
    page.get_by_text("Choose the two groups").click()
    for group, hand in (("a", "left"), ("b", "right")):
        tick = page.locator(f"[name={group}_answer][value='q_hand={hand}']")
        page.locator("details", has=tick).last.locator("summary").click()
        tick.check()
        page.locator(f"[name={group}_sex]").select_option("")
    click(page, "Compare")
    expect(page.locator("main")).to_contain_text("answer q_hand=right")
    assert_usable(page)
