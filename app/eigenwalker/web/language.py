"""The language of the request being answered: `?lang=`, then a study's, then Accept-Language."""

import re
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from typing import Any
from urllib.parse import parse_qsl, urlencode

from markupsafe import Markup, escape
from starlette.datastructures import Headers, QueryParams
from starlette.types import Scope

from eigenwalker.errors import EigenwalkerError
from eigenwalker.i18n.catalogues import Languages, site_languages
from eigenwalker.i18n.codes import accepted, nearest
from eigenwalker.i18n.messages import ENGLISH, English, Language, Message

# A study's preview is as its participants see it.
_FOR_RESEARCHERS = re.compile(r"(/api/v1)?/research(?!/studies/[^/]+/preview)(/|$)")
# Users' text cannot match, as its quotes and brackets are escaped. A link with `hreflang` is the switch's.
_OWN_LINK = re.compile(r'(<a (?![^>]*hreflang)[^>]*?href=")((?:/(?!/)|\?)[^"#]*)')


@dataclass
class Choice:
    """Nothing is worked out until a reply has something to say."""

    scope: Scope
    of_study: Sequence[str] = ()
    was_used: bool = False

    @cached_property
    def offered(self) -> Languages:
        return site_languages(self.scope["app"].state.site.settings.data_dir)

    @cached_property
    def is_open(self) -> bool:
        return not _FOR_RESEARCHERS.match(self.scope["path"].removeprefix(self.scope.get("root_path", "")))

    @cached_property
    def in_address(self) -> str | None:
        asked = self.is_open and QueryParams(self.scope["query_string"]).get("lang")
        return nearest(asked, self.offered.names) if asked else None

    @cached_property
    def language(self) -> Language:
        if not self.is_open:
            return ENGLISH
        self.was_used = True
        liked = list(accepted(Headers(scope=self.scope).get("accept-language", "")))
        variants = (nearest(code, self.of_study) for code in liked)
        wanted = filter(None, (self.in_address, *variants, *self.of_study, *liked))
        return self.offered[next(filter(None, (nearest(code, self.offered.names) for code in wanted)), "en")]

    def links(self) -> dict[str, str]:
        """This page's query in each language, or in each of its study's if that has several."""
        query = parse_qsl(self.scope["query_string"].decode("latin-1"), keep_blank_values=True)
        others = [(name, value) for name, value in query if name != "lang"]
        own = {nearest(code, self.offered.names) for code in self.of_study}
        codes = (code for code in self.offered.names if code in own or len(own) < 2)
        return {code: f"?{urlencode([*others, ('lang', code)])}" for code in codes}

    def kept_in(self, address: str) -> str:
        """No cookie remembers a choice, so each address of the site's own passes it on."""
        if not self.in_address or re.search("[?&]lang=", address):
            return address
        return f"{address}{'&' if '?' in address else '?'}lang={self.in_address}"

    def kept_in_links(self, html: str) -> str:
        if not self.in_address:
            return html
        return _OWN_LINK.sub(lambda link: link[1] + str(escape(self.kept_in(unescape(link[2])))), html)


current_choice: ContextVar[Choice] = ContextVar("language")


def current_language() -> Language:
    choice = current_choice.get(None)
    return choice.language if choice else ENGLISH


def follow_study(*languages: str | None) -> None:
    """Before anything of the reply is worded."""
    current_choice.get().of_study = list(filter(None, languages))


def for_scripts(messages: Iterable[English]) -> dict[str, Any]:
    """What `static/js/lib/i18n.js` needs to say these."""
    language = current_language()
    forms = {english[0]: language.forms[english] for english in messages if english in language.forms}
    return {"forms": forms, "plurals": language.plurals, "decimal": language.word(0.5)[1]}


def in_page(value: object) -> object:
    """What a template prints. A message is text: only its values can be markup."""
    if isinstance(value, EigenwalkerError):
        value = value.args[0]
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
