"""From a design to one person's session. Public visits, studies and previews are all planned here."""

from dataclasses import replace

from pydantic import BaseModel, Field, PrivateAttr

from eigenwalker.db.database import Database
from eigenwalker.errors import ConflictError
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.i18n import _
from eigenwalker.i18n.catalogues import Languages
from eigenwalker.i18n.codes import nearest
from eigenwalker.i18n.messages import ENGLISH, Language
from eigenwalker.sessions.consent import consent_text, visit_design
from eigenwalker.sessions.design import PUBLIC_VISIT, Design
from eigenwalker.sessions.operator import known_operator
from eigenwalker.sessions.rater import Rater
from eigenwalker.sessions.scale import Scale
from eigenwalker.sessions.store import NewSession, new_seed
from eigenwalker.sets.store import visitor_set
from eigenwalker.studies.recruitment import Recruitment
from eigenwalker.tasks.registry import tasks_of
from eigenwalker.tasks.task import Seat
from eigenwalker.text import Label
from eigenwalker.traits.public import public_crowd
from eigenwalker.validation import refusing_invalid


class ScaleChoice(BaseModel):
    """Needed for a public visit and where a study lets people choose; ignored elsewhere."""

    attribute: Label | None = None
    low_label: Label | None = None
    high_label: Label | None = None

    def scale(self) -> Scale:
        with refusing_invalid():
            return Scale(**self.model_dump(include=set(Scale.model_fields), exclude_none=True))


class Start(Rater, ScaleChoice, Recruitment):
    study: Label | None = Field(None, description="A study's code. Without one this is a public visit.")
    consent_id: Label | None = Field(
        None, description="Of the consent text that was shown. If that has changed since, the reply is 409."
    )
    trait: Label | None = Field(
        None, description="For a visit, in place of a scale: a public trait's id, to rate it as it was rated."
    )
    token: str | None = Field(
        None,
        pattern=r"^[A-Za-z0-9_-]{32,128}$",
        description="For a study: a random token of the caller's own, so that a retry gets the same session.",
    )
    _speech: Language | None = PrivateAttr(None)

    def look_up_language(self, offered: Languages) -> None:
        if self.language:
            self._speech = offered[nearest(self.language, offered.names) or "en"].named(self.language)

    def speech(self, design: Design) -> Language:
        """What the consent text was read in. A program that does not say has the study's own words."""
        return self._speech or ENGLISH.named(design.language or "en")


def plan_session(
    design: Design,
    walker_set: WalkerSet,
    start: Start,
    seed: int,
    study_id: int | None = None,
    cell: int | None = None,
    turn: int | None = None,
) -> NewSession:
    """The seed stands in for a `cell` or a `turn` that the study's balancing has not given."""
    asked = consent_text(design, study_id, start.speech(design))
    if start.consent and start.consent_id not in (None, asked.id):
        raise ConflictError(_("The consent text has changed. Please reload this page and read it again."))
    if not design.runs_on(start.device):
        raise ConflictError(_("This window is too small for the study. Enlarge it, or use a larger screen."))
    main, *others = tasks_of(design)
    cells = main.cells()
    variant = cells[seed % len(cells) if cell is None else cell]
    seat = Seat(walker_set, variant, seed, study_id or 0, seed if turn is None else turn)
    parts = main.plan(seat)
    seat = seat._replace(main=parts[0])
    unasked = {name: None for name in ("age", "sex", "country") if name not in design.demographics}
    return NewSession(
        rater=start.model_copy(update=unasked | {"language": start.language or design.language}),
        set_id=walker_set.digest,
        scales=main.session_scales(variant, start.scale() if main.is_free_choice else None),
        parts=[*parts, *(part for task in others for part in task.plan(seat))],
        seed=seed,
        condition=variant.condition,
        study_id=study_id,
        cell=cell,
        agreed_to=asked if start.consent else None,
    )


def plan_visit(database: Database, start: Start) -> NewSession:
    """A public trait brings its own walkers, steps and condition, and pools however it has been reworded."""
    design = visit_design(known_operator(database), start.speech(PUBLIC_VISIT))
    if start.trait is None:
        with database.read() as connection:
            return plan_session(design, visitor_set(connection), start, new_seed())
    crowd = public_crowd(database, start.trait)
    trait = crowd.trait
    design = design.model_copy(update={"steps": trait.steps, "conditions": (trait.condition,)})
    worded = start.model_copy(update=dict(zip(Scale.model_fields, trait.wording[:3], strict=True)))
    new = plan_session(design, crowd.walker_set, worded, new_seed())
    pooled_as = trait.id, trait.wording.flipped
    return replace(new, scales=[scale.model_copy(update={"pooled_as": pooled_as}) for scale in new.scales])
