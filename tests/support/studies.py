"""Studies for tests."""

import csv
import io

from eigenwalker.installation import open_installation
from eigenwalker.sessions.saving import Answer, AnswerChange
from eigenwalker.studies.joining import join_studies
from eigenwalker.studies.planning import Start
from eigenwalker.studies.templates import template
from eigenwalker.tasks.registry import apply_changes

STUDIES = "/api/v1/research/studies"
QUESTIONS = [
    {"name": "hand", "text": "Which hand?", "options": ["left", "right", "both"], "when": "before"},
    {
        "name": "sleep",
        "text": "Hours of sleep?",
        "kind": "number",
        "min": 0,
        "max": 24,
        "when": "before",
        "required": False,
    },
    {
        "name": "mood",
        "text": "How are you?",
        "kind": "grid",
        "rows": ["I am calm", "I am tired"],
        "options": ["no", "a bit", "very"],
    },
    {"name": "sports", "text": "Which sports?", "kind": "several", "options": ["dance", "none"]},
    {"name": "notes", "text": "Any remarks?", "kind": "text", "required": False, "new_page": True},
]


def make_study(client, account, name="mood", **changes):
    """Makes a study from a template with `changes` to its file, and returns its code."""
    body = template(name).model_dump(mode="json") | changes
    reply = client.post(STUDIES, json=body, headers=account.headers)
    assert reply.status_code == 201, reply.text
    return reply.json()["code"]


def simulate_class(settings, code, answer, n_people, share=lambda person: 1, **start):
    """People who consent and rate their `share` of the trials with `answer(person, session, trial)`."""
    with open_installation(settings) as database, database.write() as connection:
        joined = join_studies(connection, [Start(study=code, consent=True, **start)] * n_people)
        changes = [
            AnswerChange(new.public_id, new.token, number, Answer(value=int(answer(person, new, trial))))
            for person, new in enumerate(joined)
            for number, trial in enumerate(
                new.parts[0].trials[: round(share(person) * new.parts[0].n_trials)]
            )
        ]
        assert not any(apply_changes(connection, changes))
    return joined


def join(client, code, **start):
    """A consenting session, with `own` as the keywords that its requests need."""
    reply = client.post("/api/v1/sessions", json={"study": code, "consent": True} | start)
    assert reply.status_code == 201, reply.text
    return reply.json() | {"own": {"headers": {"Authorization": f"Bearer {reply.json()['token']}"}}}


def answer(client, session, trial, value, part=0):
    path = f"/api/v1/sessions/{session['id']}/ratings/{trial}?part={part}"
    return client.put(path, json={"value": value, "response_ms": 1500}, **session["own"])


def exported(client, owner, name, **filters):
    reply = client.get(f"/api/v1/research/exports/{name}", params=filters, headers=owner.headers)
    assert reply.status_code == 200, reply.text
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
