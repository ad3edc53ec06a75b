"""Tables of numbers for a terminal."""

from collections.abc import Iterable, Sequence

import typer
from rich.cells import cell_len

from eigenwalker.render.figures import shorten


def number_row(name: str, values: Iterable[float | None]) -> list[str]:
    return [shorten(name, 48), *("undefined" if value is None else f"{value:z.3f}" for value in values)]


def print_grid(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Never wrapped or cut to the terminal's width, so that no digit is lost in a pipe."""
    lines = [header, *rows]
    first, *widths = (max(map(cell_len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        numbers = (cell.rjust(width + 2) for cell, width in zip(cells, widths, strict=True))
        typer.echo(f"{name}{' ' * (first - cell_len(name))}{''.join(numbers)}".rstrip())
