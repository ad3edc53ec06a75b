"""Language codes, such as `de` or `pt-BR`."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from babel import Locale

Direction = Literal["ltr", "rtl"]
_CODE = re.compile(r"[a-z]{2,3}(-[A-Za-z0-9]{2,4}){0,2}")


@lru_cache(256)
def locale_of(code: str) -> "Locale":
    """Babel's conventions for numbers, lists, dates and names."""
    from babel import Locale, UnknownLocaleError

    with suppress(UnknownLocaleError, ValueError):
        if _CODE.fullmatch(code):
            return Locale.parse("en_GB" if code == "en" else code.replace("-", "_"))
    raise ValueError("must be a language code such as de or pt-BR")


def direction_of(code: str) -> Direction:
    return "rtl" if code != "en" and locale_of(code).text_direction == "rtl" else "ltr"


def tidy_code(typed: str) -> str:
    language, *others = typed.strip().replace("_", "-").split("-")
    code = "-".join(
        [language.lower(), *(each.title() if len(each) == 4 else each.upper() for each in others)]
    )
    locale_of(code)
    return code


def nearest(wanted: str, codes: Collection[str]) -> str | None:
    """`de-AT` finds `de`, and failing that `de-CH`."""
    parts = wanted.strip().lower().replace("_", "-").split("-")[:3]
    known = {code.lower(): code for code in codes}
    same = (known.get("-".join(parts[:end])) for end in range(len(parts), 0, -1))
    kindred = (code for code in codes if code.partition("-")[0] == parts[0])
    return next(filter(None, same), None) or next(kindred, None)


def accepted(header: str) -> Iterator[str]:
    """The languages of an Accept-Language header, the best liked first."""
    liked = []
    for entry in header.replace(" ", "").lower().split(",", 30)[:30]:
        code, _, weight = entry.partition(";q=")
        try:
            liked.append((float(weight or 1), code))
        except ValueError:
            continue
    return (code for weight, code in sorted(liked, key=lambda each: -each[0]) if weight > 0)
