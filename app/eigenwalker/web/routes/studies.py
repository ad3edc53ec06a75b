"""Managing studies: the interface behind the researchers' pages, and for their scripts."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from eigenwalker.db.database import Database
from eigenwalker.exports.study_roll import roll_table
from eigenwalker.studies import store
from eigenwalker.studies.definition import Definition, read_definition, write_definition
from eigenwalker.studies.languages import require_languages
from eigenwalker.studies.listing import Summary, summaries, summary
from eigenwalker.studies.participants import erase_participant
from eigenwalker.text import Label, Line
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db
from eigenwalker.web.downloads import TABLE_TYPES, table_response
from eigenwalker.web.language import current_choice
from eigenwalker.web.replies import JSON, attachment, sends
from eigenwalker.web.study_access import OwnStudyDep, StudyDep, own_study

router = APIRouter(prefix="/api/v1/research/studies", tags=["studies"])


class Switches(BaseModel):
    model_config = ConfigDict(extra="forbid")

    is_open: StrictBool | None = None
    hides_results: StrictBool | None = Field(None, description="On the dashboard, and from participants.")
    joins_pool: StrictBool | None = Field(None, description="Only the owner may change this.")


def _summary(database: Database, code: str) -> Summary:
    with database.read() as connection:
        return summary(connection, store.find_study(connection, code))


@router.get("")
def list_studies(database: Db, researcher: ResearcherDep) -> dict[str, list[Summary]]:
    with database.read() as connection:
        return {"studies": summaries(connection, researcher.id)}


@router.post("", status_code=201)
def create_study(database: Db, researcher: ResearcherDep, definition: Definition) -> Summary:
    require_languages(definition, current_choice.get().offered)
    return _summary(database, store.create_study(database, definition, researcher.id).code)


@router.post("/import", status_code=201)
async def import_study(request: Request, database: Db, researcher: ResearcherDep) -> Summary:
    """The body is a study file, in whichever encoding it was saved."""
    definition = await run_in_threadpool(read_definition, await request.body(), "The study file")
    return await run_in_threadpool(create_study, database, researcher, definition)


@router.get("/{code}", response_model=Definition)
async def study_file(study: StudyDep) -> Response:
    return Response(write_definition(study.definition), 200, attachment(f"study-{study.code}.json"), JSON)


@router.put("/{code}")
def redefine_study(database: Db, researcher: ResearcherDep, code: str, definition: Definition) -> Summary:
    """Once someone has joined, only the title, debriefing, cap and platform's fields can change."""
    require_languages(definition, current_choice.get().offered)
    store.redefine_study(database, code, definition, researcher.id)
    return _summary(database, code)


@router.patch("/{code}")
def switch_study(database: Db, researcher: ResearcherDep, study: StudyDep, switches: Switches) -> Summary:
    if switches.joins_pool is not None:
        own_study(database, researcher, study)
    store.switch(database, study, **switches.model_dump(exclude_none=True))
    return _summary(database, study.code)


@router.delete("/{code}", status_code=204)
def delete_study(database: Db, study: OwnStudyDep) -> None:
    """Deletes the study with all of its sessions and ratings."""
    store.delete_study(database, study)


@router.post("/{code}/copy", status_code=201)
def copy_study(database: Db, researcher: ResearcherDep, study: StudyDep) -> Summary:
    return _summary(database, store.copy_study(database, study, researcher.id).code)


@router.put("/{code}/shares", status_code=204)
def share_study(
    database: Db, study: OwnStudyDep, names: Annotated[list[Label], Body(embed=True, max_length=200)]
) -> None:
    """Shares the study with exactly these accounts."""
    store.share_study(database, study, names)


@router.post("/{code}/erasures")
def erase(database: Db, study: OwnStudyDep, participant: Annotated[Line, Body(embed=True)]) -> dict[str, int]:
    """Deletes every session under a recruitment identifier."""
    return {"erased": erase_participant(database, study, participant)}


@router.get("/{code}/identifiers", **sends(TABLE_TYPES))
def identifiers(request: Request, database: Db, study: StudyDep, format: str = "csv") -> Response:
    """Recruitment identifiers and who has finished, without any rating."""
    with database.read() as connection:
        table = roll_table(connection, study)
    return table_response(request, table, format)
