"""Researchers for tests."""

import secrets

from eigenwalker.accounts.credentials import issue
from eigenwalker.accounts.researchers import create_account
from eigenwalker.installation import open_installation
from eigenwalker.web.access import COOKIE

PASSWORD = "correct horse battery"


class Account:
    """A new account. `settings` is the `settings` fixture or `server.settings`.

    Send `headers=account.headers` with a request, or call `sign_in(page, server.url)` for a browser.
    """

    def __init__(self, settings, name=None):
        with open_installation(settings) as database:
            self.researcher = create_account(database, name or f"tester-{secrets.token_hex(4)}", PASSWORD)
            self.id, self.name = self.researcher.id, self.researcher.name
            self.headers = {"Authorization": f"Bearer {issue(database, 'api_token', self.id, 'Tests')}"}
            self.cookie = issue(database, "sign_in", self.id, "Tests")

    def sign_in(self, page, url):
        page.context.add_cookies([{"name": COOKIE, "value": self.cookie, "url": url + "/"}])
        return page
