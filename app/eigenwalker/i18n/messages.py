"""Messages, and the languages that word them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple, Self

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Rounded(NamedTuple):
    """A number for a placeholder, with at most this many decimals. A bare number gets three."""

    value: float
    decimals: int


@dataclass(frozen=True, eq=False)
class Language:
    """`forms` has a translation, or its plural forms, for each English message."""

    code: str = "en"
    locale: str = "en_GB"  # Babel's name for the conventions of numbers and lists.
    forms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    plural: Callable[[int], int] = lambda n: int(n != 1)

    def pieces(self, english: Sequence[str], values: Mapping[str, Any]) -> list[str]:
        """A message's own words and its values in turn. Markup among the values is left as it is."""
        forms = self.forms.get(english[0], english)
        rule = ENGLISH.plural if forms is english else self.plural
        pieces = _PLACEHOLDER.split(forms[rule(values["n"]) if len(english) > 1 else 0])
        pieces[1::2] = (self.word(values[name]) for name in pieces[1::2])
        return pieces

    def word(self, value: object) -> str:
        """A message, a number or a list of such in this language. Other text is a user's, and stays."""
        if isinstance(value, Message):
            return "".join(self.pieces(value.english, value.values))
        if isinstance(value, str):
            return value
        if isinstance(value, Real | Rounded):
            from babel.numbers import format_decimal

            number, decimals = value if isinstance(value, Rounded) else (float(value), 3)
            # Adding zero drops the sign of a negative number that was rounded to nothing.
            return format_decimal(round(number, decimals) + 0, locale=self.locale).replace("-", "−")
        if isinstance(value, list | tuple):
            from babel.lists import format_list

            return format_list(list(map(self.word, value)), locale=self.locale)
        return str(value)


ENGLISH = Language()


class Message(str):
    """English text that remembers how it was made."""

    english: tuple[str, ...]
    values: Mapping[str, Any]

    def __new__(cls, english: tuple[str, ...], values: Mapping[str, Any]) -> Self:
        message = super().__new__(cls, "".join(ENGLISH.pieces(english, values)))
        message.english, message.values = english, values
        return message

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.english, self.values)


def _(text: str, /, **values: object) -> Message:
    """Each `{name}` in the text stands for a value: text, another message, a number or a list."""
    return Message((text,), values)


def ngettext(one: str, several: str, n: int, /, **values: object) -> Message:
    """A text that depends on a count, which is its value `{n}`."""
    return Message((one, several), values | {"n": n})
