"""The twelve measures in words."""

from collections.abc import Callable
from dataclasses import dataclass

from eigenwalker.i18n import Message, _


@dataclass(frozen=True)
class MeasureWords:
    title: str
    noun: str
    unit: str
    decimals: int
    less: Callable[[float], str]
    more: Callable[[float], str]
    rated: Callable[[str], Message]
    """That more of the measure was rated towards a label."""


WORDINGS = {
    "height": MeasureWords(
        _("Height"), _("height"), _("mm"), 0,
        lambda n: _("stands {n} mm shorter", n=n),
        lambda n: _("stands {n} mm taller", n=n),
        lambda label: _("Taller walkers were rated as more “{label}”.", label=label),
    ),
    "shoulder_width": MeasureWords(
        _("Shoulder width"), _("shoulder width"), _("mm"), 0,
        lambda n: _("has shoulders {n} mm narrower", n=n),
        lambda n: _("has shoulders {n} mm wider", n=n),
        lambda label: _("Walkers with wider shoulders were rated as more “{label}”.", label=label),
    ),
    "hip_width": MeasureWords(
        _("Hip width"), _("hip width"), _("mm"), 0,
        lambda n: _("has hips {n} mm narrower", n=n),
        lambda n: _("has hips {n} mm wider", n=n),
        lambda label: _("Walkers with wider hips were rated as more “{label}”.", label=label),
    ),
    "elbow_width": MeasureWords(
        _("Elbow width"), _("elbow width"), _("mm"), 0,
        lambda n: _("holds the elbows {n} mm closer together", n=n),
        lambda n: _("holds the elbows {n} mm further apart", n=n),
        lambda label: _("Walkers with their elbows further apart were rated as more “{label}”.", label=label),
    ),
    "stance_width": MeasureWords(
        _("Stance width"), _("stance width"), _("mm"), 0,
        lambda n: _("sets the feet {n} mm closer together", n=n),
        lambda n: _("sets the feet {n} mm further apart", n=n),
        lambda label: _("Walkers with a wider stance were rated as more “{label}”.", label=label),
    ),
    "lean": MeasureWords(
        _("Posture"), _("forward lean"), "°", 1,
        lambda n: _("leans {n}° further back", n=n),
        lambda n: _("leans {n}° further forward", n=n),
        lambda label: _("Walkers who lean further forward were rated as more “{label}”.", label=label),
    ),
    "cadence": MeasureWords(
        _("Cadence"), _("cadence"), _("steps/min"), 1,
        lambda n: _("walks {n} steps/min slower", n=n),
        lambda n: _("walks {n} steps/min faster", n=n),
        lambda label: _("Walkers with a quicker cadence were rated as more “{label}”.", label=label),
    ),
    "stride": MeasureWords(
        _("Stride"), _("stride"), _("mm"), 0,
        lambda n: _("swings the feet {n} mm less far", n=n),
        lambda n: _("swings the feet {n} mm further", n=n),
        lambda label: _("Walkers with a longer stride were rated as more “{label}”.", label=label),
    ),
    "arm_swing": MeasureWords(
        _("Arm swing"), _("arm swing"), _("mm"), 0,
        lambda n: _("swings the hands {n} mm less far", n=n),
        lambda n: _("swings the hands {n} mm further", n=n),
        lambda label: _("Walkers with more arm swing were rated as more “{label}”.", label=label),
    ),
    "shoulder_sway": MeasureWords(
        _("Shoulder sway"), _("shoulder sway"), _("mm"), 1,
        lambda n: _("sways the shoulders {n} mm less", n=n),
        lambda n: _("sways the shoulders {n} mm more", n=n),
        lambda label: _("Walkers with more shoulder sway were rated as more “{label}”.", label=label),
    ),
    "hip_sway": MeasureWords(
        _("Hip sway"), _("hip sway"), _("mm"), 1,
        lambda n: _("sways the hips {n} mm less", n=n),
        lambda n: _("sways the hips {n} mm more", n=n),
        lambda label: _("Walkers with more hip sway were rated as more “{label}”.", label=label),
    ),
    "bounce": MeasureWords(
        _("Bounce"), _("bounce"), _("mm"), 1,
        lambda n: _("bounces {n} mm less", n=n),
        lambda n: _("bounces {n} mm more", n=n),
        lambda label: _("Walkers with more bounce were rated as more “{label}”.", label=label),
    ),
}  # fmt: skip
