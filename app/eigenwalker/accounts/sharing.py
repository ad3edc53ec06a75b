"""Which studies a researcher may see."""

from sqlalchemy import ColumnElement, or_, select, true

from eigenwalker.db.tables.studies import studies, study_shares


def visible_studies(researcher_id: int | None) -> ColumnElement[bool]:
    """A condition on `studies`: their own, those shared with them and those without an owner.

    None stands for whoever runs the installation, who sees all.
    """
    if researcher_id is None:
        return true()
    shared = select(study_shares.c.study_id).where(study_shares.c.researcher_id == researcher_id)
    return or_(studies.c.owner_id == researcher_id, studies.c.owner_id.is_(None), studies.c.id.in_(shared))
