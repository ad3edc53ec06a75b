"""How large a degree of visual angle is on a participant's screen."""

from pydantic import BaseModel, Field
from sqlalchemy import Connection, update

from eigenwalker.db.tables.sessions import sessions
from eigenwalker.sessions.store import Session


class Calibration(BaseModel):
    card_px: float = Field(ge=50, le=5000, description="A bank card's long side, in CSS pixels.")
    distance_cm: float = Field(ge=15, le=300, description="From the eyes to the screen.")


def calibrate(connection: Connection, session: Session, calibration: Calibration) -> None:
    device = (session.device or {}) | calibration.model_dump()
    connection.execute(update(sessions).where(sessions.c.id == session.id).values(device=device))
