"""The page that edits a trait."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from eigenwalker.errors import ConflictError, EigenwalkerError, InvalidInputError, NotFoundError
from eigenwalker.sets.store import is_published
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.catalogue import find_trait, list_traits
from eigenwalker.traits.curation import history, merge_obstacle
from eigenwalker.traits.edits import Edits
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.public import MIN_RATERS
from eigenwalker.web.atlas_requests import AtlasDep, TraitId, make_edit
from eigenwalker.web.pages import page, redirect
from eigenwalker.web.trait_schemas import EditRequest

router = APIRouter(prefix="/research", include_in_schema=False)

# After these refusals, what was typed is about a trait that is no longer as it was.
OUTDATING_FIELDS = ("trait", "seen")


def _edit_page(
    request: Request,
    atlas: Atlas,
    trait_id: str,
    refusal: EigenwalkerError | None = None,
    sent: EditRequest | None = None,
) -> Response:
    is_kept = refusal and refusal.field not in OUTDATING_FIELDS
    typed = sent.model_dump(exclude_none=True) if sent and is_kept else {}
    # An edit holds for all of a trait's ratings, so this page counts them all.
    with replace(atlas, filters=Filters(study=atlas.filters.own_studies)).pool() as pool:
        trait = find_trait(pool, trait_id)
        targets = [other for other in list_traits(pool) if not merge_obstacle(trait, other)]
        return page(
            request,
            "atlas/edit.html",
            status=refusal.status if refusal else 200,
            trait=trait,
            filters=atlas.filters,
            targets=sorted(targets, key=lambda other: other.title.casefold()),
            changes=history(pool, trait),
            set_is_published=is_published(pool.connection, trait.set_id),
            min_raters=MIN_RATERS,
            refusal=refusal,
            sent=typed,
            seen=max((edit.id for edit in Edits.load(pool.connection, pool.study_ids).all), default=0),
        )


def _back(request: Request, atlas: Atlas, trait: str) -> Response:
    return redirect(request, f"/research/atlas/{trait}/edit{atlas.filters.query()}")


@router.get("/atlas/{trait}/edit")
def edit_page(request: Request, atlas: AtlasDep, trait: TraitId) -> Response:
    return _edit_page(request, atlas, trait)


@router.post("/atlas/{trait}/edit")
def submit_edit(
    request: Request, atlas: AtlasDep, trait: TraitId, edit: Annotated[EditRequest, Form()]
) -> Response:
    try:
        make_edit(atlas.edit, trait, edit, asks=True)
    except (ConflictError, InvalidInputError) as refusal:
        return _edit_page(request, atlas, trait, refusal, edit)
    return _back(request, atlas, trait)


@router.post("/atlas/{trait}/undo")
def submit_undo(request: Request, atlas: AtlasDep, trait: TraitId, edit: Annotated[int, Form()]) -> Response:
    try:
        atlas.edit.undo(trait, edit)
    except (ConflictError, NotFoundError) as refusal:
        return _edit_page(request, atlas, trait, refusal)
    return _back(request, atlas, trait)
