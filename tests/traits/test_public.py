import numpy as np
import pytest
from sqlalchemy import delete, event, update

from eigenwalker.db.tables.sets import walker_sets
from eigenwalker.db.tables.studies import studies
from eigenwalker.errors import NotFoundError
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.installation import open_installation
from eigenwalker.sessions.store import own_session
from eigenwalker.sets.store import store_set
from eigenwalker.studies.participants import delete_session
from eigenwalker.traits import public
from eigenwalker.traits.comparison import compare_with_crowd
from eigenwalker.traits.curation import Curator
from eigenwalker.traits.public import keep_warm, public_crowd, public_crowds
from eigenwalker.traits.summaries import refresh
from tests.support.raters import MOOD, add_session, add_study

RISING = np.array([1, 2, 3, 4, 5, 6] * 4)


def gallery(database):
    return [(crowd.trait.title, crowd.trait.n_raters) for crowd in public_crowds(database)]


def published(database, n_raters=5, **fields):
    added = [add_session(database, RISING, **fields) for _ in range(n_raters)]
    Curator(database, None).publish("Mood")
    return added


def compared(database, new):
    with database.read() as connection:
        session = own_session(connection, new.public_id, new.token)
    return compare_with_crowd(database, session)


def test_a_trait_is_public_only_while_published_and_rated_by_five(database):
    for _ in range(6):
        add_session(database, RISING, ("Rude", "a", "b"))
    published(database, 4)
    add_session(database, RISING, rater={"consent": False})
    add_session(database, [])
    assert gallery(database) == []
    add_session(database, [3])
    assert gallery(database) == [("Mood (sad–happy)", 5)]
    curator = Curator(database, None)
    curator.hide("Mood")
    assert gallery(database) == []
    curator.undo("Mood")
    trait_id = public_crowds(database)[0].trait.id
    curator.undo("Mood")
    with pytest.raises(NotFoundError):
        public_crowd(database, trait_id)


def test_no_visitor_can_change_a_published_wording(database):
    first, *_ = published(database, 1)
    for _ in range(6):
        add_session(database, RISING, ("m\u202eOOD", "HAPPY", "SAD"))
    delete_session(database, first.public_id, first.token)
    (crowd,) = public_crowds(database)
    assert crowd.trait.title == "Mood (sad–happy)"
    assert crowd.means.adjusted[:24] == pytest.approx(7 - RISING)


def test_a_large_crowd_lags_behind_new_ratings_but_never_behind_another_workers_deletion(
    database, settings, monkeypatch
):
    monkeypatch.setattr(public, "LARGE_CROWD", 5)
    first, second, *_ = published(database)
    assert gallery(database)[0][1] == 5
    add_session(database, RISING)
    assert gallery(database)[0][1] == 5
    refresh(database)
    assert gallery(database)[0][1] == 5
    keep_warm(database)
    assert gallery(database)[0][1] == 6
    with open_installation(settings) as other_worker:
        delete_session(other_worker, first.public_id, first.token)
        assert gallery(database)[0][1] == 5
        delete_session(other_worker, second.public_id, second.token)
        assert gallery(database) == []


@pytest.mark.parametrize("withdrawal", [update(studies).values(joins_pool=False), delete(studies)])
def test_a_study_that_leaves_the_pool_leaves_the_gallery_at_once(database, withdrawal):
    published(database, study_id=add_study(database, "ABCDEF", joins_pool=True))
    assert len(gallery(database)) == 1
    with database.write() as connection:
        connection.execute(withdrawal)
    assert gallery(database) == []


def test_a_trait_of_a_private_set_is_never_public(database):
    own = WalkerSet(built_in().walkers[:25])
    with database.write() as connection:
        store_set(connection, own, "Patients")
    published(database, set_id=own.digest)
    for is_public in (True, False):
        assert len(gallery(database)) != is_public
        with database.write() as connection:
            connection.execute(
                update(walker_sets).where(walker_sets.c.id == own.digest).values(published=is_public)
            )
    assert gallery(database) == []


def test_a_visitor_is_compared_with_the_others_in_their_own_direction(database):
    published(database)
    contrary = add_session(database, RISING, ("mood", "happy", "sad"))
    found = compared(database, contrary)
    assert (len(found.others.session_ids), found.agreement) == (5, pytest.approx(-1))
    assert found.others.means.adjusted[:24] == pytest.approx(7 - RISING, abs=1e-5)
    assert np.corrcoef(found.axis.scores[:24], RISING)[0, 1] < 0
    assert (
        len(compared(database, add_session(database, RISING, rater={"consent": False})).others.session_ids)
        == 6
    )
    assert compared(database, add_session(database, RISING, ("Other", "a", "b"))) is None


def test_a_merged_synonym_is_compared_with_the_trait_it_joined(database):
    published(database)
    gloomy = add_session(database, 7 - RISING, ("Gloom", "bright", "gloomy"))
    Curator(database, None).merge("Gloom", "Mood", reverse=True)
    assert gallery(database) == [("Mood (sad–happy)", 6)]
    assert compared(database, gloomy).agreement == pytest.approx(1)


def test_a_visit_to_an_unchanged_gallery_reads_no_ratings(database):
    published(database)
    gallery(database)
    statements = []
    event.listen(database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    assert gallery(database) == [("{} ({}–{})".format(*MOOD), 5)]
    assert statements
    assert [each for each in statements if "summaries" in each or "ratings" in each] == []
