"""Things about a walk that can be said in words and units, measured on one walker or a stack."""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w

X, Y, Z = range(3)
PHASES = 48
SWINGS = {
    "stride": (w.LEFT_ANKLE, X),
    "arm_swing": (w.LEFT_WRIST, X),
    "shoulder_sway": (w.LEFT_SHOULDER, Y),
    "hip_sway": (w.LEFT_HIP, Y),
    "bounce": (w.PELVIS, Z),
}


def travel(coefficients: Floats) -> Floats:
    """Each joint's distance from one extreme to the other, averaged over both sides, shape (..., 15, 3)."""
    extents = np.ptp(w.poses(coefficients, w.cycle(PHASES)), axis=-3)
    return np.asarray((extents + extents[..., w.OTHER_SIDE, :]) / 2)


def measure(coefficients: Floats) -> dict[str, Floats]:
    """Twelve measures, each of shape (...): in mm, but lean in degrees and cadence in steps a minute."""
    pose = w.terms(coefficients)[..., 0, :, :]
    swings = travel(coefficients)
    trunk = pose[..., w.CLAVICLES, :] - pose[..., w.PELVIS, :]

    def width(left: int) -> Floats:
        return np.asarray(pose[..., left, Y] - pose[..., w.OTHER_SIDE[left], Y])

    return {
        "height": pose[..., w.HEAD, Z],
        "shoulder_width": width(w.LEFT_SHOULDER),
        "hip_width": width(w.LEFT_HIP),
        "elbow_width": width(w.LEFT_ELBOW),
        "stance_width": width(w.LEFT_ANKLE),
        "lean": np.degrees(np.arctan2(trunk[..., X], trunk[..., Z])),
        "cadence": coefficients[..., -1] * 60 / np.pi,
        **{name: swings[..., joint, direction] for name, (joint, direction) in SWINGS.items()},
    }
