"""Research on how we read people from their walk.

The names below are the public API. Each is imported on first use, so that importing the package is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from eigenwalker.errors import EigenwalkerError as EigenwalkerError
    from eigenwalker.exports.pooled.export import export as export
    from eigenwalker.gait.attribute_axis import attribute_axis as attribute_axis
    from eigenwalker.gait.axis import Axis as Axis
    from eigenwalker.gait.axis import fit_axis as fit_axis
    from eigenwalker.gait.clip import Clip as Clip
    from eigenwalker.gait.conditions import apply_condition as apply_condition
    from eigenwalker.gait.measures import measure as measure
    from eigenwalker.gait.projection import Camera as Camera
    from eigenwalker.gait.space import Space as Space
    from eigenwalker.gait.stimulus import Stimulus as Stimulus
    from eigenwalker.gait.walker import JOINTS as JOINTS
    from eigenwalker.gait.walker_set import Walker as Walker
    from eigenwalker.gait.walker_set import WalkerSet as WalkerSet
    from eigenwalker.gait.walker_set import built_in as built_in
    from eigenwalker.mocap import Fit as Fit
    from eigenwalker.mocap import Options as Options
    from eigenwalker.mocap import Recording as Recording
    from eigenwalker.mocap import fit as fit
    from eigenwalker.mocap import read as read
    from eigenwalker.render.look import Look as Look
    from eigenwalker.render.render import Film as Film
    from eigenwalker.stats.factors import analyse_factors as analyse_factors
    from eigenwalker.stats.ratings import Ratings as Ratings
    from eigenwalker.stats.reliability import reliability as reliability
    from eigenwalker.stats.reliability import walker_means as walker_means
    from eigenwalker.stats.stimulus_table import read_stimulus_table as read_stimulus_table
    from eigenwalker.traits.atlas import open_atlas as open_atlas
    from eigenwalker.traits.factors import pooled_factors as pooled_factors
    from eigenwalker.traits.filters import Filters as Filters
else:
    _MODULES = {
        "errors": ["EigenwalkerError"],
        "render.look": ["Look"],
        "render.render": ["Film"],
        "exports.pooled.export": ["export"],
        "gait.attribute_axis": ["attribute_axis"],
        "gait.axis": ["Axis", "fit_axis"],
        "gait.clip": ["Clip"],
        "gait.conditions": ["apply_condition"],
        "gait.measures": ["measure"],
        "gait.projection": ["Camera"],
        "gait.space": ["Space"],
        "gait.stimulus": ["Stimulus"],
        "gait.walker": ["JOINTS"],
        "gait.walker_set": ["Walker", "WalkerSet", "built_in"],
        "mocap": ["Fit", "Options", "Recording", "fit", "read"],
        "stats.factors": ["analyse_factors"],
        "stats.ratings": ["Ratings"],
        "stats.reliability": ["reliability", "walker_means"],
        "stats.stimulus_table": ["read_stimulus_table"],
        "traits.atlas": ["open_atlas"],
        "traits.factors": ["pooled_factors"],
        "traits.filters": ["Filters"],
    }
    _HOMES = {name: module for module, names in _MODULES.items() for name in names}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
