"""The published traits, for everyone."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from eigenwalker.gait.axis import DEFAULT_METHOD, Method
from eigenwalker.gait.sliders import measured
from eigenwalker.sets.store import visitor_set
from eigenwalker.tasks.rating.result_report import clips_json
from eigenwalker.traits.public import MIN_RATERS, public_crowd, public_crowds
from eigenwalker.traits.suggested import wanted_traits
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.pages import page
from eigenwalker.web.paging import PageNumber, paged
from eigenwalker.web.rate_limits import rate_limit
from eigenwalker.web.replies import ANY_ORIGIN, json_reply
from eigenwalker.web.trait_schemas import PublicTraitReply, TraitsReply, animated, explanation
from eigenwalker.web.work import BROWSING, in_turn

router = APIRouter(
    tags=["gallery"], dependencies=[rate_limit("gallery pages", "3000/minute"), in_turn(BROWSING)]
)

CARDS_A_PAGE = 9


@router.get("/gallery", include_in_schema=False)
def gallery_page(request: Request, database: Db, number: PageNumber = 1) -> Response:
    crowds = paged(public_crowds(database), number, CARDS_A_PAGE)
    axes = {crowd.trait.id: animated(crowd.axis, crowd.trait) for crowd in crowds.items if crowd.has_evidence}
    with database.read() as connection:
        walker_set = visitor_set(connection)
    # The ratings come first, and what else the site has fills the rest of their last page.
    is_last = crowds.number == crowds.last
    sliders = measured(walker_set)[: CARDS_A_PAGE - len(crowds.items)] if is_last else []
    axes |= {
        each.name: {"low_label": each.low, "high_label": each.high} | clips_json(each) for each in sliders
    }
    wanted = wanted_traits(database) if is_last else []
    return page(
        request,
        "gallery/list.html",
        axes=axes,
        min_raters=MIN_RATERS,
        crowds=crowds,
        measured=sliders,
        wanted=wanted,
    )


@router.get("/gallery/{trait_id}", include_in_schema=False)
def gallery_trait_page(request: Request, database: Db, trait_id: str) -> Response:
    crowd = public_crowd(database, trait_id)
    return page(
        request,
        "gallery/trait.html",
        trait=crowd.trait,
        explanation=explanation(crowd),
        axes={"viewer": animated(crowd.axis, crowd.trait)} if crowd.has_evidence else {},
    )


@router.get("/api/v1/traits", response_model=TraitsReply)
def public_traits(site: SiteDep) -> Response:
    """The traits that are published and that at least 5 people have rated, most rated first."""
    traits = [crowd.trait.to_json() for crowd in public_crowds(site.database)]
    return json_reply({"simulated": site.simulated, "traits": traits}, headers=ANY_ORIGIN)


@router.get("/api/v1/traits/{trait_id}", response_model=PublicTraitReply)
def public_trait(site: SiteDep, trait_id: str, method: Method = DEFAULT_METHOD) -> Response:
    """One of those traits, with its raters' axis."""
    crowd = public_crowd(site.database, trait_id)
    crowd = crowd if method == crowd.method else replace(crowd, method=method)
    more = {"has_evidence": crowd.has_evidence, "axis": animated(crowd.axis, crowd.trait)}
    return json_reply(crowd.trait.to_json() | more | {"simulated": site.simulated}, headers=ANY_ORIGIN)
