"""Studies for tests."""

from eigenwalker.studies.templates import template

STUDIES = "/api/v1/research/studies"


def make_study(client, account, name="mood", **changes):
    """Makes a study from a template with `changes` to its file, and returns its code."""
    body = template(name).model_dump(mode="json") | changes
    reply = client.post(STUDIES, json=body, headers=account.headers)
    assert reply.status_code == 201, reply.text
    return reply.json()["code"]
