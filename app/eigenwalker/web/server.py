"""Running the application."""

import os

import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from eigenwalker.settings import Settings
from eigenwalker.web.logs import LOG_CONFIG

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


def run_server(settings: Settings, host: str, port: int, workers: int = 1) -> None:
    # Workers are new processes, which read their settings from the environment.
    os.environ.update({f"EIGENWALKER_{name.upper()}": str(value) for name, value in settings})
    uvicorn.run(
        "eigenwalker.web.app:create_app",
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
        timeout_graceful_shutdown=10,
    )
