"""A study as it reads in one of its languages. Whichever that is, answers are stored under its own words."""

from collections.abc import Sequence

from eigenwalker.i18n.codes import nearest
from eigenwalker.i18n.messages import PLACEHOLDER, Message
from eigenwalker.sessions.design import PROSE_FIELDS, PUBLIC_VISIT, Design, Variant
from eigenwalker.sessions.scale import Scale, SessionScale
from eigenwalker.sessions.suggestions import translatable


def study_language_for(design: Design, code: str | None) -> str | None:
    """The one that a reader of this language gets."""
    return (code and nearest(code, design.languages)) or design.language


def _variant(design: Design, code: str | None) -> Variant:
    return design.variants.get(study_language_for(design, code) or "") or Variant()


def worded_text(design: Design, code: str | None, name: str, own: str) -> str:
    """A text that is still a template's is in the site's catalogues, so it needs no variant."""
    is_looked_up = design.language and own and not PLACEHOLDER.search(own)
    return getattr(_variant(design, code), name) or (Message((own,), {}) if is_looked_up else own)


def worded(design: Design, code: str | None) -> Design:
    if not design.language:
        return design
    texts = {name: worded_text(design, code, name, getattr(design, name)) for name in PROSE_FIELDS}
    translated = zip(design.listed("questions"), _variant(design, code).questions, strict=False)
    questions = [own | wording.model_dump() for own, wording in translated]
    return design.model_copy(update=texts | ({"questions": questions} if questions else {}))


def worded_scales(design: Design, code: str | None, scales: Sequence[SessionScale]) -> list[SessionScale]:
    """To Python they keep the stored words. Pages and replies get the reader's."""
    own = (tuple(scale[name] for name in Scale.model_fields) for scale in design.listed("scales"))
    translated = dict(zip(own, _variant(design, code).scales, strict=False))

    def as_read(scale: SessionScale) -> SessionScale:
        words: Sequence[str] = (stored := (scale.attribute, scale.low_label, scale.high_label))
        if variant := translated.get(stored):
            words = list(map(Message.standing_for, stored, dict(variant).values()))
        elif design.language or design is PUBLIC_VISIT:
            words = translatable(*stored)
        return scale.model_copy(update=dict(zip(Scale.model_fields, words, strict=True)))

    return list(map(as_read, scales))
