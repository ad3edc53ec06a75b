"""Classification images as pictures: one painter for the dashboard, the figure and the animation."""

import io
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Floats
from eigenwalker.form.figures import Figure
from eigenwalker.form.images import UNCORRECTED_Z
from eigenwalker.form.results import Image, Results

Threshold = Literal["uncorrected", "corrected"]
Pixels = NDArray[np.uint8]

SIZE = 264
FIELD_DEG = 11
BRUSH_DEG = 0.13
MAX_Z = 6
RAMP = {
    -MAX_Z: (45, 85, 235),
    -UNCORRECTED_Z: (140, 215, 255),
    UNCORRECTED_Z: (255, 210, 100),
    MAX_Z: (230, 45, 35),
}
WITHIN_CHANCE = (125, 130, 140)
# GIF counts hundredths of a second; this is about a fifth of the true speed.
GIF_FRAME_MS = 80
CAPTION_PX = 28


def level(image: Image, threshold: Threshold) -> float:
    return image.corrected_z if threshold == "corrected" else UNCORRECTED_Z


def colours(z: Floats, least: float) -> Floats:
    """Red, green and blue from 0 to 255 on a last axis; grey where |z| is under `least`."""
    ramp = np.stack(
        [np.interp(z, list(RAMP), channel) for channel in np.array(list(RAMP.values())).T], axis=-1
    )
    return np.where(np.abs(z)[..., None] < least, WITHIN_CHANCE, ramp)


def paint(figure: Figure, image: Image, threshold: Threshold) -> Pixels:
    """RGBA, shape (postures, 264, 264, 4): the limbs, each pixel in the colour of the sites near it."""
    centres = ((np.arange(SIZE) + 0.5) / SIZE - 0.5) * FIELD_DEG
    pictures = np.zeros((figure.n_postures, SIZE, SIZE, 4), dtype=np.uint8)
    for picture, sites, z in zip(pictures, figure.sites, image.z, strict=True):
        across, down = np.exp(-0.5 * ((centres[:, None] - (sites * [1, -1]).T[:, None]) / BRUSH_DEG) ** 2)
        cover = down @ across.T
        inked = cover > 0.2
        picture[inked, :3] = colours(((down * z) @ across.T)[inked] / cover[inked], level(image, threshold))
        picture[..., 3] = np.interp(cover, [0.2, 0.4], [0, 255])
    return pictures


def film_strip(figure: Figure, image: Image, threshold: Threshold) -> bytes:
    """A WebP picture of the postures, one below the other."""
    import PIL.Image

    strip = PIL.Image.fromarray(np.concatenate(paint(figure, image, threshold)))
    strip.save(file := io.BytesIO(), "webp", quality=90, method=0)
    return file.getvalue()


def animation(results: Results, threshold: Threshold, *, simulated: bool) -> bytes:
    """A looping GIF with a row for each figure, people beside the model."""
    import PIL.Image
    import PIL.ImageDraw

    groups = [(group.figure, group.images.by_source) for group in results.groups if group.images]
    size = SIZE * max(len(images) for _, images in groups), (SIZE + CAPTION_PX) * len(groups) + CAPTION_PX
    frames = [PIL.Image.new("RGB", size, "white") for _ in range(max(f.n_postures for f, _ in groups))]
    for row, (figure, images) in enumerate(groups):
        for column, (source, image) in enumerate(images.items()):
            left, top = column * SIZE, row * (SIZE + CAPTION_PX)
            caption = f"{source.capitalize()}, |z| > {level(image, threshold):.2f}"
            pictures = [PIL.Image.fromarray(picture) for picture in paint(figure, image, threshold)]
            for number, frame in enumerate(frames):
                picture = pictures[number % len(pictures)]
                frame.paste(picture, (left, top + CAPTION_PX), picture)
                PIL.ImageDraw.Draw(frame).text((left + 8, top + 6), caption, "black", font_size=15)
    footer = "SIMULATED DATA" if simulated else "Warm: position. Blue: orientation."
    for frame in frames:
        PIL.ImageDraw.Draw(frame).text((8, size[1] - CAPTION_PX + 6), footer, "black", font_size=15)
    frames[0].save(file := io.BytesIO(), "gif", append_images=frames[1:], duration=GIF_FRAME_MS, loop=0)
    return file.getvalue()
