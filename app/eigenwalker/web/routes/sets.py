"""Researchers' walker sets: their pages, reports, axes and exports, and publishing and deleting them."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from eigenwalker.accounts.rights import Action, may
from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError
from eigenwalker.exports.formats import FORMATS
from eigenwalker.exports.set_report import report_context, report_html
from eigenwalker.exports.set_table import walkers_table
from eigenwalker.gait.axis import DEFAULT_METHOD, PAPER_COMPONENTS, Method
from eigenwalker.gait.conditions import INFORMATIVE, Condition
from eigenwalker.gait.sliders import axis_names, named_axis
from eigenwalker.sets import archive, changes
from eigenwalker.sets.catalogue import SetEntry, entry_for, people, set_as_seen, usable_set, usable_sets
from eigenwalker.sets.quality import stored_quality
from eigenwalker.sets.store import attribute_names, visitor_set
from eigenwalker.sets.uploads import list_uploads
from eigenwalker.tasks.rating.result_report import clips_json
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db, SiteDep
from eigenwalker.web.downloads import table_response
from eigenwalker.web.pages import page, redirect
from eigenwalker.web.replies import attachment, json_reply

SETS = "/research/sets"
router = APIRouter(prefix=SETS, include_in_schema=False)


def _entry(database: Database, researcher: ResearcherDep, action: Action, set_id: str) -> SetEntry:
    with database.read() as connection:
        return entry_for(connection, researcher.id, action, set_id)


@router.get("")
def sets_page(request: Request, database: Db, researcher: ResearcherDep) -> Response:
    with database.read() as connection:
        return page(
            request,
            "sets/list.html",
            researcher=researcher,
            entries=usable_sets(connection, researcher.id),
            visitors_id=visitor_set(connection).digest,
            uploads=list_uploads(connection, researcher.id),
            limits=archive,
        )


@router.get("/{set_id}")
def set_page(request: Request, database: Db, researcher: ResearcherDep, set_id: str) -> Response:
    with database.read() as connection:
        entry = entry_for(connection, researcher.id, "use set", set_id)
        walker_set = set_as_seen(connection, researcher.id, set_id)
        visitors_id = visitor_set(connection).digest
        actions: list[Action] = ["inspect set", "publish set", "delete set"]
        rights = [action for action in actions if may(connection, researcher.id, action, set_id)]
    return page(
        request,
        "sets/set.html",
        rights=rights,
        entry=entry,
        visitors_id=visitors_id,
        attributes=attribute_names(walker_set),
        axes=sorted(axis_names(walker_set), key=lambda name: name in ("size", "speed")),  # Its own first.
        formats={name: format for name, format in FORMATS.items() if format.is_installed},
        min_walkers=changes.MIN_WALKERS_FOR_VISITORS,
    )


@router.get("/{set_id}/report")
def report_page(
    request: Request, database: Db, researcher: ResearcherDep, set_id: str, download: bool = False
) -> Response:
    with database.read() as connection:
        entry = entry_for(connection, researcher.id, "inspect set", set_id)
        quality = stored_quality(connection, entry)
    if download:
        name = attachment(f"{entry.name} quality report.html")
        return Response(report_html(quality), headers=name, media_type="text/html")
    return page(request, "sets/report.html", entry=entry, **report_context(quality))


@router.get("/{set_id}/axes")
def attribute_axes(
    database: Db,
    researcher: ResearcherDep,
    set_id: str,
    attribute: str,
    method: Method = DEFAULT_METHOD,
    components: Annotated[int, Query(ge=1, le=226)] = PAPER_COMPONENTS,
) -> Response:
    """One axis for each condition, or why there is none."""
    with database.read() as connection:
        walker_set = usable_set(connection, researcher.id, set_id)

    def present(condition: Condition) -> dict[str, object]:
        try:
            slider = named_axis(walker_set, attribute, condition, method, components)
        except ConflictError as error:
            if condition == "full":
                raise
            return {"problem": str(error)}
        return slider.summary() | clips_json(slider) | {"condition": condition}

    return json_reply({"axes": list(map(present, INFORMATIVE))})


@router.get("/{set_id}/walkers")
def export_walkers(
    request: Request, database: Db, researcher: ResearcherDep, set_id: str, format: str = "csv"
) -> Response:
    with database.read() as connection:
        walker_set = usable_set(connection, researcher.id, set_id)
        table = walkers_table(walker_set, people(connection, set_id, researcher.id))
    return table_response(request, table, format)


@router.post("/{set_id}/publish")
def publish(
    request: Request,
    database: Db,
    researcher: ResearcherDep,
    set_id: str,
    attribute: Annotated[list[str] | None, Form()] = None,
) -> Response:
    changes.publish(database, _entry(database, researcher, "publish set", set_id), attribute or ())
    return redirect(request, f"{SETS}/{set_id}")


@router.post("/{set_id}/unpublish")
def unpublish(request: Request, database: Db, researcher: ResearcherDep, set_id: str) -> Response:
    changes.unpublish(database, _entry(database, researcher, "publish set", set_id))
    return redirect(request, f"{SETS}/{set_id}")


@router.post("/{set_id}/make-default")
def make_default(request: Request, database: Db, researcher: ResearcherDep, set_id: str) -> Response:
    changes.make_default(database, _entry(database, researcher, "use set", set_id))
    return redirect(request, f"{SETS}/{set_id}")


def _losses(
    database: Database, researcher: ResearcherDep, set_id: str
) -> tuple[SetEntry, changes.Consequences]:
    with database.read() as connection:
        entry = entry_for(connection, researcher.id, "delete set", set_id)
        changes.require_deletable(connection, entry, researcher.id)
        return entry, changes.consequences(connection, entry)


@router.get("/{set_id}/delete")
def deletion_page(request: Request, database: Db, researcher: ResearcherDep, set_id: str) -> Response:
    entry, losses = _losses(database, researcher, set_id)
    return page(request, "sets/delete.html", entry=entry, losses=losses)


@router.post("/{set_id}/delete")
def delete(
    request: Request, site: SiteDep, researcher: ResearcherDep, set_id: str, told: str = ""
) -> Response:
    """`told` comes from the page that listed the losses. If they have grown since, it is shown again."""
    entry, losses = _losses(site.database, researcher, set_id)
    if told != losses.outline:
        return page(request, "sets/delete.html", status=409, entry=entry, losses=losses, changed=True)
    changes.delete_set(site.database, site.settings, entry, researcher.id)
    return redirect(request, SETS)
