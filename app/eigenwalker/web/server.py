"""Running the application."""

import errno
import multiprocessing
import os
import signal
import socket
import sys
import threading

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from eigenwalker.errors import UnavailableError
from eigenwalker.logs import LOG_CONFIG
from eigenwalker.settings import Settings
from eigenwalker.web.app import create_app
from eigenwalker.web.guard import MAX_HEADER_BYTES

# Each phone opens several connections. macOS starts a process with 256 files, and allows this many.
OPEN_FILES = 10_240 if sys.platform == "darwin" else 65_536


class _BoundedHead(HttpToolsProtocol):
    """Uvicorn's fast parser would keep headers however long they grew, before `Guard` sees them."""

    _pending = 0

    def data_received(self, data: bytes) -> None:
        self._pending += len(data)
        super().data_received(data)
        if self._pending > 2 * MAX_HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response("The request's headers are too long.")

    def on_headers_complete(self) -> None:
        self._pending = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._pending = 0
        super().on_body(body)


def site_address(settings: Settings, host: str, port: int) -> str:
    # "Every interface" is not an address that a browser can open.
    reachable = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return settings.public_url or f"http://{reachable}:{port}{settings.root_path}"


def require_free_port(host: str, port: int) -> None:
    """Before a link is printed that would lead to another program, or nowhere."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UnavailableError(
                f"Port {port} is in use: stop that program, or choose another --port."
            ) from None
        cause = str(error.strerror).partition(" (")[0]
        raise UnavailableError(f"Cannot listen on {host}, port {port}: {cause}.") from None


def _raise_open_file_limit() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        allowed = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 < soft < allowed:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def _worker_app() -> FastAPI:
    """Uvicorn's workers would go on serving after the process that started them was killed."""
    if parent := multiprocessing.parent_process():

        def stop_with_parent() -> None:
            parent.join()
            signal.raise_signal(signal.SIGTERM)

        threading.Thread(target=stop_with_parent, daemon=True).start()
    return create_app()


def run_server(settings: Settings, host: str, port: int, workers: int = 1) -> None:
    _raise_open_file_limit()
    # Workers are new processes, which read their settings from the environment.
    os.environ.update({f"EIGENWALKER_{name.upper()}": str(value) for name, value in settings})
    uvicorn.run(
        f"{__name__}:_worker_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        # The access log would hold addresses, share links and recruitment identifiers.
        access_log=False,
        log_config=LOG_CONFIG,
        log_level="warning",
        server_header=False,
        http=_BoundedHead,
        ws="none",
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_graceful_shutdown=5,
    )
