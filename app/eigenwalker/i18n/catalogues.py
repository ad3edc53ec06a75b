"""A site's languages: the shipped `.po` files, with those of the data folder laid over them."""

import gettext
import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from eigenwalker.errors import InvalidInputError
from eigenwalker.i18n.codes import locale_of, nearest, tidy_code
from eigenwalker.i18n.messages import ENGLISH, N_PLURALS, PLACEHOLDER, English, Language
from eigenwalker.spreadsheet import decode

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = Path(__file__).parent / "po"
SHIPPED = {"de": "Deutsch", "es": "Español", "fr": "Français", "ar": "العربية", "zh": "中文"}
MAX_CATALOGUE_BYTES = 2_000_000


def as_tuple(text: str | Sequence[str] | None) -> tuple[str, ...]:
    """Babel gives a message's forms as a sequence only if it has a plural."""
    return (text,) if isinstance(text, str) else tuple(text or ())


def read_catalogue(path: Path) -> "Catalog":
    from babel.messages.pofile import read_po

    if path.stat().st_size > MAX_CATALOGUE_BYTES:
        raise ValueError(f"it is larger than {MAX_CATALOGUE_BYTES // 10**6} MB")
    text = decode(path.read_bytes(), path.name)
    return read_po(io.StringIO(text, None), locale_of(tidy_code(path.stem)), abort_invalid=True)


def mismatch(english: English, forms: Sequence[str], n_forms: int) -> str | None:
    """Why a translation cannot stand for its message. A plural form may say its count in words."""
    is_plural = len(english) > 1
    if not all(forms) or len(forms) != (n_forms if is_plural else 1):
        return f"needs {n_forms} plural forms"
    names = {name for form in english for name in PLACEHOLDER.findall(form)}
    optional = {"n"} if is_plural else set()
    if any(set(PLACEHOLDER.findall(form)) | optional != names | optional for form in forms):
        return f"must have {' '.join(f'{{{name}}}' for name in sorted(names)) or 'nothing'} in braces"
    return None


def _plurals(catalogue: "Catalog") -> str:
    rule = gettext.c2py(catalogue.plural_expr)
    numbers = [rule(n) for n in range(N_PLURALS)]
    if not set(numbers) <= set(range(min(catalogue.num_plurals, 10))):
        raise ValueError("its Plural-Forms header names a form that it does not have")
    return "".join(map(str, numbers))


def _laid_over(base: Language, path: Path) -> tuple[Language, list[str]]:
    """Also what is wrong with the file. An empty or fuzzy entry leaves the message as it was."""
    catalogue = read_catalogue(path)
    plurals = base.plurals if base.forms else _plurals(catalogue)
    forms, problems = dict(base.forms), []
    for entry in catalogue:
        english, own = as_tuple(entry.id), as_tuple(entry.string)
        if entry.id and any(own) and not entry.fuzzy:
            if reason := mismatch(english, own, int(max(plurals)) + 1):
                problems.append(
                    f"{path.name}, line {entry.lineno}: {english[0]!r} {reason}, so it is not used."
                )
            else:
                forms[english] = own
    return Language(base.code, forms, plurals), problems


@cache
def _shipped(code: str) -> Language:
    return _laid_over(Language(code), FOLDER / f"{code}.po")[0] if code in SHIPPED else Language(code)


class Languages:
    """A shipped catalogue is read when it is first asked for."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._own = {"en": ENGLISH}
        self.problems: list[str] = []
        for path in files:
            try:
                code = tidy_code(path.stem)
            except ValueError as error:
                self.problems.append(f"{path.name} is not used: its name {error}.")
                continue
            try:
                self._own[code], problems = _laid_over(_shipped(code.partition("-")[0]).named(code), path)
                self.problems += problems
            except Exception as error:  # Babel's reader fails in many ways on a broken file.
                self.problems.append(f"{path.name} is not used: {str(error).rstrip('.')}.")

    @cached_property
    def names(self) -> dict[str, str]:
        """Each language's name for itself, by code."""
        named = {"en": "English"} | SHIPPED
        added = {code: locale_of(code).display_name or code for code in self._own if code not in named}
        return named | {code: name[0].upper() + name[1:] for code, name in added.items()}

    def __getitem__(self, code: str) -> Language:
        return self._own.get(code) or _shipped(code)

    def require(self, code: str, field: str = "language") -> None:
        if not nearest(code, self.names):
            message = f"{field} must be one of {', '.join(self.names)}, or the data folder needs a {code}.po."
            raise InvalidInputError(message, field=field)


def _versions(folder: Path) -> Iterator[tuple[Path, int, int]]:
    for path in sorted(folder.glob("[!.]*.po")):
        with suppress(OSError):
            status = path.stat()
            yield path, status.st_mtime_ns, status.st_size


@lru_cache(4)
def _read(*versions: tuple[Path, int, int]) -> Languages:
    languages = Languages([path for path, *_ in versions])
    for problem in languages.problems:
        logging.getLogger(__name__).warning(problem)
    return languages


def site_languages(data_dir: Path) -> Languages:
    """A changed file takes effect at once."""
    return _read(*_versions(data_dir))
