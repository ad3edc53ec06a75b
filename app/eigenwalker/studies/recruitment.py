"""The identifiers that recruitment platforms put in a study's link, and expect back at its end."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from pydantic import BaseModel, Field

from eigenwalker.text import Line
from eigenwalker.validation import refusing_invalid

# By preference: Prolific, MTurk, SONA, then our own.
_PARAMETERS = {
    "participant": ("prolific_pid", "workerid", "survey_code", "sona_id", "participant", "id"),
    "posting": ("study_id", "hitid"),
    "submission": ("session_id", "assignmentid"),
}
_PLACEHOLDERS = {
    "participant": r"\{participant\}|\{\{%PROLIFIC_PID%\}\}|%SURVEY_CODE%|(?<=survey_code=)X{3,}",
    "posting": r"\{posting\}|\{\{%STUDY_ID%\}\}",
    "submission": r"\{submission\}|\{\{%SESSION_ID%\}\}",
}
_ANY_PLACEHOLDER = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PLACEHOLDERS.items()))
_MTURK_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"


class Recruitment(BaseModel):
    participant: Line | None = Field(None, description="A recruitment identifier; kept for studies only.")
    posting: Line | None = Field(None, description="Prolific's STUDY_ID or MTurk's hitId.")
    submission: Line | None = Field(None, description="Prolific's SESSION_ID or MTurk's assignmentId.")

    @property
    def is_mturk_preview(self) -> bool:
        return self.submission == _MTURK_PREVIEW


def from_link(query: Mapping[str, str]) -> Recruitment:
    """A placeholder that no platform filled in is nobody's identifier: everyone would repeat it."""
    given = {name.lower(): value.strip() for name, value in query.items()}
    real = {name: value for name, value in given.items() if value and not value.startswith(("{", "%", "${"))}
    with refusing_invalid():
        return Recruitment(
            **{
                field: next((real[name] for name in names if name in real), None)
                for field, names in _PARAMETERS.items()
            }
        )


def lacks_identifier(address: str | None, recruitment: Recruitment) -> bool:
    """Whether the address has a placeholder that this person's link did not fill."""
    wanted = (str(found.lastgroup) for found in _ANY_PLACEHOLDER.finditer(address or ""))
    return not all(getattr(recruitment, name) for name in wanted)


def fill_in(address: str, recruitment: Recruitment) -> str:
    return _ANY_PLACEHOLDER.sub(
        lambda found: quote(getattr(recruitment, str(found.lastgroup)) or "", safe=""), address
    )
