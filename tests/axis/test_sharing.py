"""What a share link carries, and two people's results side by side."""

import base64
import html
import io
import re
from urllib.parse import parse_qsl

import numpy as np
import pytest
from PIL import Image

from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sessions.trials import Trial
from eigenwalker.sets.store import store_set
from eigenwalker.tasks.sex.truth import MALE, right_answers
from eigenwalker.traits.curation import Curator
from eigenwalker.web.axis_schemas import ComparisonReply
from tests.support.databases import on_sqlite
from tests.support.raters import BY_BOUNCE, add_session
from tests.support.visits import Visit

pytestmark = on_sqlite


def path(session, route):
    return f"/api/v1/sessions/{session.public_id}/{route}"


def open_graph(client, session):
    tags = re.findall(
        r'property="og:(\w+)" content="([^"]*)"', client.get(f"/result/{session.public_id}").text
    )
    return {name: html.unescape(content) for name, content in tags}


def test_a_link_has_a_title_a_picture_and_its_expiry_without_any_script(client, database):
    session = add_session(database, BY_BOUNCE, ('"><b>', "حزين", "开心"), rater={"consent": False})
    tags = open_graph(client, session)
    assert tags["title"] == '"><b>: from حزين to 开心'
    assert re.search(r"more bounce .* expires on \d\d? [A-Z][a-z]+ \d{4}", tags["description"])
    picture = Image.open(io.BytesIO(client.get(tags["image"]).content))
    assert picture.size == (1200, 630)
    assert picture.crop((0, 0, 300, 550)).getbbox() and picture.crop((900, 0, 1200, 550)).getbbox()
    assert "expires" not in open_graph(client, add_session(database, BY_BOUNCE))["description"]
    assert open_graph(client, add_session(database, BY_BOUNCE[:5])) == {}


@pytest.mark.parametrize(
    ("size", "format", "cut"), [((480, 149), "PNG", None), ((480, 148), "GIF", None), ((480, 148), "PNG", 60)]
)
def test_a_caption_that_is_not_the_picture_asked_for_is_refused(client, database, size, format, cut):
    file = io.BytesIO()
    Image.new("RGB", size).save(file, format)
    body = {"caption": base64.b64encode(file.getvalue()[:cut]).decode()}
    reply = client.post(path(add_session(database, BY_BOUNCE), "captioned.gif"), json=body)
    assert (reply.status_code, reply.json()["field"]) == (422, "caption")


def test_two_people_are_compared_even_on_different_walkers_and_chance_is_not_called_agreement(
    client, database
):
    def compared(first, second):
        return client.get(path(first, "comparison"), params={"with": second.public_id})

    def half(values, start):
        return add_session(
            database, values[start::2], trials=[Trial(walker, 0) for walker in range(start, 40, 2)]
        )

    own, alike, opposed = half(BY_BOUNCE, 0), half(BY_BOUNCE, 1), half(7 - BY_BOUNCE, 1)
    same = ComparisonReply(**compared(own, alike).json())
    assert same.agreement > 0.6
    assert same.same_order > 0.75
    assert compared(alike, own).json()["agreement"] == pytest.approx(same.agreement)
    assert compared(own, opposed).json()["same_order"] == pytest.approx(1 - same.same_order)
    assert "run against" in compared(own, opposed).json()["sentence"]
    guessers = [half(values, 1) for values in np.random.default_rng(0).integers(1, 7, (20, 40))]
    assert sum("chance" in compared(own, each).json()["sentence"] for each in guessers) >= 18
    assert compared(own, add_session(database, BY_BOUNCE, ("Mood", "happy", "sad"))).status_code == 409


def test_the_sex_score_takes_either_order_skips_the_middle_and_tells_no_private_sex(client, database):
    def score(values, *labels, **fields):
        session = add_session(database, values, ("Sex", *labels), **fields)
        return client.get(path(session, "axis"), headers={"Authorization": f"Bearer {session.token}"}).json()[
            "sex_score"
        ]

    right = right_answers(built_in())
    known, values = np.count_nonzero(right), np.where(right == MALE, 4, 3)
    assert score(values, "female", "male") == {"correct": known, "of": known}
    assert score(values, "Man", "Woman") == {"correct": 0, "of": known}
    males = np.count_nonzero(right == MALE)
    assert score(values, "female", "male", steps=5) == {"correct": males, "of": males}
    assert score(values, "female", "tall") is None
    private = WalkerSet(built_in().walkers[:30])
    with database.write() as connection:
        store_set(connection, private, "Patients")
    assert score(values[:30], "female", "male", set_id=private.digest) is None


def test_a_guest_gets_the_steps_and_condition_of_a_public_trait(client, database):
    sessions = [add_session(database, BY_BOUNCE, steps=7, condition="inverted") for _ in range(5)]
    Curator(database, None).publish("Mood")
    link = re.search(r'href="/\?([^"]*)"', client.get(f"/result/{sessions[0].public_id}").text)[1]
    asked = dict(parse_qsl(html.unescape(link)))
    guest = Visit(client, trait=asked["trait"])
    assert (guest.started["steps"], guest.started["condition"]) == (7, "inverted")
    guest.rate([BY_BOUNCE[built_in().index(trial["walker"])] for trial in guest.trials[:20]])
    assert guest.get(f"/comparison?with={asked['with']}").json()["agreement"] > 0.6
