import pickle
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from eigenwalker.i18n import Rounded, _, ngettext
from eigenwalker.i18n.codes import accepted, nearest
from eigenwalker.i18n.messages import Language
from eigenwalker.web.language import in_page
from eigenwalker.web.replies import to_json

GERMAN = Language(
    "de",
    {
        ("{n} walker of {who}", "{n} walkers of {who}"): ["{n} Gang von {who}", "{n} Gänge von {who}"],
        ("others",): ["anderen"],
    },
)


def test_a_message_is_english_until_a_language_words_it():
    message = ngettext("{n} walker of {who}", "{n} walkers of {who}", 1200, who=["{n}", _("others")])
    assert message == "1,200 walkers of {n} and others"
    assert GERMAN.word(pickle.loads(pickle.dumps(message))) == "1.200 Gänge von {n} und anderen"
    assert GERMAN.word(_("r = {r}, {s}", r=Rounded(-0.456, 2), s=Rounded(-0.001, 1))) == "r = −0,46, 0"


def test_a_message_quotes_any_number():
    assert _("{a}, {b}", a=10**400, b=float("inf")) == f"{10**400}, inf"


def test_only_a_messages_values_can_be_markup():
    message = _("<{key}> means {label}", key=Markup("<kbd>1</kbd>"), label="<b>")
    assert in_page(message) == "&lt;<kbd>1</kbd>&gt; means &lt;b&gt;"


@given(st.text("de-_;q=,.019 *nä"))
def test_any_header_is_read(header):
    assert {nearest(code, ["de"]) for code in accepted(header)} <= {"de", None}


def test_replies_still_take_other_subclasses():
    assert to_json([_("others"), Markup("<"), Counter("aa")]) == b'["others","<",{"a":2}]'
