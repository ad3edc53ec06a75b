"""Writes the marked messages to the `.po` files named, which may be new, or else to the shipped ones."""

import sys
from collections.abc import Mapping
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import generate_po

from eigenwalker.i18n.catalogues import FOLDER, SHIPPED, as_tuple, read_catalogue
from eigenwalker.i18n.codes import locale_of, tidy_code
from eigenwalker.i18n.extraction import marked_messages
from eigenwalker.i18n.messages import English

HEADER = """msgid ""
msgstr ""
"Language: {code}\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: {plurals}\\n"

"""


def update(path: Path, messages: Mapping[English, list[str]]) -> int:
    """Returns how many messages are left to translate. No date or line number makes the file change."""
    code = tidy_code(path.stem)
    old = read_catalogue(path) if path.exists() else Catalog(locale_of(code))
    known = {as_tuple(entry.id): entry for entry in old}
    new = Catalog(old.locale)
    for english, files in messages.items():
        empty = ("",) * old.num_plurals if len(english) > 1 else ""
        entry = new.add(english if len(english) > 1 else english[0], empty, [(file, 0) for file in files])
        entry.flags.clear()
        if earlier := known.get(english):
            entry.string, entry.user_comments = earlier.string, earlier.user_comments
            entry.flags |= earlier.flags & {"fuzzy"}
    entries = "".join(generate_po(new, omit_header=True, include_lineno=False, width=0))
    path.write_text(HEADER.format(code=code, plurals=old.plural_forms) + entries.strip() + "\n", "utf-8")
    return sum(entry.fuzzy or not all(as_tuple(entry.string)) for entry in new if entry.id)


if __name__ == "__main__":
    marked = marked_messages()
    for file in list(map(Path, sys.argv[1:])) or [FOLDER / f"{code}.po" for code in SHIPPED]:
        try:
            print(f"{file}: {update(file, marked)} of {len(marked)} messages to translate")
        except Exception as error:
            sys.exit(f"{file}: {error}")
