"""A set's walkers as a table."""

from collections.abc import Iterator, Mapping

from eigenwalker.exports.pooled.columns import COEFFICIENTS
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sets.axes import attribute_columns
from eigenwalker.tabular.table import Column, Table

MEANINGS = {"source": "The lab that recorded the walker.", "speed_m_s": "Walking speed in metres a second."}


def walkers_table(walker_set: WalkerSet, people: Mapping[str, str]) -> Table:
    """One row a walker. `people` is empty for anyone but the set's owner."""
    names = [Column("walker", "text", "The walker's id, as in exported ratings.")]
    if people:
        names.append(Column("person", "text", "The person's name in the manifest."))
    taken = {column.name for column in COEFFICIENTS}
    attributes, values = [], []
    for name, column in attribute_columns(walker_set).items():
        is_text = name == "source" or any(isinstance(value, str) for value in column)
        label = f"attribute_{name}" if name.casefold() in taken else name
        attributes.append(
            Column(label, "text" if is_text else "number", MEANINGS.get(name, "From the manifest."))
        )
        values.append([str(value) if is_text and value is not None else value for value in column])

    def rows() -> Iterator[list[object]]:
        for walker, *own in zip(walker_set.walkers, *values, strict=True):
            yield [walker.id, *([people[walker.id]] if people else []), *own, *walker.coefficients.tolist()]

    return Table(
        "walkers",
        "Each walker's attributes and 226 coefficients.",
        [*names, *attributes, *COEFFICIENTS],
        rows,
    )
