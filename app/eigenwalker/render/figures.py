"""Figures as SVG, PNG and PDF. matplotlib is imported only when one is drawn."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eigenwalker.errors import InvalidInputError
from eigenwalker.replacing import write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing = Callable[["Figure"], None]

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
BLUE, AMBER, GREY = "#2166ac", "#b45309", "#5f6672"
FONT = "DejaVu Sans"
PNG_DPI = 200
STYLE: dict[Any, Any] = {
    "font.family": [FONT, "sans-serif"],
    "font.size": 9,
    "text.parse_math": False,  # A user's "$" is a dollar sign.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
    "svg.fonttype": "none",  # Text stays text: it can be edited, and the viewer finds a font for any script.
    "svg.hashsalt": "eigenwalker",
    "pdf.fonttype": 42,
}

# matplotlib's style and font caches are global.
_drawing = threading.Lock()


def check_figure_format(format: str) -> str:
    if format.lower() not in MEDIA_TYPES:
        message = f"The figure format {format!r} is not one of {', '.join(MEDIA_TYPES)}."
        raise InvalidInputError(message, field="format")
    return format.lower()


def render_figure(draw: Drawing, format: str, *, simulated: bool = False, caption: str = "") -> bytes:
    """Calls `draw` with an empty figure, which it may resize, and returns the file."""
    format = check_figure_format(format)
    import matplotlib.style
    from matplotlib.figure import Figure

    with _drawing, matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # A character that no installed font has is drawn as a box that names its script.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        figure = Figure(figsize=(6.4, 4.2), layout="constrained")
        draw(figure)
        if footer := "  ".join(filter(None, ["SIMULATED DATA" if simulated else "", caption])):
            figure.supxlabel(footer, x=0.01, ha="left", size=8, color=GREY, wrap=True)
        _fit_fonts(figure)
        figure.savefig(file := io.BytesIO(), format=format, dpi=PNG_DPI)
    return file.getvalue()


def save_figures(
    drawings: Mapping[str, Drawing], folder: Path, format: str, *, simulated: bool = False, caption: str = ""
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, draw in drawings.items():
        content = render_figure(draw, format, simulated=simulated, caption=caption)
        write_whole(folder / f"{name}.{format}", content)


def shorten(label: str, limit: int = 32) -> str:
    """A user's text on one line, short enough to leave room for the data."""
    text = "".join(letter if letter.isprintable() else " " for letter in label)
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _fit_fonts(figure: Figure) -> None:
    from matplotlib.text import Text

    for text in figure.findobj(Text):
        if others := {_font_with(letter) for letter in text.get_text() if not letter.isascii()} - {FONT}:
            text.set_fontfamily([FONT, *sorted(others), "sans-serif"])


@lru_cache(maxsize=4096)
def _font_with(letter: str) -> str:
    from matplotlib import font_manager

    upright = (
        font for font in font_manager.fontManager.ttflist if (font.style, font.weight) == ("normal", 400)
    )
    for font in sorted(upright, key=lambda font: (font.name != FONT, "Sans" not in font.name, font.name)):
        is_real = not font.name.startswith("Last Resort")
        if is_real and font_manager.get_font(font.fname).get_char_index(ord(letter)):
            return font.name
    return FONT
