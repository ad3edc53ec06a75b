"""The files of `static/`. Their path changes with their content, so they can be cached for ever."""

import fnmatch
import hashlib
import posixpath
import re
from functools import cache

from eigenwalker.errors import NotFoundError
from eigenwalker.folders import STATIC
from eigenwalker.i18n.extraction import in_script
from eigenwalker.i18n.messages import English
from eigenwalker.web.replies import Prepared

_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
_IMPORT = re.compile(rb'^(?:import|\}).*?"(\.[^"]+)";$', re.MULTILINE)
_LATER_IMPORT = re.compile(rb'\bimport\(["`](\.[^"`]+)["`]\)(?!\.[A-Z])')  # Not of a type.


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


def _reached(script: str, *patterns: re.Pattern[bytes]) -> list[str]:
    needed = [script]
    for module in needed:
        for relative in (each for pattern in patterns for each in pattern.findall(_files()[module])):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(module), relative.decode()))
            names = fnmatch.filter(_files(), re.sub(r"\$\{.*\}", "*", path))
            needed += (name for name in names if name not in needed)
    return needed


@cache
def imports_of(script: str) -> tuple[str, ...]:
    """All modules that a script needs. A page lists them, so that they load at once and not in a chain."""
    return tuple(_reached(script, _IMPORT)[1:])


@cache
def messages_of(script: str) -> tuple[English, ...]:
    """All that a script can say, with the modules that it may load later."""
    modules = _reached(script, _IMPORT, _LATER_IMPORT)
    return tuple(english for module in modules for english in in_script(_files()[module].decode()))
