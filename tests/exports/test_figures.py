from functools import partial
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

from eigenwalker.exports.analysis_figures import FACTOR_FIGURES, draw_means
from eigenwalker.exports.factor_map import EDGE, LETTER_HEIGHT, factor_map
from eigenwalker.render.figures import render_figure
from eigenwalker.stats.factors import analyse_factors
from eigenwalker.stats.ratings import Ratings
from eigenwalker.stats.reliability import walker_means

TRAITS = [r"$\broken{$", "気分 기분", "مزاج मूड", "😀 <b>&\x07", "_long " * 30]
TABLE = np.random.default_rng(0).normal(size=(5, 5))
ANALYSIS = analyse_factors(TABLE, TRAITS, TRAITS)


@pytest.mark.parametrize("name", ["loadings", "correlations", "map"])
def test_any_text_stays_text_and_simulated_data_is_marked(name):
    svg = render_figure(partial(FACTOR_FIGURES[name], ANALYSIS), "svg", simulated=True)
    assert {*TRAITS[:3], "SIMULATED DATA"} <= set(ElementTree.fromstring(svg).itertext())


@pytest.mark.parametrize(("format", "signature"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_any_script_is_drawn_without_a_warning(format, signature, caplog):
    draw = partial(draw_means, TRAITS, walker_means(Ratings.from_table(TABLE)), (1, 6))
    assert render_figure(draw, format).startswith(signature)
    assert not [record for record in caplog.records if record.name == "matplotlib.font_manager"]


def test_labels_of_near_identical_traits_do_not_overlap_on_the_map():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(30, 1)) + rng.normal(0, 0.05, (30, 8))
    layout = factor_map(analyse_factors(table, [f"trait {i}" for i in range(8)], [*map(str, range(30))]))
    places = [trait.label_at for trait in layout.traits]
    assert min(abs(a[1] - b[1]) for a, b in combinations(places, 2)) >= LETTER_HEIGHT
    assert np.abs(places).max() < EDGE


def test_the_means_of_two_raters_stay_on_their_scale():
    figure = Figure()
    draw_means("abc", walker_means(Ratings.from_table(np.array([[1.0, 5], [2, 6], [3, 3]]))), (1, 6), figure)
    assert figure.axes[0].get_xlim() == pytest.approx((1, 6), abs=0.3)
