"""Running the application."""

import multiprocessing
import os
import signal
import threading

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from eigenwalker.logs import LOG_CONFIG
from eigenwalker.settings import Settings
from eigenwalker.web.app import create_app

MAX_HEAD_BYTES = 64 * 1024


class _BoundedHead(HttpToolsProtocol):
    """Uvicorn's fast parser would keep a request's headers however long they grew."""

    _pending = 0

    def data_received(self, data: bytes) -> None:
        self._pending += len(data)
        super().data_received(data)
        if self._pending > MAX_HEAD_BYTES and not self.transport.is_closing():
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
    return f"http://{reachable}:{port}{settings.root_path}"


def _worker_app() -> FastAPI:
    """Uvicorn's workers would go on serving after the process that started them was killed."""
    if parent := multiprocessing.parent_process():

        def stop_with_parent() -> None:
            parent.join()
            signal.raise_signal(signal.SIGTERM)

        threading.Thread(target=stop_with_parent, daemon=True).start()
    return create_app()


def run_server(settings: Settings, host: str, port: int, workers: int = 1) -> None:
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
