"""An axis as pictures to pass on: a link's preview, and a GIF with a caption.

A server has no fonts for most scripts, so users' words are never drawn here: the browser draws the caption.
"""

import io
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.projection import Camera
from eigenwalker.gait.reach import Range
from eigenwalker.gait.stimulus import Stimulus
from eigenwalker.gait.walker import terms
from eigenwalker.render.films import gif_of
from eigenwalker.render.look import Look
from eigenwalker.render.raster import WHITE, Picture, pictures

LOW_COLOUR, HIGH_COLOUR = (124, 199, 255), (255, 200, 87)
PREVIEW_WIDTH, PREVIEW_HEIGHT, PREVIEW_WALKERS = 1200, 630, 5
# The GIF from top to bottom. The browser draws the title and the labels, one above the other.
CAPTION = {"width": 480, "title": 84, "labels": 64}
STAGE_HEIGHT, TRACK_HEIGHT, TRACK_MARGIN, THUMB_RADIUS = 440, 32, 28, 10
# Smooth enough, and a messenger takes a small file more readily.
GIF_FPS = 25
GREYS = 32
FILLED = 0.82


def _colours(count: int) -> Floats:
    return np.linspace(LOW_COLOUR, HIGH_COLOUR, count)


def _field(walkers: list[Floats]) -> float:
    """A card is no stimulus, so its tallest walker may fill it."""
    return float(terms(np.array(walkers))[:, 0, :, 2].max()) / FILLED


def _draw_track(card: Image.Image, left: int, right: int, y: int, average: float) -> None:
    """The slider's track, with a mark at the share of it where the average walker is."""
    card.paste(Image.fromarray(np.tile(_colours(right - left).astype(np.uint8), (6, 1, 1))), (left, y - 3))
    x = left + average * (right - left)
    ImageDraw.Draw(card).line([x, y - 9, x, y + 9], "white", 2)


def preview(mean: Floats, step: Floats, ends: Range, stamp: str = "") -> bytes:
    """A PNG of walkers in mid-stride, from the low end to the high one. `stamp` is in Latin letters."""
    low, high = ends
    walkers = [mean + alpha * step for alpha in np.linspace(low, high, PREVIEW_WALKERS)]
    camera = Camera(view=45, width=340, height=560, field_mm=_field(walkers))
    margin = camera.width // 2
    spacing = (PREVIEW_WIDTH - 2 * margin) // (PREVIEW_WALKERS - 1)
    card = Image.new("RGB", (PREVIEW_WIDTH, PREVIEW_HEIGHT))
    for place, (walker, colour) in enumerate(zip(walkers, _colours(PREVIEW_WALKERS), strict=True)):
        motion = Stimulus(walker, phase=0.25).motion(fps=1, duration=1)
        figure = Image.fromarray(next(pictures(motion, Look(camera, dot_size=56, lines=True))))
        card.paste(tuple(map(round, colour)), (margin + spacing * place - camera.width // 2, 0), figure)
    _draw_track(card, margin, PREVIEW_WIDTH - margin, 575, low / (low - high))
    ImageDraw.Draw(card).text((24, 20), stamp, HIGH_COLOUR, font_size=30)
    file = io.BytesIO()
    card.save(file, "PNG", compress_level=3)
    return file.getvalue()


def read_caption(png: bytes) -> Image.Image:
    size = CAPTION["width"], CAPTION["title"] + CAPTION["labels"]
    try:
        caption = Image.open(io.BytesIO(png), formats=["PNG"])
        if caption.size == size:
            return caption.convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        pass
    raise InvalidInputError(f"The caption must be a PNG of {size[0]} × {size[1]} pixels.", field="caption")


def captioned_gif(
    mean: Floats, step: Floats, ends: Range, view: float, lines: bool, caption: Image.Image
) -> bytes:
    """A sweep from end to end above a moving slider, between the caption's title and its labels."""
    width, top = CAPTION["width"], CAPTION["title"]
    floor = top + STAGE_HEIGHT
    left, right, y = TRACK_MARGIN, width - TRACK_MARGIN, floor + TRACK_HEIGHT // 2
    card = Image.new("RGB", (width, floor + TRACK_HEIGHT + CAPTION["labels"]))
    card.paste(caption.crop((0, 0, width, top)))
    card.paste(caption.crop((0, top, width, caption.height)), (0, floor + TRACK_HEIGHT))
    _draw_track(card, left, right, y, ends[0] / (ends[0] - ends[1]))
    # The palette begins with the walker's greys, and the card's colours follow.
    still = card.quantize(256 - GREYS, Image.Quantize.MAXCOVERAGE)
    greys = np.linspace(0, WHITE, GREYS).round().astype(np.uint8).repeat(3)
    backdrop = np.asarray(still) + np.uint8(GREYS)
    first, last = (mean + alpha * step for alpha in ends)
    motion = Stimulus(first, last).motion(GIF_FPS)
    look = Look(Camera(view, 0, width, STAGE_HEIGHT, _field([first, last])), lines=lines)

    def frames() -> Iterator[Picture]:
        places = right - (right - left) * np.abs(np.linspace(-1, 1, len(motion.positions), endpoint=False))
        for x, walker in zip(places, pictures(motion, look), strict=True):
            frame = Image.fromarray(backdrop.copy())
            frame.paste(Image.fromarray(walker // (256 // GREYS)), (0, top))
            ImageDraw.Draw(frame).circle((x, y), THUMB_RADIUS, GREYS - 1)
            yield np.asarray(frame)

    return gif_of(frames(), GIF_FPS, loops=True, palette=greys.tobytes() + bytes(still.getpalette() or []))
