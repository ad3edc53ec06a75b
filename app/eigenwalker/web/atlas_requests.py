"""What the atlas's pages and its API both take from a request."""

from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Path, Query
from pydantic import ConfigDict

from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.i18n.catalogues import site_languages
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.curation import Curator
from eigenwalker.traits.filters import Filters
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.filters import FiltersDep
from eigenwalker.web.trait_schemas import EditRequest

AxisMethod = Annotated[Method, Query(description="How axes are fitted.")]


async def _atlas(
    researcher: ResearcherDep,
    database: Db,
    site: SiteDep,
    filters: FiltersDep,
    method: AxisMethod = DEFAULT_METHOD,
) -> Atlas:
    return Atlas(database, researcher.id, filters, method, site_languages(site.settings.data_dir))


class _GroupA(Filters):
    model_config = ConfigDict(extra="ignore", alias_generator="a_{}".format)


class _GroupB(Filters):
    model_config = ConfigDict(extra="ignore", alias_generator="b_{}".format)


async def _group_a(a: Annotated[_GroupA, Query()]) -> Filters:
    return a


async def _group_b(b: Annotated[_GroupB, Query()]) -> Filters:
    return b


AtlasDep = Annotated[Atlas, Depends(_atlas)]
GroupA = Annotated[Filters, Depends(_group_a)]
GroupB = Annotated[Filters, Depends(_group_b)]
TraitId = Annotated[str, Path(max_length=200, description="A trait's id, or its name if that is unique.")]
Search = Annotated[str, Query(max_length=200, description="Text to look for in names and labels.")]


def make_edit(curator: Curator, trait: str, edit: EditRequest, *, asks: bool = False) -> int:
    """A page `asks` for the direction of two new labels. For a program, `low_label` names the low end."""
    curator, reverse = replace(curator, seen=edit.seen), bool(edit.reverse)
    match edit.action:
        case "merge":
            if edit.into is None:
                raise InvalidInputError("A merge needs the trait to merge into.", field="into")
            return curator.merge(trait, edit.into, reverse=reverse, unpublish=edit.unpublish)
        case "rename":
            wording = edit.name, edit.low_label, edit.high_label
            return curator.rename(trait, *wording, reverse=edit.reverse if asks else reverse)
        case "flip":
            return curator.flip(trait)
        case "hide":
            return curator.hide(trait)
        case "publish":
            return curator.publish(trait)
