"""The study that a route's `code` names, for a researcher who may see it."""

from typing import Annotated

from fastapi import Depends

from eigenwalker.studies.store import Study, find_study
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db


def _visible_study(database: Db, researcher: ResearcherDep, code: str) -> Study:
    with database.read() as connection:
        return find_study(connection, code, researcher.id)


StudyDep = Annotated[Study, Depends(_visible_study)]


async def _own_study(researcher: ResearcherDep, study: StudyDep) -> Study:
    study.require_owner(researcher.id)
    return study


OwnStudyDep = Annotated[Study, Depends(_own_study)]
