"""What a study's languages must have, so that nobody meets a text that they cannot read."""

from collections.abc import Iterator, Mapping
from typing import Any

from eigenwalker.errors import InvalidInputError
from eigenwalker.i18n.catalogues import Languages
from eigenwalker.i18n.codes import nearest
from eigenwalker.sessions.design import PROSE_FIELDS
from eigenwalker.sessions.scale import Scale
from eigenwalker.sessions.suggestions import is_suggested
from eigenwalker.studies.definition import Definition
from eigenwalker.studies.templates import TEMPLATES

TEXTS = ("title", *PROSE_FIELDS)
_READY_MADE = {getattr(each.definition, name) for each in TEMPLATES.values() for name in TEXTS}


def _mismatches(own: Mapping[str, Any], variant: Mapping[str, Any], path: str) -> Iterator[tuple[str, str]]:
    for name, given in variant.items():
        field, wanted = f"{path}.{name}", own.get(name) or ()
        if isinstance(given, tuple) and len(given) != len(wanted):
            yield field, f"must have as many entries as the study's own, which is {len(wanted)}"
        elif name == "questions":
            for number, pair in enumerate(zip(wanted, given, strict=True)):
                yield from _mismatches(*pair, f"{field}.{number}")
        elif given and not wanted:
            yield field, "must be empty, as the study's own is"
        elif wanted and not given and wanted not in _READY_MADE:
            yield field, "must be given, as the study has such a text"


def _problems(definition: Definition, offered: Languages) -> Iterator[tuple[str, str]]:
    if definition.variants and not definition.language:
        yield "language", "must be given in a study with variants"
    own = {name: getattr(definition, name).strip() for name in TEXTS}
    own |= {name: definition.listed(name) for name in ("scales", "questions")}
    ready_made = all(is_suggested(*(each[name] for name in Scale.model_fields)) for each in own["scales"])
    shown_as = [nearest(code, offered.names) for code in [definition.language or "", *definition.variants]]
    for code, variant in definition.variants.items():
        if shown_as.count(nearest(code, offered.names)) > 1:
            yield "variants", f"must not have {code}, as the study has that language already"
        given = variant.model_dump(exclude={"scales"} if ready_made and not variant.scales else None)
        given |= {name: (given[name] or "").strip() for name in TEXTS}
        yield from _mismatches(own, given, f"variants.{code}")


def require_languages(definition: Definition, offered: Languages) -> None:
    for code in definition.languages:
        offered.require(code, "language" if code == definition.language else "variants")
    for field, problem in _problems(definition, offered):
        raise InvalidInputError(f"{field} {problem}.", field=field)
