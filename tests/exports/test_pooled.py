import io
import json
import zipfile
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from eigenwalker.cli.commands.export import TableName
from eigenwalker.db.facts import SIMULATED_FACT, set_fact
from eigenwalker.exports.pooled import ratings as rating_rows
from eigenwalker.exports.pooled import sessions as session_rows
from eigenwalker.exports.pooled.export import CODEBOOK, DATASET, TABLES
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sessions.trials import Trial
from eigenwalker.sets.store import store_set
from eigenwalker.traits.curation import Curator
from tests.support.command import run
from tests.support.raters import add_session, add_study
from tests.support.researchers import Account
from tests.support.server import environment
from tests.support.visits import Visit

API = "/api/v1/research/exports"
IDS = built_in().ids
VALUES = np.random.default_rng(0).integers(1, 7, (3, 24))
one_database = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


@pytest.fixture
def account(settings, client):
    return Account(settings)


@pytest.fixture
def fetch(client, account):
    def fetch(table, status=200, **params):
        reply = client.get(f"{API}/{table}", params=params, headers=account.headers)
        assert reply.status_code == status, reply.text
        return reply

    return fetch


@pytest.fixture
def load(fetch):
    def load(table, **params):
        return pd.read_csv(io.BytesIO(fetch(table, **params).content), keep_default_na=False, na_values="")

    return load


def dataset(reply):
    archive = zipfile.ZipFile(io.BytesIO(reply.content))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def test_ratings_come_as_given_and_in_the_traits_direction(database, load):
    add_session(database, [1, 2], rater={"age": 30, "sex": "female", "country": "NA"})
    add_session(database, [6, 3], (" MOOD", "Happy", "sad"), ms=200)
    frame = load("ratings")
    columns = ["trait", "walker", "value", "low_label", "aligned_value", "trait_low_label", "too_fast"]
    assert frame[columns].to_numpy().tolist() == [
        ["Mood", IDS[0], 1, "sad", 1, "sad", False],
        ["Mood", IDS[1], 2, "sad", 2, "sad", False],
        ["Mood", IDS[0], 6, "Happy", 1, "sad", True],
        ["Mood", IDS[1], 3, "Happy", 4, "sad", True],
    ]
    assert frame.loc[0, ["age", "sex", "country", "filters"]].tolist() == [30, "female", "NA", "none"]
    assert frame.rated_at.str.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z").all()
    assert load("sessions").last_rated_at[0] == frame.rated_at[1]


def test_no_row_is_lost_between_runs_of_sessions(database, load, monkeypatch):
    monkeypatch.setattr(rating_rows, "TRIALS_AT_ONCE", 30)
    monkeypatch.setattr(session_rows, "SESSIONS_AT_ONCE", 2)
    for values in VALUES:
        trials = [Trial(walker, 0, scale=walker % 2) for walker in range(24)]
        add_session(database, values, ("Mood", "sad", "happy"), ("Age", "young", "old"), trials=trials)
    frame = load("ratings")
    assert (frame.value.tolist(), frame.trait.tolist()) == (VALUES.ravel().tolist(), ["Mood", "Age"] * 36)
    assert load("sessions").n_ratings.tolist() == [24] * 3


def test_nothing_unconsented_deleted_or_secret_is_exported(client, fetch):
    kept = Visit(client, consent=True).rate(VALUES[0])
    Visit(client, attribute="Unconsented").rate(VALUES[1])
    gone = Visit(client, attribute="Withdrawn", consent=True).rate(VALUES[2])
    assert "Withdrawn" in fetch("traits").text
    client.delete(gone.path, headers=gone.headers)
    everything = "".join(dataset(fetch(DATASET)).values())
    assert "Mood" in everything
    assert not [text for text in ("Unconsented", "Withdrawn", kept.id, kept.token) if text in everything]


def test_filters_select_the_rows_and_are_recorded(database, load):
    views = [Trial(0, 0), Trial(1, 90)]
    add_session(database, [1, 2], trials=views, rater={"sex": "female"})
    add_session(database, [3, 4], trials=views, rater={"sex": "male"})
    frame = load("ratings", sex="female", view=90)
    assert (frame.value.tolist(), frame.filters[0]) == ([2], "view 90, sex female")
    assert load("traits", sex="male")["mean"].tolist() == [3, 4]
    assert load("ratings", exclude="unfinished").empty


def test_a_study_gives_its_owner_devices_and_on_request_identifiers_and_practice(
    database, account, fetch, load
):
    study = add_study(database, "MINE", owner_id=account.id)
    rater = {"participant": "PID-77", "device": {"refresh_hz": 120, "viewport_width": 360}}
    add_session(
        database, [5, 2], trials=[Trial(0, 0, practice=True), Trial(1, 0)], study_id=study, rater=rater
    )
    assert load("ratings").empty
    assert load("ratings", study="MINE").value.tolist() == [2]
    assert load("ratings", study="MINE", practice=True).practice.tolist() == [True, False]
    assert "PID-77" not in "".join(dataset(fetch(DATASET, study="MINE")).values())
    row = load("sessions", study="MINE", identifiers=True).loc[0]
    assert row[["participant", "study", "refresh_hz", "viewport_width"]].tolist() == [
        "PID-77",
        "MINE",
        120,
        360,
    ]


def test_another_researchers_study_shows_only_what_it_gave_to_the_pool(settings, database, fetch, load):
    study = add_study(database, "THEIRS", owner_id=Account(settings).id, joins_pool=True)
    add_session(database, [5], study_id=study, rater={"participant": "PID-77"})
    assert load("ratings").study.tolist() == [f"study {study}"]
    fetch("ratings", 404, study="THEIRS")
    fetch("sessions", 422, identifiers=True)


@one_database
def test_the_derived_tables_agree_with_the_single_ratings(database, load):
    for values in VALUES:
        add_session(database, values)
    expected = load("ratings").groupby("walker").aligned_value.agg(["mean", "std"]).loc[list(IDS[:24])]
    means = load("traits")
    np.testing.assert_allclose(means[["mean", "sd"]], expected)
    assert set(means.n_raters) == {3}
    np.testing.assert_allclose(load("traits-wide").Mood[:24], means["mean"])
    np.testing.assert_allclose(load("adjusted-wide")["Mood adjusted"][:24], means.adjusted_mean)
    assert load("reliability").loc[0, ["n_raters", "raters_per_walker"]].tolist() == pytest.approx([3, 3])
    walkers, axes = (load(name).loc[:, "pose_head_x":"omega"] for name in ("walkers", "axes"))
    np.testing.assert_allclose(walkers, built_in().coefficients)
    np.testing.assert_allclose(axes.loc[0], walkers.mean(), atol=1e-6)


@one_database
def test_merged_and_hidden_traits_keep_their_single_ratings(database, load):
    for scale in [("Mood", "sad", "happy"), ("Gloom", "merry", "glum"), ("Junk", "a", "b")]:
        add_session(database, [2], scale)
    Curator(database, None).merge("Gloom", "Mood", reverse=True)
    Curator(database, None).hide("Junk")
    rows = (
        load("ratings")[["trait", "attribute", "value", "aligned_value", "trait_hidden"]].to_numpy().tolist()
    )
    assert rows == [
        ["Mood", "Mood", 2, 2, False],
        ["Mood", "Gloom", 2, 5, False],
        ["Junk", "Junk", 2, 2, True],
    ]
    assert load("traits")[["trait", "mean"]].to_numpy().tolist() == [["Mood", 3.5]]


@one_database
def test_the_wide_table_keeps_sets_and_namesakes_apart(database, load):
    small = WalkerSet(built_in().walkers[:2])
    with database.write() as connection:
        store_set(connection, small, "Small", owner_id=None, published=False)
    add_session(database, [1, 2], ("walker", "a", "b"))
    add_session(database, [5, 6], ("walker", "a", "b"), set_id=small.digest)
    frame = load("traits-wide", format="excel-csv")
    traits = frame.columns[2:4]
    assert all(name.startswith("walker (a–b) ") for name in traits)
    assert (len(frame), frame[traits].count(axis=1).max()) == (42, 1)


@one_database
def test_the_dataset_is_psych_ds_and_marks_simulated_data_everywhere(database, fetch):
    add_session(database, VALUES[0], ("=1+1", "@low", "-high"))
    with database.write() as connection:
        set_fact(connection, SIMULATED_FACT, "yes")
    files = dataset(fetch(DATASET))
    metadata = json.loads(files.pop("dataset_description.json"))
    frames = {
        name: pd.read_csv(io.StringIO(text), dtype=str) for name, text in files.items() if ".csv" in name
    }
    used = {column for name, frame in frames.items() if name.startswith("data/") for column in frame}
    assert {variable["name"] for variable in metadata["variableMeasured"]} == used
    assert "SIMULATED" in metadata["description"]
    assert "SIMULATED" in files["documentation/methods.txt"]
    assert len(frames) == len(TABLES) + 1
    for frame in frames.values():
        assert set(frame.simulated) == ({"TRUE"} if len(frame) else set())
        assert not {"=1+1", "@low", "-high"} & {*frame.columns, *frame.to_numpy().ravel()}


@pytest.mark.parametrize("settings", ["postgres"], indirect=True)
def test_a_heavy_export_is_made_in_another_process_and_its_refusals_come_back(database, fetch):
    add_session(database, [4, 5])
    frame = pd.read_parquet(io.BytesIO(fetch("ratings", format="parquet").content))
    assert (frame.value.tolist(), frame.rated_at.dt.year.min() > 2020) == ([4, 5], True)
    assert "no study" in fetch("ratings", 404, format="xlsx", study="NONE").text


@one_database
def test_an_empty_site_exports_empty_tables_and_refuses_unknown_names(fetch, load):
    assert [name for name in TABLES if not load(name).empty] == ["walkers"]
    assert set(load(CODEBOOK).table) == set(TABLES)
    assert "ratings, sessions" in fetch("tokens", 422).text
    assert "csv, excel-csv" in fetch("ratings", 422, format="exe").text


@one_database
def test_the_command_writes_what_the_site_sends(settings, database, fetch, tmp_path):
    add_session(database, VALUES[0], rater={"age": 40})
    done = run("export", "traits", "-o", tmp_path / "t.csv", "--min-age", 30, env=environment(settings))
    assert (done.returncode, done.stdout) == (0, "")
    assert (tmp_path / "t.csv").read_bytes() == fetch("traits", min_age=30).content
    assert get_args(TableName) == (*TABLES, CODEBOOK, DATASET)
