"""The language of the request being answered."""

from contextvars import ContextVar

from markupsafe import Markup

from eigenwalker.i18n.messages import ENGLISH, Language, Message

_language = ContextVar("language", default=ENGLISH)


def current_language() -> Language:
    return _language.get()


def in_page(value: object) -> object:
    """What a template prints. A message is text: only its values can be markup."""
    if not isinstance(value, Message):
        return value
    return Markup().join(current_language().pieces(value.english, value.values))


def in_json(value: object) -> object:
    """For orjson, which hands over instances of any subclass of a JSON type."""
    if isinstance(value, Message):
        return current_language().word(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, dict):
        return dict(value)
    if isinstance(value, list):
        return list(value)
    raise TypeError
