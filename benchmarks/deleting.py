"""How long other people's ratings wait while a large study is deleted: `python -m benchmarks.deleting`."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import median

from sqlalchemy import insert, select

from benchmarks.measuring import backends, installation, milliseconds, print_table
from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from tests.support.researchers import Account
from tests.support.server import Server
from tests.support.studies import STUDIES, make_study, simulate_class
from tests.support.visits import MOOD, Visit

N_SESSIONS = 300
# 4,800 trials.
DESIGN = {"scales": [MOOD], "views": [0, 30, 60, 90, 120, 150], "repeats": 20}


def _fill(settings: Settings, code: str) -> None:
    """One simulated person answers everything, and the others get copies of those answers."""
    simulate_class(settings, code, lambda *_: 3, N_SESSIONS, share=lambda person: person == 0)
    columns = (sessions.c.id if column is answers.c.session_id else column for column in answers.c)
    copies = select(*columns).join_from(answers, sessions, sessions.c.id != answers.c.session_id)
    with open_installation(settings) as database, database.write() as connection:
        connection.execute(insert(answers).from_select(answers.c.keys(), copies))
        connection.execute(sessions.update().values(changed=False))


def _measure(backend: str) -> list[str]:
    with installation(backend) as settings:
        account = Account(settings)
        with Server(settings) as server:
            code = make_study(server.client, account, **DESIGN)
        _fill(settings, code)
        with Server(settings) as server, ThreadPoolExecutor(1) as thread:
            rate = partial(Visit(server.client).rate, [3])
            before, during = [milliseconds(rate) for _ in range(300)], []
            began = time.perf_counter()
            deletion = thread.submit(server.client.delete, f"{STUDIES}/{code}", headers=account.headers)
            while not deletion.done():
                during.append(milliseconds(rate))
            deletion.result().raise_for_status()
            waits = (f"{median(each):.0f} ({max(each):.0f}) ms" for each in (before, during))
            return [backend, f"{time.perf_counter() - began:.1f} s", *waits]


def main() -> None:
    header = ["Database", "The deletion", "A rating before: median (longest)", "A rating meanwhile"]
    print_table(header, map(_measure, backends(sys.argv[1:])))


if __name__ == "__main__":
    main()
