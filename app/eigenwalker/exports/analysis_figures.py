"""The figures of a factor analysis and of rated stimuli. Each draws on a figure from `render_figure`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.exports.factor_map import EDGE, factor_map
from eigenwalker.render.figures import AMBER, BLUE, GREY, shorten
from eigenwalker.stats.factors import FactorAnalysis
from eigenwalker.stats.reliability import WalkerMeans

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_LABELS = 80
MAX_PRINTED_CELLS = 600


def draw_scree(analysis: FactorAnalysis, figure: Figure) -> None:
    observed, chance = analysis.scree
    numbers = np.arange(1, len(observed) + 1)
    axes = figure.add_subplot(title="Scree with parallel analysis", xlabel="Component", ylabel="Eigenvalue")
    axes.plot(numbers, observed, "o-", color=BLUE, label="Observed")
    axes.plot(numbers, chance, "--", color=AMBER, label="Chance (95th percentile)")
    axes.set_xticks(numbers[:: len(numbers) // 21 + 1])
    axes.set_ylim(bottom=0)
    axes.legend()


def draw_loadings(analysis: FactorAnalysis, figure: Figure) -> None:
    order = analysis.trait_order
    title = "Loadings" if analysis.rotation == "none" else f"Loadings after {analysis.rotation}"
    _heat_map(figure, title, analysis.loadings[order], [analysis.traits[i] for i in order], analysis.names)


def draw_correlations(analysis: FactorAnalysis, figure: Figure) -> None:
    order = analysis.trait_order
    traits = [analysis.traits[i] for i in order]
    _heat_map(figure, "Correlations", analysis.correlations[np.ix_(order, order)], traits, traits)


def draw_map(analysis: FactorAnalysis, figure: Figure, across: int = 1, up: int = 2) -> None:
    from matplotlib.patches import Circle

    layout = factor_map(analysis, across, up)
    figure.set_size_inches(7, 7.2)
    axes = figure.add_subplot(aspect="equal", xlim=(-EDGE, EDGE), ylim=(-EDGE, EDGE))
    axes.set(xlabel=layout.titles[0], ylabel=layout.titles[1])
    which = "Trait" if len(layout.traits) == len(analysis.traits) else f"The {len(layout.traits)} strongest"
    axes.set_title(f"{which} loadings (lines) and stimulus scores × {layout.unit:.2f} (dots)")
    axes.add_patch(Circle((0, 0), 1, fill=False, color="0.85"))
    axes.axhline(0, color="0.85", linewidth=1, zorder=0)
    axes.axvline(0, color="0.85", linewidth=1, zorder=0)
    axes.plot(*np.transpose(list(layout.stimuli.values())), "o", ms=4, mew=0, color=BLUE, alpha=0.6)
    if len(layout.stimuli) <= MAX_LABELS:
        for row, (x, y) in layout.stimuli.items():
            axes.text(
                x, y - 0.02, shorten(analysis.stimuli[row], 20), size=4.5, color=GREY, ha="center", va="top"
            )
    for trait in layout.traits:
        axes.plot(*np.transpose([(0, 0), trait.at]), "o-", color=AMBER, linewidth=0.7, ms=3, markevery=[1])
        if trait.label_at:
            axes.plot(*np.transpose([trait.at, trait.label_edge]), ":", color=GREY, linewidth=0.7)
            axes.text(*trait.label_at, trait.label, color=AMBER, ha="center", va="center")


FACTOR_FIGURES = {
    "scree": draw_scree,
    "loadings": draw_loadings,
    "correlations": draw_correlations,
    "map": draw_map,
}


def draw_means(
    stimuli: Sequence[str],
    means: WalkerMeans,
    ends: tuple[float, float],
    figure: Figure,
    title: str = "Mean ratings",
) -> None:
    """An interval from few raters is cut off at the scale's `ends`, past which no mean can lie."""
    order = np.argsort(means.mean)[: np.count_nonzero(means.n_raters)]
    lines = np.arange(len(order))
    figure.set_size_inches(6.4, 1.8 + 0.16 * min(len(order), MAX_LABELS))
    axes = figure.add_subplot(title=shorten(title, 60), xlabel="Rating", ylim=(-1, len(order)))
    axes.hlines(lines, *np.clip([means.low[order], means.high[order]], *ends), color=BLUE, alpha=0.5)
    axes.plot(means.mean[order], lines, "o", color=BLUE, ms=4, label="Mean and 95% interval")
    axes.plot(means.adjusted[order], lines, "|", color=AMBER, ms=7, label="Adjusted for leniency")
    axes.update_datalim([(end, 0) for end in ends])
    axes.set_yticks(*_ticks([stimuli[i] for i in order]))
    figure.legend(loc="outside upper right", ncols=2)


def _ticks(labels: Sequence[str]) -> tuple[list[int], list[str]]:
    positions = list(range(0, len(labels), -(-len(labels) // MAX_LABELS)))
    return positions, [shorten(labels[position]) for position in positions]


def _heat_map(
    figure: Figure, title: str, values: Floats, rows: Sequence[str], columns: Sequence[str]
) -> None:
    from matplotlib.colors import LinearSegmentedColormap

    printed = values.size <= MAX_PRINTED_CELLS
    across, down = (0.42, 0.28) if printed else (0.16, 0.16)
    figure.set_size_inches(
        4 + across * min(len(columns), MAX_LABELS), 2.8 + down * min(len(rows), MAX_LABELS)
    )
    axes = figure.add_subplot(title=title, frame_on=False)
    colours = LinearSegmentedColormap.from_list("signed", [BLUE, "white", AMBER])
    image = axes.imshow(values, cmap=colours, vmin=-1, vmax=1, aspect="auto", interpolation="none")
    figure.colorbar(image, shrink=0.6, aspect=30)
    axes.set_yticks(*_ticks(rows))
    axes.set_xticks(*_ticks(columns), rotation=45, ha="right", rotation_mode="anchor")
    axes.tick_params(length=0)
    for (row, column), value in np.ndenumerate(values) if printed else ():
        colour = "white" if abs(value) > 0.75 else "black"
        axes.text(column, row, f"{value:z.2f}", size=8, color=colour, ha="center", va="center")
