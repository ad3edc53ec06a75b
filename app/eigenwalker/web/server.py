"""Running the application."""

import os

import uvicorn

from eigenwalker.settings import Settings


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
        log_level="warning",
        server_header=False,
        ws="none",
        proxy_headers=bool(settings.trusted_proxies),
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_graceful_shutdown=10,
    )
