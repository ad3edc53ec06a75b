"""The study that a route's `code` names, for a researcher who may see it."""

from typing import Annotated

from fastapi import Depends

from eigenwalker.accounts.rights import require
from eigenwalker.studies.store import Study, find_study
from eigenwalker.web.access import ResearcherDep
from eigenwalker.web.context import Db


def _visible_study(database: Db, researcher: ResearcherDep, code: str) -> Study:
    with database.read() as connection:
        return find_study(connection, code, researcher.id)


StudyDep = Annotated[Study, Depends(_visible_study)]


def own_study(database: Db, researcher: ResearcherDep, study: StudyDep) -> Study:
    with database.read() as connection:
        require(connection, researcher.id, "manage study", study.id)
    return study


OwnStudyDep = Annotated[Study, Depends(own_study)]
