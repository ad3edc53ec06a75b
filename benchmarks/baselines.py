"""The rating route written the usual way, and one that stores nothing. Run as a server by `saving`."""

import argparse
from collections.abc import Iterator
from typing import Annotated

import uvicorn
from fastapi import Depends, FastAPI, Header, HTTPException, Response
from pydantic import BaseModel, Field
from sqlalchemy import ForeignKey, create_engine, event
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from eigenwalker.db.database import database_url
from eigenwalker.settings import Settings

N_VISITS = 2000
TOKEN = "token"


class Base(DeclarativeBase):
    pass


class Visit(Base):
    __tablename__ = "visits"
    id: Mapped[int] = mapped_column(primary_key=True)
    token: Mapped[str]


class Rating(Base):
    __tablename__ = "ratings"
    visit_id: Mapped[int] = mapped_column(ForeignKey("visits.id"), primary_key=True)
    trial: Mapped[int] = mapped_column(primary_key=True)
    value: Mapped[int]
    response_ms: Mapped[int]


class Answer(BaseModel):
    value: int = Field(ge=1, le=6)
    response_ms: int = Field(ge=0)


def create_app() -> FastAPI:
    engine = create_engine(database_url(Settings()), connect_args={"timeout": 60}, pool_size=64)

    @event.listens_for(engine, "connect")
    def as_durable_as_ours(connection: DBAPIConnection, _: object) -> None:
        connection.cursor().execute("PRAGMA journal_mode = WAL")
        connection.cursor().execute("PRAGMA synchronous = FULL")

    Base.metadata.create_all(engine)
    with Session(engine) as session, session.begin():
        session.add_all(Visit(id=number, token=TOKEN) for number in range(N_VISITS))

    def orm_session() -> Iterator[Session]:
        with Session(engine) as session:
            yield session

    app = FastAPI()

    @app.put("/nothing/{visit_id}/ratings/{trial}", status_code=204)
    async def store_nothing(visit_id: int, trial: int, answer: Answer) -> Response:
        return Response(status_code=204)

    @app.put("/usual/{visit_id}/ratings/{trial}", status_code=204)
    def store_as_usual(
        visit_id: int,
        trial: int,
        answer: Answer,
        authorization: Annotated[str, Header()],
        session: Annotated[Session, Depends(orm_session)],
    ) -> None:
        visit = session.get(Visit, visit_id)
        if visit is None or authorization != f"Bearer {visit.token}":
            raise HTTPException(403)
        session.merge(Rating(visit_id=visit_id, trial=trial, **answer.model_dump()))
        session.commit()

    @app.get("/healthz")
    async def health() -> None:
        pass

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int)
    uvicorn.run(create_app(), port=parser.parse_args().port, access_log=False, log_level="warning")
