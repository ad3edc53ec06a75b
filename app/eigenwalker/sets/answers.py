"""What a researcher says about an upload, as the options of `sets build`, and what is in doubt."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict

from eigenwalker.errors import InvalidInputError
from eigenwalker.text import fold

Option = Literal["table", "file_column", "person", "group", "assign", "attribute", "missing", "level"]
Grouping = Literal["folder", "prefix", "file"]
NONE = "none"


class Answers(BaseModel):
    """Each list holds texts such as `score=number`. Where several are about one thing, the last counts."""

    model_config = ConfigDict(frozen=True)

    table: list[str] = []
    file_column: list[str] = []
    person: list[str] = []
    group: Grouping | None = None
    assign: list[str] = []
    attribute: list[str] = []
    missing: list[str] = []
    level: list[str] = []


class Doubt(NamedTuple):
    """`option` is the one that settles it."""

    text: str
    option: Option


@dataclass
class Interview:
    """Looks up answers while a proposal is made, and collects what is left to ask or worth telling."""

    answers: Answers
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    heeded: set[tuple[str, str]] = field(default_factory=set)

    def said(self, option: Option, *starts: str) -> list[str]:
        """The rest of each answer that has one of these beginnings, in any letter case."""
        found = []
        for answer in getattr(self.answers, option):
            if start := next((s for s in starts if fold(answer[: len(s)]) == fold(s)), None):
                self.heeded.add((option, answer))
                found.append(answer[len(start) :].strip())
        return found

    def doubt(self, option: Option, text: str) -> None:
        self.doubts.append(Doubt(text, option))

    def refuse_unheeded(self) -> None:
        for option in get_args(Option):
            for answer in () if option == "group" else getattr(self.answers, option):
                if (option, answer) not in self.heeded:
                    raise InvalidInputError(
                        f"{flag(option)} {answer!r} fits nothing here: --review shows what there is.",
                        field=option,
                    )


def flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"
