from datetime import timedelta

import numpy as np
import pytest
from sqlalchemy import func, insert, select, update

from eigenwalker.db.schema import now
from eigenwalker.db.tables.sessions import answers, sessions
from eigenwalker.db.tables.studies import studies, study_shares
from eigenwalker.db.tables.traits import summaries
from eigenwalker.errors import ConflictError, InvalidInputError, NotFoundError
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.sessions.saving import Answer, AnswerChange
from eigenwalker.sessions.trials import Trial
from eigenwalker.sets.store import store_set
from eigenwalker.studies.participants import delete_session
from eigenwalker.tasks.registry import apply_changes
from eigenwalker.traits import summaries as summarising
from eigenwalker.traits.catalogue import list_traits
from eigenwalker.traits.filters import Filters
from eigenwalker.traits.means import read_traits, trait_matrix
from eigenwalker.traits.pool import open_pool, qualities
from tests.support.raters import MOOD, add_session, add_study
from tests.support.researchers import Account

VARIED = [1, 2, 3, 4, 5] * 4


def pooled(database, researcher_id=None, **filters):
    """Each trait's title, raters and the means of its rated walkers."""
    with open_pool(database, researcher_id, Filters(**filters)) as pool:
        found = list(read_traits(pool, list_traits(pool)))
        # Exports read the raw rows, and must find the same ratings.
        raw = select(func.count()).join_from(answers, sessions)
        n_raw = pool.connection.scalar(raw.where(pool.session_condition(), pool.rating_condition()))
    assert n_raw == sum(read.trait.n_ratings for read in found)
    assert all(read.trait.n_raters == read.ratings.n_raters for read in found)
    return [
        (read.trait.title, read.trait.n_raters, read.ratings.means[read.ratings.per_walker > 0].tolist())
        for read in found
    ]


def raters(database, researcher_id=None, **filters):
    return sum(count for _, count, _ in pooled(database, researcher_id, **filters))


def test_spellings_pool_and_a_reversed_scale_is_flipped_to_the_first_one(database):
    add_session(database, [1, 6], ("Café mood", "sad", "happy"))
    add_session(database, [2, 5], ("  CAFE\u0301   Mood", "SAD", "ｈａｐｐｙ"))
    add_session(database, [4, 3], ("café mood", "happy", "sad"))
    assert pooled(database) == [("Café mood (sad–happy)", 3, [2, 5])]


def test_a_filter_never_turns_a_trait_round(database):
    add_session(database, [1, 6], rater={"sex": "male"})
    add_session(database, [6, 2], ("mood", "happy", "sad"), rater={"sex": "female"})
    assert pooled(database, sex="female") == [("Mood (sad–happy)", 1, [1, 5])]


def test_other_labels_steps_conditions_and_sets_stay_apart(database):
    other = WalkerSet(built_in().walkers[:25])
    with database.write() as connection:
        store_set(connection, other, "Other")
    add_session(database, [1])
    add_session(database, [2], ("Mood", "sad", "glad"))
    add_session(database, [3], steps=7)
    add_session(database, [4], condition="inverted")
    add_session(database, [5], set_id=other.digest)
    assert sorted(means for _, _, means in pooled(database)) == [[1], [2], [3], [4], [5]]
    assert pooled(database, set="Other") == [("Mood (sad–happy)", 1, [5])]
    with open_pool(database, None) as pool, pytest.raises(InvalidInputError, match="one walker set"):
        trait_matrix(pool, list_traits(pool))


def test_a_rater_counts_once_a_walker_and_practice_never(database):
    trials = [Trial(0, 0, practice=True), Trial(0, 0), Trial(0, 30), Trial(0, 90)]
    add_session(database, [1, 6, 6, 3], trials=trials)
    add_session(database, [1])
    add_session(database, [1], trials=trials)
    assert pooled(database) == [("Mood (sad–happy)", 2, [3])]
    assert pooled(database, view=90) == [("Mood (sad–happy)", 1, [3])]


def test_only_consenting_sessions_count_or_lend_their_words(database):
    add_session(database, [6], ("MOOD", "happy", "sad"), rater={"consent": False})
    assert pooled(database) == []
    add_session(database, [2])
    assert pooled(database) == [("Mood (sad–happy)", 1, [2])]


def test_changed_withdrawn_and_deleted_ratings_count_at_once(database):
    session = add_session(database, [1, 2])
    assert pooled(database)[0][2] == [1, 2]
    changes = [(0, Answer(value=6)), (1, None)]
    with database.write() as connection:
        apply_changes(
            connection, [AnswerChange(session.public_id, session.token, *change) for change in changes]
        )
    assert pooled(database)[0][2] == [6]
    delete_session(database, session.public_id, session.token)
    with database.read() as connection:
        assert connection.execute(select(summaries)).all() == []
    assert pooled(database) == []


def test_sessions_rated_or_deleted_while_being_summarised_come_out_right(database, monkeypatch):
    rated, deleted = add_session(database, [1]), add_session(database, [3])
    summarise = summarising._summarise

    def interrupted(*given):
        yield from summarise(*given)
        monkeypatch.undo()
        delete_session(database, deleted.public_id, deleted.token)
        with database.write() as other:
            apply_changes(other, [AnswerChange(rated.public_id, rated.token, 0, Answer(value=6))])

    monkeypatch.setattr(summarising, "_summarise", interrupted)
    summarising.refresh(database)
    assert pooled(database) == [("Mood (sad–happy)", 1, [6])]


def test_a_backlog_is_summarised_in_batches_once_it_is_quiet(database, monkeypatch):
    monkeypatch.setattr(summarising, "SUMMARISED_TRIALS", 4)
    for length in (2, 2, 9, 2, 2):
        add_session(database, [3] * length)
    assert list(summarising.refresh_in_batches(database, quiet_since=now() - timedelta(hours=1))) == []
    next(summarising.refresh_in_batches(database, quiet_since=now()))
    with database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(summaries)) == 2
    assert raters(database) == 5


def test_a_study_joins_the_pool_only_by_opting_in_and_never_with_repeats(database):
    study = add_study(database, "ABCDEF")
    add_session(database, [1])
    add_session(database, [2], ("Mood", "happy", "sad"), study_id=study)
    add_session(database, [6], study_id=study, repeated=True)
    assert pooled(database) == [("Mood (sad–happy)", 1, [1])]
    assert pooled(database, study="abcdef") == [("Mood (happy–sad)", 1, [2])]
    with database.write() as connection:
        connection.execute(update(studies).values(joins_pool=True))
    assert pooled(database) == [("Mood (sad–happy)", 2, [3])]
    assert raters(database, study="public") == 1
    with open_pool(database, None, Filters(study="ABCDEF")) as pool:
        assert (
            len(pool.connection.execute(select(sessions).where(pool.session_condition(repeats=True))).all())
            == 2
        )


def test_private_sets_and_studies_are_seen_only_by_their_researchers(database, settings):
    owner, other = Account(settings), Account(settings)
    private = WalkerSet(built_in().walkers[:25])
    with database.write() as connection:
        store_set(connection, private, "Patients", owner.id)
    study = add_study(database, "ABCDEF", owner_id=owner.id, set_id=private.digest, joins_pool=True)
    add_session(database, [1], study_id=study, set_id=private.digest)
    assert (raters(database, owner.id), raters(database, other.id)) == (1, 0)
    for filters in ({"study": "ABCDEF"}, {"set": private.digest}):
        with pytest.raises(NotFoundError):
            pooled(database, other.id, **filters)
    with database.write() as connection:
        connection.execute(insert(study_shares).values(study_id=study, researcher_id=other.id))
    assert raters(database, other.id) == raters(database, other.id, study="ABCDEF", set="Patients") == 1


def test_quality_flags_mark_sessions_and_filter_only_on_request(database):
    study = add_study(database, "ABCDEF", joins_pool=True)
    add_session(database, VARIED)
    add_session(database, VARIED, ms=300)
    add_session(database, [4] * 20)
    add_session(database, VARIED, trials=[Trial(walker % 19, 0) for walker in range(20)])
    add_session(database, [1, 2], study_id=study)
    add_session(database, VARIED, study_id=study, trials=[Trial(walker, 0) for walker in range(21)])
    with open_pool(database, None) as pool:
        flags = np.array([quality for _, quality in sorted(qualities(pool).items())])
    assert flags.T.tolist() == [[0, 1, 0, 0, 0, 0], [0, 0, 1, 0, 0, 0], [0, 0, 0, 1, 0, 1]]
    excluded = ([], ["too_fast"], ["one_value"], ["unfinished"], ["too_fast", "one_value", "unfinished"])
    assert [raters(database, exclude=each) for each in excluded] == [6, 5, 5, 4, 2]


def test_filters_on_raters_and_days_include_their_bounds(database):
    add_session(database, [1], MOOD, rater={"age": 20, "sex": "female", "country": "DE"})
    add_session(database, [2], MOOD, rater={"age": 40, "sex": "male", "country": "JP"})
    add_session(database, [6], MOOD)
    with database.read() as connection:
        first, last = (
            time.date()
            for time in connection.execute(
                select(func.min(sessions.c.created_at), func.max(sessions.c.created_at))
            ).one()
        )
    day = timedelta(days=1)
    assert pooled(database, min_age=40)[0][2] == pooled(database, country="japan")[0][2] == [2]
    assert pooled(database, max_age=20)[0][2] == pooled(database, sex="female")[0][2] == [1]
    assert raters(database, since=first, until=last) == 3
    assert raters(database, since=last + day) == raters(database, until=first - day) == 0


def test_filters_find_a_set_and_a_study_as_every_other_command_does(database):
    add_session(database, [2], study_id=add_study(database, "CDFGHJ"))
    assert pooled(database, study="cdf-ghj", set="built-in") == [("Mood (sad–happy)", 1, [2])]


def test_a_set_name_is_never_guessed_and_never_gives_away_a_private_set(settings, database):
    owner, other = Account(settings), Account(settings)
    first, second, private = (WalkerSet(built_in().walkers[:count]) for count in (3, 4, 5))
    with database.write() as connection:
        store_set(connection, first, "Ours", owner.id)
        store_set(connection, second, "Ours", other.id, published=True)
        store_set(connection, private, "Patients", owner.id)
    with pytest.raises(ConflictError, match=f"{first.digest}, {second.digest}"):
        pooled(database, owner.id, set="Ours")
    assert pooled(database, other.id, set="Ours") == []
    with pytest.raises(NotFoundError, match=r"the sets are 'Built-in', 'Ours'\.$"):
        pooled(database, other.id, set=private.digest)
