import io
import json
import shutil
import subprocess
import zipfile
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest

from eigenwalker.studies.definition import read_definition
from tests.support.databases import on_sqlite
from tests.support.raters import BY_BOUNCE
from tests.support.researchers import Account
from tests.support.studies import STUDIES, make_study, simulate_class

CREDIT = {
    "completion_code": "SECRET1",
    "redirect_url": "https://example.org/SECRET2",
    "decline_code": "SECRET3",
}


@pytest.fixture
def owner(settings, client):
    return Account(settings)


def download(client, account, **query):
    reply = client.get("/api/v1/research/exports/dataset", params=query, headers=account.headers)
    assert reply.status_code == 200, reply.text
    return zipfile.ZipFile(io.BytesIO(reply.content))


@pytest.fixture
def code(client, owner, settings):
    """13 raters who differ in leniency: the first is excluded, and the last stops halfway."""
    code = make_study(
        client, owner, title="Gloom", views=[0, 90], walkers_each=20, practice_trials=2, **CREDIT
    )
    rng = np.random.default_rng(0)

    def answer(person, _, trial):
        return np.clip(BY_BOUNCE[trial.walker] + rng.integers(-1, 2) + person % 3 - 1, 1, 6)

    simulate_class(settings, code, answer, 13, share=lambda person: 0.5 if person == 12 else 1)
    body = {"reason": "Was on the phone"}
    client.put(
        f"{STUDIES}/{code}/participants/1/exclusion", json=body, headers=owner.headers
    ).raise_for_status()
    return code


def test_the_dataset_says_what_was_run_and_keeps_others_secrets(client, owner, settings, code):
    archive = download(client, owner, study=code, exclude="unfinished")
    assert not any(b"SECRET" in archive.read(name) for name in archive.namelist())
    assert read_definition(archive.read(f"materials/study-{code}.json"), "study").walkers_each == 20
    assert f"1,{code},Was on the phone" in archive.read("data/table-exclusions_data.csv").decode()
    assert json.loads(archive.read("dataset_description.json"))["isBasedOn"]["softwareVersion"] == version(
        "eigenwalker"
    )
    methods = archive.read("documentation/methods.txt").decode()
    for fact in (
        *("13 sessions", "1 excluded", "1 outside the filters", "has 11 participants", "440 ratings"),
        *(
            "at most 20 walkers",
            "2 practice trials",
            "at most 7 s",
            "0° and 90°",
            "6 steps from sad to happy",
        ),
        version("eigenwalker"),
    ):
        assert fact in methods

    client.patch(f"{STUDIES}/{code}", json={"joins_pool": True}, headers=owner.headers)
    theirs = download(client, Account(settings, "colleague"))
    everything = " ".join(name + theirs.read(name).decode() for name in theirs.namelist())
    assert "1 excluded" in everything
    assert not [secret for secret in (code, "Gloom", "on the phone", "SECRET") if secret in everything]


@on_sqlite
@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with lme4")
def test_the_r_script_gives_the_atlass_means_and_a_mixed_model(client, owner, code, tmp_path):
    download(client, owner, study=code, practice=True).extractall(tmp_path)
    done = subprocess.run(["Rscript", "analysis.R"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    atlas = client.get("/api/v1/research/traits/Mood", params={"study": code}, headers=owner.headers).json()
    walkers = pd.DataFrame(atlas["walkers"]).set_index("walker").sort_index()
    means = pd.read_csv(tmp_path / "results/means.csv", index_col="walker").sort_index()
    assert means[["mean", "adjusted_mean"]].to_numpy() == pytest.approx(
        walkers[["mean", "adjusted"]].to_numpy(), abs=1e-4
    )
    model = pd.read_csv(tmp_path / "results/models.csv", index_col="term").estimate
    assert model["variance of walker"] == pytest.approx(atlas["reliability"]["walker_variance"], rel=0.2)
    assert model["variance of session"] > 0.2 > abs(model["factor(view)90"]) - 0.1


@on_sqlite
@pytest.mark.parametrize(("template", "table"), [("sex", "sexScores"), ("form-images", "formTrials")])
def test_a_tasks_own_tables_are_in_its_studys_dataset(client, owner, template, table):
    archive = download(client, owner, study=make_study(client, owner, template))
    assert sum(table in name for name in archive.namelist()) == 1
    assert b"Nobody has taken part" in archive.read("documentation/methods.txt")
