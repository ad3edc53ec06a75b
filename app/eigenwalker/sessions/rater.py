"""What a person tells us when starting a session."""

from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, StrictBool

from eigenwalker.text import Line

Sex = Literal["female", "male", "other"]
_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}


@cache
def countries() -> dict[str, str]:
    """English names by ISO 3166 code, in alphabetical order of the names."""
    from babel import Locale

    named = Locale("en").territories.items()
    real = ((code, name) for code, name in named if code.isalpha() and code not in _NOT_COUNTRIES)
    return dict(sorted(real, key=lambda country: country[1].replace("Å", "A")))


def _country_code(given: str) -> str:
    for code, name in countries().items():
        if given.casefold() in (code.casefold(), name.casefold()):
            return code
    raise ValueError("must be a two-letter ISO 3166 code such as DE, or a country's English name")


Country = Annotated[Line, AfterValidator(_country_code)]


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
    device: Device | None = None
