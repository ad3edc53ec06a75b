import csv
import io
import json
from functools import partial

import numpy as np
import pytest
from PIL import Image

from eigenwalker.errors import InvalidInputError, NotFoundError
from eigenwalker.exports.study_results import result_file
from eigenwalker.form import results
from eigenwalker.form.figures import figure
from eigenwalker.form.fitting import fit_weight
from eigenwalker.form.observer import Observer
from eigenwalker.form.participant import SimulatedParticipant
from eigenwalker.form.plan import RATIOS, Plan
from eigenwalker.form.results import Run, analyse
from eigenwalker.form.samples import draw
from eigenwalker.tasks.form.images import WITHIN_CHANCE, paint
from eigenwalker.tasks.registry import task_of
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.lab import FormVisit, form_study, read_study, store_runs
from tests.support.researchers import Account
from tests.support.server import environment


def simulated(name, **traits):
    shape = figure(name)
    return SimulatedParticipant(
        shape, fit_weight(Observer().watch(shape, draw(shape, 0, range(2000)))), **traits
    )


def guessing(plan, stimulus, seed, n_answers=None):
    answers = np.random.default_rng(seed).integers(2, size=n_answers or plan.n_trials)
    return Run(plan, stimulus, seed, tuple(answers.tolist()))


def read(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@on_sqlite
def test_known_participants_go_through_the_api_and_are_recovered(settings, client, fixed_seeds):
    owner = Account(settings)
    study = form_study(settings, "surround", owner)
    truth = {
        "walker": simulated("walker", point_of_equality=0.6, prior=0.493),
        "square": simulated("square", point_of_equality=0.35, prior=0.505),
    }
    for _ in range(6):
        visit = FormVisit(client, study)
        visit.take_part(truth[visit.get("/lab").json()["scene"]["stimulus"]])

    def table(name):
        return read(
            client.get(f"/api/v1/research/studies/{study.code}/lab/{name}", headers=owner.headers).content
        )

    people, conditions = table("participants"), table("conditions")
    for name, known in truth.items():
        points = [float(row["point_of_equality"]) for row in people if row["stimulus"] == name]
        assert np.mean(points) == pytest.approx(known.point_of_equality, rel=0.2)
        neutral = [row for row in conditions if (row["stimulus"], row["context"]) == (name, "neutral")]
        weights = [np.mean([known.weight_at(point * ratio) for point in points]) for ratio in RATIOS]
        assert [float(row["weight"]) for row in neutral] == pytest.approx(weights, abs=0.01)
        assert float(neutral[0]["prior"]) == pytest.approx(known.prior, abs=0.002)
        assert float(neutral[0]["rmse"]) < 0.1
    p = {row["effect"]: float(row["p"]) for row in table("anova") if row["stimuli"] == "both"}
    assert len(p) == 7
    assert p["spatial frequency"] < 0.001
    assert p["context × stimulus"] < 0.001


def test_people_like_the_model_correlate_with_it_and_guessers_do_not():
    plan, observer = Plan("images"), simulated("walker")
    runs = [observer.take_part(plan, seed) for seed in range(4)] + [
        guessing(plan, "square", s) for s in range(4)
    ]
    walker, square = (group.images.correlation for group in analyse(plan, runs).groups)
    assert walker.z > 4
    assert square.p > 0.05


def test_a_run_counts_from_half_of_its_main_trials():
    plan = Plan("crowd")
    assert [guessing(plan, "square", 1, n).is_analysed for n in (20, 125, 126)] == [False, False, True]


def test_pictures_are_warm_blue_or_grey_by_the_threshold_and_upright():
    walker = figure("walker")
    height = walker.sites[..., 1]
    image = results.Image(np.where(height > 0, 3.0, -5.0), corrected_z=4, n_trials=1)

    def halves(threshold):
        picture = paint(walker, image, threshold)[0]
        return [half[half[..., 3] == 255][:, :3].mean(axis=0) for half in (picture[:110], picture[-110:])]

    top, bottom = halves("uncorrected")
    assert top[0] > 200 > top[2]
    assert bottom[2] > 200 > bottom[0]
    assert [half.tolist() for half in halves("corrected")] == [list(WITHIN_CHANCE), bottom.tolist()]


@on_sqlite
def test_classification_images_export_as_table_figure_and_animation(settings, database):
    study = form_study(settings, "images", stimuli="square", length="classroom")
    store_runs(database, study, [guessing(task_of(study.design).form, "square", 1)])
    export = partial(result_file, database, study)
    table = read(export("images", "csv").content)
    assert [row["source"] for row in table] == ["people"] * 15 * 256 + ["model"] * 15 * 256
    assert read(export("correlation", "csv").content)[0]["n_participants"] == "1"
    assert b"People" in export("images", "svg", threshold="corrected").content
    assert Image.open(io.BytesIO(export("images", "GIF").content)).n_frames == 15
    with pytest.raises(NotFoundError, match="it has trials, participants, images"):
        export("anova", "csv")
    with pytest.raises(InvalidInputError, match="not one of svg, png, pdf"):
        export("staircases", "csv")


@on_sqlite
def test_the_command_saves_everything_even_before_anyone_has_taken_part(settings, tmp_path):
    study = form_study(settings, "crowd")
    result = run(
        "observer", "analyse", study.code, "-o", tmp_path / "out", "--json", env=environment(settings)
    )
    names = ["trials.csv", "participants.csv", "conditions.csv", "anova.csv", "codebook.csv"]
    saved = [tmp_path / "out" / name for name in [*names, "staircases.svg", "conditions.svg"]]
    assert json.loads(result.stdout)["files"] == list(map(str, saved))
    assert all(path.stat().st_size for path in saved)


@on_sqlite
def test_another_researcher_gets_no_results(settings, client):
    study, stranger = form_study(settings, "images", Account(settings)), Account(settings)
    for path in (
        f"/research/studies/{study.code}/results",
        f"/api/v1/research/studies/{study.code}/lab/trials",
    ):
        assert client.get(path, headers=stranger.headers).status_code == 404


def test_an_unfinished_run_weighs_by_its_answers_and_stays_out_of_the_anova():
    plan = Plan("crowd", stimuli="square")
    runs = [guessing(plan, "square", 1), guessing(plan, "square", 2), guessing(plan, "square", 3, 130)]
    found, counts = analyse(plan, runs), sum(run.counts for run in runs)
    assert found.groups[0].n_analysed == 3
    assert found.groups[0].conditions.mean == pytest.approx(counts[1] / counts.sum(axis=0))
    assert found.anovas == analyse(plan, runs[:2]).anovas


def test_practice_is_never_scored_and_a_cropped_crowd_leaves_the_results(client, settings, database):
    study = form_study(settings, "crowd", practice_trials=2, stimuli="walker", length="classroom")
    for share in (0, 0.96):
        visit = FormVisit(client, study)
        assert [visit.put(f"{trial}?part=-1", 1).status_code for trial in range(3)] == [204, 204, 404]
        visit.rate([1] * 36)
        for shown in visit.upcoming():
            visit.put(shown["number"], 1, details={"cropped_context": share * bool(shown["context"])})
    found = read_study(database, study)
    assert [len(person.answers) for person in found.participants] == [56, 56]
    assert [set(person.cropped_shares) for person in found.participants] == [{0}, {0.96}]
    assert len(found.results.groups[0].points_of_equality) == 1
