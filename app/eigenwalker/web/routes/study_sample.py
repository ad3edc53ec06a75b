"""A study's participants, and excluding or erasing one. `session` is the number in the exports."""

from fastapi import APIRouter, Response

from eigenwalker.studies.participants import Exclusion, erase_by_number, exclude
from eigenwalker.studies.sample import list_sample
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.pool import open_pool
from eigenwalker.web.context import Db
from eigenwalker.web.replies import json_reply
from eigenwalker.web.study_access import OwnStudyDep, StudyDep

router = APIRouter(prefix="/api/v1/research/studies/{code}/participants", tags=["studies"])


@router.get("")
def list_participants(database: Db, study: StudyDep) -> Response:
    """Each session's progress, time, attention checks, agreement, quality flags and exclusion."""
    with open_pool(database, None, Filters(study=(study.code,))) as pool:
        return json_reply({"participants": list_sample(pool, study)})


@router.put("/{session}/exclusion", status_code=204)
def exclude_participant(database: Db, study: OwnStudyDep, session: int, exclusion: Exclusion) -> None:
    """Leaves the person out of every result, and frees their place."""
    exclude(database, study, session, exclusion.reason)


@router.delete("/{session}/exclusion", status_code=204)
def include_participant(database: Db, study: OwnStudyDep, session: int) -> None:
    exclude(database, study, session, None)


@router.delete("/{session}")
def erase_numbered(database: Db, study: OwnStudyDep, session: int) -> dict[str, int]:
    """Deletes all of the person's sessions."""
    return {"erased": erase_by_number(database, study, session)}
