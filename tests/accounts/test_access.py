import re
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from threading import Event

from fastapi.testclient import TestClient
from sqlalchemy import select, update

from eigenwalker.accounts.researchers import first_account_invitation
from eigenwalker.accounts.throttle import MAX_ATTEMPTS
from eigenwalker.db.facts import SIMULATED_FACT, set_fact
from eigenwalker.db.schema import now
from eigenwalker.db.tables.accounts import credentials, researchers
from eigenwalker.installation import open_installation
from eigenwalker.web import password_checks
from eigenwalker.web.access import BROWSER_COOKIE
from eigenwalker.web.app import create_app
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.researchers import PASSWORD, Account
from tests.support.server import Server, environment

ME = "/api/v1/research/me"


def sign_in(client, name, password=PASSWORD, path="/research/sign-in", **options):
    return client.post(path, data={"name": name, "password": password}, follow_redirects=False, **options)


def secret_in(reply):
    return re.search(r'id="secret" value="([^"]+)"', reply.text)[1]


def test_the_first_link_makes_one_account_and_then_all_such_links_are_dead(client, database):
    first, second = (f"/research/welcome/{first_account_invitation(database)}" for _ in range(2))
    assert sign_in(client, "Ada", "short", first).status_code == 422
    assert sign_in(client, "Ada", path=first).status_code == 303
    assert client.get(ME).json()["name"] == "Ada"
    assert [sign_in(client, "Eve", path=link).status_code for link in (first, second)] == [404, 404]
    assert first_account_invitation(database) is None
    with database.read() as connection:
        assert connection.scalar(select(researchers.c.password_hash)).startswith("$argon2id$")


def test_an_invitation_makes_one_account_and_survives_a_taken_name(client, settings):
    sign_in(client, Account(settings, "Ada").name)
    link = secret_in(client.post("/research/account/invitations", data={"label": "A colleague"}))
    assert sign_in(client, " ADA", path=link).status_code == 409
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda name: sign_in(client, name, path=link).status_code, "BCDE")
    assert sorted(replies) == [303, 404, 404, 404]


@on_sqlite
def test_sign_ins_and_tokens_end_when_revoked_signed_out_or_expired(client, settings, database):
    account, other = Account(settings), Account(settings)
    sign_in(client, account.name.upper())
    token = {
        "Authorization": "Bearer " + secret_in(client.post("/research/account/tokens", data={"label": "R"}))
    }
    assert client.get(ME, headers=token).json()["id"] == account.id
    for credential_id in (1, 2, 3, 4, 6):
        client.post(f"/research/account/credentials/{credential_id}/revoke")
    assert client.get(ME, headers=token).status_code == 401
    assert client.get(ME, headers=other.headers).status_code == 200
    cookie = {"Cookie": f"eigenwalker_sign_in={client.cookies['eigenwalker_sign_in']}"}
    assert client.get(ME, headers=cookie).status_code == 200
    client.post("/research/sign-out")
    assert client.get(ME, headers=cookie).status_code == 401
    sign_in(client, account.name)
    with database.write() as connection:
        connection.execute(update(credentials).values(expires_at=now()))
    assert client.get(ME).status_code == 401


@on_sqlite
def test_an_api_token_cannot_make_further_credentials(client, settings):
    reply = client.post("/research/account/tokens", data={"label": "x"}, headers=Account(settings).headers)
    assert reply.status_code == 401


def test_guessing_is_slowed_across_workers_but_never_shuts_the_owner_out(client, settings, monkeypatch):
    name, pauses = Account(settings).name, []

    async def pause(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(password_checks, "sleep", pause)
    monkeypatch.setattr(password_checks, "PAUSE_S", 3600)
    sign_in(client, name)
    client.post("/research/sign-out")
    mark = {"Cookie": f"{BROWSER_COOKIE}={client.cookies[BROWSER_COOKIE]}"}
    client.cookies.clear()
    with TestClient(create_app(settings)) as second, ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda each: sign_in(each, name, "wrong").status_code, [client, second] * 7))
    assert (sorted(replies), len(pauses)) == ([401] * MAX_ATTEMPTS + [429] * 4, 4)
    # While the stranger uses up their address's attempts, the owner gets in from a known browser.
    assert sign_in(client, name, headers={"Cookie": mark["Cookie"] + "0"}).status_code == 429
    assert sign_in(client, name, headers=mark).status_code == 303
    # And with any browser from another address.
    client.cookies.clear()
    for _ in range(MAX_ATTEMPTS + 1):
        sign_in(client, name, "wrong")
    monkeypatch.setattr(client.app.state.site.rate_limits, "caller", lambda _: "elsewhere")
    assert sign_in(client, name).status_code == 303


@on_sqlite
def test_the_stated_number_of_sign_ins_can_wait(client, monkeypatch):
    done = Event()
    monkeypatch.setattr("eigenwalker.accounts.researchers.matches", lambda *_: not done.wait(60))
    with ThreadPoolExecutor(35) as pool:
        asked = [pool.submit(sign_in, client, f"name {number}") for number in range(35)]
        refused = list(islice(as_completed(asked), 2))
        done.set()
    assert [each.result().status_code for each in refused] == [503] * 2
    assert [each.result().status_code for each in asked].count(401) == 1 + 32


@on_sqlite
def test_reloading_the_account_page_makes_no_second_secret(client, settings):
    sign_in(client, Account(settings).name)
    for kind in ("invitations", "tokens"):
        made = client.post(f"/research/account/{kind}", data={"label": kind})
        assert secret_in(made) not in (reloaded := client.get(made.url).text)
        assert (made.request.method, reloaded.count(f"Revoke {kind}")) == ("GET", 1)


@on_sqlite
def test_a_demo_and_the_real_site_keep_their_own_sign_ins(client, settings, tmp_path):
    demo_settings = settings.model_copy(update={"data_dir": tmp_path / "demo"})
    with open_installation(demo_settings) as database, database.write() as connection:
        set_fact(connection, SIMULATED_FACT, "yes")
    with TestClient(create_app(demo_settings), base_url="http://testserver:8100") as demo:
        demo.cookies = client.cookies.jar
        sign_in(client, Account(settings, "Real").name)
        sign_in(demo, Account(demo_settings, "Demo").name)
        assert [each.get(ME).json()["name"] for each in (client, demo)] == ["Real", "Demo"]
        demo.post("/research/sign-out")
        assert [each.get(ME).status_code for each in (client, demo)] == [200, 401]


@on_sqlite
def test_requests_from_other_sites_are_refused(client, settings):
    name = Account(settings).name
    sign_in(client, name)
    for headers, status in [
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://testserver"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
    ]:
        reply = client.post("/research/account/tokens", data={"label": "x"}, headers=headers)
        assert reply.status_code == status, headers
    assert sign_in(client, name, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert "frame-ancestors 'none'" in client.get("/research").headers["content-security-policy"]


@on_sqlite
def test_the_cookie_and_the_way_back_respect_tls_and_a_prefix(settings):
    name = Account(settings).name
    with Server(settings.model_copy(update={"root_path": "/walk"})) as server:
        client, behind_tls = server.client, {"Origin": f"https://127.0.0.1:{server.port}"}
        asked = client.get("/research/account?a=1", headers={"Accept": "text/html"}, follow_redirects=True)
        reply = sign_in(client, name, path=str(asked.url), headers=behind_tls)
        assert reply.headers["location"] == "/walk/research/account?a=1"
        assert {"HttpOnly", "Secure", "Path=/walk/", "SameSite=lax"} < set(
            reply.headers["set-cookie"].split("; ")
        )
        away = sign_in(client, name, path="/research/sign-in?next=//elsewhere.example")
        assert away.headers["location"] == "/walk/research"


@on_sqlite
def test_changing_the_password_needs_the_old_one_and_revokes_the_rest(client, settings):
    account = Account(settings)
    sign_in(client, account.name)
    change = {"current": "wrong", "password": "a much better one"}
    assert client.post("/research/account/password", data=change).status_code == 401
    assert "is changed" in client.post("/research/account/password", data=change | {"current": PASSWORD}).text
    assert client.get(ME, headers=account.headers).status_code == 401
    assert sign_in(client, account.name, "a much better one").status_code == 303


@on_sqlite
def test_a_command_resets_a_password(client, settings):
    account = Account(settings)
    done = run(
        "accounts", "reset-password", account.name, env=environment(settings), stdin="another password\n"
    )
    assert done.returncode == 0, done.stderr
    assert client.get(ME, headers=account.headers).status_code == 401
    assert sign_in(client, account.name).status_code == 401
    assert sign_in(client, account.name, "another password").status_code == 303


def test_serve_prints_a_link_for_the_first_account(server):
    assert re.search(rf"{server.url}/research/welcome/[\w-]{{32}}\n", server.log)
