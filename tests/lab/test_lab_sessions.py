import numpy as np
import pytest

from eigenwalker.exports.study_results import downloads_of
from eigenwalker.form.figures import figure
from eigenwalker.form.samples import draw, patches
from eigenwalker.sessions.answers import part_answers
from tests.support.databases import on_sqlite
from tests.support.lab import FormVisit, form_study, perceive, read_study
from tests.support.researchers import Account
from tests.support.visits import Visit


def rows(database, study, name):
    with database.snapshot() as connection:
        table = downloads_of(study, study.cohort(connection), {}).tables[name]
        return [dict(zip((each.name for each in table.columns), row, strict=True)) for row in table.rows()]


def test_the_export_holds_exactly_what_was_shown_despite_resumes_and_repeats(settings, client, database):
    study = form_study(settings, "images", stimuli="walker")
    visit, walker, shown = FormVisit(client, study), figure("walker"), []
    for follows in (True, True, False):
        [showing] = visit.upcoming()
        assert visit.upcoming() == [showing]
        direction = perceive(walker, showing)[0].direction
        value = 1 + (direction if follows else 1 - direction)
        assert [visit.put(showing["number"], value).status_code for _ in range(2)] == [204, 204]
        assert visit.put(showing["number"], 3 - value).status_code == 409
        shown.append(showing)
    assert visit.upcoming()[0]["frequency"] == 0.35

    trials = rows(database, study, "trials")
    assert [(row["frequency"], row["followed_position"]) for row in trials] == [
        (0.3, True),
        (0.35, True),
        (0.4, False),
    ]
    with database.read() as connection:
        stored = part_answers(connection, trials[0]["session"])
    assert [(row.walker, row.shown["frequency"]) for row in stored] == [
        (None, 0.3),
        (None, 0.35),
        (None, 0.4),
    ]
    for row, showing in zip(trials, shown, strict=True):
        direction = walker.directions.index(row["position_direction"])
        again = patches(walker, draw(walker, int(row["seed"]), [row["trial"]])[0], direction)
        assert np.abs(again - showing["patches"]).max() < 1e-3


@on_sqlite
def test_an_answer_to_an_undetermined_trial_is_refused_and_the_gap_is_shown_next(settings, client, database):
    study = form_study(settings, "crowd")
    visit = FormVisit(client, study)
    visit.put(0, 1)
    assert visit.put(2, 1).status_code == 409
    assert [showing["number"] for showing in visit.upcoming()] == [1]
    assert [row["trial"] for row in rows(database, study, "trials")] == [0]


@on_sqlite
@pytest.mark.parametrize(
    ("experiment", "contexts"),
    [
        ("images", {(None, None)}),
        ("surround", {("surround", None), ("surround", 0), ("surround", 1)}),
        ("crowd", {(None, None), ("crowd", 0), ("crowd", 1)}),
    ],
)
def test_each_experiment_has_its_contexts_after_the_staircase(
    settings, client, fixed_seeds, experiment, contexts
):
    showings = FormVisit(client, form_study(settings, experiment)).rate([1] * 36).upcoming()
    assert [showing["number"] for showing in showings if showing["starts_block"]] == [36]
    assert {(showing["context"], showing["context_direction"]) for showing in showings} == contexts


def test_groups_alternate_and_only_first_consenting_sessions_count(settings, client, database):
    study = form_study(settings, "surround")
    visits = [FormVisit(client, study, participant=name) for name in ("a", "b", "a")]
    FormVisit(client, study, consent=False)
    assert {visit.get("/lab").json()["scene"]["stimulus"] for visit in visits[:2]} == {"walker", "square"}
    assert [row["repeated"] for row in rows(database, study, "participants")] == [False, False, True]
    assert [len(group.runs) for group in read_study(database, study).results.groups] == [1, 1]

    with database.read() as connection:
        before = study.cohort(connection).version
        visits[0].put(0, 1)
        assert study.cohort(connection).version != before


def test_calibration_joins_what_is_known_about_the_device(settings, client, database):
    study = form_study(settings, "images")
    visit = FormVisit(client, study, device={"refresh_hz": 120})

    def calibrate(**body):
        return client.put(f"{visit.path}/lab/calibration", json=body, headers=visit.headers)

    assert calibrate(card_px=330, distance_cm=45).status_code == 204
    assert calibrate(card_px=330, distance_cm=0.45).json()["field"] == "distance_cm"
    [row] = rows(database, study, "participants")
    assert (row["card_px"], row["distance_cm"], row["refresh_hz"]) == (330, 45, 120)


@on_sqlite
def test_the_routes_need_the_token_and_take_any_task(settings, client):
    visit, other = FormVisit(client, form_study(settings, "images")), Visit(client)
    calibration = {"card_px": 330, "distance_cm": 45}
    for method, path in [("GET", "/lab"), ("GET", "/lab/trials"), ("PUT", "/lab/calibration")]:
        attempts = [(visit, {}), (visit, other.headers), (other, other.headers)]
        replies = [client.request(method, of.path + path, headers=h, json=calibration) for of, h in attempts]
        assert [reply.status_code for reply in replies] == [401, 403, 200 if method == "GET" else 204]


@on_sqlite
def test_the_exports_page_counts_and_offers_a_form_studys_answers(settings, client):
    owner = Account(settings)
    study = form_study(settings, "crowd", owner)
    FormVisit(client, study).rate([1, 2, 1])
    link = f"/api/v1/research/studies/{study.code}/results/trials"
    for query in ("", f"?study={study.code}"):
        page = client.get(f"/research/exports{query}", headers=owner.headers).text
        assert "3 other answers" in page and link in page
    assert len(client.get(link, headers=owner.headers).text.splitlines()) == 1 + 3
    assert link not in client.get("/research/exports", headers=Account(settings).headers).text
