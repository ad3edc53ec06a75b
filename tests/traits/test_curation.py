from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import insert, select

from eigenwalker.db.schema import now
from eigenwalker.db.tables.sessions import answers, scales
from eigenwalker.db.tables.traits import trait_edits
from eigenwalker.errors import ConflictError, InvalidInputError, NotFoundError
from eigenwalker.sessions.trials import Trial
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.catalogue import find_trait, list_traits
from eigenwalker.traits.curation import Curator, history
from eigenwalker.traits.edits import Edit, Edits
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.means import read_traits
from eigenwalker.traits.pool import open_pool
from tests.support.databases import on_sqlite
from tests.support.raters import MOOD, add_session, add_study

GLOOM, JOY = ("Gloom", "bright", "gloomy"), ("Joy", "joyless", "joyful")


def atlas(database, **filters):
    """Each trait's raters and the mean of its first walker."""
    with open_pool(database, None, Filters(**filters)) as pool:
        found = read_traits(pool, list_traits(pool))
        return {read.trait.title: (read.trait.n_raters, read.ratings.means[0]) for read in found}


def raw(database):
    with database.read() as connection:
        return [connection.execute(select(table)).all() for table in (answers, scales)]


@pytest.fixture
def curator(database):
    add_session(database, [6], MOOD)
    add_session(database, [2], GLOOM)
    add_session(database, [4], JOY)
    return Curator(database, None)


def test_merges_chain_through_reversals_and_each_can_be_undone(database, curator):
    before, untouched = atlas(database), raw(database)
    first = curator.merge("Joy", "Gloom", reverse=True)
    assert atlas(database)["Gloom (bright–gloomy)"] == (2, 2.5)
    curator.merge("Gloom", "Mood", reverse=True)
    assert atlas(database) == {"Mood (sad–happy)": (3, 5)}
    with open_pool(database, None) as pool:
        assert [change.summary for change in history(pool, find_trait(pool, "mood"))] == [
            "Merged in Joy (joyless–joyful)",
            "Merged in Gloom (bright–gloomy), reversed",
        ]
    assert raw(database) == untouched
    curator.undo("Mood", first)
    assert atlas(database) == {"Mood (sad–happy)": (2, 5.5), "Joy (joyless–joyful)": (1, 4)}
    curator.undo("Mood")
    assert atlas(database) == before
    with pytest.raises(NotFoundError, match="no edit"):
        curator.undo("Mood")


def test_renaming_keeps_the_direction_unless_the_ends_change_places(database, curator):
    curator.rename("Mood", "Affect", "down", "up")
    assert atlas(database)["Affect (down–up)"] == (1, 6)
    curator.rename("Affect", low_label="Up", high_label="Down")
    add_session(database, [5], MOOD)
    assert atlas(database)["Affect (Up–Down)"] == (2, 1.5)
    curator.undo("Affect")
    curator.undo("Affect")
    assert atlas(database)["Mood (sad–happy)"] == (2, 5.5)
    with pytest.raises(InvalidInputError, match="must differ"):
        curator.rename("Mood", low_label="HAPPY")


@on_sqlite
def test_each_rewording_is_undone_on_its_own_whatever_came_after_it(database, curator):
    flipped = curator.flip("Mood")
    named = curator.rename("Mood", "Affect")
    labelled = curator.rename("Affect", high_label="down")
    assert atlas(database)["Affect (happy–down)"] == (1, 1)
    assert curator.undo("Affect", flipped).action == "flip"
    assert atlas(database)["Affect (down–happy)"] == (1, 6)
    curator.undo("Affect", named)
    assert atlas(database)["Mood (down–happy)"] == (1, 6)
    curator.undo("Mood", labelled)
    flipped = curator.rename("Mood", low_label="happy", high_label="sad")
    curator.publish("Mood")
    curator.undo("Mood", flipped)
    assert atlas(database)["Mood (sad–happy)"] == (1, 6)


@on_sqlite
def test_renamings_as_the_first_format_stored_them_replay_and_are_undone_on_their_own(database, curator):
    mood = Atlas(database, None).find("Mood")
    row = {
        "set_id": mood.set_id,
        "trait_key": mood.id,
        "action": "rename",
        "flipped": False,
        "created_at": now(),
    }
    with database.write() as connection:
        for name in ("Mood", "Affect"):
            connection.execute(insert(trait_edits), row | {"wording": [name, "happy", "sad"]})
    assert atlas(database)["Affect (happy–sad)"] == (1, 1)
    curator.undo("Affect", 1)
    assert atlas(database)["Affect (sad–happy)"] == (1, 6)


def test_an_edit_sent_twice_is_made_once(database, curator):
    mood, joy = (Atlas(database, None).find(name).id for name in ("Mood", "Joy"))
    for edit in (
        lambda _: curator.merge(joy, mood),
        lambda _: curator.rename(mood, "Affect", "up", "down", reverse=True),
        lambda _: curator.rename(mood, low_label="down", high_label="up"),
    ):
        with ThreadPoolExecutor(3) as threads:
            assert len(set(threads.map(edit, range(4)))) == 1
    assert [edit.action for edit in Atlas(database, None).history(mood)] == ["merge", "rename", "flip"]
    assert atlas(database)["Affect (down–up)"] == (2, 5)


@on_sqlite
def test_an_edit_meant_for_a_trait_that_has_changed_since_is_refused(database, curator):
    mood, joy = (Atlas(database, None).find(name).id for name in ("Mood", "Joy"))
    published, merged = curator.publish(mood), curator.merge(joy, mood)
    for edit in (
        curator.hide,
        curator.publish,
        curator.flip,
        curator.rename,
        lambda id_: curator.merge("Gloom", id_),
    ):
        with pytest.raises(ConflictError, match="has been merged into Mood"):
            edit(joy)
    with pytest.raises(ConflictError, match="since you opened"):
        Curator(database, None, seen=published).hide(mood)
    with pytest.raises(ConflictError, match="out of the gallery"):
        curator.merge("Mood", "Gloom")
    assert curator.merge("Mood", "Gloom", unpublish=True) == merged + 1


@on_sqlite
def test_the_search_finds_earlier_merged_and_translated_names_and_only_raters_word_a_trait(database, curator):
    add_session(database, [], ("PACE", "FAST", "SLOW"))
    add_session(database, [1], ("Pace", "slow", "fast"))
    curator.rename("Joy", "Glee")
    curator.merge("Glee", "Mood")
    curator.rename("Mood", "Affect", "down", "up")
    for word in ("joyless", "glee", "sad", "affect", "stimmung", "TRAURIG", "humeur"):
        assert [trait.name for trait in Atlas(database, None).traits(word)] == ["Affect"]
    assert "Pace (slow–fast)" in atlas(database)


@on_sqlite
def test_a_hidden_trait_leaves_the_list_until_that_is_undone(database, curator):
    assert curator.hide("Joy") == curator.hide("Joy")
    assert len(atlas(database)) == 2
    with pytest.raises(ConflictError, match="hidden"):
        curator.publish("Joy")
    curator.undo("Joy")
    assert len(atlas(database)) == 3


@on_sqlite
def test_traits_that_cannot_pool_cannot_be_merged(database, curator):
    add_session(database, [1], ("Seven", "a", "b"), steps=7)
    add_session(database, [1], ("Upside down", "a", "b"), condition="inverted")
    for name, reason in [("Seven", "steps"), ("Upside down", "conditions"), ("Mood", "itself")]:
        with pytest.raises(ConflictError, match=reason):
            curator.merge(name, "Mood")


def test_a_study_has_its_own_edits_and_its_participants_count_once(database, curator):
    study = add_study(database, "ABCDEF", joins_pool=True)
    add_session(database, [1, 3], MOOD, JOY, trials=[Trial(0, 0, 0), Trial(0, 0, 1)], study_id=study)
    curator.hide("Joy")
    assert len(atlas(database, study="ABCDEF")) == 2
    own = Curator(database, None, "ABCDEF")
    own.merge("Joy", "Mood")
    assert atlas(database, study="ABCDEF") == {"Mood (sad–happy)": (1, 2)}
    assert atlas(database)["Mood (sad–happy)"] == (2, 3.5)
    with pytest.raises(ConflictError, match="common pool"):
        own.publish("Mood")


@on_sqlite
def test_undoing_a_rename_never_exposes_unreviewed_text(curator):
    renamed = curator.rename("Mood", "Affect")
    curator.publish("Affect")
    with pytest.raises(ConflictError, match="undo the publishing first"):
        curator.undo("Affect", renamed)


@on_sqlite
def test_an_ambiguous_name_is_refused_with_the_ids(database, curator):
    add_session(database, [1], ("Mood", "low", "high"))
    with pytest.raises(ConflictError, match=r"2 traits are named 'mood'.*for low–high"):
        curator.hide("mood")


def test_simultaneous_merges_into_each_other_leave_one_trait():
    merges = [
        Edit(number, "", *pair, False, None, None)
        for number, pair in enumerate([("a", "merge", "b"), ("b", "merge", "a")])
    ]
    assert Edits(merges).members("b") == {"b": False, "a": False}
    assert Edits(merges).root("b") == ("b", False)
