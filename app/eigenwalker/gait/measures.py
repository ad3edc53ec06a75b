"""Things about a walk that can be said in words and units, measured on one walker or a stack."""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w

X, Y, Z = range(3)


def measure(coefficients: Floats) -> dict[str, Floats]:
    """Twelve measures, each of shape (...): millimetres, but lean in degrees and cadence in steps a minute.

    Swing, sway, bounce and stride are distances from one extreme to the other, averaged over both sides.
    """
    pose = w.terms(coefficients)[..., 0, :, :]
    travel = np.ptp(w.poses(coefficients, w.cycle(48)), axis=-3)
    trunk = pose[..., w.CLAVICLES, :] - pose[..., w.PELVIS, :]

    def width(left: int) -> Floats:
        return np.asarray(pose[..., left, Y] - pose[..., w.OTHER_SIDE[left], Y])

    def excursion(joint: int, direction: int) -> Floats:
        return np.asarray(travel[..., [joint, w.OTHER_SIDE[joint]], direction].mean(axis=-1))

    return {
        "height": pose[..., w.HEAD, Z],
        "shoulder_width": width(w.LEFT_SHOULDER),
        "hip_width": width(w.LEFT_HIP),
        "elbow_width": width(w.LEFT_ELBOW),
        "stance_width": width(w.LEFT_ANKLE),
        "lean": np.degrees(np.arctan2(trunk[..., X], trunk[..., Z])),
        "cadence": coefficients[..., -1] * 60 / np.pi,
        "stride": excursion(w.LEFT_ANKLE, X),
        "arm_swing": excursion(w.LEFT_WRIST, X),
        "shoulder_sway": excursion(w.LEFT_SHOULDER, Y),
        "hip_sway": excursion(w.LEFT_HIP, Y),
        "bounce": excursion(w.PELVIS, Z),
    }
