"""The folders that sit inside the package in a wheel, and at the top level in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_HOME = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parents[1]

STATIC = _HOME / "static"
TEMPLATES = _HOME / "templates"
MIGRATIONS = _HOME / "migrations"
