import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats

from eigenwalker.errors import InvalidInputError
from eigenwalker.sessions.trials import Trial
from eigenwalker.traits.atlas import Atlas, open_atlas
from eigenwalker.traits.filters import Filters
from tests.support.databases import on_sqlite
from tests.support.raters import add_session, add_study

pytestmark = on_sqlite


def noisy_table(n_raters, seed=0):
    rng = np.random.default_rng(seed)
    table = np.linspace(2, 5, 12) + rng.normal(0, 0.5, (n_raters, 1)) + rng.normal(0, 1, (n_raters, 12))
    return table.round().clip(1, 6)


def by_walker(atlas_entry, walker_set, name):
    rows = {row["walker"]: row[name] for row in atlas_entry.walkers()}
    return [rows[walker] for walker in walker_set.ids[: len(rows)]]


@pytest.mark.filterwarnings("ignore:The inplace keyword")  # Raised inside pingouin.
def test_a_report_matches_pingouin_though_half_of_the_raters_used_the_reversed_scale(database):
    table = noisy_table(8)
    for straight, reversed_ in zip(table[:4], table[4:], strict=True):
        add_session(database, straight)
        add_session(database, 7 - reversed_, ("mood", "happy", "sad"))
    report = Atlas(database, None).report("Mood")
    long = pd.DataFrame(table).rename_axis("rater").reset_index().melt("rater", var_name="walker")
    expected = pingouin.intraclass_corr(long, "walker", "rater", "value")["ICC"]
    found = report.reliability
    assert [found.icc_2_1, found.icc_2_k, found.alpha] == pytest.approx(expected[[1, 4, 5]].tolist())
    low = stats.ttest_1samp(table, 0).confidence_interval().low
    assert by_walker(report, report.walker_set, "low") == pytest.approx(low)


def test_adjusted_means_undo_the_leniency_of_raters_who_saw_different_walkers(database):
    add_session(database, [1, 2, 3], trials=[Trial(walker, 0) for walker in (0, 1, 2)])
    add_session(database, [4, 5, 6], trials=[Trial(walker, 0) for walker in (1, 2, 3)])
    atlas = Atlas(database, None)
    assert atlas.matrix(atlas.traits())[:4, 0] == pytest.approx([2, 3, 4, 5])
    assert atlas.matrix(atlas.traits(), adjusted=False)[:4, 0] == pytest.approx([1, 3, 4, 6])


def test_differences_between_groups_have_welchs_interval(database):
    women, men = noisy_table(14), 7 - noisy_table(10, seed=1)
    for sex, table in (("female", women), ("male", men)):
        for values in table:
            add_session(database, values, rater={"sex": sex})
    comparison = Atlas(database, None).compare("Mood", Filters(sex="female"), Filters(sex="male"))
    expected = stats.ttest_ind(women, men, equal_var=False).confidence_interval()
    for bound in ("low", "high"):
        found = by_walker(comparison, comparison.a.walker_set, bound)
        assert found == pytest.approx(getattr(expected, bound))
    assert comparison.means_r == pytest.approx(np.corrcoef(women.mean(axis=0), men.mean(axis=0))[0, 1])
    assert comparison.axes_r < 0
    assert comparison.p_value == 0.001


def test_groups_that_share_raters_get_no_interval(database):
    trials = [Trial(walker, view) for view in (0, 90) for walker in range(6)]
    for values in noisy_table(4):
        add_session(database, [*values[::2], *values[::-2]], trials=trials)
    comparison = Atlas(database, None).compare("Mood", Filters(view=0), Filters(view=90))
    assert comparison.n_in_both == 4
    assert {row["low"] for row in comparison.walkers()} == {None}
    # Four raters can swap their views in 16 ways, and two of them give the observed difference.
    assert comparison.p_value == pytest.approx(2 / 16, abs=0.04)
    assert Atlas(database, None).compare("Mood", Filters(), Filters(view=90)).p_value is None


def test_a_study_compares_with_visitors_in_the_pools_direction(database):
    add_session(database, [1, 2, 6])
    add_session(
        database,
        [6, 5, 1],
        ("Joy", "joyful", "joyless"),
        study_id=add_study(database, "ABCDEF", joins_pool=True),
    )
    atlas = Atlas(database, None)
    atlas.edit.merge("Joy", "Mood", reverse=True)
    comparison = atlas.compare("Mood", Filters(study="ABCDEF"), Filters(study="public"))
    assert [row["difference"] for row in comparison.walkers()] == [0, 0, 0]
    in_study = Atlas(database, None, Filters(study="ABCDEF")).report(atlas.find("Mood").id)
    assert in_study.means.mean[:3].tolist() == [1, 2, 6]


def test_too_little_data_is_explained_in_python_too(database, settings):
    add_session(database, [1, 2], rater={"sex": "male"})
    with open_atlas(settings, sex="male") as atlas:
        report = atlas.report("mood")
    assert "at least 2 raters" in report.no_reliability
    assert "at least 3 rated walkers" in report.no_axis
    with pytest.raises(InvalidInputError, match="gender"), open_atlas(settings, gender="male"):
        pass
