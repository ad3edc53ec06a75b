"""The scales that the site suggests. They are stored in English and shown in each visitor's language."""

from eigenwalker.i18n import _
from eigenwalker.i18n.messages import Language
from eigenwalker.sessions.scale import Scale

SUGGESTIONS = tuple(
    Scale.model_construct(attribute=attribute, low_label=low, high_label=high)
    for attribute, low, high in (
        (_("Mood"), _("sad"), _("happy")),
        (_("Confidence"), _("timid"), _("confident")),
        (_("Energy"), _("tired"), _("energetic")),
        (_("Age"), _("young"), _("old")),
        (_("Weight"), _("light"), _("heavy")),
        (_("Calm"), _("nervous"), _("relaxed")),
        (_("Sex"), _("female"), _("male")),
    )
)
_MARKED = {
    words: words
    for each in SUGGESTIONS
    for words in (
        (each.attribute, each.low_label, each.high_label),
        (each.attribute, each.high_label, each.low_label),
    )
}


def is_suggested(*words: str) -> bool:
    return words in _MARKED


def translatable(attribute: str, low_label: str, high_label: str) -> tuple[str, str, str]:
    """The same words, marked for translation if they are a suggestion's."""
    words = attribute, low_label, high_label
    return _MARKED.get(words, words)


def translations(language: Language) -> dict[tuple[str, str, str], str]:
    """Each suggestion's stored words, either way round, and what they read as in this language."""
    return {words: " ".join(map(language.text, words)) for words in _MARKED}
