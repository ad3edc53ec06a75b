"""Rules for text that people type or read."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, StringConstraints
from pydantic_core import PydanticCustomError

MAX_LABEL_LENGTH = 80
# Letters by category that draw nothing: the Hangul fillers and the blank Braille cell.
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"


def fold(text: str) -> str:
    """The form in which two texts are equal if only case, spacing or Unicode form sets them apart."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return " ".join("".join(char for char in folded if unicodedata.category(char) != "Cf").split())


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 walker" or "2 walkers"."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def plain_code(typed: str) -> str:
    """A study's code as it is stored, however it was capitalised, spaced or hyphenated."""
    return "".join(char for char in fold(typed).upper() if char.isalnum())


def _refuse_controls(text: str) -> str:
    for char in text:
        if char not in "\t\r\n" and (unicodedata.category(char) == "Cc" or char in "\ufffe\uffff"):
            raise PydanticCustomError(
                "control_character", "must not hold {code}", {"code": f"U+{ord(char):04X}"}
            )
    return text


def _one_visible_line(text: str) -> str:
    if not any(unicodedata.category(char)[0] not in "CZM" and char not in _BLANK_LETTERS for char in text):
        raise PydanticCustomError("string_too_short", "must not be blank")
    return " ".join(text.split())


Prose = Annotated[str, StringConstraints(max_length=20_000), AfterValidator(_refuse_controls)]
Line = Annotated[
    str,
    StringConstraints(max_length=200),
    AfterValidator(_refuse_controls),
    AfterValidator(_one_visible_line),
]
Sentences = Annotated[Prose, StringConstraints(max_length=1000), AfterValidator(_one_visible_line)]
Label = Annotated[
    str,
    StringConstraints(max_length=MAX_LABEL_LENGTH),
    AfterValidator(_refuse_controls),
    AfterValidator(_one_visible_line),
]
