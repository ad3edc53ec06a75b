"""How a trial looks, in degrees of visual angle and seconds. The page draws from these figures."""

from dataclasses import asdict, dataclass

from eigenwalker.errors import check_range

FROM_THE_PAPER = {
    "duration_s": 1.0,
    "patch_sd_deg": 0.84,
    "patch_contrast": 0.5,
    "surround_deg": 39.0,
    "surround_contrast": 0.1,
    "surround_coherence": 0.75,
    "surround_shift_deg_s": 6.7,
    "surround_turn_deg_s": 240.0,
    "crowd_size": 8,
}


@dataclass(frozen=True)
class Layout:
    """What the paper's text leaves open: the width of the gap in the noise, and the ring of the crowd."""

    surround_gap_deg: float = 14.0
    crowd_radius_deg: float = 14.5
    crowd_dot_deg: float = 0.4

    def __post_init__(self) -> None:
        check_range("surround_gap_deg", self.surround_gap_deg, 12, 30)
        check_range("crowd_radius_deg", self.crowd_radius_deg, 10, 20)
        check_range("crowd_dot_deg", self.crowd_dot_deg, 0.1, 1)

    def display(self) -> dict[str, float]:
        return FROM_THE_PAPER | asdict(self)
