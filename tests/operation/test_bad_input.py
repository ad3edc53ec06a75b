"""Whatever is sent to a real server, it answers as described, and never with a failure of its own."""

import json
import re
import subprocess
import sys
from urllib.parse import quote, urlencode

import pytest
from fastapi.dependencies.utils import get_flat_params

from eigenwalker.settings import Settings
from eigenwalker.studies.templates import template
from tests.support.furnished import MARKUP, Furnished, fill, routes
from tests.support.server import Server
from tests.support.studies import STUDIES
from tests.support.visits import MOOD, Visit

LONE_SURROGATE = b"\xed\xa0\x80"
BAD_VALUES = [
    *["", " ", "0", "-1", "2147483648", "9" * 30, "1e308", "nan", "-inf", "0001-01-01", "9999-12-31"],
    *["a\0b", "a\r\nb: c", LONE_SURROGATE, "é" * 1000, "//[", MARKUP],
]
BAD_JSON = [None, -1, 0, 2**31, 10**30, 1e-320, float("nan"), float("inf"), "", "a\0b", "\ud800", [[]]]
UPLOAD = b'--b\r\nContent-Disposition: form-data; name="%s"; filename="a"\r\n\r\n\xff\r\n'
BAD_BODIES = [
    ("application/json", b"[" * 100_000),
    ("application/json", b'{"\\ud800": 1, "a": ' + b"9" * 5000 + b"}"),
    ("text/plain", b"\xff\xfe\0"),
    ("multipart/form-data", b"--"),
    ("multipart/form-data; boundary=b", b"nonsense"),
    ("multipart/form-data; boundary=b", b"".join(UPLOAD % name for name in (b"name", b"label")) + b"--b--"),
    (
        "multipart/form-data; boundary=b; charset=utf-7",  # This decodes to a lone surrogate.
        b"".join(
            b'--b\r\nContent-Disposition: form-data; name="%s"\r\n\r\n+2AA-\r\n' % name
            for name in (b"name", b"password", b"current", b"label", b"link")
        )
        + b"--b--",
    ),
]
# Any value of these costs a hash or an analysis.
COSTLY = ("password", "current", "seen")
# What makes a request sound, where a path alone does not.
SOUND = {
    "attribute": "sex", "condition": "full", "action": "rename", "edit": "9",
    "label": MARKUP, "link": "none", "current": "wrong", "password": "short", "alpha": "1",
}  # fmt: skip


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgres" else ""
    with Server(Settings(data_dir=tmp_path_factory.mktemp("site"), database_url=url)) as server:
        yield Furnished(server)
        assert "Traceback" not in server.log


def parameters(route):
    """Each (place, name, is_required) that the route reads."""
    for field in get_flat_params(route.dependant):
        name = field.validation_alias or field.alias
        yield "path" if name in route.param_convertors else "query", name, field.field_info.is_required()
    for field in route.dependant.body_params:
        members = getattr(field.field_info.annotation, "model_fields", {field.alias: field.field_info})
        yield from (("form", name, member.is_required()) for name, member in members.items())


def send(site, method, route, place=None, name=None, value=None):
    """A sound request to the route, but for one value."""
    real = site.values(route.path)
    sound = SOUND | {"walker": real["walker_id"], "set": real["set_id"]}
    sent = {"path": real, "query": {}, "form": {}}
    for where, each, is_required in parameters(route):
        if is_required and where != "path":
            sent[where][each] = sound.get(each, "1")
    if place:
        sent[place][name] = value
    path = fill(route.path, {each: quote(given, safe="") for each, given in sent["path"].items()})
    headers = site.headers(route.path) | {"Accept": "text/html"}
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    target = f"{path}?{urlencode(sent['query'])}"
    return site.client.request(method, target, content=urlencode(sent["form"]), headers=headers)


def undescribed():
    for method, route in routes():
        if hasattr(route, "dependant") and not route.include_in_schema and "sign-out" not in route.path:
            yield method, route


def is_fault(reply):
    is_page = "html" in reply.headers.get("content-type", "")
    return reply.is_server_error or (is_page and "<b id=typed>" in reply.text)


def spoiled(body):
    """The body with each of its parts in turn replaced by each bad one."""
    yield from BAD_JSON
    if isinstance(body, list) and body:
        yield from ([part, *body[1:]] for part in spoiled(body[0]))
    if isinstance(body, dict):
        yield from (body | {name: part} for name in body for part in spoiled(body[name]))


def test_no_value_breaks_a_page_or_a_form_or_becomes_markup(site):
    faults, tried = [], set()
    for method, route in undescribed():
        for place, name, _ in parameters(route):
            # Routes share most of their parameters, such as the filters.
            kind = place, re.sub("^[ab]_", "", name)
            values = BAD_VALUES if kind not in tried else [MARKUP] if place == "path" else []
            if name in COSTLY:
                values = ["a\0b", LONE_SURROGATE]
            tried.add(kind)
            replies = ((value, send(site, method, route, place, name, value)) for value in values)
            faults += [(method, route.path, name, value) for value, reply in replies if is_fault(reply)]
    assert {("query", "since"), ("form", "link"), ("path", "code")} <= tried
    assert faults == []


def test_no_kind_of_body_breaks_a_route(site):
    for method, route in routes():
        if method in ("POST", "PUT", "PATCH") and "sign-out" not in route.path:
            path = fill(route.path, site.values(route.path))
            for media_type, content in BAD_BODIES:
                headers = site.headers(path) | {"Content-Type": media_type}
                reply = site.client.request(method, path, content=content, headers=headers)
                assert not is_fault(reply), (method, path, media_type)


def test_no_part_of_a_sound_body_breaks_its_route_or_what_is_stored(site):
    device = dict.fromkeys(["refresh_hz", "pixel_ratio", "viewport_width"], 2)
    facts = {"consent": True, "age": 30, "country": "DE", "participant": "p", "device": device}
    rating = {"value": 1, "response_ms": 1, "hidden_ms": 1, "details": {"dropped_frames": 1}}
    files = [template(name).model_dump(mode="json") for name in ("mood", "form-crowd")]
    for method, path, bodies in [
        ("POST", "/api/v1/sessions", spoiled(facts | MOOD | {"study": site.code, "posting": "p"})),
        ("PUT", f"{site.visit.path}/ratings/30", spoiled(rating)),
        ("POST", STUDIES, spoiled(files[0])),
        ("POST", STUDIES, (files[1] | {"form": plan} for plan in spoiled(files[1]["form"]))),
    ]:
        for body in bodies:
            headers = site.headers(path) | {"Content-Type": "application/json"}
            reply = site.client.request(method, path, content=json.dumps(body), headers=headers)
            assert not is_fault(reply), body
            if path == STUDIES and reply.is_success:
                visit = Visit(site.client, study=reply.json()["code"], **MOOD)
                assert not is_fault(visit.get("/lab/trials")), body
    for table in ("ratings", "sessions"):
        assert site.client.get(f"/api/v1/research/exports/{table}", headers=site.account.headers).is_success


def toml(mapping):
    return (
        "{" + ", ".join(f"{json.dumps(name)} = {json.dumps(value)}" for name, value in mapping.items()) + "}"
    )


def test_generated_requests_get_the_described_replies(site, tmp_path):
    """With real ids and tokens. For a long run, raise the number of examples and add the coverage phase."""
    with (tmp_path / "schemathesis.toml").open("w") as config:
        for path in site.client.get("/openapi.json").json()["paths"]:
            real = {f"path.{name}": site.values(path)[name] for name in re.findall(r"\{(\w+)", path)}
            config.write(f"[[operations]]\ninclude-path = {json.dumps(path)}\n")
            config.write(f"headers = {toml(site.headers(path))}\nparameters = {toml(real)}\n")
    options = {
        "--checks": "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_schema_conformance",
        "--phases": "fuzzing",
        "--max-examples": "3",
        "--seed": "1",
        "--suppress-health-check": "all",
        "--request-timeout": "120",
        # These would take away what the other requests are about.
        "--exclude-operation-id-regex": "^(erase_session|erase_on_request|delete_study)_",
    }
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{site.server.url}/openapi.json",
        "--no-shrink",
    ]
    command += [f"{name}={value}" for name, value in options.items()]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
