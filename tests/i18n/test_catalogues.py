import re

import pytest

from eigenwalker.folders import STATIC
from eigenwalker.i18n import _
from eigenwalker.i18n.__main__ import update
from eigenwalker.i18n.catalogues import FOLDER, SHIPPED, Languages, as_tuple, mismatch, read_catalogue
from eigenwalker.i18n.extraction import in_script, marked_messages
from eigenwalker.tasks.sex.truth import FEMALE, MALE, sex_named

MEND = "Run `python -m eigenwalker.i18n`, and translate what it adds."


@pytest.fixture(scope="module")
def marked():
    return marked_messages()


@pytest.mark.parametrize("code", SHIPPED)
def test_a_catalogue_has_every_message_and_no_other(marked, code):
    catalogue = read_catalogue(FOLDER / f"{code}.po")
    entries = {as_tuple(entry.id): entry for entry in catalogue if entry.id}
    faults = dict.fromkeys(marked.keys() - entries.keys(), "missing")
    for english, entry in entries.items():
        if english not in marked:
            faults[english] = "stale"
        elif entry.fuzzy or not any(as_tuple(entry.string)):
            faults[english] = "not translated"
        elif reason := mismatch(english, as_tuple(entry.string), catalogue.num_plurals):
            faults[english] = reason
    assert faults == {}, MEND


def test_no_text_is_marked_both_with_and_without_a_plural(marked):
    assert len({english[0] for english in marked}) == len(marked)


def test_scripts_mark_only_literals():
    for path in STATIC.rglob("*.js"):
        source = path.read_text("utf-8")
        calls = re.findall(r"(?<!function )\b(?:_|_nodes|ngettext)\(", source)
        assert len(calls) == len(list(in_script(source))), path


def test_updating_keeps_translations_and_drops_what_is_stale(tmp_path):
    path = tmp_path / "ar.po"
    path.write_text('msgid "Kept"\nmsgstr "باق"\n\nmsgid "Gone"\nmsgstr "ذهب"\n', "utf-8")
    messages = {("Kept",): ["a.py"], ("{n} dot", "{n} dots"): ["b.js"]}
    assert update(path, messages) == 1
    written = path.read_text("utf-8")
    assert "باق" in written and "Gone" not in written and 'msgstr[5] ""' in written
    update(path, messages)
    assert path.read_text("utf-8") == written


@pytest.mark.parametrize("code", SHIPPED)
def test_the_sex_score_knows_each_languages_labels(code):
    language = Languages([])[code]
    assert [sex_named(language.word(label)) for label in (_("female"), _("male"))] == [FEMALE, MALE]
