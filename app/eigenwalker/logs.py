"""The server's log, which must hold nothing that came with a request."""

import logging
import traceback
from typing import Any


def _outline(error: BaseException | None, seen: set[int]) -> list[str]:
    if error is None or id(error) in seen:
        return []
    seen.add(id(error))
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    causes = (error.__cause__ or error.__context__, *members)
    return [
        *(line for cause in causes for line in _outline(cause, seen)),
        "Traceback (most recent call last):\n",
        *traceback.format_tb(error.__traceback__),
        f"{type(error).__module__}.{type(error).__qualname__}\n",
    ]


class _WithoutMessages(logging.Formatter):
    """Says which exception came from where. Its message is left out, as it may quote a row or an input."""

    def formatException(self, ei: Any) -> str:
        return "".join(_outline(ei[1], set())).rstrip()


LOG_CONFIG = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"()": _WithoutMessages, "fmt": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    # Its warnings quote malformed forms, which are refused anyway.
    "loggers": {"python_multipart": {"level": "CRITICAL"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}
