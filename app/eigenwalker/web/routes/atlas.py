"""The atlas's pages."""

from typing import Any

from fastapi import APIRouter, Request, Response

from eigenwalker.sets.store import is_published
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.catalogue import Trait
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import Pool
from eigenwalker.traits.public import MIN_RATERS
from eigenwalker.web.atlas_requests import AtlasDep, GroupA, GroupB, Search, TraitId
from eigenwalker.web.filters import FilteredRoute, filter_form
from eigenwalker.web.pages import page
from eigenwalker.web.paging import PageNumber, paged
from eigenwalker.web.trait_schemas import animated, explanation

router = APIRouter(prefix="/research/atlas", include_in_schema=False, route_class=FilteredRoute)

TRAITS_A_PAGE = 50


def _frame(atlas: Atlas, trait: Trait | None = None) -> dict[str, Any]:
    with atlas.database.read() as connection:
        return {
            "form": filter_form(Pool(connection, atlas.researcher_id, atlas.filters)),
            "filters": atlas.filters,
            "method": atlas.method,
            "trait": trait,
            "set_is_published": trait is not None and is_published(connection, trait.set_id),
            "min_raters": MIN_RATERS,
        }


@router.get("")
def atlas_page(
    request: Request, atlas: AtlasDep, search: Search = "", hidden: bool = False, number: PageNumber = 1
) -> Response:
    traits = atlas.traits(search, hidden=hidden)
    return page(
        request,
        "atlas/list.html",
        traits=paged(traits, number, TRAITS_A_PAGE),
        n_ratings=sum(trait.n_ratings for trait in traits),
        most_raters=traits[0].n_raters if traits else 0,
        search=search,
        hidden=hidden,
        **_frame(atlas),
    )


@router.get("/{trait}")
def trait_page(request: Request, atlas: AtlasDep, trait: TraitId) -> Response:
    report = atlas.report(trait)
    return page(
        request,
        "atlas/trait.html",
        report=report,
        explanation=explanation(report),
        axes={"viewer": animated(report.axis, report.trait)},
        **_frame(atlas, report.trait),
    )


@router.get("/{trait}/compare")
def comparison_page(request: Request, atlas: AtlasDep, trait: TraitId, a: GroupA, b: GroupB) -> Response:
    if not any(name.startswith(("a_", "b_")) for name in request.query_params):
        a, b = Filters(sex="female"), Filters(sex="male")
        if len(codes := atlas.filters.study) > 1:
            a, b = Filters(study=codes[:1]), Filters(study=codes[1:])
    comparison = atlas.compare(trait, a, b)
    groups = {"a": comparison.a, "b": comparison.b}
    return page(
        request,
        "atlas/compare.html",
        comparison=comparison,
        groups=groups,
        axes={f"viewer-{name}": animated(group.axis, group.trait) for name, group in groups.items()},
        **_frame(atlas, comparison.a.trait),
    )
