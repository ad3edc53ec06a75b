"""The files of `static/`. Their path changes with their content, so they can be cached for ever."""

import hashlib
import posixpath
import re
from functools import cache

from eigenwalker.errors import NotFoundError
from eigenwalker.folders import STATIC
from eigenwalker.web.replies import Prepared

_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
_IMPORT = re.compile(rb'^(?:import|\}).*?"(\.[^"]+)";$', re.MULTILINE)


@cache
def _files() -> dict[str, bytes]:
    paths = sorted(path for path in STATIC.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in paths}


@cache
def version() -> str:
    return hashlib.sha256(b"".join(_files().values())).hexdigest()[:10]


@cache
def prepared(name: str) -> Prepared:
    if name not in _files():
        raise NotFoundError("There is no such file.")
    return Prepared.of(_files()[name], _MEDIA_TYPES[posixpath.splitext(name)[1]])


@cache
def imports_of(script: str) -> tuple[str, ...]:
    """All modules that a script needs. A page lists them, so that they load at once and not in a chain."""
    needed = [script]
    for module in needed:
        for relative in _IMPORT.findall(_files()[module]):
            name = posixpath.normpath(posixpath.join(posixpath.dirname(module), relative.decode()))
            if name not in needed:
                needed.append(name)
    return tuple(needed[1:])
