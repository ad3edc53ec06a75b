import numpy as np
import pandas as pd
import pingouin
import pytest

from eigenwalker.errors import ConflictError
from eigenwalker.stats.anova import mixed_anova


def groups_of(*sizes):
    generator = np.random.default_rng(1)
    return [
        generator.normal(size=(size, 3, 3)) * [1, 2, 0.5]
        + generator.normal(size=(size, 1, 1))
        + np.arange(3)[:, None] * (1 + index)
        for index, size in enumerate(sizes)
    ]


def long_table(groups):
    return pd.DataFrame(
        {"group": f"g{g}", "person": f"{g}-{p}", "a": f"a{a}", "b": f"b{b}", "y": y}
        for g, group in enumerate(groups)
        for (p, a, b), y in np.ndenumerate(group)
    )


def effects_of(groups):
    return {effect.name: effect for effect in mixed_anova(groups, ["a", "b"])}


@pytest.mark.filterwarnings("ignore:The inplace keyword")  # raised inside pingouin
@pytest.mark.parametrize("factor", ["a", "b"])
def test_each_within_factor_and_the_groups_agree_with_pingouin(factor):
    groups = groups_of(12, 12)
    means = long_table(groups).groupby(["group", "person", factor], as_index=False).y.mean()
    oracle = pingouin.mixed_anova(means, dv="y", within=factor, subject="person", between="group")
    effects = effects_of(groups)
    for name, row in zip(["group", factor, f"{factor} × group"], oracle.itertuples(), strict=True):
        effect = effects[name]
        assert (effect.df_effect, effect.df_error) == (row.DF1, row.DF2)
        assert [effect.f, effect.p, effect.partial_eta_squared] == pytest.approx([row.F, row.p_unc, row.np2])


@pytest.mark.filterwarnings("ignore:Epsilon values might be in")
def test_one_group_agrees_with_pingouins_repeated_measures():
    groups = groups_of(9)
    oracle = pingouin.rm_anova(long_table(groups), dv="y", within=["a", "b"], subject="person", effsize="np2")
    effects = list(effects_of(groups).values())
    assert [effect.name for effect in effects] == ["a", "b", "a × b"]
    assert [effect.f for effect in effects] == pytest.approx(oracle.F.tolist())
    assert [effect.p_corrected for effect in effects[:2]] == pytest.approx(oracle.p_GG_corr[:2].tolist())


def test_unequal_groups_agree_with_type_three_regressions_on_the_contrasts():
    groups = groups_of(5, 11)
    contrasts = np.array([[1, 0, -1], [1, -2, 1]]) / np.sqrt([[2], [6]])
    scores = (contrasts @ np.concatenate(groups) @ contrasts.T).reshape(16, 4)
    design = np.column_stack([np.ones(16), [1] * 5 + [-1] * 11])

    def unexplained(columns):
        return np.linalg.lstsq(design[:, columns], scores)[1].sum()

    effects = effects_of(groups)
    for name, others in [("a × b", [1]), ("a × b × group", [0])]:
        assert effects[name].f == pytest.approx((unexplained(others) / unexplained([0, 1]) - 1) * 14)
        assert (effects[name].df_effect, effects[name].df_error) == (4, 56)


def test_scores_without_error_variance_give_no_test():
    same = np.tile(np.linspace(0.1, 0.9, 9).reshape(3, 3), (3, 1, 1))
    assert all(np.isnan(effect.p) for effect in effects_of([same, same]).values())


def test_a_group_of_one_is_refused():
    with pytest.raises(ConflictError, match="at least 2 participants"):
        mixed_anova(groups_of(4, 1), ["a", "b"])
