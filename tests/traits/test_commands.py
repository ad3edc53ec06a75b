import json

import pytest
from typer.testing import CliRunner

from eigenwalker.cli.main import create_cli
from eigenwalker.errors import InvalidInputError
from tests.support.databases import on_sqlite
from tests.support.raters import add_session, add_study
from tests.support.server import environment

pytestmark = on_sqlite


@pytest.fixture
def traits(settings, database):
    for sex, values in [("female", [1, 3, 6]), ("female", [1, 2, 6]), ("male", [2, 4, 5])]:
        add_session(database, values, rater={"sex": sex})
    runner, cli = CliRunner(env=environment(settings)), create_cli()

    def run(*arguments):
        result = runner.invoke(cli, ["traits", *arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


def test_traits_are_listed_shown_and_compared_under_filters(traits, database):
    assert traits("list", "--sex", "male", "--json")["traits"][0]["n_raters"] == 1
    assert "No trait" in traits("list", "--exclude", "unfinished")
    assert "Mood (sad–happy)" in traits("list")
    shown = traits("show", "mood", "--sex", "female", "--json")
    assert [row["mean"] for row in shown["walkers"]] == [6, 2.5, 1]
    assert "ICC(2,1)" in traits("show", "mood")
    groups = ("compare", "mood", "--a", "sex=female", "--b", "sex=male")
    assert [row["difference"] for row in traits(*groups, "--json")["walkers"]] == [1, -1, -1.5]
    assert "Group B" in traits(*groups)
    for code in ("AAAAAA", "BBBBBB"):
        add_session(database, [1], study_id=add_study(database, code))
    assert traits("show", "mood", "--study", "AAAAAA", "--study", "BBBBBB", "--json")["n_raters"] == 2
    with pytest.raises(InvalidInputError, match="'female' is not FILTER=VALUE"):
        traits("compare", "mood", "--a", "female", "--b", "sex=male")


def test_traits_are_edited_and_sessions_erased(traits, database):
    gloomy = add_session(database, [6, 4, 1], ("Gloom", "bright", "gloomy"), public_id="-begins_with-hyphen")
    merged = traits("merge", "Gloom", "Mood", "--reverse", "--json")
    assert (merged["name"], merged["n_raters"]) == ("Mood", 4)
    assert "Renamed to Affect (down–happy)" in traits("rename", "Mood", "Affect", "--low", "down")
    assert traits("publish", "Affect", "--json")["published"]
    assert traits("hide", "Affect", "--json")["hidden"]
    assert traits("undo", "Affect", str(merged["edits"][0]["id"]), "--json")["n_raters"] == 3
    assert not traits("undo", "Affect", "--json")["hidden"]
    assert len(traits("history", "Affect", "--json")["edits"]) == 2
    traits("erase-session", gloomy.public_id)
    assert "Gloom" not in traits("list", "--hidden")
