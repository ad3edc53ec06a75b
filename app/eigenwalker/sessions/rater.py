"""What a person tells us when starting a session."""

import unicodedata
from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, StrictBool

from eigenwalker.i18n.codes import locale_of, tidy_code
from eigenwalker.text import Line

Sex = Literal["female", "male", "other"]
_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}


@cache
def countries(language: str = "en") -> dict[str, str]:
    """Names by ISO 3166 code, in alphabetical order but for accents. The page sorts as its language does."""
    english, own = (
        locale_of("en-US").territories,
        locale_of("en-US" if language == "en" else language).territories,
    )
    real = (code for code in map(str, english) if code.isalpha() and code not in _NOT_COUNTRIES)
    named = ((code, own.get(code, english[code])) for code in real)
    return dict(sorted(named, key=lambda country: unicodedata.normalize("NFD", country[1])))


def _country_code(given: str) -> str:
    for code, name in countries().items():
        if given.casefold() in (code.casefold(), name.casefold()):
            return code
    raise ValueError("must be a two-letter ISO 3166 code such as DE, or a country's English name")


Country = Annotated[Line, AfterValidator(_country_code)]
LanguageCode = Annotated[Line, AfterValidator(tidy_code)]


class Device(BaseModel):
    """The display as the browser reports it."""

    refresh_hz: float | None = Field(None, gt=0, le=2000)
    pixel_ratio: float | None = Field(None, gt=0, le=100)
    viewport_width: int | None = Field(None, ge=0, le=100_000)
    viewport_height: int | None = Field(None, ge=0, le=100_000)


class Rater(BaseModel):
    consent: StrictBool = Field(False, description="Without it, age, sex and country are not stored.")
    age: int | None = Field(None, ge=1, le=120)
    sex: Sex | None = None
    country: Country | None = None
    participant: Line | None = Field(None, description="A recruitment identifier; kept for studies only.")
    language: LanguageCode | None = Field(None, description="Of the pages shown, such as `de`.")
    device: Device | None = None
