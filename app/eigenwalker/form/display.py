"""How a trial looks, in degrees of visual angle and seconds. The page draws from these figures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Display:
    duration_s: float = 1.0
    patch_sd_deg: float = 0.84
    patch_contrast: float = 0.5
    surround_deg: float = 39.0
    surround_contrast: float = 0.1
    surround_coherence: float = 0.75
    surround_shift_deg_s: float = 6.7
    surround_turn_deg_s: float = 240.0
    crowd_size: int = 8
    # The paper's text does not give the rest.
    surround_gap_deg: float = 14.0
    surround_grain_deg: float = 6.7 / 60
    crowd_radius_deg: float = 14.5
    crowd_dot_deg: float = 0.4
