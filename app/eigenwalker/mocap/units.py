"""How many millimetres one unit of a file is. A body size is never made up."""

import math

from eigenwalker.errors import InvalidInputError

MM_PER_UNIT = {
    "mm": 1.0, "millimeter": 1.0, "millimetre": 1.0,
    "cm": 10.0, "centimeter": 10.0, "centimetre": 10.0,
    "m": 1000.0, "meter": 1000.0, "metre": 1000.0,
    "in": 25.4, "inch": 25.4, "inche": 25.4,
}  # fmt: skip
# Hip to knee to ankle. The first range runs from a toddler to a giant; the second is narrow enough that
# no other usual unit, inches included, can fall into it.
POSSIBLE_LEG_MM = (200, 1400)
USUAL_LEG_MM = (500, 1100)
ADVICE = "give the units as mm, cm, m, in, or the millimetres in one unit"


def named_unit(text: str) -> float | None:
    """Millimetres in the unit that a file names, if it names one."""
    return MM_PER_UNIT.get(text.strip(" \0").lower().removesuffix("s"))


def given_unit(text: str) -> float:
    try:
        millimetres = named_unit(text) or float(text)
    except ValueError:
        millimetres = math.nan
    if not 0 < millimetres < math.inf:
        raise InvalidInputError(f"{text!r} is not a unit: {ADVICE}.", field="units")
    return millimetres


def settle_unit(stated: float | None, leg_length: float) -> tuple[float, list[str]]:
    """Millimetres in one unit, and a note if that was inferred from a leg's length in the file's units."""
    if stated is not None:
        if POSSIBLE_LEG_MM[0] <= stated * leg_length <= POSSIBLE_LEG_MM[1]:
            return stated, []
        raise InvalidInputError(
            f"With units of {stated:g} mm the legs would be {stated * leg_length:.4g} mm long: {ADVICE}.",
            field="units",
        )
    for name in ("mm", "cm", "m"):
        leg_mm = MM_PER_UNIT[name] * leg_length
        if USUAL_LEG_MM[0] <= leg_mm <= USUAL_LEG_MM[1]:
            note = f"The file names no units; {name} was assumed, which makes the legs {leg_mm:.0f} mm long."
            return MM_PER_UNIT[name], [note]
    # Inches are only suggested, since a rig in arbitrary units would often pass for them.
    inches = USUAL_LEG_MM[0] <= MM_PER_UNIT["in"] * leg_length <= USUAL_LEG_MM[1]
    raise InvalidInputError(
        f"The file names no units, and legs of {leg_length:.4g} units suit neither mm, cm nor m"
        f"{', though inches would fit' if inches else ''}: {ADVICE}.",
        field="units",
    )
