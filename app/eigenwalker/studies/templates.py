"""Ready-made studies. The first three repeat the experiments in Troje (2008)."""

from typing import NamedTuple

from eigenwalker.errors import InvalidInputError
from eigenwalker.form.plan import Experiment, Plan
from eigenwalker.i18n import _
from eigenwalker.sessions.scale import Scale
from eigenwalker.studies.definition import Definition

# A study that names its language shows these texts in it; see `sessions.variants`.
CONSENT = _(
    "Taking part is voluntary, and you may stop at any time. We store your answers, how long they took and "
    "the kind of display you use, for teaching and research. You can delete your session yourself."
)
CHAPTER_VIEWS = (0, 30, 90)
WIDER_THAN_A_PHONE = 500


class Template(NamedTuple):
    summary: str
    definition: Definition


def _mood(attribute: str, low: str, high: str, title: str, instructions: str) -> Template:
    return Template(
        "Each walker for 7 s, in three blocks whose order is counterbalanced.",
        Definition(
            title=title,
            instructions=instructions,
            consent_text=CONSENT,
            scales=(Scale(attribute=attribute, low_label=low, high_label=high),),
            views=CHAPTER_VIEWS,
            scale_design="within",
            display_s=7,
        ),
    )


def _form(experiment: Experiment, title: str, summary: str) -> Template:
    side = None if experiment == "images" else WIDER_THAN_A_PHONE
    return Template(
        summary,
        Definition(
            title=title,
            consent_text=CONSENT,
            task="form",
            form=Plan(experiment),
            practice_trials=4,
            min_screen_width=side,
            min_screen_height=side,
        ),
    )


TEMPLATES = {
    "mood": _mood(
        "Mood",
        "sad",
        "happy",
        _("Mood: sad or happy?"),
        _(
            "You will see people walking, each as 15 dots for up to 7 seconds. Say how sad or happy "
            "each one looks. Go by your first impression: there are no wrong answers."
        ),
    ),
    "calm": _mood(
        "Calm",
        "nervous",
        "relaxed",
        _("Calm: nervous or relaxed?"),
        _(
            "You will see people walking, each as 15 dots for up to 7 seconds. Say how nervous or relaxed "
            "each one looks. Go by your first impression: there are no wrong answers."
        ),
    ),
    "sex": Template(
        "Three groups see everything, only the motion or only the build. Compare them with a classifier.",
        Definition(
            title=_("Sex: female or male?"),
            instructions=_(
                "You will see people walking, each as 15 dots and all scaled to the same size. Say "
                "whether each one is female or male, and guess if you cannot tell."
            ),
            consent_text=CONSENT,
            task="sex",
            scales=(Scale(attribute="Sex", low_label="female", high_label="male"),),
            steps=2,
            views=CHAPTER_VIEWS,
            conditions=("size_normalised", "kinematics_only", "structure_only"),
        ),
    ),
    "own": Template(
        "Name one scale or several, or let each participant choose a trait.",
        Definition(
            title=_("Your own trait"),
            instructions=_(
                "You will see people walking, each as 15 dots. Rate each by your first impression."
            ),
            consent_text=CONSENT,
            scale_design="within",
            views=(30,),
        ),
    ),
    "form-images": _form(
        "images",
        _("Form illusion 1: classification images"),
        "Position and orientation pull a figure in opposite directions. Which parts decide what people see?",
    ),
    "form-surround": _form(
        "surround",
        _("Form illusion 2: moving noise"),
        "Does moving noise tip the balance? This one flickers.",
    ),
    "form-crowd": _form(
        "crowd", _("Form illusion 3: the crowd"), "Does a crowd around the figure tip the balance?"
    ),
}


def template(name: str) -> Definition:
    if name not in TEMPLATES:
        raise InvalidInputError(
            f"There is no template {name!r}; choose from {', '.join(TEMPLATES)}.", field="template"
        )
    return TEMPLATES[name].definition
