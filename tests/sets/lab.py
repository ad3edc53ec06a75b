"""A gait lab's files, made from the built-in walkers."""

import io
import time
import zipfile
from functools import cache

from eigenwalker.gait.walker_set import built_in
from eigenwalker.mocap import Options
from eigenwalker.sets.answers import Answers
from eigenwalker.sets.building import Recipe, anonymous, build
from eigenwalker.sets.changes import add_set
from eigenwalker.sets.inventory import take_inventory
from eigenwalker.sets.review import propose
from tests.support.recordings import as_joints, csv_text, walk

UPLOADS = "/research/set-uploads"
N_PEOPLE = 22
ENDS = ("done", "failed", "review")


@cache
def recording(walker, tempo=1.0, scale=1.0):
    return csv_text(as_joints(scale * walk(walker, tempo=tempo, rate=30, seconds=5)), rate=30)


def lab_files(n_people=N_PEOPLE):
    """File names and their text. The quicker half of the people are the group "anxious"."""
    by_cadence = sorted(range(n_people), key=lambda index: built_in().coefficients[index, -1])
    rows = [
        f"patient_{index:02},walks/female{index}.csv,{'calm' if 2 * rank < n_people else 'anxious'},{rank}"
        for rank, index in enumerate(by_cadence)
    ]
    files = {f"walks/female{index}.csv": recording(index) for index in range(n_people)}
    return files | {"manifest.csv": "\n".join(["person,file,group,score", *rows])}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def plan(path, options=None, **answers):
    return propose(take_inventory(path), Answers(**answers), options or Options(), strict=True)


def built_from(path, **recipe):
    return build(plan(path), Recipe(**recipe), processes=1)


def store(database, built, name="Clinic", owner_id=None):
    hidden = anonymous(built)
    with database.write() as connection:
        add_set(connection, name, owner_id, hidden.walker_set, hidden.people, hidden.log.to_json())
    return hidden.walker_set


def until(condition):
    """The first true value of `condition`. Builds run at the lowest priority, so this is patient."""
    deadline = time.monotonic() + 600
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def outcome(client, account, upload_id):
    def ended():
        uploads = client.get(UPLOADS, headers=account.headers).json()["uploads"]
        return [each for each in uploads if each["id"] == upload_id and each["state"] in ENDS]

    return until(ended)[0]
