"""GIF, MP4 and PNG. Each encodes a frame as soon as it is drawn, so memory does not grow with length."""

import io
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np
from PIL import GifImagePlugin, Image

from eigenwalker.gait.stimulus import Motion
from eigenwalker.render.look import Look
from eigenwalker.render.raster import Picture, pictures

GIF_TRAILER = b";"
KEEP_FRAME = 1
# Each frame that the encoder looks ahead to, or gives to another thread, takes 40 MB at the largest size.
H264 = {"crf": "16", "preset": "veryfast", "tune": "zerolatency", "threads": "1"}


def gif(motion: Motion, look: Look) -> bytes:
    return gif_of(pictures(motion, look), motion.fps, loops=motion.loops)


def gif_of(frames: Iterable[Picture], fps: float, *, loops: bool, palette: bytes | None = None) -> bytes:
    """Of greys, or of places in an RGB `palette`. What is no loop plays once, or it would jump."""
    delay_ms = round(1000 / fps)
    parts: list[bytes] = []
    before: Picture | None = None
    for picture in frames:
        if before is None:
            screen = Image.new("L", picture.shape[::-1])
            if palette:
                screen.putpalette(palette)
            parts, _ = GifImagePlugin.getheader(
                screen, info={"duration": delay_ms, "loop": 0 if loops else None}
            )
        top, bottom, left, right = _changed(before, picture)
        patch = Image.fromarray(picture[top:bottom, left:right])
        parts += GifImagePlugin.getdata(patch, (left, top), duration=delay_ms, disposal=KEEP_FRAME)
        before = picture
    return b"".join([*parts, GIF_TRAILER])


def _changed(before: Picture | None, after: Picture) -> tuple[int, int, int, int]:
    """Top, bottom, left and right of what differs; one pixel if nothing does."""
    if before is None:
        return 0, after.shape[0], 0, after.shape[1]
    differs = before != after
    rows, columns = (np.flatnonzero(differs.any(axis=axis)).tolist() or [0] for axis in (1, 0))
    return rows[0], rows[-1] + 1, columns[0], columns[-1] + 1


def mp4(motion: Motion, look: Look) -> bytes:
    """H.264 in the pixel format that browsers and PsychoPy play."""
    import av

    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        rate = Fraction(motion.fps).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, options=H264)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = look.camera.width, look.camera.height, "yuv420p"
        # Video's greys run from 16 to 235, above two planes that say "no colour".
        levels = np.linspace(16, 235, 256).round().astype(np.uint8).tobytes()
        planes = np.full((stream.height * 3 // 2, stream.width), 128, np.uint8)
        for picture in pictures(motion, look):
            planes[: stream.height].reshape(-1)[:] = np.frombuffer(
                picture.tobytes().translate(levels), np.uint8
            )
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes.copy(), format="yuv420p")))
        container.mux(stream.encode())
    return file.getvalue()


def pngs(motion: Motion, look: Look) -> Iterator[bytes]:
    for picture in pictures(motion, look):
        file = io.BytesIO()
        Image.fromarray(picture).save(file, "PNG", compress_level=3)
        yield file.getvalue()
