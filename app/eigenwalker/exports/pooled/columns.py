"""Columns that several tables have, so that a name means the same in all of them."""

from eigenwalker.arrays import Floats
from eigenwalker.gait.measures import measure
from eigenwalker.gait.walker import JOINTS
from eigenwalker.gait.wording import WORDINGS
from eigenwalker.tabular.table import Column

TRAIT = Column("trait", "text", "The trait's name, after any merging and renaming.")
TRAIT_ID = Column("trait_id", "text", "Tells apart traits that have the same name.")
LOW_LABEL = Column("low_label", "text", "The label at the value 1 of this row's scale.")
HIGH_LABEL = Column("high_label", "text", "The label at the highest value of this row's scale.")
STEPS = Column("steps", "integer", "The number of steps on the scale; empty if this row's scales differ.")
CONDITION = Column("condition", "text", "The stimulus condition; empty if this row has several.")
SET = Column("set", "text", "The id of the walker set.")
N_RATERS = Column("n_raters", "integer", "The number of raters behind this row.")
N_RATINGS = Column("n_ratings", "integer", "The number of ratings behind this row, without practice.")
RATED_AT = Column("rated_at", "time", "When the server stored the rating.")

MEASURES = tuple(
    Column(f"measure_{name}", "number", f"{wording.title}, measured on the dots ({wording.unit}).")
    for name, wording in WORDINGS.items()
)
_TERMS = {
    "pose": "mean position",
    "sin1": "sin ωt term",
    "cos1": "cos ωt term",
    "sin2": "sin 2ωt term",
    "cos2": "cos 2ωt term",
}
_DIRECTIONS = {"x": "forwards", "y": "to the left", "z": "upwards"}
COEFFICIENTS = (
    *(
        Column(
            f"{term}_{joint}_{axis}",
            "number",
            f"The {meaning} of the {joint.replace('_', ' ')}, {direction}, in mm.",
        )
        for term, meaning in _TERMS.items()
        for joint in JOINTS
        for axis, direction in _DIRECTIONS.items()
    ),
    Column("omega", "number", "The gait cycle's angular frequency ω, in rad/s."),
)


def walker_numbers(coefficients: Floats) -> list[float]:
    """A walker's values for `MEASURES`, then for `COEFFICIENTS`."""
    measures = measure(coefficients)
    return [*(round(float(measures[name]), 3) for name in WORDINGS), *coefficients.tolist()]
