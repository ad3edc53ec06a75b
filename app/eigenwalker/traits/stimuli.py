"""Traits as axes that can be rendered, combined and held like those of a walker set."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from eigenwalker.errors import ConflictError, NotFoundError
from eigenwalker.gait.sliders import Slider, is_of_the_set
from eigenwalker.gait.walker_set import WalkerSet, built_in
from eigenwalker.i18n import _
from eigenwalker.sets.catalogue import find_set
from eigenwalker.traits.atlas import Atlas
from eigenwalker.traits.report import TraitReport

PREFIX = "trait-"


def trait_slider(report: TraitReport) -> Slider:
    trait = report.trait
    if report.axis is None:
        raise ConflictError(f"{trait.name!r} has no axis yet. {report.no_axis}", field="axis")
    condition = trait.condition_words
    title = _("{trait} ({condition})", trait=trait.name, condition=condition) if condition else trait.name
    return Slider.of(
        report.axis, name=PREFIX + trait.id, kind="trait", label=title, low=trait.low_label,
        high=trait.high_label, has_evidence=report.has_evidence, n_raters=trait.n_raters,
    )  # fmt: skip


def named_traits(
    walker_set: WalkerSet, names: Iterable[str], find: Callable[[str], TraitReport]
) -> dict[str, Slider]:
    """Those of `names` that are a trait's name, id or `trait-ID`. `find` takes an id or a name."""
    found = {}
    for name in (name for name in names if not is_of_the_set(walker_set, name)):
        with suppress(NotFoundError):
            found[name] = trait_slider(find(name.removeprefix(PREFIX)))
    return found


def set_with_traits(atlas: Atlas, names: Sequence[str]) -> tuple[WalkerSet, dict[str, Slider]]:
    """The atlas's chosen set, or else that of a named trait or the built-in one, and the traits in it."""
    set_name = atlas.filters.set
    for name in (name for name in names if not is_of_the_set(built_in(), name)):
        with suppress(NotFoundError):
            set_name = set_name or atlas.find(name.removeprefix(PREFIX)).set_id
    with atlas.database.read() as connection:
        walker_set = find_set(connection, set_name) if set_name else built_in()
    of_the_set = replace(atlas, filters=atlas.filters.with_changes(set=walker_set.digest))
    return walker_set, named_traits(walker_set, names, of_the_set.report)
