"""Settings, each read from an environment variable that starts with `EIGENWALKER_`."""

import re
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from eigenwalker.errors import InvalidInputError

_SITE_URL = re.compile(r"(https?://[^\s/?#@]+)(/[^\s?#]*)?")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EIGENWALKER_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("eigenwalker", appauthor=False))
    database_url: str = ""
    public_url: str = ""
    root_path: str = ""
    trusted_proxies: str = ""

    @model_validator(mode="before")
    @classmethod
    def _one_prefix(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The public address ends in the prefix, and either setting may give it."""
        url, prefix = given.get("public_url", ""), _path(given.get("root_path", ""))
        if url:
            if not (match := _SITE_URL.fullmatch(url)):
                raise InvalidInputError("EIGENWALKER_PUBLIC_URL must be like https://example.org/walk.")
            own = _path(match[2] or "")
            if own and prefix and own != prefix:
                raise InvalidInputError(f"EIGENWALKER_PUBLIC_URL does not end in the root path {prefix}.")
            prefix = prefix or own
            url = match[1] + prefix
        return given | {"public_url": url, "root_path": prefix}


def _path(text: str) -> str:
    return f"/{text.strip('/')}".rstrip("/")
