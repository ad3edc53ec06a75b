"""A question, and the items that its answer is stored as: one for each column of the export."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, model_validator

from eigenwalker.sessions.design import Distinct
from eigenwalker.tabular.table import Column
from eigenwalker.text import Line, Sentences
from eigenwalker.validation import field_error

Kind = Literal["one", "several", "grid", "number", "text"]
# The settings that only some kinds have.
_KINDS_WITH = {
    "options": ("one", "several", "grid"),
    "rows": ("grid",),
    "min": ("number",),
    "max": ("number",),
}


def _column_name(name: str) -> str:
    """In lower case, as SPSS and spreadsheets do not tell names apart by case."""
    name = "_".join(name.lower().split())
    if not (name.isascii() and name.replace("_", "").isalnum()):
        raise ValueError("must have only the letters a to z, digits and underscores")
    return name


class Item(NamedTuple):
    """`labels` are those of the values 1, 2 and so on, where the answer is one of several."""

    column: Column
    label: str
    labels: tuple[str, ...] = ()


class Question(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, Field(min_length=1, max_length=30), AfterValidator(_column_name)]
    text: Sentences
    kind: Kind = "one"
    when: Literal["before", "after"] = "after"
    required: bool = True
    new_page: bool = False
    options: Distinct[Line] = Field((), max_length=50)
    rows: Distinct[Line] = Field((), max_length=50, description="A grid's statements.")
    min: FiniteFloat | None = None
    max: FiniteFloat | None = None

    @model_validator(mode="after")
    def _settings_suit_the_kind(self) -> Self:
        for name, kinds in _KINDS_WITH.items():
            if self.kind not in kinds and getattr(self, name) not in ((), None):
                raise field_error(name, f"must not be set for a question of the kind {self.kind!r}")
        if self.kind in _KINDS_WITH["options"] and len(self.options) < 2:
            raise field_error("options", "must have at least 2 entries")
        if self.kind == "grid" and not self.rows:
            raise field_error("rows", "must not be empty")
        if self.min is not None and self.max is not None and self.max < self.min:
            raise field_error("max", f"must not be below {self.min:g}")
        return self

    @property
    def items(self) -> list[Item]:
        name, asked = f"q_{self.name}", f"Asked {self.when} the trials: “{self.text}”"
        coding = "; ".join(f"{value} = {option}" for value, option in enumerate(self.options, 1))
        match self.kind:
            case "one":
                return [Item(Column(name, "integer", f"{asked} {coding}."), self.text, self.options)]
            case "grid":
                return [
                    Item(Column(f"{name}_{n}", "integer", f"{asked} “{row}” {coding}."), row, self.options)
                    for n, row in enumerate(self.rows, 1)
                ]
            case "several":
                return [
                    Item(Column(f"{name}_{n}", "boolean", f"{asked} Whether “{option}” was ticked."), option)
                    for n, option in enumerate(self.options, 1)
                ]
            case _:
                return [Item(Column(name, self.kind, asked), self.text)]
