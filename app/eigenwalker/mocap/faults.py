"""Faults of labelling and tracking that would otherwise be averaged into a walker."""

import numpy as np

from eigenwalker.arrays import Bools, Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w
from eigenwalker.gait.vectors import dot, length
from eigenwalker.mocap.gaps import bridged, whole_frames

# Each pair of joints with the pair that it hangs from.
CHAIN = (("hip", "shoulder"), ("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))
MAX_STRETCH_PER_LEG = 0.12
MAX_SPIKE_PER_LEG, MAX_ACCELERATION_MM_S2 = 0.08, 30_000


def _pair(name: str) -> list[int]:
    return [w.JOINTS.index(f"{side}_{name}") for side in ("left", "right")]


def check_sides(frames: Floats) -> None:
    """Refuses joints, shape (frames, 15, 3), that lie nearer to the other side's limb than to their own."""
    whole = frames[whole_frames(frames)]
    for upper, lower in CHAIN:
        above, below = whole[:, _pair(upper)], whole[:, _pair(lower)]
        own, crossed = length(below - above), length(below[:, ::-1] - above)
        # Folded arms cross too, but keep the length of their forearms.
        folded = lower == "wrist" and own.std(axis=0).sum() < crossed.std(axis=0).sum()
        if np.median(dot(own, own) - dot(crossed, crossed)) > 0 and not folded:
            raise InvalidInputError(
                f"Left and right are swapped between the {upper}s and the {lower}s: correct the labels, or "
                "exchange them in a mapping file.",
                field="mapping",
            )


def without_glitches(frames: Floats, rate_hz: float, leg_mm: float) -> tuple[Floats, list[str]]:
    """Joints of shape (frames, 15, 3) in millimetres, with impossible positions as gaps, and notes."""
    wrong = _spikes(frames, rate_hz, leg_mm) | _stretched(frames, leg_mm)
    if not wrong.any():
        return frames, []
    seen = np.isfinite(frames[..., 0]) & ~wrong
    tracks = [bridged(frames[:, joint], seen[:, joint], rate_hz)[0] for joint in range(len(w.JOINTS))]
    return np.stack(tracks, axis=1), ["Where a joint jumps or leaves its bone, it was treated as missing."]


def _spikes(frames: Floats, rate_hz: float, leg_mm: float) -> Bools:
    """Where a joint leaps away for one frame and comes back: shape (frames, 15)."""
    steps = np.diff(frames, axis=0)
    far = length(steps) > MAX_SPIKE_PER_LEG * leg_mm + MAX_ACCELERATION_MM_S2 / rate_hz**2
    return np.pad(far[:-1] & far[1:] & (dot(steps[:-1], steps[1:]) < 0), ((1, 1), (0, 0)))


def _stretched(frames: Floats, leg_mm: float) -> Bools:
    """Both ends of each bone while it is far from its usual length: shape (frames, 15)."""
    wrong = np.zeros(frames.shape[:2], bool)
    whole = whole_frames(frames)
    for first, second in w.BONES:
        lengths = length(frames[:, first] - frames[:, second])
        off = np.abs(lengths - np.median(lengths[whole])) > MAX_STRETCH_PER_LEG * leg_mm
        wrong[:, [first, second]] |= off[:, None]
    return wrong
