import json

import pytest

from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sets.store import store_set
from eigenwalker.studies.definition import read_definition, write_definition
from eigenwalker.studies.templates import TEMPLATES, template
from tests.support.command import run
from tests.support.databases import on_sqlite
from tests.support.researchers import Account
from tests.support.server import environment
from tests.support.studies import STUDIES, make_study
from tests.support.visits import MOOD, Visit


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_study_file_reads_back_as_it_was(name):
    assert read_definition(write_definition(template(name)), "study.json") == template(name)


@on_sqlite
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_is_imported(client, owner, encoding):
    content = '{\r\n"title": "Größe"\r\n}\r\n'.encode(encoding)
    assert client.post(f"{STUDIES}/import", content=content, headers=owner.headers).json()["title"] == "Größe"


def test_keywords_are_read_as_people_type_them_and_broken_json_names_its_line():
    typed = b'{"title": "T", "task": " Rating", "conditions": ["Kinematics only", "size-normalised"]}'
    assert read_definition(typed, "study.json").conditions == ["kinematics_only", "size_normalised"]
    for broken, line in ((b'{\n"title": "T",}', 2), (b"[" * 100_000, 1)):
        with pytest.raises(InvalidInputError, match=f"study.json is not valid JSON at line {line}"):
            read_definition(broken, "study.json")


@on_sqlite
def test_commands_make_export_and_close_a_study_that_every_researcher_then_sees(client, settings, tmp_path):
    def studies(*arguments):
        return run("studies", *arguments, env=environment(settings))

    (tmp_path / "study.json").write_bytes(write_definition(template("sex")))
    code = json.loads(studies("create", tmp_path / "study.json", "--json").stdout)["code"]
    assert studies("export", code).stdout == (tmp_path / "study.json").read_text()
    studies("close", code)
    [listed] = client.get(STUDIES, headers=Account(settings).headers).json()["studies"]
    assert (listed["code"], listed["is_open"]) == (code, False)
    refused = studies("create", "--template", "nope", "--json")
    assert (refused.returncode, refused.stdout) == (1, "") and "mood, calm, sex" in refused.stderr


def test_the_design_freezes_at_the_first_participant_and_a_copy_is_free_again(client, owner):
    def change(code, **changes):
        path = f"{STUDIES}/{code}"
        body = client.get(path, headers=owner.headers).json() | changes
        return client.put(path, json=body, headers=owner.headers)

    code = make_study(client, owner)
    assert change(code, steps=7).status_code == 200
    assert Visit(client, study=code).started["steps"] == 7
    refused = change(code, steps=5)
    assert (refused.status_code, refused.json()["field"]) == (409, "steps")
    assert change(code, title="Week 2", completion_code="MENDED").json()["title"] == "Week 2"
    copy = client.post(f"{STUDIES}/{code}/copy", headers=owner.headers).json()
    assert (copy["title"], copy["n_joined"]) == ("Week 2 (copy)", 0)
    assert change(copy["code"], steps=5).status_code == 200


def test_a_study_belongs_to_its_owner_and_those_it_is_shared_with(client, owner, settings):
    code, colleague = make_study(client, owner), Account(settings)
    path, visit = f"{STUDIES}/{code}", Visit(client, study=code, participant="P").rate([1])

    def statuses():
        requests = [
            ("GET", "/live", None),
            ("PUT", "", template("mood").model_dump(mode="json")),
            ("PATCH", "", {"is_open": False}),
            ("PATCH", "", {"joins_pool": True}),
            ("PUT", "/shares", {"names": []}),
            ("POST", "/erasures", {"participant": "P"}),
            ("DELETE", "", None),
        ]
        return [
            client.request(method, path + tail, json=body, headers=colleague.headers).status_code
            for method, tail, body in requests
        ]

    assert statuses() == [404] * 7
    assert client.get(STUDIES, headers=colleague.headers).json() == {"studies": []}
    client.put(f"{path}/shares", json={"names": [colleague.name]}, headers=owner.headers)
    assert statuses() == [200] * 3 + [403] * 4
    client.put(f"{path}/shares", json={"names": []}, headers=owner.headers)
    assert statuses() == [404] * 7
    assert client.delete(path, headers=owner.headers).status_code == 204
    assert visit.get().status_code == client.get(f"/join/{code}").status_code == 404


@on_sqlite
def test_a_private_set_serves_only_its_owners_studies_and_their_participants(
    client, owner, settings, database
):
    private = WalkerSet(built_in().walkers[:5])
    with database.write() as connection:
        store_set(connection, private, "Mine", owner_id=owner.id, published=False)
    body = {"title": "T", "set": private.digest}
    assert client.post(STUDIES, json=body, headers=Account(settings).headers).status_code == 404
    visit = Visit(client, study=make_study(client, owner, set=private.digest))
    clip = visit.started["clips"].replace("{walker}", visit.trials[0]["walker"])
    assert (client.get(clip).status_code, client.get(clip, headers=visit.headers).status_code) == (401, 200)


@on_sqlite
def test_a_design_that_cannot_run_is_refused_with_its_cause(client, owner):
    reversed_sex = {"attribute": "Sex", "low_label": "male", "high_label": "female"}
    for changes, cause in [
        ({"redirect_url": "javascript:alert(1)"}, "redirect_url must be an address"),
        ({"redirect_url": "https://{participant}/"}, "placeholder"),
        ({"views": [0, 0]}, "views must not name anything twice"),
        ({"conditions": ["blurred"]}, "kinematics_only"),
        ({"scales": [MOOD, MOOD | {"low_label": "happy", "high_label": "sad"}]}, "same scale twice"),
        ({"repeats": 20, "views": list(range(8))}, "6400 trials"),
        ({"answers_after_display": True}, "display time"),
        ({"task": "sex", "steps": 2, "scales": [reversed_sex]}, "must mean female"),
        ({"task": "form"}, "form must be given"),
        ({"displays": 7}, "displays"),
    ]:
        reply = client.post(STUDIES, json={"title": "T"} | changes, headers=owner.headers)
        assert reply.status_code == 422 and cause in reply.json()["detail"], (changes, reply.text)
