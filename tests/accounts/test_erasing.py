"""What is erased is gone: from the disk, for good, and without holding anyone up."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from sqlalchemy import event, select, update

from eigenwalker.db.bulk import TRIALS_A_DELETION
from eigenwalker.db.scrubbing import scrub
from eigenwalker.db.tables.sessions import sessions
from eigenwalker.installation import open_installation
from tests.sets.lab import until
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.researchers import Account
from tests.support.server import Server, environment
from tests.support.studies import STUDIES, make_study, simulate_class
from tests.support.visits import Visit


def is_on_disk(settings, text):
    """By another process: closing a SQLite file in this one would drop the locks of its connections."""
    return not subprocess.run(["grep", "-rqF", text, settings.data_dir], check=False).returncode


@on_sqlite
def test_what_a_command_erases_leaves_the_files_of_a_quiet_server(settings):
    account = Account(settings)
    with Server(settings, "--workers", "2") as server, open_installation(settings) as database:
        code = make_study(server.client, account)
        Visit(server.client, study=code, consent=True, participant="PID-4711").rate([1, 2])
        with database.snapshot() as reader:
            reader.execute(select(sessions)).all()
            assert is_on_disk(settings, "PID-4711")
            assert run("studies", "erase", code, "PID-4711", env=environment(settings)).returncode == 0
            visit = Visit(server.client, consent=True, attribute="Secretive").rate([3])
        until(lambda: not is_on_disk(settings, "PID-4711"))
        server.client.delete(visit.path, headers=visit.headers).raise_for_status()
        until(lambda: not is_on_disk(settings, "ecretive"))


@on_sqlite
def test_a_link_is_found_however_it_was_pasted_and_erased_only_when_confirmed(client, settings):
    headers, visit = Account(settings).headers, Visit(client)
    link = f"https://lab.example/walk/result/{visit.id}"

    def ask(path, pasted):
        return client.post(f"/research/erase{path}", data={"link": pasted}, headers=headers)

    for pasted in (
        *(link + ending for ending in (".", "/).", ",", "…", "。", "_", f"?scale=0#token={visit.token}.")),
        f"Please erase <{link}>, thanks!",
        f"“{visit.id}”",
        f"{link[:-9]}\r\n{link[-9:]}",
        f"https://filter.example/?url={quote(link, safe='')}&data=1",
    ):
        assert f'name="link" value="{visit.id}"' in ask("/find", pasted).text, pasted
    assert "cut short" in ask("", visit.id[:-1]).text
    assert ask("", f"{link} {Visit(client).id}").status_code == 422
    assert visit.get().is_success
    assert [ask("", f"{link}.").status_code, visit.get().status_code] == [200, 404]
    assert "has been erased or" in ask("", link).text


def test_a_study_is_deleted_in_small_steps_while_others_rate_and_erase(client, settings, database):
    account = Account(settings)
    code = make_study(client, account, views=[0, 30, 90], repeats=20)
    simulate_class(settings, code, lambda *_: 3, 12, share=lambda _: 0.01)
    visits = [Visit(client, study=code, consent=True) for _ in range(8)]
    deleted = []

    @event.listens_for(database.engine, "after_cursor_execute")
    def count(_, cursor, statement, *__):
        if statement.startswith("DELETE FROM sessions"):
            deleted.append(cursor.rowcount)

    def take_part(visit):
        rated = [visit.put(trial, 2) for trial in range(10)]
        return [*rated, client.delete(visit.path, headers=visit.headers)]

    with ThreadPoolExecutor(9) as pool:
        replies = pool.map(take_part, visits)
        assert client.delete(f"{STUDIES}/{code}", headers=account.headers).status_code == 204
        assert {reply.status_code for own in replies for reply in own} <= {204, 404}
    assert max(deleted) * len(visits[0].trials) <= TRIALS_A_DELETION


@on_sqlite
def test_a_small_file_is_rebuilt_so_that_no_stray_copy_of_a_row_stays(client, settings, database):
    visit = Visit(client)
    with database.write() as connection:
        # As a row does that moves between pages, this leaves its text in space that nothing uses.
        connection.exec_driver_sql("PRAGMA secure_delete = OFF")
        connection.execute(update(sessions).values(participant="PID-4711" * 2000))
        connection.execute(update(sessions).values(participant=None))
    client.delete(visit.path, headers=visit.headers).raise_for_status()
    until(lambda: scrub(database) or not is_on_disk(settings, "PID-4711"))
