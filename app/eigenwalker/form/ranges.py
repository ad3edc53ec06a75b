"""Refusing a parameter that is out of range, or not a number."""

from eigenwalker.errors import InvalidInputError


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        label = name.replace("_", " ")
        raise InvalidInputError(f"The {label} must be from {low:,} to {high:,}, not {value}.", field=name)
