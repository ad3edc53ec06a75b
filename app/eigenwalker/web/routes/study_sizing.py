from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from eigenwalker.studies.sizing import Aims, size_study
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db
from eigenwalker.web.study_access import StudyDep
from eigenwalker.web.work import BROWSING, in_thread

router = APIRouter(tags=["studies"])


@router.get("/api/v1/research/studies/{code}/plan")
async def plan(
    request: Request, database: Db, researcher: ResearcherDep, study: StudyDep, aims: Annotated[Aims, Query()]
) -> dict[str, Any]:
    """How many participants the study needs, and how long it takes each."""
    return asdict(
        await in_thread(request, partial(size_study, database, researcher.id, study, aims), BROWSING)
    )
