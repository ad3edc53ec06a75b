import io
import zipfile
from dataclasses import replace

import pandas as pd
import pytest

from eigenwalker.gait.stimulus import Stimulus
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.render.render import Film
from eigenwalker.sets.catalogue import find_entry
from eigenwalker.sets.changes import publish
from eigenwalker.sets.store import store_set

RENDER = "/api/v1/render"
WALKERS = built_in()


def test_a_download_is_the_file_that_the_library_makes(server):
    reply = server.client.get(RENDER, params={"walker": WALKERS.ids[0], "mask": 5, "seed": 2})
    assert reply.headers["content-type"] == "image/gif"
    assert reply.headers["access-control-allow-origin"] == "*"
    assert reply.headers["content-disposition"].endswith(f"{WALKERS.ids[0]}.gif")
    assert reply.content == Film(Stimulus(WALKERS.coefficients[0], mask=5, seed=2)).content()


def test_repeated_parameters_give_a_zip_with_a_conditions_table(server):
    reply = server.client.get(f"{RENDER}?format=csv&axis=speed&alpha=-2&alpha=2&view=0&view=90")
    with zipfile.ZipFile(io.BytesIO(reply.content)) as archive:
        table = pd.read_csv(io.BytesIO(archive.read("conditions.csv")))
        assert set(table["stimulus"]) < set(archive.namelist())
    assert table[["alpha", "view"]].to_numpy().tolist() == [[-2, 0], [-2, 90], [2, 0], [2, 90]]
    tempo = table["n_cycles"] / table["duration_s"]
    assert tempo[2] > tempo[0]


@pytest.mark.parametrize(
    ("query", "status", "field"),
    [
        ("format=avi", 422, "format"),
        ("azimuth=90", 422, "azimuth"),
        ("view=nan", 422, "view"),
        ("width=99999999999999999999", 422, "width"),
        ("axis=sex&sweep=1", 422, "sweep"),
        ("axis=mine.json&alpha=1", 404, "axis"),
        ("walker=nobody", 404, "walker"),
        ("walker=all&view=0&view=90", 413, None),
        ("width=3840&height=2160&duration=100", 413, None),
        ("format=csv&mask=500&duration=60", 413, None),
    ],
)
def test_bad_and_oversized_requests_are_refused(server, query, status, field):
    reply = server.client.get(f"{RENDER}?{query}")
    assert (reply.status_code, reply.json()["field"]) == (status, field)
    assert reply.headers["access-control-allow-origin"] == "*"


def test_only_published_sets_can_be_explored_and_rendered(client, database):
    def scored(walkers):
        named = (replace(each, attributes={"<b>score</b>": float(i)}) for i, each in enumerate(walkers))
        return WalkerSet(tuple(named))

    public, private, single = (scored(WALKERS.walkers[:count]) for count in (6, 7, 1))
    with database.write() as connection:
        store_set(connection, public, "Open <i>set</i>", published=True)
        store_set(connection, single, "Alone", published=True)
        store_set(connection, private, "Patients")
        entry = find_entry(connection, public.digest)
    publish(database, entry, ["<b>score</b>"])
    for path in ("/explore?", "/explore/walker?", "/explore/steps?", f"{RENDER}?format=csv&"):
        statuses = [client.get(f"{path}set={each.digest}").status_code for each in (public, single, private)]
        assert statuses == [200, 200, 404]
    html = client.get(f"/explore?set={public.digest}&shift=<b>score</b>:1").text
    assert "&lt;b&gt;score" in html
    assert "Open &lt;i&gt;set" in html
    assert "Patients" not in html
