"""Questions, attention checks, declining and debriefing, through the API."""

import pytest

from eigenwalker.formatting import markdown
from tests.support.databases import on_sqlite
from tests.support.studies import QUESTIONS, STUDIES, answer, exported, join, make_study

SHORT = {"views": [0], "walkers_each": 6}
BEFORE = {"q_hand": 1, "q_sleep": 7.5}
AFTER = [{"q_mood_1": 1, "q_mood_2": 3, "q_sports_1": True, "q_sports_2": False}, {"q_notes": "=1+1\nfine"}]


def take_part(client, code, before=BEFORE, after=AFTER, attentive=True):
    session = join(client, code)
    asked = next((part["asked"] for part in session["parts"] if part["task"] == "attention"), [])
    checks = [n if attentive else 1 + n % 7 for n in asked]
    for part, values in {-3: [before], -2: checks, 0: [1, 2, 3, 4, 5, 6], 2: after}.items():
        for trial, value in enumerate(values):
            assert (
                client.get(f"/api/v1/sessions/{session['id']}/completion", **session["own"]).status_code
                == 409
            )
            assert answer(client, session, trial, value, part).status_code == 204
    return session


def test_answers_are_columns_of_sessions_and_filters_but_never_ratings(client, owner):
    code = make_study(client, owner, questions=QUESTIONS, attention_checks=2, debriefing="# Why", **SHORT)
    session = take_part(client, code)
    take_part(client, code, {"q_hand": 2, "q_sleep": 5}, attentive=False)
    take_part(client, code, {"q_hand": 3}, [AFTER[0] | {"q_sports_2": True}, {}])
    completion = client.get(f"/api/v1/sessions/{session['id']}/completion", **session["own"]).json()
    assert "<h2>Why</h2>" in completion["debriefing_html"] and "Why" not in str(session)

    rows = exported(client, owner, "sessions", study=code)
    shown = ("attention_passed", "attention_failed", "q_hand", "q_sleep", "q_mood_2", "n_ratings")
    assert [[row[name] for name in shown] for row in rows] == [
        ["2", "0", "1", "7.5", "3", "6"],
        ["0", "2", "2", "5", "3", "6"],
        ["2", "0", "3", "", "3", "6"],
    ]
    assert [row["q_notes"] for row in rows][::2] == ["'=1+1\nfine", ""]
    assert [row["trial"] for row in exported(client, owner, "ratings", study=code)] == list("012345") * 3
    meanings = {row["column"]: row["meaning"] for row in exported(client, owner, "codebook", study=code)}
    assert "“I am tired” 1 = no; 2 = a bit; 3 = very" in meanings["q_mood_2"]

    for conditions, hands in {
        ("q_hand=LEFT",): "1",
        ("q_hand=left", "hand = 3", ""): "13",
        ("q_sleep>=5", "q_sleep<7.5"): "2",
        ("q_sports_2=yes", "q_mood_2>a bit"): "3",
        ("q_notes=other",): "",
    }.items():
        found = exported(client, owner, "sessions", study=code, answer=conditions)
        assert "".join(row["q_hand"] for row in found) == hands
    groups = {"study": code, "answer": "q_sports_2=no", "a_answer": "q_hand=left", "b_answer": "q_hand>left"}
    compared = client.get(
        "/api/v1/research/traits/Mood/comparison", params=groups, headers=owner.headers
    ).json()
    assert [compared[group]["n_raters"] for group in "ab"] == [1, 1]
    for wrong in ("q_foot=left", "q_hand=up", "q_sleep>nan", "q_hand"):
        reply = client.get(
            "/api/v1/research/traits", params={"study": code, "answer": wrong}, headers=owner.headers
        )
        assert (reply.status_code, reply.json()["field"]) == (422, "answer")


def test_studies_share_a_column_only_where_they_ask_the_same(client, owner):
    other = {"name": "hand", "text": "Describe your hand", "kind": "text", "when": "before"}
    codes = [
        make_study(client, owner, questions=[each], **SHORT) for each in (QUESTIONS[0], QUESTIONS[0], other)
    ]
    for code, value in zip(codes, (1, 2, "left"), strict=True):
        take_part(client, code, {"q_hand": value}, [])
    rows = exported(client, owner, "sessions", study=codes, answer="q_hand=left")
    assert [(row["q_hand"], row[f"q_hand_{codes[2].lower()}"]) for row in rows] == [("1", ""), ("", "left")]


@on_sqlite
def test_an_answer_must_fit_its_page(client, owner):
    session = join(client, make_study(client, owner, questions=QUESTIONS, attention_checks=1))
    wrong = [
        3,
        {},
        {"q_hand": 4},
        {"q_hand": True},
        {"q_hand": 1.0},
        BEFORE | {"q_sleep": 25},
        BEFORE | {"x": 1},
    ]
    cases = [(-3, 0, value) for value in wrong] + [(-2, 0, 8)]
    cases += [(2, 0, AFTER[0] | change) for change in ({"q_mood_2": None}, {"q_sports_1": False})]
    cases += [(2, 1, {"q_notes": text}) for text in (5, "a\0", "a" * 2001)]
    assert {answer(client, session, trial, value, part).status_code for part, trial, value in cases} == {422}
    assert [answer(client, session, 0, value, -2).status_code for value in (1, 1, 2)] == [204, 204, 409]


@on_sqlite
def test_checks_are_spread_over_the_trials_that_count(client, owner):
    code = make_study(client, owner, attention_checks=3, practice_trials=20, views=[0], walkers_each=30)
    for _ in range(10):
        checks = join(client, code)["parts"][0]
        assert [due // 10 for due in checks["due"]] == [2, 3, 4] and len(set(checks["asked"])) == 3


@on_sqlite
@pytest.mark.parametrize(
    ("change", "detail"),
    [
        ({"name": "Hand"}, "questions.1.name must differ from those of the other questions."),
        ({"options": ["a", "b"]}, "questions.1.options must not be set for a question of the kind 'number'."),
        ({"max": -1}, "questions.1.max must not be below 0."),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(client, owner, change, detail):
    study = {"title": "A", "questions": [QUESTIONS[0], QUESTIONS[1] | change]}
    assert client.post(STUDIES, json=study, headers=owner.headers).json()["detail"] == detail


@on_sqlite
def test_a_copy_starts_closed_and_without_the_platforms_codes(client, owner):
    platform = dict.fromkeys(
        ["completion_code", "redirect_url", "decline_code", "decline_url"], "https://a.example"
    )
    code = make_study(client, owner, questions=QUESTIONS, **platform)
    copy = client.post(f"{STUDIES}/{code}/copy", headers=owner.headers).json()
    old, new = (
        client.get(f"{STUDIES}/{each}", headers=owner.headers).json() for each in (code, copy["code"])
    )
    assert not copy["is_open"] and new == old | dict.fromkeys(platform) | {"title": f"{old['title']} (copy)"}


def test_a_plain_text_keeps_its_words_and_lines():
    text = "Write to <Ann> & co.\n    2 * 3 * 4 in file_name_1\n\n[1]: https://example.org"
    assert markdown(text).striptags() == " ".join(text.split()) and "<br />" in markdown(text)
