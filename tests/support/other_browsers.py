"""Firefox and WebKit as Debian ships them, which Playwright cannot drive."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from tests.support.crowd import wait_for
from tests.support.databases import free_port

# Each WebDriver command as Firefox's own protocol names it, and its path.
PATHS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "ElementClick": "element/{id}/click",
}
SHOWN = """const [selector, text] = arguments;
return [...document.querySelectorAll(selector)].find(
  (each) => each.getClientRects().length && !each.disabled
    && `${each.textContent}${each.value}`.includes(text),
) ?? null"""


class CommandError(Exception):
    pass


class Browser:
    def __init__(self, command):
        self._command = command

    def open(self, url):
        self._command("Navigate", url=url)

    def evaluate(self, script, *arguments):
        return self._command("ExecuteScript", script=script, args=arguments)

    def until(self, script, *arguments):
        """The script's first true value. It may fail meanwhile, as the page changes under it."""
        values = []

        def attempt():
            try:
                values.append(self.evaluate(script, *arguments))
            except CommandError:
                return False
            return values[-1]

        try:
            wait_for(attempt, 60)
        except AssertionError:
            pytest.fail(f"{script} {arguments} on: {self.evaluate('return document.body.innerText')}")
        return values[-1]

    def see(self, selector, text=""):
        [element] = self.until(SHOWN, selector, text).values()
        return element

    def click(self, text):
        self._command("ElementClick", id=self.see("button", text))

    def press(self, key):
        strokes = [{"type": each, "value": key} for each in ("keyDown", "keyUp")]
        self._command("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command, port, home, package):
    if not all(
        shutil.which(each) for each in command if each in ("firefox-esr", "xvfb-run", "WebKitWebDriver")
    ):
        pytest.skip(f"A browser is missing: `apt install {package}`.")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    if os.geteuid() == 0:  # WebKit's sandbox needs rights that root in a container lacks.
        environment["WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS"] = "1"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as process:
        try:
            wait_for(lambda: _listens(port))
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(home):
    port = free_port()
    preferences = {"marionette.port": port, "network.dns.disabled": True, "network.proxy.type": 0}
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (home / "user.js").write_text("".join(lines))
    with (
        _running(["firefox-esr", "--headless", "--marionette", "--profile", home], port, home, "firefox-esr"),
        socket.create_connection(("127.0.0.1", port), timeout=120) as connection,
        connection.makefile("rb") as replies,
    ):

        def receive():
            return json.loads(replies.read(int(b"".join(iter(lambda: replies.read(1) or b":", b":")))))

        def command(name, **parameters):
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
            connection.sendall(b"%d:%s" % (len(message), message))
            *_, error, result = receive()
            if error:
                raise CommandError(error)
            return result and result.get("value")

        receive()
        command("NewSession")
        yield Browser(command)


@contextmanager
def webkit(home):
    port = free_port()
    driver = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    with (
        _running(driver, port, home, "webkit2gtk-driver xvfb xauth"),
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):

        def post(path, body):
            reply = client.post(path, json=body)
            if reply.is_error:
                raise CommandError(reply.text)
            return reply.json()["value"]

        session = post("/session", {"capabilities": {}})["sessionId"]
        yield Browser(lambda name, **given: post(f"/session/{session}/{PATHS[name].format(**given)}", given))
