"""A real server process on loopback."""

import os
import signal
import subprocess
import tempfile
import time

import httpx

from tests.support.command import EIGENWALKER
from tests.support.databases import free_port


def environment(settings):
    """The variables that point a command at the same installation."""
    return {f"EIGENWALKER_{name.upper()}": str(value) for name, value in settings}


class Server:
    def __init__(self, settings, *options, command=(*EIGENWALKER, "serve")):
        self.settings = settings
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{settings.root_path}"
        self._command = [*command, "--port", str(self.port), *options]
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.client = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self.process = None

    def launch(self):
        self.process = subprocess.Popen(
            self._command,
            env=os.environ | environment(self.settings),
            cwd=tempfile.gettempdir(),
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
        )

    def wait_until_ready(self):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                if self.client.get("/healthz").is_success:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.02)
        raise AssertionError(f"The server did not start:\n{self.log}")

    def start(self):
        self.launch()
        self.wait_until_ready()

    def kill(self):
        """As a power cut would, workers included."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()
        self._log.close()
