import os
import shutil
from contextlib import ExitStack, closing

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings as hypothesis_settings
from playwright.sync_api import expect, sync_playwright

from eigenwalker.settings import Settings
from eigenwalker.web.app import create_app
from tests.support.databases import NO_POSTGRES, Postgres, postgres_programs
from tests.support.pages import DESKTOP
from tests.support.server import Server
from tests.support.shared import NO_SHARED

hypothesis_settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("quick")
expect.set_options(timeout=20_000)

# Chromium's own pop-ups cost most of each new profile's time. The switch replaces Playwright's, whose
# features follow them.
UNWANTED_FEATURES = (
    "--disable-features=InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,ThirdPartyStoragePartitioning,"
    "SuppressFullscreenFromUnfocusedView,AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)

# No test may reach the installation of whoever runs it.
for name in [name for name in os.environ if name.startswith("EIGENWALKER_")]:
    del os.environ[name]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") and NO_SHARED not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        pytest.skip(NO_POSTGRES)
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def settings(request, tmp_path):
    """An empty installation, once on each database."""
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgres" else ""
    return Settings(data_dir=tmp_path / "data", database_url=url)


@pytest.fixture
def client(settings):
    with TestClient(create_app(settings)) as client:
        yield client


@pytest.fixture
def database(client):
    """The database behind `client`."""
    return client.app.state.site.database


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A real server on SQLite that tests share, so each makes its own sessions, studies and accounts."""
    with Server(Settings(data_dir=tmp_path_factory.mktemp("server"))) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is missing: put it on the PATH (`apt install chromium`).")
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=chromium, args=[UNWANTED_FEATURES])) as browser,
    ):
        yield browser


@pytest.fixture
def new_page(browser):
    """Opens a page in a fresh profile. A script error or a breach of the content policy fails the test."""
    problems = []

    def watch(page):
        page.on("pageerror", lambda error: problems.append(error.stack or error.message))
        page.on("console", lambda said: "Content Security Policy" in said.text and problems.append(said.text))

    with ExitStack() as contexts:

        def open_page(**options):
            context = contexts.enter_context(closing(browser.new_context(**{"viewport": DESKTOP} | options)))
            context.on("page", watch)
            return context.new_page()

        yield open_page
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()
