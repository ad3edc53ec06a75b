"""Messages, and the languages that word them."""

import re
from collections import UserString
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from numbers import Real
from typing import Any, NamedTuple, Self, cast

from eigenwalker.i18n.codes import Direction, direction_of, locale_of

PLACEHOLDER = re.compile(r"\{(\w+)\}")
N_PLURALS = 200  # Counts take the same forms in every hundred after the first.

English = tuple[str, ...]  # A message as it is marked: its text, or its singular and plural.


class Rounded(NamedTuple):
    """A number for a placeholder, with at most this many decimals. A bare number gets three."""

    value: float
    decimals: int


@dataclass(frozen=True, eq=False)
class Language:
    """`forms` has each message's translation or plural forms, and `plurals` the form for each count."""

    code: str = "en"
    forms: Mapping[English, Sequence[str]] = field(default_factory=dict)
    plurals: str = "10".ljust(N_PLURALS, "1")

    def named(self, code: str) -> Self:
        return replace(self, code=code)

    @property
    def direction(self) -> Direction:
        return direction_of(self.code)

    def pieces(self, english: English, values: Mapping[str, Any]) -> list[str]:
        """A message's own words and its values in turn. Markup among the values is left as it is."""
        forms, form = self.forms.get(english, english), 0
        if len(english) > 1:
            n = abs(int(values["n"]))
            form = int((ENGLISH if forms is english else self).plurals[n if n < N_PLURALS else 100 + n % 100])
        pieces = PLACEHOLDER.split(forms[form])
        pieces[1::2] = (self.word(values[name]) for name in pieces[1::2])
        return pieces

    def text(self, text: str) -> str:
        """For a whole text, which may be a message or a user's own."""
        return self.word(text) if isinstance(text, Message) else text

    def word(self, value: object) -> str:
        """A message, number, date or list in this language. Other text is a user's, and stays."""
        if isinstance(value, Message):
            return "".join(self.pieces(value.english, value.values))
        if isinstance(value, str):
            # Isolated, so that text which runs the other way does not reorder the sentence around it.
            return "\u2068" + value + "\u2069" if self.direction == "rtl" else value
        if isinstance(value, Real | Rounded):
            from babel.numbers import format_decimal

            number, decimals = value if isinstance(value, Rounded) else (cast(float, value), 3)
            if not abs(number) < 1e15:  # A refusal may quote any number, and Babel fails past 28 digits.
                return str(number)
            # Adding zero drops the sign of a negative number that was rounded to nothing.
            rounded = round(float(number), decimals) + 0
            return format_decimal(rounded, locale=locale_of(self.code)).replace("-", "−")
        if isinstance(value, list | tuple):
            from babel.lists import format_list

            return format_list(list(map(self.word, value)), locale=locale_of(self.code))
        if isinstance(value, date):
            from babel.dates import format_date

            return format_date(value, "long", locale_of(self.code))
        return str(value)


ENGLISH = Language()


class Message(str):
    """English text that remembers how it was made."""

    english: English
    values: Mapping[str, Any]

    def __new__(cls, english: English, values: Mapping[str, Any]) -> Self:
        message = super().__new__(cls, "".join(ENGLISH.pieces(english, values)))
        message.english, message.values = english, values
        return message

    @classmethod
    def standing_for(cls, stored: str, words: str) -> Self:
        """`stored` as a string, and `words` in every page and reply."""
        message = super().__new__(cls, stored)
        message.english, message.values = ("{words}",), {"words": UserString(words)}
        return message

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.english, self.values)


def _(text: str, /, **values: object) -> Message:
    """Each `{name}` in the text stands for a value: text, another message, a number or a list."""
    return Message((text,), values)


def N_(text: str, /) -> English:
    """Marks a text whose values come later, in `Message(english, values)`."""
    return (text,)


def ngettext(one: str, several: str, n: int, /, **values: object) -> Message:
    """A text that depends on a count, which is its value `{n}`."""
    return Message((one, several), values | {"n": n})
