import re
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import func, select

from eigenwalker.db.facts import is_simulated
from eigenwalker.db.tables.sessions import answers
from eigenwalker.errors import ConflictError
from eigenwalker.settings import Settings
from eigenwalker.stats.factors import analyse_factors
from eigenwalker.traits.atlas import Atlas, open_atlas
from eigenwalker.traits.demo import open_demo
from eigenwalker.traits.planted import simulated_set
from eigenwalker.traits.simulation import simulate_raters
from tests.support.command import EIGENWALKER
from tests.support.databases import on_sqlite
from tests.support.raters import add_session
from tests.support.researchers import Account
from tests.support.server import Server


def test_the_demos_planted_factors_are_recovered():
    with open_demo() as demo, open_atlas(demo.settings) as atlas:
        by_name = {trait.name: trait for trait in atlas.traits()}
        traits = [by_name[scale.attribute] for scale in demo.planted.scales]
        table = atlas.matrix(traits)
    analysis = analyse_factors(
        table, [each.name for each in traits], list(map(str, range(40))), rotation="varimax"
    )
    assert analysis.suggested == 3
    match = np.corrcoef(demo.planted.factor_scores.T, analysis.scores.T)[:3, 3:]
    assert match.max(axis=1).min() > 0.9
    assert analysis.loadings.argmax(axis=1).tolist() == match.argmax(axis=1)[demo.planted.factor_of].tolist()


def test_the_demo_signs_in_once_and_touches_no_other_database(tmp_path):
    configured = Settings(data_dir=tmp_path / "data", database_url=f"sqlite:///{tmp_path}/real.sqlite3")
    with Server(configured, command=(*EIGENWALKER, "demo")) as demo:
        link, folder = re.search(r"(http\S+/demo/\S+).*DATA_DIR=(\S+)", demo.log, re.DOTALL).groups()
        assert demo.client.get("/api/v1/research/traits").status_code == 401
        assert "15 traits" in demo.client.get(link, follow_redirects=True).text
        assert demo.client.get(link).status_code == 404
        for path in ("/", "/gallery", "/research/atlas", "/research/atlas/Mood"):
            assert "Simulated data" in demo.client.get(path).text
        public = demo.client.get("/api/v1/traits").json()
        assert (public["simulated"], len(public["traits"])) == (True, 9)
        demo.process.terminate()
        demo.process.wait()
    assert not Path(folder).exists()
    assert list(tmp_path.iterdir()) == []


@on_sqlite
def test_a_real_site_has_no_demo_sign_in(client, settings):
    assert client.get(f"/demo/{Account(settings).cookie}").status_code == 404


def test_simulation_adds_the_ratings_asked_for_on_any_set(database):
    simulate_raters(database, 900, 4)
    simulate_raters(database, 300, 2, simulated_set(60))
    atlas = Atlas(database, None)
    assert atlas.is_simulated
    assert (len(atlas.traits()), sum(trait.n_ratings for trait in atlas.traits())) == (6, 1200)


def test_simulation_refuses_a_database_with_real_sessions(database):
    add_session(database, [1])
    with pytest.raises(ConflictError, match="real sessions"):
        simulate_raters(database, 100, 2)
    with database.read() as connection:
        assert not is_simulated(connection)
        assert connection.scalar(select(func.count()).select_from(answers)) == 1
