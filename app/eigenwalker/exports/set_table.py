"""A set's walkers as a table."""

from collections.abc import Iterator, Mapping

from eigenwalker.exports.pooled.columns import COEFFICIENTS, MEASURES, walker_numbers
from eigenwalker.gait.walker_set import WalkerSet, values_by_attribute
from eigenwalker.tabular.table import Column, Table
from eigenwalker.text import fold

MEANINGS = {"source": "The lab that recorded the walker.", "speed_m_s": "Walking speed in metres a second."}


def walkers_table(walker_set: WalkerSet, people: Mapping[str, str]) -> Table:
    """One row a walker. `people` is empty for anyone but the set's owner."""
    names = [Column("walker", "text", "The walker's id, as in exported ratings.")]
    if people:
        names.append(Column("person", "text", "The person's name in the manifest."))
    taken = {column.name for column in (*MEASURES, *COEFFICIENTS)}
    attributes, values = [], []
    walkers = walker_set.walkers
    columns = dict(sorted(values_by_attribute(walkers).items(), key=lambda item: fold(item[0])))
    columns.setdefault("source", [walker.source or None for walker in walkers])
    columns.setdefault("speed_m_s", [walker.speed_m_s for walker in walkers])
    for name, column in columns.items():
        is_text = name == "source" or any(isinstance(value, str) for value in column)
        label = f"attribute_{name}" if name.casefold() in taken else name
        attributes.append(
            Column(label, "text" if is_text else "number", MEANINGS.get(name, "From the manifest."))
        )
        values.append([str(value) if is_text and value is not None else value for value in column])

    def rows() -> Iterator[list[object]]:
        for walker, *own in zip(walker_set.walkers, *values, strict=True):
            person = [people[walker.id]] if people else []
            yield [walker.id, *person, *own, *walker_numbers(walker.coefficients)]

    return Table(
        "walkers",
        "Each walker's attributes, twelve measures and 226 coefficients.",
        [*names, *attributes, *MEASURES, *COEFFICIENTS],
        rows,
    )
