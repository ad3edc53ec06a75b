from dataclasses import replace

import numpy as np
import pytest

from eigenwalker.errors import ConflictError, InvalidInputError
from eigenwalker.gait import walker as w
from eigenwalker.gait.conditions import INFORMATIVE
from eigenwalker.gait.measures import measure
from eigenwalker.gait.sliders import axis_names, named_axis
from eigenwalker.gait.walker_set import WalkerSet, built_in


def two_groups(change):
    """The built-in walkers, with every second one changed and called ill."""
    walkers = []
    for index, walker in enumerate(built_in().walkers):
        terms = w.terms(walker.coefficients).copy()
        if index % 2:
            change(terms)
        coefficients = w.assemble(terms, walker.coefficients[-1])
        walkers.append(
            replace(walker, coefficients=coefficients, attributes={"Group": ("well", "ill")[index % 2]})
        )
    return WalkerSet(tuple(walkers))


def smaller(terms):
    terms *= 0.7


def stooped(terms):
    terms[0, : w.PELVIS, 0] += 150


def swaying(terms):
    terms[1, :, 1] += 60


@pytest.mark.parametrize(
    ("change", "telling"),
    [
        (smaller, {"full"}),
        (stooped, {"full", "size_normalised", "structure_only"}),
        (swaying, {"full", "size_normalised", "kinematics_only"}),
    ],
)
def test_only_information_that_holds_a_difference_classifies_it(change, telling):
    walker_set = two_groups(change)
    for information in INFORMATIVE:
        found = named_axis(walker_set, "group", information).summary()
        assert found["accuracy"] > 0.9 if information in telling else found["accuracy"] < 0.75
        assert (found["low_label"], found["high_label"], found["chance"]) == ("ill", "well", 0.5)


def test_a_number_gives_a_graded_axis_towards_high_values():
    found = named_axis(built_in(), "speed_m_s")
    speeds = [walker.speed_m_s for walker in built_in().walkers]
    assert np.corrcoef(found.fitted.axis.scores, speeds)[0, 1] > 0.9
    assert found.summary()["loo_r"] > 0.8
    assert found.summary()["accuracy"] is None


def test_an_attribute_shows_its_own_values_and_unit():
    heights = measure(built_in().coefficients)["height"] / 10
    pairs = zip(built_in().walkers, heights, strict=True)
    found = named_axis(
        WalkerSet(tuple(replace(each, attributes={"Height (cm)": h}) for each, h in pairs)), "height"
    )
    assert found.values == {
        "mean": pytest.approx(heights.mean()),
        "step": pytest.approx(heights.std(), rel=0.02),
        "unit": "cm",
    }
    assert (found.label, found.high) == ("Height", f"{heights.mean() + 6 * found.values['step']:.0f} cm")


def described(*values):
    pairs = zip(built_in().walkers, values, strict=False)
    return WalkerSet(
        tuple(replace(each, speed_m_s=None, source="", attributes={"x": x}) for each, x in pairs)
    )


def test_one_of_several_categories_is_set_against_the_others():
    walker_set = described(*"aaaabbbccd")
    assert list(axis_names(walker_set)) == ["size", "x=a", "x=b", "x=c"]
    found = named_axis(walker_set, "x=B")
    assert (found.low, found.high) == ("not b", "b")
    assert np.flatnonzero(found.fitted.axis.ratings > 0).tolist() == [4, 5, 6]
    with pytest.raises(InvalidInputError, match="such as 'a', 'b'"):
        named_axis(walker_set, "x")


@pytest.mark.parametrize(
    ("values", "cause"),
    [("a", "known for 1"), ("abab", "known for 4"), ("aaaaa", "same value"), ("aaaab", "at least 2")],
)
def test_an_attribute_that_cannot_give_an_axis_says_why(values, cause):
    assert "x" not in axis_names(described(*values))
    with pytest.raises(ConflictError, match=cause):
        named_axis(described(*values), "x")
