"""Finding the marked messages in Python, templates and scripts."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, nodes

from eigenwalker.folders import STATIC, TEMPLATES
from eigenwalker.i18n.messages import English

_N_FORMS = {"_": 1, "N_": 1, "ngettext": 2}
_STRING = r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_SCRIPT_CALL = re.compile(rf"\b(?:_|_nodes)\(\s*{_STRING}|\bngettext\(\s*{_STRING},\s*{_STRING}")


def in_script(source: str) -> Iterator[English]:
    for literals in _SCRIPT_CALL.findall(source):
        yield tuple(ast.literal_eval(literal) for literal in literals if literal)


def _in_python(source: str) -> Iterator[English]:
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: call.lineno):
        if isinstance(call.func, ast.Name) and call.func.id in _N_FORMS:
            yield tuple(map(ast.literal_eval, call.args[: _N_FORMS[call.func.id]]))


def _in_template(source: str) -> Iterator[English]:
    for call in Environment().parse(source).find_all(nodes.Call):
        if isinstance(call.node, nodes.Name) and call.node.name in _N_FORMS:
            yield tuple(text.as_const() for text in call.args[: _N_FORMS[call.node.name]])


def marked_messages() -> dict[English, list[str]]:
    """Each with the files that it is in. A message that is no literal in Python or a template is an error."""
    found: dict[English, list[str]] = {}
    readers = (TEMPLATES, "*.html", _in_template), (STATIC, "*.js", in_script)
    for folder, pattern, read in (*readers, (Path(__file__).parents[1], "*.py", _in_python)):
        for path in sorted(folder.rglob(pattern)):
            for english in dict.fromkeys(read(path.read_text("utf-8"))):
                found.setdefault(english, []).append(path.relative_to(folder.parent).as_posix())
    return found
