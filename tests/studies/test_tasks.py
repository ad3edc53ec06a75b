"""A new task needs nothing but its own class."""

import pytest

from eigenwalker.sessions.answers import part_answers
from eigenwalker.sessions.store import append_part, own_session
from eigenwalker.sessions.trials import Part, Trial, in_blocks
from eigenwalker.tasks.registry import TASKS
from eigenwalker.tasks.task import Task
from tests.support.studies import make_study
from tests.support.visits import Visit


class Asking(Task):
    name = "asking"
    accompanies = True

    asked_first: tuple[str, ...] = ()

    def plan(self, seat):
        trials = [Trial(shown={"question": question}) for question in self.asked_first]
        return [Part(self.name, len(trials), in_blocks(trials), number=-1)] if trials else []

    @staticmethod
    def check(part, number, value, earlier):
        return part.trial(number) if part.n_trials else Trial(shown={"after": len(earlier())})


@pytest.fixture(autouse=True)
def asking(monkeypatch):
    monkeypatch.setitem(TASKS, "asking", Asking)


def test_a_part_before_the_trials_takes_any_json_and_is_needed_to_finish(client, owner, database):
    given = ["7", 2.5, [1, "b"], 100_000, True]
    code = make_study(client, owner, views=[0], walkers_each=3, asked_first=list("abcde"))
    visit = Visit(client, study=code, consent=True).rate([1, 2, 3])
    for trial, value in enumerate(given):
        assert visit.get("/completion").status_code == 409
        assert visit.put(f"{trial}?part=-1", value).status_code == 204
    assert visit.get("/completion").status_code == 200
    first, main = visit.get().json()["parts"]
    assert ([answer["value"] for answer in first["answers"]], main["part"]) == (given, 0)
    with database.read() as connection:
        stored = part_answers(connection, own_session(connection, visit.id, visit.token).id, -1)
    assert [row.shown["question"] for row in stored] == list("abcde")
    exported = client.get(f"/api/v1/research/exports/ratings?study={code}", headers=owner.headers)
    assert len(exported.text.splitlines()) == 1 + 3


def test_an_appended_open_ended_part_neither_finishes_a_session_nor_enters_its_ratings(
    client, owner, database
):
    visit = Visit(client, study=make_study(client, owner, views=[0], walkers_each=3)).rate([1, 2])
    assert visit.put("0?part=1", "left").json()["field"] == "part"
    with database.write() as connection:
        for _ in range(2):
            session = own_session(connection, visit.id, visit.token)
            append_part(connection, session.id, Part("asking", None, final=True, number=1))
    assert [visit.put("0?part=1", side).status_code for side in ("left", "left", "right")] == [204, 204, 409]
    assert (visit.get("/completion").status_code, visit.stored()) == (409, {0: 1, 1: 2})
    assert [part["part"] for part in visit.get().json()["parts"]] == [0, 1]
    assert visit.put(2, 3).status_code == 204 and visit.get("/completion").status_code == 200
