import html

import numpy as np
import pytest

from eigenwalker.gait.walker_set import built_in
from eigenwalker.web.routes import atlas, gallery
from eigenwalker.web.trait_schemas import GroupComparisonReply, PublicTraitReply, ReportReply, TraitsReply
from tests.support.databases import on_sqlite
from tests.support.raters import BY_BOUNCE, add_session, add_study
from tests.support.researchers import Account
from tests.support.visits import Visit

API = "/api/v1/research"


@pytest.fixture
def researcher(client, settings):
    """The client, signed in."""
    client.headers.update(Account(settings).headers)
    return client


def first_trait(researcher):
    return researcher.get(f"{API}/traits").json()["traits"][0]["id"]


def test_ratings_reach_the_atlas_and_once_published_the_public(researcher, database):
    visit = Visit(researcher, consent=True, sex="female").rate([1, 6, 3])
    for sex in ("female", "female", "male", "male"):
        add_session(database, BY_BOUNCE, rater={"sex": sex})
    (trait,) = TraitsReply(**researcher.get(f"{API}/traits?sex=&search=SAD").json()).traits
    path = f"{API}/traits/{trait.id}"
    report = ReportReply(**researcher.get(f"{path}?exclude=unfinished&exclude=too_fast").json())
    assert (trait.n_raters, report.n_raters, report.reliability.icc_2_1) == (5, 4, pytest.approx(1))
    assert report.filters == {"exclude": ["unfinished", "too_fast"]}
    groups = GroupComparisonReply(
        **researcher.get(f"{path}/comparison?a_sex=female&b_sex=male&b_view=0").json()
    )
    assert (groups.a.n_raters, groups.b.n_raters, groups.b.filters) == (3, 2, {"view": 0, "sex": "male"})

    assert researcher.get(f"/api/v1/traits/{trait.id}").status_code == 404
    assert all(
        trait.id not in researcher.get(page).text for page in ("/gallery", "/explore", "/api/v1/traits")
    )
    edit = researcher.post(f"{path}/edits", json={"action": "publish"}).json()["id"]
    assert PublicTraitReply(**researcher.get(f"/api/v1/traits/{trait.id}").json()).axis.high_label == "happy"
    assert all(trait.id in researcher.get(page).text for page in ("/gallery", "/explore", "/api/v1/traits"))
    assert [each["id"] for each in researcher.get(f"{path}/edits").json()["edits"]] == [edit]

    assert researcher.delete(f"{API}/sessions/{visit.id}").status_code == 204
    assert visit.get().status_code == researcher.get(f"/gallery/{trait.id}").status_code == 404
    assert researcher.delete(f"{path}/edits/{edit}").status_code == 204
    assert researcher.get(path).json()["published"] is False


def test_bad_input_is_refused_with_its_field(researcher, database):
    add_session(database, BY_BOUNCE)
    refusals = {
        "traits?exclude=slow": (422, "exclude.0"),
        "traits?since=yesterday": (422, "since"),
        "traits?until=9999-12-31": (422, "until"),
        "traits?view=99999999999": (422, "view"),
        "traits?country=Atlantis": (422, "country"),
        "traits?study=%27": (422, "study"),
        "traits?set=%07": (422, "set"),
        "traits?study=NOSUCH": (404, "study"),
        "traits/%27": (404, "trait"),
        "traits/Mood/comparison?a_sex=x": (422, "a_sex"),
    }
    for path, expected in refusals.items():
        reply = researcher.get(f"{API}/{path}")
        assert (reply.status_code, reply.json()["field"]) == expected, path
    assert "below min_age" in researcher.get(f"{API}/traits?min_age=50&max_age=20").json()["detail"]
    assert researcher.post(f"{API}/traits/Mood/edits", json={"action": "merge"}).json()["field"] == "into"
    assert researcher.delete(f"{API}/traits/Mood/edits/{2**70}").status_code == 404
    assert (
        researcher.delete(f"{API}/sessions/%27").status_code
        == researcher.get("/gallery/%27").status_code
        == 404
    )


@on_sqlite
def test_another_researchers_study_can_be_neither_read_edited_nor_erased(researcher, database, settings):
    owner = Account(settings)
    session = add_session(database, BY_BOUNCE, study_id=add_study(database, "ABCDEF", owner_id=owner.id))
    add_session(database, BY_BOUNCE)
    for method, path in [
        ("GET", "traits/Mood?study=ABCDEF"),
        ("GET", "traits/Mood/comparison?a_study=ABCDEF"),
        ("POST", "traits/Mood/edits?study=ABCDEF"),
        ("DELETE", f"sessions/{session.public_id}"),
    ]:
        send = {"method": method, "url": f"{API}/{path}", "json": {"action": "hide"}}
        assert researcher.request(**send).status_code == 404
        assert researcher.request(**send, headers=owner.headers).is_success


@on_sqlite
@pytest.mark.parametrize("values", [[4], [3] * 24])
def test_every_page_copes_with_too_little_data(researcher, database, values):
    assert "eigenwalker demo" in researcher.get("/research/atlas").text
    assert "Needs 5 more raters" in researcher.get("/gallery").text
    for _ in range(5):
        add_session(database, values, rater={"sex": "female"})
    trait = first_trait(researcher)
    researcher.post(f"{API}/traits/{trait}/edits", json={"action": "publish"})
    expected = {
        f"/research/atlas/{trait}": "There is no axis yet",
        f"/research/atlas/{trait}?sex=male": "0 raters",
        f"/research/atlas/{trait}/compare": "Nobody in this group",
        f"/research/atlas/{trait}/compare?a_sex=&b_sex=": "The groups share 5 raters",
        f"/research/atlas/{trait}/edit": "No other trait",
        "/research/atlas?page=99": "1 trait and",
        "/gallery": "random clicks could have given",
        f"/gallery/{trait}": "random clicks could have given",
    }
    for path, text in expected.items():
        assert text in researcher.get(path).text, path


@on_sqlite
def test_the_axis_of_random_clickers_is_shown_as_a_finding_nowhere(researcher, database):
    for name, table in {
        "Honest": np.random.default_rng(0).integers(1, 7, (6, 40)),
        "Mood": [BY_BOUNCE] * 6,
    }.items():
        for values in table:
            add_session(database, values, (name, "a", "b"))
        researcher.post(f"{API}/traits/{name}/edits", json={"action": "publish"})
        trait, is_real = researcher.get(f"{API}/traits/{name}").json()["id"], name == "Mood"
        for path in (f"/gallery/{trait}", f"/research/atlas/{trait}"):
            assert ("A walker seen as more" in researcher.get(path).text) == is_real
        assert (f'data-trait="{trait}"' in researcher.get("/gallery").text) == is_real
        public = researcher.get(f"/api/v1/traits/{trait}").json()
        assert (public["has_evidence"], bool(public["axis"])) == (is_real, True)


@on_sqlite
def test_long_lists_come_in_pages_that_keep_the_filters(researcher, database, monkeypatch):
    monkeypatch.setattr(atlas, "TRAITS_A_PAGE", 1)
    monkeypatch.setattr(gallery, "CARDS_A_PAGE", 1)
    for name in ("First", "Second"):
        for _ in range(5):
            add_session(database, BY_BOUNCE, (name, "a", "b"), condition="inverted")
        researcher.post(f"{API}/traits/{name}/edits", json={"action": "publish"})
    for path in ("/research/atlas?view=0&amp;page=", "/gallery?page="):
        first, second = (researcher.get(html.unescape(path) + number).text for number in "12")
        assert f'href="{path}2"' in first
        assert ("Second" in first, "Second" in second) == (False, True)
    assert "Second (inverted)" in researcher.get("/explore").text


@on_sqlite
def test_the_means_download_as_a_figure(researcher, database):
    add_session(database, BY_BOUNCE, rater={"sex": "male"})
    assert researcher.get(f"{API}/traits/Mood/means.pdf").content.startswith(b"%PDF")
    assert researcher.get(f"{API}/traits/Mood/means.pdf?sex=female").status_code == 409


@on_sqlite
def test_the_description_of_the_api_names_each_filter(client):
    parameters = client.get("/openapi.json").json()["paths"][API + "/traits/{trait}/comparison"]["get"][
        "parameters"
    ]
    assert {"trait", "sex", "a_sex", "b_exclude"} <= {each["name"] for each in parameters}


def test_ones_own_studies_pool_and_compare_without_joining_the_common_pool(researcher, database, settings):
    for code, values in {"AAAAAA": BY_BOUNCE, "BBBBBB": 7 - BY_BOUNCE, "CCCCCC": BY_BOUNCE}.items():
        study = add_study(database, code)
        for _ in range(2):
            add_session(database, values, study_id=study)
    add_study(database, "THEIRS", owner_id=Account(settings).id)
    both = "study=AAAAAA&study=BBBBBB"
    pooled = researcher.get(f"{API}/traits/Mood?{both}").json()
    assert (pooled["n_raters"], {row["mean"] for row in pooled["walkers"]}) == (4, {3.5})
    assert pooled["filters"] == {"study": ["AAAAAA", "BBBBBB"]}
    assert researcher.get(f"{API}/exports/sessions?{both}").text.count("study AAAAAA and BBBBBB") == 4
    groups = researcher.get(
        f"{API}/traits/Mood/comparison?a_study=AAAAAA&a_study=CCCCCC&b_study=BBBBBB"
    ).json()
    assert (groups["a"]["n_raters"], groups["means_r"]) == (4, pytest.approx(-1))
    assert "B: study BBBBBB" in researcher.get(f"/research/atlas/Mood/compare?{both}").text
    assert researcher.get(f"{API}/traits").json()["traits"] == []
    assert researcher.get(f"{API}/traits?{both}&study=THEIRS").status_code == 404
    assert researcher.get(f"{API}/traits?{both}&study=public").status_code == 422
    assert researcher.post(f"{API}/traits/Mood/edits?{both}", json={"action": "hide"}).status_code == 422


@on_sqlite
def test_rating_a_gallery_trait_joins_it_whatever_its_wording_steps_and_condition(researcher, database):
    for _ in range(5):
        add_session(database, BY_BOUNCE, steps=7, condition="inverted")
    trait, edits = first_trait(researcher), f"{API}/traits/Mood/edits"
    assert researcher.post("/api/v1/sessions", json={"trait": trait}).status_code == 404
    researcher.post(edits, json={"action": "publish"})
    researcher.post(edits, json={"action": "rename", "low_label": "a", "high_label": "z", "reverse": True})
    assert f"trait={trait}" in researcher.get(f"/gallery/{trait}").text
    visit = Visit(researcher, consent=True, trait=trait)
    visit.rate([8 - int(BY_BOUNCE[built_in().index(trial["walker"])]) for trial in visit.trials[:20]])
    assert [visit.get().json()[name] for name in ("low_label", "steps", "condition")] == ["a", 7, "inverted"]
    assert [each["n_raters"] for each in researcher.get(f"{API}/traits").json()["traits"]] == [6]
    assert researcher.get(f"{visit.path}/crowd").json()["agreement"] == pytest.approx(1)


@on_sqlite
def test_a_new_gallery_has_measured_axes_and_wants_raters_for_its_own_suggestions(researcher, database):
    for scale in [("mOOD", "HAPPY", "SAD"), ("Rude", "a", "b"), ("Calm", "nervous", "relaxed")] * 2:
        add_session(database, BY_BOUNCE, scale)
    researcher.post(f"{API}/traits/Calm/edits", json={"action": "hide"})
    text = researcher.get("/gallery").text
    assert (text.count("Needs 3 more raters"), text.count("Needs 5 more raters")) == (1, 5)
    assert 'data-trait="speed"' in text
    assert not any(word in text for word in ('data-trait="age"', "Rude", "mOOD", "Calm"))
