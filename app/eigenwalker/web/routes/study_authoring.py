"""The pages for listing, setting up and previewing studies."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from eigenwalker.db.database import Database
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.conditions import CONDITIONS, Condition
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.lab.sessions import preview_setup, preview_trials
from eigenwalker.sessions.stimuli import shown
from eigenwalker.sets.catalogue import usable_sets
from eigenwalker.sets.store import load_set
from eigenwalker.studies import templates
from eigenwalker.studies.definition import Definition
from eigenwalker.studies.joining import ScaleChoice
from eigenwalker.studies.listing import summaries
from eigenwalker.studies.preview import preview_completion, preview_session
from eigenwalker.studies.recruitment import Recruitment
from eigenwalker.studies.store import Study, is_frozen
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db
from eigenwalker.web.pages import page
from eigenwalker.web.replies import json_reply
from eigenwalker.web.routes.join import consent_page
from eigenwalker.web.routes.visit import runner_page
from eigenwalker.web.session_view import present_task
from eigenwalker.web.study_access import StudyDep

router = APIRouter(prefix="/research/studies", include_in_schema=False)


class PreviewChoice(ScaleChoice):
    condition: Condition | None = None


@router.get("")
def studies_page(request: Request, database: Db, researcher: ResearcherDep) -> Response:
    with database.read() as connection:
        found = summaries(connection, researcher.id)
    return page(request, "studies/list.html", studies=found, templates=templates.TEMPLATES)


def _form_page(
    request: Request, database: Database, researcher_id: int, definition: Definition, study: Study | None
) -> Response:
    with database.read() as connection:
        sets = usable_sets(connection, researcher_id)
        frozen = study is not None and is_frozen(connection, study)
    return page(
        request,
        "studies/form.html",
        definition=definition,
        study=study,
        frozen=frozen,
        sets=sets,
        set_id=definition.set or built_in().digest,
        templates=templates.TEMPLATES,
        conditions=CONDITIONS,
    )


# Matched before the dashboard's "/{code}", because routers are included in the order of their modules' names.
@router.get("/new")
def new_study_page(
    request: Request, database: Db, researcher: ResearcherDep, template: str = "mood", set: str | None = None
) -> Response:
    return _form_page(request, database, researcher.id, templates.template(template).changed(set=set), None)


@router.get("/{code}/edit")
def edit_study_page(request: Request, database: Db, researcher: ResearcherDep, study: StudyDep) -> Response:
    return _form_page(request, database, researcher.id, study.definition, study)


@router.get("/{code}/preview")
def preview_consent(request: Request, study: StudyDep) -> Response:
    return consent_page(request, study, Recruitment(), preview=True)


def _walkers(database: Database, study: Study) -> WalkerSet:
    with database.read() as connection:
        return load_set(connection, study.set_id)


@router.get("/{code}/preview/rate")
def preview_rating(
    request: Request, database: Db, study: StudyDep, choice: Annotated[PreviewChoice, Query()]
) -> Response:
    walker_set = _walkers(database, study)
    session, here = preview_session(study, walker_set, choice), f"/research/studies/{study.code}/preview"
    condition = choice.condition or study.design.conditions[0]
    preview = present_task(study.design, walker_set, session.scales, session.trials) | {
        "id": session.public_id,
        "study": {"code": study.code, "title": study.title, "participant": None},
        "ratings": [],
        "clips": f"{here}/clip?condition={condition}&walker={{walker}}",
        "preview_end": f"{here}/done",
    }
    if study.design.task == "form":
        setup = preview_setup(study.design, walker_set, session.seed)
        preview["preview_lab"] = {"setup": setup, "trials": f"{here}/trials?seed={session.seed}"}
    return runner_page(request, study=study, preview=preview)


@router.get("/{code}/preview/clip")
def preview_clip(database: Db, study: StudyDep, walker: str, condition: Condition) -> Response:
    walker_set = _walkers(database, study)
    return json_reply(Clip.of(shown(walker_set, condition)[walker_set.index(walker)]).to_json())


@router.get("/{code}/preview/trials")
def preview_form_trials(
    database: Db,
    study: StudyDep,
    seed: Annotated[int, Query(ge=0, le=2**53)],
    values: Annotated[str, Query(pattern="^[12]*$")] = "",
) -> Response:
    return json_reply(preview_trials(study.design, _walkers(database, study), seed, list(map(int, values))))


@router.get("/{code}/preview/done")
def preview_end(request: Request, study: StudyDep) -> Response:
    return page(request, "studies/done.html", study=study, data={"preview": preview_completion(study)})
