"""Who gets which scales, conditions and walkers, and that no setting is ignored."""

import io
from collections import Counter
from itertools import groupby

import numpy as np
import pandas as pd
import pytest

from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.walker_set import built_in
from eigenwalker.sessions.design import Design
from eigenwalker.studies.definition import Definition, read_definition, settings_of
from eigenwalker.studies.planning import Start, plan_session
from eigenwalker.studies.templates import template
from eigenwalker.tasks.registry import TASKS, task_of
from eigenwalker.tasks.sex.truth import right_answers
from eigenwalker.web.session_view import present_parts
from tests.support.studies import STUDIES, make_study, simulate_class
from tests.support.visits import Visit

SCALES = [{"attribute": name, "low_label": "low", "high_label": "high"} for name in "ABC"]
KNOWN = [
    built_in().ids[each] for sex in (1, 2) for each in np.flatnonzero(right_answers(built_in()) == sex)[:3]
]
SHORT = {"views": [0], "walker_ids": KNOWN}


def table(client, owner, path):
    reply = client.get(path, headers=owner.headers)
    assert reply.status_code == 200, reply.text
    return pd.read_csv(io.BytesIO(reply.content))


def export(client, owner, code, name):
    return table(client, owner, f"/api/v1/research/exports/{name}?study={code}")


def blocks(new):
    asked = (new.scales[scale] for scale, _ in groupby(trial.scale for trial in new.parts[0].trials))
    return tuple((scale.attribute, scale.condition) for scale in asked)


def test_one_scale_a_participant_is_even_after_every_join_and_each_gets_all_hands(client, owner, settings):
    code = make_study(client, owner, scales=SCALES, scale_design="between", steps=7, walkers_each=10)
    joined = simulate_class(settings, code, lambda *_: 7, 24)
    given = [new.scales[0].attribute for new in joined]
    assert {len(new.scales) for new in joined} == {1}
    assert all(set(given[at : at + 3]) == set("ABC") for at in range(0, 24, 3))
    assert set(export(client, owner, code, "ratings").groupby(["trait", "walker"]).session.nunique()) == {2}
    live = client.get(f"{STUDIES}/{code}/live", headers=owner.headers).json()
    assert [(each["attribute"], each["n_people"]) for each in live["traits"]] == [(n, 8) for n in "ABC"]


def test_within_participants_every_order_comes_equally_often(client, owner, settings):
    within = {"scale_design": "within", "condition_design": "within", "conditions": ["full", "inverted"]}
    code = make_study(client, owner, scales=SCALES, **within, **SHORT)
    orders = Counter(map(blocks, simulate_class(settings, code, lambda *_: 1, 24, lambda person: 0)))
    assert (len(orders), set(orders.values())) == (12, {2})
    assert all(len(set(order)) == 6 and order[0][1] == order[2][1] != order[3][1] for order in orders)


def test_each_scale_keeps_its_own_steps_and_condition_from_buttons_to_exports(client, owner):
    scales = [SCALES[0] | {"steps": 11}, SCALES[1]]
    within = {"condition_design": "within", "conditions": ["scrambled", "inverted"]}
    code = make_study(client, owner, scales=scales, steps=2, **within, **SHORT)
    visit = Visit(client, study=code, consent=True)
    session = visit.get().json()
    asked = [session["scales"][trial["scale"]] for trial in session["trials"]]
    assert {trial["walker"] for trial in session["trials"]} == set(KNOWN)
    for trial, scale in enumerate(asked):
        assert visit.put(trial, scale["steps"] + 1).status_code == 422
        shown = {"shown_ms": 900, "dropped_frames": trial, "walker_px": 400}
        visit.put(trial, scale["steps"], details=shown).raise_for_status()
    clips = [
        client.get(session["clips"].format(walker=KNOWN[0], condition=each), headers=visit.headers)
        for each in ("scrambled", "inverted", "full")
    ]
    assert [clip.status_code for clip in clips] == [200, 200, 404] and clips[0].json() != clips[1].json()

    ratings = export(client, owner, code, "ratings")
    assert [*zip(ratings.steps, ratings.condition, ratings.value, strict=True)] == [
        (scale["steps"], scale["condition"], scale["steps"]) for scale in asked
    ]
    assert ratings.trait_id.nunique() == 4 and list(ratings.dropped_frames) == list(range(24))
    assert export(client, owner, code, "sessions")[["steps", "condition"]].isna().all(axis=None)
    assert {"shown_ms", "walker_px", "walker_deg", "card_px"} <= {
        *export(client, owner, code, "codebook").column
    }


def test_a_small_window_is_refused_and_takes_no_place(client, owner):
    code = make_study(client, owner, min_screen_width=800, min_screen_height=600)
    sizes = [
        {"viewport_width": width, "viewport_height": height}
        for width, height in [(799, 900), (900, 599), (800, 600)]
    ]
    replies = [client.post("/api/v1/sessions", json={"study": code, "device": each}) for each in sizes]
    assert [reply.status_code for reply in replies] == [409, 409, 201]
    assert (
        len(client.get(f"{STUDIES}/{code}/live", headers=owner.headers).json()["progress"]["answered"]) == 1
    )


@pytest.mark.parametrize("design", ["between", "within"])
def test_the_sex_study_exports_correctness_scores_and_error_rates(client, owner, settings, design):
    def answer(person, new, trial):
        right = right_answers(built_in())[trial.walker]
        errs = new.scales[trial.scale].condition == "inverted" and built_in().ids[trial.walker] in KNOWN[:2]
        return 3 - right if errs else right

    varied = {"conditions": ["full", "inverted"], "condition_design": design}
    code = make_study(client, owner, "sex", practice_trials=2, **varied, **SHORT)
    simulate_class(settings, code, answer, 4)
    names = ("answers", "scores", "errors", "codebook")
    answers, scores, errors, codebook = (table(client, owner, f"{STUDIES}/{code}/results/{n}") for n in names)
    n_people = 4 if design == "within" else 2
    assert len(answers) == 2 * 6 * n_people and all(answers.correct == (answers.answer == answers.walker_sex))
    assert set(answers[~answers.correct].walker) == set(KNOWN[:2])
    assert Counter(zip(scores.condition, scores.n_correct, strict=True)) == {
        ("full", 6): n_people,
        ("inverted", 4): n_people,
    }
    assert list(errors.percent_errors) == pytest.approx([0, 100 / 3]) and set(errors.n_people) == {n_people}
    assert {*answers, *scores, *errors} <= set(codebook.column)


# For each setting of any task, a value that differs from what the three studies below have.
OTHER_VALUES = {
    "scales": [SCALES[0]],
    "steps": 11,
    "scale_design": "between",
    "views": [45],
    "counterbalanced": False,
    "conditions": ["inverted"],
    "condition_design": "within",
    "repeats": 2,
    "practice_trials": 7,
    "walker_ids": KNOWN,
    "walkers_each": 5,
    "informative_first": True,
    "display_s": 3,
    "answers_after_display": True,
    "min_display_s": 1,
    "dot_mm": 80,
    "mask_dots": 30,
    "walker_deg": 8,
    "form": {"experiment": "surround"},
    "min_screen_width": 900,
    "min_screen_height": 900,
}
BASES = {
    "rating": template("mood").changed(scales=SCALES, conditions=["full", "scrambled"]),
    "sex": template("sex").changed(display_s=7),
    "form": template("form-crowd"),
}


def what_people_get(definition):
    task_of(definition).require_runnable(built_in())
    planned = [plan_session(definition, built_in(), Start(), seed) for seed in (0, 7, 50)]
    return [(new.condition, present_parts(definition, built_in(), new.scales, new.parts)) for new in planned]


@pytest.mark.parametrize("task", BASES)
def test_every_setting_changes_what_people_get_or_is_refused(task):
    assert {name for each in BASES for name in TASKS[each].model_fields} <= {*OTHER_VALUES, "shows_result"}
    before = what_people_get(BASES[task])
    for name, value in OTHER_VALUES.items():
        try:
            assert what_people_get(BASES[task].changed(**{name: value})) != before, name
        except InvalidInputError:
            # The sex task has one scale of two steps, and its walkers come in no informative order.
            fixed = name in ("steps", "scale_design", "informative_first") and task != "rating"
            assert fixed or name not in TASKS[task].model_fields | Design.model_fields, name


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"steps": 12}, "steps"),
        ({"scales": [SCALES[0] | {"steps": 1}]}, "scales.0.steps"),
        ({"scale_design": "between"}, "scale_design"),
        ({"condition_design": "within"}, "condition_design"),
        ({"walker_ids": [*KNOWN, "nobody"]}, "walker_ids"),
        ({"walker_ids": KNOWN, "informative_first": True}, "walker_ids"),
        ({"min_display_s": 8}, "min_display_s"),
        ({"min_display_s": 1, "answers_after_display": True}, "min_display_s"),
        ({"task": "sex", "steps": 2, "scales": [SCALES[0] | {"steps": 5}]}, "scales"),
    ],
)
def test_settings_that_cannot_be_honoured_are_refused_by_name(client, owner, changes, field):
    reply = client.post(
        STUDIES, json=template("mood").model_dump(mode="json") | changes, headers=owner.headers
    )
    assert (reply.status_code, reply.json()["field"]) == (422, field)


def test_a_form_file_of_the_first_release_imports_whatever_its_unused_settings_were():
    released = b"""{"title": "Crowd", "set": null, "task": "form", "instructions": "", "consent_text": "",
        "scales": [], "steps": 2, "views": [0, 45], "counterbalanced": false, "conditions": ["inverted"],
        "display_s": 2.0, "answers_after_display": true, "repeats": 3, "practice_trials": 5,
        "walkers_each": 9, "demographics": [], "shows_result": false, "completion_code": null,
        "redirect_url": null, "form": {"experiment": "crowd"}}"""
    imported = read_definition(released, "study.json")
    plain = Definition(title="Crowd", task="form", form={"experiment": "crowd"}, practice_trials=5)
    assert settings_of(imported) == settings_of(plain)


@pytest.mark.parametrize("task", BASES)
def test_the_form_has_a_field_for_every_setting(client, owner, task):
    code = make_study(client, owner, **BASES[task].model_dump(mode="json"))
    form = client.get(f"/research/studies/{code}/edit", headers=owner.headers).text
    fixed = {"informative_first"} if task == "rating" else {"informative_first", "steps", "scale_design"}
    for name in OTHER_VALUES.keys() & {*TASKS[task].model_fields, *Design.model_fields} - fixed:
        assert f'name="{name}' in form or f'data-rows="{name}"' in form, name
