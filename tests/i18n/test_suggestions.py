from playwright.sync_api import expect

from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.atlas import Atlas
from tests.support.pages import click
from tests.support.raters import add_session
from tests.support.server import Server
from tests.support.visits import Visit

RISING = [1, 2, 3, 4, 5, 6] * 4
# Unlike the English ends, these are in alphabetical order.
DUTCH = {"Mood": "Stemming", "sad": "bedroefd", "happy": "blij"}


def test_a_suggestion_is_one_trait_that_everyone_reads_in_their_own_language(page, tmp_path):
    settings = Settings(data_dir=tmp_path)
    (tmp_path / "nl.po").write_text("\n".join(f'msgid "{a}"\nmsgstr "{b}"\n' for a, b in DUTCH.items()))
    with Server(settings) as server, open_installation(settings) as database:
        atlas = Atlas(database, None)

        def rate_highest():
            page.locator("[name=consent]").check()
            click(page, "Start rating")
            expect(page.locator("main")).to_contain_text("bedroefd")
            with page.expect_response("**/ratings/0*"):
                page.locator("#buttons[data-state=asking] button").last.click()
            return {trait.title: trait.n_raters for trait in atlas.traits()}

        add_session(database, RISING, tuple(DUTCH.values()))
        page.goto(f"{server.url}/?lang=nl")
        click(page, "Stemming")
        assert rate_highest() == {"Mood (sad–happy)": 1, "Stemming (bedroefd–blij)": 1}
        assert atlas.report("Mood").ratings.values.tolist() == [6]

        page.goto(f"{server.url}/?lang=nl")
        click(page, "Rate something new")
        for name, words in zip(("attribute", "low_label", "high_label"), DUTCH.values(), strict=True):
            page.locator(f"[name={name}]").fill(words)
        assert rate_highest() == {"Mood (sad–happy)": 1, "Stemming (bedroefd–blij)": 2}

        shared = Visit(server.client, consent=True).rate(RISING)
        page.goto(f"{server.url}/result/{shared.id}?lang=nl")
        expect(page.get_by_role("heading", level=1)).to_have_text("Stemming")
        page.get_by_role("link", name="Rate this yourself and compare").click()
        assert rate_highest()["Mood (sad–happy)"] == 3
        assert page.evaluate("Object.keys(localStorage).some((key) => key.includes('compared.'))")

        for _ in range(2):
            add_session(database, RISING)
        atlas.edit.publish("Mood")
        trait = f"/gallery/{atlas.find('Mood').id}"
        for language, words in (("nl", DUTCH.values()), ("en", DUTCH)):
            assert all(f">{word}<" in server.client.get(f"{trait}?lang={language}").text for word in words)
        page.goto(f"{server.url}{trait}?lang=nl")
        page.get_by_role("link", name="Rate it yourself").click()
        assert rate_highest()["Mood (sad–happy)"] == 6
