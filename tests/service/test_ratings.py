import asyncio

import pytest
from sqlalchemy import insert, select, update

from eigenwalker.db.facts import get_fact
from eigenwalker.db.tables.sessions import ratings, sessions
from eigenwalker.db.tables.site import site_facts
from eigenwalker.db.writer import Writer
from eigenwalker.gait.walker_set import built_in
from eigenwalker.installation import open_installation
from eigenwalker.sessions.answers import MAX_MS, Answer, Change, apply_changes
from tests.support.visits import Visit


def submit_together(client, database, write, items):
    async def submit():
        writer = Writer(database)
        outcomes = await asyncio.gather(
            *(writer.submit(write, item) for item in items), return_exceptions=True
        )
        await writer.close()
        return outcomes

    return client.portal.call(submit)


def test_a_rating_is_stored_with_its_walker_view_and_times(client, database):
    visit = Visit(client)
    assert visit.put(41, 5, response_ms=812.6, hidden_ms=1e12).status_code == 204
    with database.read() as connection:
        row = connection.execute(select(ratings)).one()
    assert built_in().ids[row.walker] == visit.trials[41]["walker"]
    assert (row.trial, row.view, row.value, row.response_ms, row.hidden_ms) == (41, 0, 5, 813, MAX_MS)


def test_sending_again_is_harmless_a_new_value_replaces_and_undo_withdraws(client):
    visit = Visit(client).rate([1, 2, 3]).rate([1, 6])
    assert visit.stored() == {0: 1, 1: 6, 2: 3}
    for _ in range(2):
        assert client.delete(f"{visit.path}/ratings/2", headers=visit.headers).status_code == 204
    assert visit.stored() == {0: 1, 1: 6}


def test_a_bad_rating_is_refused_with_its_field(client):
    visit = Visit(client)
    for value in (0, 7, 10**30, 2.5, "3", True, None):
        reply = visit.put(0, value)
        assert (reply.status_code, reply.json()["field"]) == (422, "value")
    for trial in (-1, 120, 10**30, "first"):
        reply = visit.put(trial, 1)
        assert reply.status_code in (404, 422) and reply.json()["field"] == "trial"
    headers = visit.headers | {"Content-Type": "application/json"}
    for body, field in [
        ('{"value": NaN}', "value"),
        ('{"value": 1, "response_ms": NaN}', "response_ms"),
        ('{"value": 1, "response_ms": -1}', "response_ms"),
    ]:
        reply = client.put(f"{visit.path}/ratings/0", content=body, headers=headers)
        assert (reply.status_code, reply.json()["field"]) == (422, field)
    assert visit.stored() == {}


def test_a_final_answer_can_be_sent_again_but_not_changed(client, database):
    visit = Visit(client)
    with database.write() as connection:
        connection.execute(update(sessions).values(answers_final=True))
    assert [visit.put(0, value).status_code for value in (2, 2, 1)] == [204, 204, 409]
    assert client.delete(f"{visit.path}/ratings/0", headers=visit.headers).status_code == 409
    assert visit.stored() == {0: 2}


def test_in_one_batch_the_last_change_stands_and_a_refusal_is_alone(client, database):
    visit = Visit(client)
    given = [(0, 1), (0, 2), (1, 9), (2, 3), (2, None), (3, None), (3, 4)]
    changes = [Change(visit.id, visit.token, trial, value and Answer(value=value)) for trial, value in given]
    outcomes = submit_together(client, database, apply_changes, changes)
    assert [outcome is None for outcome in outcomes] == [True, True, False, True, True, True, True]
    assert visit.stored() == {0: 2, 3: 4}


def test_waiting_items_share_a_commit_and_a_row_that_the_database_rejects_fails_alone(client, database):
    batch_sizes = []

    def write(connection, values):
        batch_sizes.append(len(values))
        connection.execute(insert(site_facts), [{"name": str(value), "value": value} for value in values])
        return values

    first, rejected, last = submit_together(client, database, write, ["a", None, "b"])
    assert (first, last, batch_sizes) == ("a", "b", [3, 1, 1, 1])
    assert isinstance(rejected, Exception)
    with database.read() as connection:
        assert [get_fact(connection, name) for name in ("a", "None", "b")] == ["a", None, "b"]


def test_a_connection_in_use_while_the_database_closes_is_closed_afterwards(settings):
    with open_installation(settings) as database, database.read() as connection:
        driver = connection.connection.driver_connection
        database.close()
    with pytest.raises(Exception, match="closed"):
        driver.execute("SELECT 1")
