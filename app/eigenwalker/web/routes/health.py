from fastapi import APIRouter
from sqlalchemy import select

from eigenwalker.db.tables.site import site_facts
from eigenwalker.web.context import Db

router = APIRouter(tags=["operation"])


@router.get("/healthz")
def health(database: Db) -> dict[str, str]:
    """200 when the database answers, else 503."""
    with database.read() as connection:
        connection.execute(select(site_facts.c.name).limit(1)).all()
    return {"status": "ok"}
