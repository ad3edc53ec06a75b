"""Writes this release's fixture: `python -m tests.operation.formats.make`. Released ones never change.

The ratings and the uploaded walkers in it are simulated, and the database is marked so.
"""

import gzip
import json
import tempfile
from pathlib import Path

from fastapi.testclient import TestClient

from eigenwalker.db.backup import back_up
from eigenwalker.db.facts import SIMULATED_FACT, set_fact
from eigenwalker.db.migrate import known_revisions
from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.web.app import create_app
from tests.support.command import run
from tests.support.recordings import write_recording
from tests.support.researchers import Account
from tests.support.server import environment
from tests.support.visits import Visit

RESEARCH = "/api/v1/research"


def fill(client, settings, folder):
    """Returns what later releases must still answer, as `[path, headers, reply]`."""
    account = Account(settings, "keeper")

    def command(*arguments):
        return json.loads(run(*arguments, "--owner", "keeper", "--json", env=environment(settings)).stdout)

    for walker in range(3):
        write_recording(folder / f"recordings/simulated-{walker}.trc", walker)
    command("sets", "build", folder / "recordings", "--name", "Simulated")
    mood = command("studies", "create", "--template", "mood", "--set", "Simulated")["code"]
    form = command("studies", "create", "--template", "form-surround")["code"]
    scale = {"attribute": "気分", "low_label": "a", "high_label": "b"}
    study_file = {"title": "Scrambled", "scales": [scale], "conditions": ["scrambled"], "views": [0]}
    scrambled = client.post(f"{RESEARCH}/studies", json=study_file, headers=account.headers).json()["code"]

    values = [1 + trial % 6 for trial in range(20)]
    visits = [Visit(client, consent=True, age=20 + n, country="NZ").rate(values) for n in range(5)]
    visits += [
        private := Visit(client, study=mood, consent=True, participant="simulated", posting="1").rate([2, 5]),
        shuffled := Visit(client, study=scrambled, consent=True).rate([4]),
        lab := Visit(client, study=form, consent=True).rate([1, 2, 2], details={"dropped_frames": 1}),
    ]
    trait = client.get(f"{RESEARCH}/traits", headers=account.headers).json()["traits"][0]["id"]
    client.post(f"{RESEARCH}/traits/{trait}/edits", json={"action": "publish"}, headers=account.headers)

    asked = [(visit.path, visit.headers) for visit in visits]
    asked += [
        (f"{each.path}/walkers/{each.trials[0]['walker']}/frames", each.headers)
        for each in (private, shuffled)
    ]
    asked += [(f"{lab.path}/lab/trials", lab.headers), ("/api/v1/traits", {})]
    paths = [f"studies/{code}" for code in (mood, form, scrambled)] + ["exports/ratings?format=json"]
    asked += [(f"{RESEARCH}/{path}", account.headers) for path in paths]
    return [
        [path, headers, client.get(path, headers=headers).raise_for_status().json()]
        for path, headers in asked
    ]


def main():
    target = Path(__file__).with_name(known_revisions()[-1])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings = Settings(data_dir=folder / "data", database_url="")
        with open_installation(settings) as database, database.write() as connection:
            set_fact(connection, SIMULATED_FACT, "yes")
        with TestClient(create_app(settings)) as client:
            replies = fill(client, settings, folder)
            back_up(client.app.state.site.database, folder / "backup")
        target.with_suffix(".sqlite3.gz").write_bytes(gzip.compress((folder / "backup").read_bytes()))
    target.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(replies).encode()))


if __name__ == "__main__":
    main()
