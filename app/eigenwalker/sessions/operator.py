"""Who runs the site, and what its visitors agree to."""

import re
from collections.abc import Mapping
from weakref import WeakKeyDictionary

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy import Connection, delete, select

from eigenwalker.db.database import Database
from eigenwalker.db.facts import set_fact
from eigenwalker.db.tables.site import site_facts
from eigenwalker.sessions.design import WebAddress
from eigenwalker.text import Label, Line, Prose
from eigenwalker.validation import refusing_invalid


class Operator(BaseModel):
    """Each field is one of the site's facts."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    site_name: Label = Field("Eigenwalker", title="The site’s name")
    institution: Line | None = Field(None, title="Responsible institution")
    contact: Line | None = Field(None, title="Contact")
    imprint_url: WebAddress | None = Field(None, title="Link to the imprint")
    privacy_url: WebAddress | None = Field(None, title="Link to the privacy policy")
    consent_text: Prose = Field("", title="Consent text for public visits")

    @property
    def contact_link(self) -> str | None:
        """Where the contact is nothing but an email or web address."""
        if re.fullmatch(r"https?://\S+", self.contact or ""):
            return self.contact
        return f"mailto:{self.contact}" if re.fullmatch(r"[\w.+'-]+@[\w.-]+", self.contact or "") else None


_last_read: WeakKeyDictionary[Database, Operator] = WeakKeyDictionary()


def stored_operator(connection: Connection) -> Operator:
    facts = select(site_facts).where(site_facts.c.name.in_(Operator.model_fields))
    return Operator.model_validate(dict(connection.execute(facts).all()))


def read_operator(database: Database) -> Operator:
    with database.read() as connection:
        operator = _last_read[database] = stored_operator(connection)
    return operator


def known_operator(database: Database) -> Operator:
    """As last read, which the server does every few seconds: no page waits for the database to name it."""
    return _last_read.get(database) or Operator()


def change_operator(database: Database, changes: Mapping[str, str]) -> Operator:
    """A blank value clears its field, and fields that are not named stay."""
    given = {name: value.strip().replace("\r\n", "\n") for name, value in changes.items() if value.strip()}
    with refusing_invalid():
        checked = Operator.model_validate(given)
    with database.write() as connection:
        connection.execute(delete(site_facts).where(site_facts.c.name.in_(changes.keys() & dict(checked))))
        for name in given:
            set_fact(connection, name, getattr(checked, name))
    return read_operator(database)
