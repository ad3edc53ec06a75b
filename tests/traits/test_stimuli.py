import csv
import io
import json
import zipfile

import numpy as np
import pytest

from eigenwalker.gait.measures import measure
from eigenwalker.gait.walker import body_size
from eigenwalker.gait.walker_set import built_in
from tests.support.databases import on_sqlite
from tests.support.raters import BY_BOUNCE, add_session
from tests.support.researchers import Account

PATH = "/research/atlas/Dominance/stimuli"


@on_sqlite
def test_the_atlas_holds_things_constant_and_offers_what_it_shows(client, database, settings):
    cues = measure(built_in().coefficients)
    ranks = sum(cues[name].argsort().argsort() for name in ("height", "lean"))
    for _ in range(3):
        add_session(database, 1 + ranks * 6 // 80, ("Dominance", "meek", "bossy"))
        add_session(database, BY_BOUNCE)
    client.headers.update(Account(settings).headers)

    def growth(query):
        axis = client.get(f"{PATH}/axis.json?{query}").json()
        mean, step = (np.array(axis[f"{name}_coefficients"]) for name in ("mean", "step"))
        return np.ptp(body_size(np.stack([mean - 3 * step, mean + 3 * step])))

    assert growth("hold=size&hold=Mood") < growth("") / 10
    assert "of the trait is left" in client.get(f"{PATH}?hold=size").text
    assert "Nothing is left" in client.get(f"{PATH}?hold=Dominance").text
    assert client.get(f"{PATH}/render?hold=Dominance").status_code == 409
    assert client.get(f"{PATH}?hold=nothing").status_code == 404

    batch = client.get(f"{PATH}/render?hold=size&levels=3&format=json&part=movement")
    with zipfile.ZipFile(io.BytesIO(batch.content)) as archive:
        rows = json.loads(archive.read("conditions.json"))
        low, _, high = (np.mean(json.loads(archive.read(row["stimulus"]))["frames"], axis=0) for row in rows)
    assert [(row["held"], np.sign(row["alpha"])) for row in rows] == [("size", -1), ("size", 0), ("size", 1)]
    assert low == pytest.approx(high, abs=0.1)
    assert len(list(csv.DictReader(io.StringIO(client.get(f"{PATH}/harmonics").text)))) == 90

    walker = next(csv.DictReader(io.StringIO(client.get("/api/v1/research/exports/walkers").text)))
    assert float(walker["measure_bounce"]) == pytest.approx(cues["bounce"][0], abs=0.001)
