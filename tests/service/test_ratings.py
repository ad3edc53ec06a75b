import asyncio
from itertools import count

import pytest
from sqlalchemy import insert, select

from eigenwalker.db.facts import get_fact
from eigenwalker.db.tables.sessions import answers
from eigenwalker.db.tables.site import site_facts
from eigenwalker.db.writer import Writer
from eigenwalker.gait.walker_set import built_in
from eigenwalker.installation import open_installation
from eigenwalker.sessions.saving import MAX_MS, Answer, AnswerChange
from eigenwalker.tasks.registry import apply_changes
from tests.support.lab import FormVisit, form_study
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
        row = connection.execute(select(answers)).one()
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


def test_a_final_answer_can_be_sent_again_but_not_changed(client, settings):
    visit = FormVisit(client, form_study(settings, "images"))
    assert [visit.put(0, value).status_code for value in (2, 2, 1)] == [204, 204, 409]
    assert client.delete(f"{visit.path}/ratings/0", headers=visit.headers).status_code == 409
    assert visit.stored() == {0: 2}


class Tab:
    """A page that has loaded the session. `tap` returns its request, to be sent whenever."""

    def __init__(self, visit, writer):
        self.visit, self.sequence = visit, count()
        self.stamp = {"seen": visit.get().json()["revision"], "writer": writer}

    def tap(self, trial, value=None):
        visit, stamp = self.visit, self.stamp | {"sequence": next(self.sequence)}
        method, path = "PUT" if value else "DELETE", f"{visit.path}/ratings/{trial}"
        options = {"params": stamp, "json": value and {"value": value}, "headers": visit.headers}
        return lambda: visit.client.request(method, path, **options).status_code


def test_a_change_never_replaces_one_that_its_page_has_not_seen(client):
    visit = Visit(client).rate([1])
    phone, laptop = Tab(visit, 1), Tab(visit, 2**53)
    offline = [phone.tap(0), phone.tap(1, 1), phone.tap(2, 1), phone.tap(3, 1), phone.tap(4, 1)]
    assert [laptop.tap(*each)() for each in [(0, 6), (1, 6), (2, 6), (2, None)]] == [204] * 4
    visit.put(3, 6)
    assert [send() for send in offline] == [409, 409, 409, 409, 204]
    assert visit.stored() == {0: 6, 1: 6, 3: 6, 4: 1}
    assert [Tab(visit, 1).tap(trial, 2)() for trial in (1, 2)] == [204, 204]


def test_a_pages_own_changes_keep_their_order_however_they_arrive(client):
    visit = Visit(client)
    tab = Tab(visit, 7)
    rate, undo, again = tab.tap(0, 1), tab.tap(0), tab.tap(0, 3)
    assert [send() for send in (undo, rate, again, again, undo, rate)] == [204, 409, 204, 204, 409, 409]
    assert visit.stored() == {0: 3}
    assert [tab.tap(trial, 1)() for trial in (-1, 10**30)] == [404, 404]
    half = client.delete(f"{visit.path}/ratings/0?seen=1&writer=7", headers=visit.headers)
    assert (half.status_code, half.json()["field"]) == (422, "sequence")


def test_in_one_batch_the_last_change_stands_and_a_refusal_is_alone(client, database):
    visit = Visit(client)
    given = [(0, 1), (0, 2), (1, 9), (2, 3), (2, None), (3, None), (3, 4)]
    changes = [
        AnswerChange(visit.id, visit.token, trial, value and Answer(value=value)) for trial, value in given
    ]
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
