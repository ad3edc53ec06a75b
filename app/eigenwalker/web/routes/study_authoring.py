"""The pages for listing, setting up and previewing studies."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from eigenwalker.db.database import Database
from eigenwalker.gait.clip import Clip
from eigenwalker.gait.conditions import CONDITIONS, Condition
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sessions.stimuli import shown
from eigenwalker.sessions.store import new_seed
from eigenwalker.sessions.trials import MAIN
from eigenwalker.sessions.variants import worded_scales
from eigenwalker.sets.catalogue import usable_sets
from eigenwalker.sets.store import load_set
from eigenwalker.studies import templates
from eigenwalker.studies.completion import Completion
from eigenwalker.studies.definition import Definition
from eigenwalker.studies.listing import summaries
from eigenwalker.studies.planning import ScaleChoice, Start, plan_session
from eigenwalker.studies.recruitment import Recruitment
from eigenwalker.studies.store import Study, is_frozen
from eigenwalker.tasks.registry import task_of
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db
from eigenwalker.web.language import current_language
from eigenwalker.web.pages import page
from eigenwalker.web.replies import json_reply
from eigenwalker.web.routes.join import as_read, consent_page
from eigenwalker.web.routes.visit import runner_page
from eigenwalker.web.session_view import present_parts
from eigenwalker.web.study_access import StudyDep

router = APIRouter(prefix="/research/studies", include_in_schema=False)


class PreviewChoice(ScaleChoice):
    condition: Condition | None = None


@router.get("")
def studies_page(request: Request, database: Db, researcher: ResearcherDep) -> Response:
    with database.read() as connection:
        found = summaries(connection, researcher.id)
    return page(request, "studies/list.html", studies=found, templates=templates.TEMPLATES)


def form_page(
    request: Request,
    database: Database,
    researcher_id: int,
    definition: Definition,
    study: Study | None,
    **more: Any,
) -> Response:
    with database.read() as connection:
        sets = usable_sets(connection, researcher_id)
        if (task := task_of(definition)).makes_walkers:
            more |= task.form_context(load_set(connection, definition.set or built_in().digest))
        frozen = study is not None and is_frozen(connection, study)
    return page(
        request,
        f"tasks/{definition.task}/settings.html",
        definition=definition,
        study=study,
        frozen=frozen,
        sets=sets,
        set_id=definition.set or built_in().digest,
        templates=templates.TEMPLATES,
        conditions=CONDITIONS,
        **more,
    )


@router.get("/new")
def new_study_page(
    request: Request, database: Db, researcher: ResearcherDep, template: str = "mood", set: str | None = None
) -> Response:
    return form_page(request, database, researcher.id, templates.template(template).changed(set=set), None)


@router.get("/{code}/edit")
def edit_study_page(request: Request, database: Db, researcher: ResearcherDep, study: StudyDep) -> Response:
    return form_page(request, database, researcher.id, study.definition, study)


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
    seed, cells = new_seed(), task_of(study.design).cells()
    wanted = [number for number, cell in enumerate(cells) if cell.condition == choice.condition]
    cell = wanted[seed % len(wanted)] if wanted else None
    session = plan_session(study.design, walker_set, Start(**dict(choice)), seed, study.id, cell)
    here = f"/research/studies/{study.code}/preview"
    study = as_read(study)
    scales = worded_scales(study.design, current_language().code, session.scales)
    preview = present_parts(study.design, walker_set, scales, session.parts) | {
        "id": session.public_id,
        "study": {"code": study.code, "title": study.title, "participant": None},
        "ratings": [],
        "condition": session.condition,
        "clips": f"{here}/clip?condition={{condition}}&walker={{walker}}",
        "preview_trials": f"{here}/trials?seed={session.seed}",
        "preview_end": f"{here}/done",
    }
    return runner_page(request, study=study, preview=preview)


@router.get("/{code}/preview/clip")
def preview_clip(database: Db, study: StudyDep, walker: str, condition: Condition) -> Response:
    walker_set, task = _walkers(database, study), task_of(study.design)
    if task.makes_walkers:
        return json_reply(Clip.of(task.made_walker(walker_set, walker)).to_json())
    return json_reply(Clip.of(shown(walker_set, condition)[walker_set.index(walker)]).to_json())


@router.get("/{code}/preview/trials")
def preview_trials(
    database: Db,
    study: StudyDep,
    seed: Annotated[int, Query(ge=0, le=2**53)],
    values: Annotated[str, Query(pattern="^[12]*$")] = "",
) -> Response:
    """Nothing of a preview is stored, so the page sends all of the main part's answers each time."""
    walker_set, task = _walkers(database, study), task_of(study.design)
    session = plan_session(study.design, walker_set, Start(), seed, study.id)
    main = next(part for part in session.parts if part.number == MAIN)
    return json_reply(task.upcoming(main, walker_set, dict(enumerate(map(int, values[: main.n_trials])))))


@router.get("/{code}/preview/done")
def preview_end(request: Request, study: StudyDep, declined: bool = False) -> Response:
    study, person = as_read(study), Recruitment(participant="PREVIEW")
    data = {"preview": Completion.of(study.design, person)}
    data |= {"declined": Completion.declined(study.design, person)} if declined else {}
    here = f"/research/studies/{study.code}/preview"
    return page(request, "studies/done.html", study=study, data=data, consent_path=here)
