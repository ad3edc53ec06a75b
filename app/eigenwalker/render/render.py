"""A stimulus as a file, and the limits on one."""

import importlib.util
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from eigenwalker.errors import InvalidInputError, TooLargeError
from eigenwalker.gait.stimulus import Stimulus
from eigenwalker.i18n import _
from eigenwalker.render import coordinates
from eigenwalker.render.look import Look

FilmFormat = Literal["gif", "mp4", "png", "csv", "json", "c3d"]
FILM_FORMATS: tuple[FilmFormat, ...] = get_args(FilmFormat)
File = tuple[str, bytes]

PICTURE_FORMATS = ("gif", "mp4", "png")
# A GIF counts in hundredths of a second, and browsers slow down any frame shorter than two.
GIF_RATES = (1, 2, 4, 5, 10, 20, 25, 50)
MAX_C3D_POINTS = 255
MAX_C3D_FRAMES = 32_767
MAX_POSITIONS = 5_000_000
# A dot's pixels cost about this many times as much as the background's.
DOT_COST = 8


@dataclass(frozen=True, eq=False)
class Film:
    """One file to be made. Whatever cannot be made is refused here, before any work."""

    stimulus: Stimulus
    format: FilmFormat = "gif"
    look: Look = field(default_factory=Look)

    def __post_init__(self) -> None:
        if self.format not in FILM_FORMATS:
            message = f"There is no format {self.format!r}; choose from {', '.join(FILM_FORMATS)}."
            raise InvalidInputError(message, field="format")
        if self.positions > MAX_POSITIONS:
            raise TooLargeError(
                _(
                    "{frames} frames of {dots} dots are more than the {limit} positions that one file "
                    "may hold; lower duration, fps or mask.",
                    frames=self.frames,
                    dots=self.stimulus.n_points,
                    limit=MAX_POSITIONS,
                )
            )
        if self.format == "gif" and self.fps not in GIF_RATES:
            rates = ", ".join(map(str, GIF_RATES))
            message = _(
                "A GIF cannot keep time at {fps} fps; choose from {rates}, or use MP4.",
                fps=self.fps,
                rates=rates,
            )
            raise InvalidInputError(message, field="fps")
        if self.format == "c3d" and (self.stimulus.n_points > MAX_C3D_POINTS or self.frames > MAX_C3D_FRAMES):
            raise TooLargeError(
                _(
                    "A C3D file takes {most_dots} dots and {most_frames} frames, "
                    "not {dots} and {frames}; use CSV or JSON.",
                    most_dots=MAX_C3D_POINTS,
                    most_frames=MAX_C3D_FRAMES,
                    dots=self.stimulus.n_points,
                    frames=self.frames,
                )
            )
        if self.format == "mp4":
            self._check_mp4()

    def _check_mp4(self) -> None:
        if not has_mp4():
            message = "MP4 needs an extra package: pip install 'eigenwalker[video]'."
            raise InvalidInputError(message, field="format")
        for side in ("width", "height"):
            if (pixels := getattr(self.look.camera, side)) % 2:
                raise InvalidInputError(f"An MP4's {side} must be even, not {pixels}.", field=side)

    @property
    def fps(self) -> float:
        usual = 50 if self.format == "gif" else 60
        return usual if self.look.fps is None else self.look.fps

    @property
    def frames(self) -> int:
        return self.stimulus.length(self.fps, self.look.duration)[0]

    @property
    def positions(self) -> int:
        return self.frames * self.stimulus.n_points

    @property
    def pixels(self) -> int:
        """The work of drawing: every frame's pixels, and those of its dots and lines."""
        if self.format not in PICTURE_FORMATS:
            return 0
        frame = self.look.camera.width * self.look.camera.height * (2 if self.look.lines else 1)
        dot = DOT_COST * round(2 * self.look.dot_radius_px + 3) ** 2
        return self.frames * frame + self.positions * dot

    def content(self) -> bytes:
        """The file's bytes. PNG frames come as a zip."""
        files = self.files("frames")
        return zipped(files) if self.format == "png" else next(files)[1]

    def files(self, name: str) -> Iterator[File]:
        """`name.gif` and so on; PNG gives a folder of that name with one file a frame."""
        from eigenwalker.render import films

        motion = self.stimulus.motion(self.fps, self.look.duration)
        if self.format == "png":
            for frame, content in enumerate(films.pngs(motion, self.look)):
                yield f"{name}/{frame:05}.png", content
        else:
            writers = {
                "gif": films.gif,
                "mp4": films.mp4,
                "csv": coordinates.csv,
                "json": coordinates.json,
                "c3d": coordinates.c3d,
            }
            yield f"{name}.{self.format}", writers[self.format](motion, self.look)


def has_mp4() -> bool:
    return importlib.util.find_spec("av") is not None


def check_work(films: Sequence[Film], *, pixels: float, positions: float, frames: float) -> float:
    """Refuses films that together pass a limit. Returns the largest share of a limit that they take."""
    share = 0.0
    for what, limit in ((_("frames"), frames), (_("positions"), positions), (_("pixels"), pixels)):
        if (total := sum(getattr(film, what) for film in films)) > limit:
            raise TooLargeError(
                _(
                    "That is {total} {what} to draw, and the limit is {limit}; "
                    "lower the size, duration, fps, mask or number of stimuli.",
                    total=total,
                    what=what,
                    limit=round(limit),
                )
            )
        share = max(share, total / limit)
    return share


def zipped(files: Iterable[File]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as folder:
        for name, content in files:
            folder.writestr(name, content)
    return archive.getvalue()
