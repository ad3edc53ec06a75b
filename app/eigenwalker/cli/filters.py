"""The pool's filters as options of a command."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from eigenwalker.cli.option_group import option_group
from eigenwalker.errors import InvalidInputError

if TYPE_CHECKING:
    from eigenwalker.traits.filters import Filters

MethodOption = Annotated[Literal["bayes", "paper"], typer.Option(help="How axes are fitted.")]

_OPTIONS: dict[str, tuple[Any, str, str]] = {
    "exclude": (list[str], "FLAG", "Leave out too_fast, one_value, unfinished or unrelated. Repeatable."),
    "study": (
        list[str],
        "CODE",
        "In place of the common pool; repeat it to pool studies. 'public': visits only.",
    ),
    "set": (str, "NAME", "A walker set's name or id."),
    "since": (str, "YYYY-MM-DD", "Sessions begun on this day (UTC) or later."),
    "until": (str, "YYYY-MM-DD", "Sessions begun on this day (UTC) or earlier."),
    "view": (int, "DEGREES", "Ratings made from this view; 0 is frontal."),
    "min_age": (int, "YEARS", "Raters of this age or older."),
    "max_age": (int, "YEARS", "Raters of this age or younger."),
    "sex": (str, "SEX", "Raters who are female, male or other."),
    "country": (str, "COUNTRY", "Raters from this country: a two-letter code or an English name."),
    "language": (str, "CODE", "Sessions begun in this language, such as de."),
    "answer": (list[str], "CONDITION", "With --study: such as q_hand=left or 'q_sleep>=7'. Repeatable."),
}


def parse_filters(pairs: list[str]) -> "Filters":
    """From texts such as `sex=female`."""
    from eigenwalker.traits.filters import Filters

    given: dict[str, Any] = {"exclude": [], "study": [], "answer": []}
    for pair in pairs:
        name, _, value = (part.strip() for part in pair.partition("="))
        name = name.replace("-", "_")
        if name not in _OPTIONS or not value:
            raise InvalidInputError(f"{pair!r} is not FILTER=VALUE with one of {', '.join(_OPTIONS)}.")
        is_list = isinstance(given.get(name), list)
        if name in given and not is_list:
            raise InvalidInputError(f"A group takes one value of {name}, not {given[name]!r} and {value!r}.")
        given[name] = [*given[name], value] if is_list else value
    return Filters().with_changes(**given)


def _filters(**given: Any) -> "Filters":
    from eigenwalker.traits.filters import Filters

    return Filters().with_changes(**given)


with_filters = option_group(
    "filters",
    {
        name: Annotated[
            kind | None,
            typer.Option(
                f"--{name.replace('_', '-')}", metavar=metavar, help=text, rich_help_panel="Filters"
            ),
        ]
        for name, (kind, metavar, text) in _OPTIONS.items()
    },
    _filters,
)
