import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import eigenwalker as ew
from eigenwalker.cli.main import create_cli
from eigenwalker.errors import EigenwalkerError
from eigenwalker.gait.conditions import apply_condition
from eigenwalker.gait.measures import measure
from eigenwalker.gait.sliders import named_axis
from eigenwalker.gait.walker import cycle, poses
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.installation import open_installation
from eigenwalker.sets.store import store_set
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.raters import BY_BOUNCE, add_session
from tests.support.server import environment
from tests.support.visits import Visit

WALKERS = built_in()


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def render(arguments):
    result = CliRunner().invoke(create_cli(), ["render", *arguments.split()], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def assert_shows(path, walker):
    assert np.allclose(
        json.loads(Path(path).read_bytes())["frames"][0], poses(walker, cycle(1))[0], atol=0.01
    )


def test_an_axis_position_and_shifts_add_to_a_recorded_walker():
    render(
        f"-o a.json --walker {WALKERS.ids[3]} --axis sex --alpha -2 --shift eigenwalker2:1.5 --shift size:1"
    )
    step = {name: named_axis(WALKERS, name).step for name in ("sex", "eigenwalker2", "size")}
    assert_shows(
        "a.json", WALKERS.coefficients[3] - 2 * step["sex"] + 1.5 * step["eigenwalker2"] + step["size"]
    )


@on_sqlite
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_axis_that_a_result_page_downloads_renders_as_the_page_shows_it(client, tmp_path, encoding):
    visit = Visit(client).rate(1 + np.arange(20) % 6)
    (tmp_path / "Mine.JSON").write_text(visit.get("/axis").text, encoding=encoding)
    render("-o a.json --axis Mine.JSON --alpha 2.5")
    expected = visit.get("/axis/frames?alpha=2.5").json()["frames"][0]
    assert np.allclose(json.loads((tmp_path / "a.json").read_bytes())["frames"][0], expected, atol=0.2)


def test_a_fitted_walker_renders_from_its_json(tmp_path):
    (tmp_path / "fit.json").write_text(json.dumps({"coefficients": WALKERS.coefficients[9].tolist()}))
    render("-o a.json --walker fit.json")
    assert_shows("a.json", WALKERS.coefficients[9])


def test_a_batch_crosses_its_options_and_its_tables_describe_each_file(tmp_path):
    conditions = "--condition kinematics_only --condition scrambled"
    render(f"-o batch --format json --walker all {conditions} --view 0 --view 90 --seed 5 --duration 0.1")
    table = pd.read_csv("batch/conditions.csv")
    assert len(table.drop_duplicates(["walker", "condition", "view"])) == len(table) == 160
    assert all(name.isidentifier() for name in table.columns)
    assert [row["stimulus"] for row in json.loads((tmp_path / "batch/conditions.json").read_bytes())] == list(
        table["stimulus"]
    )
    for row in table[::7].itertuples():
        shown = apply_condition(WALKERS.coefficients, row.condition, row.stimulus_seed)
        assert_shows(f"batch/{row.stimulus}", shown[WALKERS.index(row.walker)])
        assert (row.n_frames, row.scrambled_positions) == (6, row.condition == "scrambled")


def test_png_frames_go_into_a_zip_with_their_table():
    render("-o frames.ZIP --format PNG --duration 0.05 --width 32 --height 32")
    with zipfile.ZipFile("frames.ZIP") as archive:
        frames = [f"stimulus-0001/0000{frame}.png" for frame in range(3)]
        assert archive.namelist() == [*frames, "conditions.csv", "conditions.json"]


def test_an_earlier_batch_is_not_overwritten():
    render("-o batch --format csv")
    with pytest.raises(EigenwalkerError, match="already holds stimuli"):
        render("-o batch --format csv --invert")


@on_sqlite
def test_the_command_renders_a_stored_set_by_name_and_reports_as_json(settings):
    own = WalkerSet(WALKERS.walkers[:5])
    with open_installation(settings) as database, database.write() as connection:
        store_set(connection, own, "Clinic")
    done = run(
        "render", "-o", "a.json", "--set", "clinic", "--duration", 1, "--json", env=environment(settings)
    )
    assert json.loads(done.stdout) == {"output": "a.json", "stimuli": 1, "frames": 60}
    assert_shows("a.json", own.coefficients.mean(axis=0))


@on_sqlite
def test_a_trait_is_rendered_by_name_with_another_and_size_held(settings):
    cues = measure(WALKERS.coefficients)
    by_height, by_lean = (1 + cues[name].argsort().argsort() * 6 // 40 for name in ("height", "lean"))
    with open_installation(settings) as database:
        for _ in range(3):
            add_session(database, (by_height + BY_BOUNCE + by_lean) // 3, ("Dominance", "meek", "bossy"))
            add_session(database, BY_BOUNCE, ("Mood", "sad", "happy"))

    def change(*more):
        done = run(
            "render",
            "-o",
            "a.zip",
            "--format",
            "csv",
            "--axis",
            "dominance",
            "--alpha=-2",
            "--alpha=2",
            *more,
            env=environment(settings),
        )
        with zipfile.ZipFile("a.zip") as archive:
            low, high = (pd.read_csv(archive.open(f"stimulus-000{n}.csv")) for n in (1, 2))
        return (
            done.stderr,
            np.ptp(high["pelvis_z"]) - np.ptp(low["pelvis_z"]),
            (high.mean() - low.mean())["head_z"],
        )

    (_, bounce, height), (notes, held_bounce, held_height) = (
        change(),
        change("--hold", "Mood", "--hold", "size"),
    )
    assert abs(held_bounce) < bounce / 4 and abs(held_height) < height / 4  # Neither is quite what is held.
    assert "of dominance is left" in notes


def test_an_axis_alone_is_swept_within_its_range_and_the_tallest_walker_stays_in_the_picture():
    render("-o a.json --axis arm_swing --fps 5")
    arms = named_axis(WALKERS, "arm_swing")
    assert_shows("a.json", arms.at(arms.alpha_range[0]))
    render("-o a.json --shift size:6 --shift sex:6")
    assert np.min(json.loads(Path("a.json").read_bytes())["screen"], axis=(0, 1))[1] > 6


def test_the_harmonics_are_written_as_a_table_and_a_figure():
    for name in ("h.csv", "h.svg"):
        CliRunner().invoke(create_cli(), ["harmonics", "bounce", "-o", name], catch_exceptions=False)
    table = pd.read_csv("h.csv").set_index(["joint", "direction", "harmonic"])
    assert table.loc[("pelvis", "vertical", 2), "change_mm"] > 3
    assert "Vertical, harmonic 2" in Path("h.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o a.avi", "end in one of .gif"),
        ("-o a.png", "PNG frames need a folder"),
        ("-o a.gif --format mp4", "does not end in .mp4"),
        ("-o missing/a.gif", "folder missing does not exist"),
        ("-o a.gif --view 0 --view 90", "2 stimuli need a folder"),
        ("-o a.gif --walker nobody", "no walker 'nobody'"),
        ("-o a.gif --axis mood --alpha 1", "no axis 'mood'; this set has sex"),
        ("-o a.gif --alpha 1", "Give an axis together"),
        ("-o a.gif --axis sex --alpha 7", "alpha is 7, but must be from -6 to 6"),
        ("-o a.gif --axis sex --alpha 1 --sweep 0 1", "either alpha or sweep"),
        ("-o a.gif --hold size", "Give an axis or a shift"),
        ("-o a.gif --axis size --hold size", "Nothing is left of this axis once Size"),
        ("-o a.gif --axis sex --hold mood", "no axis 'mood'"),
        ("-o a.gif --shift sex", "such as sex:-2"),
        ("-o a.gif --shift sex:nan", "shift is nan"),
        ("-o a.gif --width 0", "width is 0"),
        ("-o a.gif --scramble all", "'positions' or 'phases'"),
        ("-o a.gif --axis text.json --alpha 1", "text.json is not JSON"),
        ("-o a.gif --axis list.json --alpha 1", "list.json has no 'step_coefficients'"),
        ("-o all --walker all --width 3840 --height 2160 --duration 120", "pixels to draw"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, cause, tmp_path):
    (tmp_path / "text.json").write_text("hello")
    (tmp_path / "list.json").write_text("[1, 2]")
    with pytest.raises(EigenwalkerError, match=cause):
        render(arguments)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["list.json", "text.json"]


@pytest.mark.parametrize("name", ["walk.c3d", "walk.csv"])
def test_rendered_coordinates_fit_back_to_the_same_walker(name):
    render(f"-o {name} --walker {WALKERS.ids[2]} --view 30 --fps 100 --duration 5")
    fitted, walker = ew.fit(ew.read(name)).coefficients, WALKERS.coefficients[2]
    assert fitted[-1] == pytest.approx(walker[-1], rel=0.005)
    assert np.abs(poses(fitted - walker, cycle(16))).mean() < 5
