"""The files under a folder, found by the names that people write for them."""

import os
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

from eigenwalker import mocap
from eigenwalker.errors import InvalidInputError, TooLargeError

MAX_FILES_SEARCHED = 100_000
COMPANION_SUFFIXES = (".asf", ".toml")


def is_recording(name: str) -> bool:
    """By its extension, which a table about people may have too."""
    return PurePosixPath(name).suffix.lower() in mocap.SUFFIXES


def is_clutter(name: str) -> bool:
    """What systems and editors leave behind: hidden files, macOS resource forks, Excel's lock files."""
    return name.startswith((".", "~$")) or name == "__MACOSX"


def readable(path: PurePath) -> str:
    """A path as text that can be stored, even if its bytes are not UTF-8."""
    return unicodedata.normalize(
        "NFC", path.as_posix().encode(errors="surrogateescape").decode(errors="replace")
    )


def _key(path: PurePath) -> tuple[str, ...]:
    return tuple(readable(path).casefold().split("/"))


def _natural_order(path: PurePath) -> list[str]:
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), part) for part in _key(path)]


@dataclass(frozen=True)
class Folder:
    """Nothing outside a `confined` folder is ever looked at, whatever a manifest names."""

    root: Path
    confined: bool = False

    @cached_property
    def files(self) -> list[Path]:
        """Relative to the root, with 2 before 10."""
        found: list[Path] = []
        n_seen = 0
        for parent, folders, names in os.walk(self.root, followlinks=True):
            folders[:] = [name for name in folders if not is_clutter(name)]
            within = Path(parent).relative_to(self.root)
            found += [within / name for name in names if not is_clutter(name)]
            n_seen += len(folders) + len(names)
            if n_seen > MAX_FILES_SEARCHED:
                raise TooLargeError(f"The folder holds more than {MAX_FILES_SEARCHED:,} files.")
        return sorted(found, key=_natural_order)

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[tuple[str, ...], Path]]]:
        index = defaultdict(list)
        for file in self.files:
            for key in {_key(file), _key(file.with_suffix(""))}:
                index[key[-1]].append((key, file))
        return dict(index)

    def locate(self, written: str, within: str = "") -> Path:
        """The one file meant, in any letter case, with either slash, and with or without its extension.

        Leading folders may be left out, and an absolute path may come from another computer. If
        several files fit, those in a folder named `within` count.
        """
        path = PurePosixPath(written.replace("\\", "/"))
        if not self.confined and os.path.isfile(self.root / path):  # noqa: PTH113 - Path raises on long names.
            return self.root / path
        key = tuple(part for part in _key(path) if part != "..") or ("",)
        absolute = path.is_absolute() or PureWindowsPath(written).is_absolute()
        named = self._by_name.get(key[-1], [])
        matches = [file for found, file in named if found == key] or [
            file
            for found, file in named
            if found[-len(key) :] == key or (absolute and key[-len(found) :] == found)
        ]
        matches = [file for file in matches if within.casefold() in _key(file.parent)] or matches
        if not matches:
            raise InvalidInputError("The file was not found.")
        if len(matches) > 1:
            raise InvalidInputError(
                f"This name fits both {readable(matches[0])} and {readable(matches[1])}: give its whole path."
            )
        return self.root / matches[0]
