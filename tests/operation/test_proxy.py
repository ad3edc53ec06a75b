"""The site behind the documented nginx configuration: TLS, and a path prefix."""

import shutil
import subprocess
from contextlib import contextmanager

import httpx
import pytest
import yaml
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from eigenwalker.settings import Settings
from eigenwalker.web.app import create_app
from tests.support.crowd import wait_for
from tests.support.databases import free_port, on_sqlite
from tests.support.researchers import PASSWORD, Account
from tests.support.server import Server
from tests.support.shared import ROOT
from tests.support.studies import make_study
from tests.support.visits import Visit

TEMPORARY_FOLDERS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx_before(server, folder):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not nginx:
        pytest.skip("nginx is missing: install it (`apt install nginx-light`).")
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out certificate.pem"
    subprocess.run(["openssl", *certificate.split()], cwd=folder, check=True, capture_output=True)
    port = free_port()
    site = (ROOT / "docs/nginx.conf").read_text()
    site = site.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}").replace("443", f"127.0.0.1:{port}")
    temporary = "".join(f"{name}_temp_path {folder};" for name in TEMPORARY_FOLDERS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {temporary}\n{site.replace('/etc/ssl/example.org', str(folder))} }}"
    )
    with subprocess.Popen([nginx, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for((folder / "pid").exists)
            yield f"https://127.0.0.1:{port}/walk"
        finally:
            process.terminate()


def test_visitors_and_researchers_can_use_the_site_under_a_prefix_with_tls(new_page, tmp_path):
    settings = Settings(data_dir=tmp_path / "data", root_path="walk/", trusted_proxies="127.0.0.1")
    account = Account(settings)
    with Server(settings) as server, nginx_before(server, tmp_path) as site:
        page = new_page(ignore_https_errors=True)
        answers = []
        page.on("response", lambda response: answers.append((response.url, response.status)))

        page.goto(f"{site}/")
        page.get_by_role("button", name="Mood").click()
        page.get_by_role("button", name="Start rating").click()
        for trial in range(20):
            expect(page.locator("#count")).to_have_text(f"{trial} of 20 rated")
            expect(page.locator("#stage-note")).to_be_empty()
            page.keyboard.press(str(1 + trial % 6))
        page.get_by_role("button", name="Finish").click()
        page.get_by_role("button", name="Show it now").click()
        expect(page.get_by_role("slider").first).to_be_visible()

        page.goto(f"{site}/research")
        page.get_by_label("Name").fill(account.name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        expect(page).to_have_url(f"{site}/research")
        assert {(cookie["secure"], cookie["path"]) for cookie in page.context.cookies()} == {(True, "/walk/")}

        targets = "links => links.map(link => link.href.split('#')[0])"
        links = set(page.locator("a").evaluate_all(targets))
        page.goto(f"{site}/about")
        for link in links | set(page.locator("header a, footer a").evaluate_all(targets)):
            page.goto(link)
            for address in page.locator("a[href^='/'], form[action]").evaluate_all(
                "all => all.map(each => each.getAttribute('href') ?? each.getAttribute('action'))"
            ):
                assert address.startswith("/walk/") or not address.startswith("/"), (link, address)
        web = [(url, status) for url, status in answers if url.startswith("http")]
        assert [(url, status) for url, status in web if not url.startswith(f"{site}/") or status >= 400] == []


@on_sqlite
def test_links_for_others_start_with_the_public_address_whatever_the_proxy_says(settings):
    settings = Settings(data_dir=settings.data_dir, public_url="https://example.org/walk/")
    with TestClient(create_app(settings)) as client:
        account = Account(settings)
        dashboard = client.get(
            f"/walk/research/studies/{make_study(client, account)}", headers=account.headers
        )
    assert "https://example.org/walk/join" in dashboard.text
    assert 'href="/walk/research"' in dashboard.text
    assert "testserver" not in dashboard.text


@pytest.mark.parametrize("bridge", ["172.18.0.1", "192.168.65.1"])
def test_the_compose_file_trusts_a_proxy_that_arrives_from_dockers_bridge(bridge):
    service = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["app"]
    trusted = service["environment"]["EIGENWALKER_TRUSTED_PROXIES"].partition(",${")[0]
    assert bridge in ProxyHeadersMiddleware(None, trusted).trusted_hosts
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])


@pytest.mark.parametrize(("trusted", "limited"), [("", True), ("127.0.0.1", False)])
def test_forwarded_addresses_count_only_from_a_configured_proxy(tmp_path, trusted, limited):
    with Server(Settings(data_dir=tmp_path, trusted_proxies=trusted)) as server:
        statuses = {
            server.client.get(
                "/api/v1/render?format=none", headers={"X-Forwarded-For": f"127.0.1.{n % 250}"}
            ).status_code
            for n in range(305)
        }
    assert (429 in statuses) == limited


def test_the_log_holds_no_address_token_or_identifier(tmp_path):
    with Server(Settings(data_dir=tmp_path, trusted_proxies="127.0.0.1")) as server:
        at_start = server.log
        server.client.headers["X-Forwarded-For"] = "127.9.9.9"
        visit = Visit(server.client, participant="PROLIFIC-77").rate([1, 2])
        assert visit.put(0, 7).status_code == 422
        server.client.get("/join/NONE?PROLIFIC_PID=PROLIFIC-77")
        httpx.get(f"{server.url}/result/{visit.id}", trust_env=False)
        assert server.log == at_start
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir() if path.is_file())
    assert visit.id.encode() in stored
    assert all(secret.encode() not in stored for secret in ("127.9.9.9", visit.token, "PROLIFIC-77"))
