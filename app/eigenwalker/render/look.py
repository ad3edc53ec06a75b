"""How a stimulus is filmed."""

from dataclasses import dataclass, field

from eigenwalker.errors import check_range
from eigenwalker.gait.projection import Camera


@dataclass(frozen=True)
class Look:
    """`dot_size` is a diameter in millimetres. Without a `duration` in seconds, the film loops."""

    camera: Camera = field(default_factory=Camera)
    dot_size: float = 40
    lines: bool = False
    fps: float | None = None
    """50 for a GIF and otherwise 60, unless given."""
    duration: float | None = None

    def __post_init__(self) -> None:
        check_range("dot_size", self.dot_size, 5, 150)

    @property
    def dot_radius_px(self) -> float:
        return self.dot_size * self.camera.pixels_per_mm / 2
