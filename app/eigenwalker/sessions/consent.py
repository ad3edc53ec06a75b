"""What people agree to. Each text is stored once, and each consenting session names its own."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection

from eigenwalker.db.database import upsert
from eigenwalker.db.tables.sessions import consent_texts
from eigenwalker.i18n import _
from eigenwalker.i18n.messages import ENGLISH, Language
from eigenwalker.sessions.design import PUBLIC_VISIT, Design
from eigenwalker.sessions.operator import Operator
from eigenwalker.sessions.variants import worded
from eigenwalker.tokens import token_hash

CONSENT_BOX = _("My ratings, and what I say about myself, may be used for research.")
STUDY_DEFAULT = _(
    "Your answers will be stored for this study. Taking part is voluntary, and you may stop at any time."
)


class ConsentText(NamedTuple):
    """A row of `consent_texts`."""

    id: str
    study_id: int | None
    text: str


def consent_text(design: Design, study_id: int | None = None, language: Language = ENGLISH) -> ConsentText:
    """As a page in this language shows it."""
    text = language.text(worded(design, language.code).consent_text or STUDY_DEFAULT)
    return ConsentText(token_hash(f"{study_id or ''} {text}")[:12], study_id, text)


def visit_design(operator: Operator, language: Language = ENGLISH) -> Design:
    """A visitor agrees to the operator's own text, if there is one, and to the sentence beside the box."""
    text = f"{operator.consent_text}\n\n{language.text(CONSENT_BOX)}".strip()
    return PUBLIC_VISIT.model_copy(update={"consent_text": text})


def store_consent_texts(connection: Connection, texts: Iterable[ConsentText]) -> None:
    if rows := [each._asdict() for each in sorted(set(texts))]:
        connection.execute(upsert(connection, consent_texts).on_conflict_do_nothing(), rows)
