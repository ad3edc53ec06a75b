"""Replies that are not pages."""

import gzip
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote

import orjson
from fastapi import Request, Response

from eigenwalker.web.language import in_json

JSON = "application/json"
FOR_EVER = "public, max-age=31536000, immutable"
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}


def to_json(content: object) -> bytes:
    return orjson.dumps(content, in_json, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_SUBCLASS)


def json_reply(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Takes dataclasses and numpy arrays as they are; NaN becomes null."""
    return Response(to_json(content), status, headers, JSON)


def attachment(filename: str) -> dict[str, str]:
    """The header that makes a reply a download. The name may be a user's text."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}


def sends(media_types: Iterable[str]) -> dict[str, Any]:
    """A route's arguments that describe its reply as a file of one of these types."""
    return {"response_class": Response, "responses": {200: {"content": {each: {} for each in media_types}}}}


@dataclass(frozen=True)
class Prepared:
    """A public body that is sent often, kept compressed: nearly every client takes it so."""

    media_type: str
    compressed: bytes

    @classmethod
    def of(cls, body: bytes, media_type: str = JSON) -> Self:
        return cls(media_type, gzip.compress(body, 6, mtime=0))

    @property
    def plain(self) -> bytes:
        return gzip.decompress(self.compressed)

    def reply(self, request: Request, cache_control: str) -> Response:
        headers = {"Cache-Control": cache_control, "Vary": "Accept-Encoding", **ANY_ORIGIN}
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(self.plain, headers=headers, media_type=self.media_type)
        headers["Content-Encoding"] = "gzip"
        return Response(self.compressed, headers=headers, media_type=self.media_type)
