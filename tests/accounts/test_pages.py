"""The pages for accounts, the operator and erasing, in a browser."""

from playwright.sync_api import expect

from eigenwalker.settings import Settings
from tests.support.pages import assert_usable
from tests.support.researchers import PASSWORD, Account
from tests.support.server import Server
from tests.support.studies import make_study
from tests.support.visits import Visit


def test_a_researcher_names_the_site_erases_a_session_invites_a_colleague_and_leaves(page, tmp_path):
    settings = Settings(data_dir=tmp_path)
    account, heir = Account(settings, "First"), Account(settings, "Second")
    with Server(settings) as server:
        code, visit = make_study(server.client, account), Visit(server.client)
        account.sign_in(page, server.url).goto(f"{server.url}/research")
        page.get_by_role("link", name="Name a contact").click()
        page.get_by_label("The site’s name").fill("The walking study of the Institute of Psychology")
        page.get_by_label("Responsible institution").fill("Institute of Psychology")
        page.get_by_label("Contact").fill("data@lab.example")
        page.get_by_label("imprint").fill("https://lab.example/imprint")
        page.get_by_label("Consent text").fill("# Taking part\n- is voluntary\n- [More](https://lab.example)")
        page.get_by_role("button", name="Save").click()
        assert_usable(page)
        page.get_by_role("link", name="See the About page").click()
        expect(page.locator("#operator")).to_contain_text("contact data@lab.example")
        assert_usable(page)

        page.goto(f"{server.url}/research/erase")
        page.get_by_label("link or id").fill(f"{server.url}/result/{visit.id}.")
        page.get_by_role("button", name="Erase…").click()
        expect(page.locator("main")).to_contain_text("rating Mood")
        assert_usable(page)
        assert visit.get().is_success
        page.get_by_role("button", name="Erase for good").click()
        expect(page.get_by_role("status")).to_contain_text("erased")

        page.goto(f"{server.url}/research/account")
        page.get_by_label("Who is it for?").fill("Third")
        page.get_by_role("button", name="Make an invitation").dblclick()
        expect(page.get_by_label("The invitation link")).to_be_visible()
        page.reload()
        expect(page.get_by_role("button", name="Revoke Third")).to_have_count(1)
        page.get_by_text("Remove my account…").click()
        page.get_by_label("Who takes over").select_option("Second")
        page.get_by_label("Your password").fill(PASSWORD)
        assert_usable(page)
        page.get_by_role("button", name="Remove my account").click()
        page.wait_for_url("**/sign-in")
        assert server.client.get(f"/research/studies/{code}", headers=heir.headers).is_success
