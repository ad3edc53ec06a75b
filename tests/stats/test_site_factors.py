import html
import io
import json
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from eigenwalker.installation import open_installation
from eigenwalker.settings import Settings
from eigenwalker.traits.simulation import simulate_raters
from tests.support.command import run
from tests.support.pages import assert_usable
from tests.support.raters import add_session
from tests.support.researchers import Account
from tests.support.server import Server, environment

API, EXPORTS = "/api/v1/research/factors", "/api/v1/research/exports"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("factors"))
    with open_installation(settings) as database:
        planted = simulate_raters(database, 20_000, 15)
    with Server(settings) as server:
        account = Account(settings)

        def get(path, **params):
            return server.client.get(path, params=params, headers=account.headers)

        yield SimpleNamespace(planted=planted, settings=settings, url=server.url, account=account, get=get)


@pytest.mark.parametrize("method", ["components", "common"])
def test_the_planted_factors_are_recovered(site, method):
    result = site.get(API, method=method, rotation="varimax").json()
    assert (result["suggested_factors"], result["simulated"]) == (3, True)
    scores = np.array(list(result["scores"].values()))
    assert np.abs(np.corrcoef(scores.T, site.planted.factor_scores.T)[:3, 3:]).max(axis=0).min() > 0.9
    assert min(factor["loo_r"] for factor in result["factors"]) > 0.5


def test_a_factors_labels_follow_the_signs_of_its_loadings(site):
    result = site.get(API, rotation="varimax").json()
    for index, factor in enumerate(result["factors"]):
        name = max(result["loadings"], key=lambda name: abs(result["loadings"][name][index]))
        end = "high_label" if result["loadings"][name][index] > 0 else "low_label"
        assert factor["high_label"].split(", ")[0].endswith(result["traits"][name][end])


def test_the_command_and_the_exported_table_give_the_sites_result(site, tmp_path):
    result = site.get(API, exclude="too_fast").json()
    done = run("analyse", "factors", "--exclude", "too_fast", "--json", env=environment(site.settings))
    assert json.loads(done.stdout)["loadings"] == result["loadings"]
    (table := tmp_path / "wide.csv").write_bytes(
        site.get("/api/v1/research/exports/adjusted-wide", exclude="too_fast").content
    )
    again = json.loads(run("analyse", "factors", table, "--json").stdout)
    assert (again["explained_variance"], again["simulated"]) == (
        pytest.approx(result["explained_variance"]),
        True,
    )
    assert "--sex applies to the site's ratings" in run("analyse", "factors", table, "--sex", "male").stderr


def test_the_command_lists_the_reliability_of_every_trait(site):
    lines = run("analyse", "reliability", env=environment(site.settings)).stdout.splitlines()
    assert (lines[0].startswith("SIMULATED"), lines[1].startswith("15 traits"), len(lines)) == (
        True,
        True,
        17,
    )


def test_figures_and_tables_download_with_their_filters_and_the_simulated_mark(site):
    svg = site.get(f"{API}/figures/map", across=1, up=3, min_age=20).text
    assert "Component 3" in svg and "SIMULATED DATA  Filters: min age 20." in svg
    assert "Rotation: none" in svg
    scores = pd.read_csv(io.BytesIO(site.get(f"{API}/tables/scores", rotation="promax").content))
    assert set(scores.rotation) == {"promax"}
    assert site.get(f"{API}/figures/map", up=9).status_code == 422
    for table, n_rows in [("loadings", 15), ("scores", 40), ("correlations", 15)]:
        frame = pd.read_csv(io.BytesIO(site.get(f"{API}/tables/{table}").content))
        assert (len(frame), frame.simulated.all()) == (n_rows, True)


def test_too_little_data_says_what_is_missing(settings, client, database):
    headers = Account(settings).headers
    assert "and has none." in client.get(API, headers=headers).text
    values = np.random.default_rng(0).integers(1, 7, (3, 40))
    add_session(database, values[0])
    add_session(database, values[1, :7], ("Age", "young", "old"))
    add_session(database, values[2], ("Pace", "slow", "fast"), condition="inverted")
    reply = client.get(API, headers=headers)
    assert (reply.status_code, "Mood (1 of the 5 raters needed)" in reply.text) == (409, True)
    page = client.get("/research/factors?min_raters=1&factors=&drop=", headers=headers).text
    assert "Pace (the condition inverted), Age (7 of the 20 walkers needed)" in page


def test_each_factor_walks_under_a_slider_and_the_map_plays_its_walkers(site, new_page):
    page = site.account.sign_in(new_page(reduced_motion="reduce"), site.url)
    page.goto(f"{site.url}/research/factors")
    expect(page.get_by_label("Rotation")).to_have_value("varimax")
    expect(page.locator(".factor-choice")).not_to_contain_text(":")
    assert "rotation=varimax" in page.locator("a[href*='tables/loadings']").get_attribute("href")
    page.get_by_label("Rotation").select_option("promax")
    page.get_by_role("button", name="Analyse").click()
    expect(page.get_by_text("The factors correlate")).to_be_visible()
    canvas = page.locator("#viewer canvas")
    pictures = {canvas.screenshot()}
    page.locator("#viewer input").fill("5")
    pictures.add(canvas.screenshot())
    page.get_by_role("button", name="Component 2").click()
    pictures.add(canvas.screenshot())
    assert len(pictures) == 3
    expect(page.get_by_role("heading", name="Component 2")).to_be_visible()

    page.get_by_role("button", name="2 × 3").click()
    dot = page.locator(".map:visible .walker").last
    with page.expect_response(f"**walker={dot.get_attribute('data-walker')}*") as reply:
        dot.click(force=True)
    assert reply.value.json()["frames"]
    assert_usable(page)


def test_the_exports_pages_examples_give_the_atlass_means(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("eigenwalker-simulated-ratings.csv").write_bytes(site.get(f"{EXPORTS}/ratings").content)
    shown = dict(
        re.findall(r'Example in (\w+)"><code>(.*?)</code>', site.get("/research/exports").text, re.S)
    )
    exec(html.unescape(shown["pandas"]), in_pandas := {})
    in_r = subprocess.check_output(
        ["Rscript", "-"], input=html.unescape(shown["R"]) + "\nwrite.csv(means)", text=True
    )
    keys = ["trait_id", "walker"]
    atlas = pd.read_csv(io.BytesIO(site.get(f"{EXPORTS}/traits").content)).set_index(keys)["mean"]
    for means in (in_pandas["means"], pd.read_csv(io.StringIO(in_r)).set_index(keys).aligned_value):
        assert means.to_dict() == pytest.approx(atlas.to_dict())


def test_the_exports_page_downloads_the_chosen_format_under_its_filters(site, page):
    site.account.sign_in(page, site.url).goto(f"{site.url}/research/exports?sex=female&exclude=too_fast")
    page.get_by_label("Format").select_option("json")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download sessions").click()
    assert download.value.suggested_filename == "eigenwalker-simulated-sessions.json"
    frame = pd.read_json(download.value.path())
    assert (set(frame.sex), frame.too_fast.any()) == ({"female"}, False)
    expect(page.locator(".lead")).to_contain_text(f"from {len(frame)} simulated raters")
    assert_usable(page)
