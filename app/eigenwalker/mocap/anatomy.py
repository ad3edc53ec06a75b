"""Brings markers and skeletons to one anatomy: the 15 joints of a walker.

The twelve limb joints are joint centres. Skeletons disagree most about the spine, so the pelvis and the
clavicles are placed on the line from between the hips to between the shoulders, the same way for everyone.
Every offset is a share of a length on the same body, so nothing here depends on the units.
"""

from collections.abc import Iterable

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait.vectors import dot, length, unit
from eigenwalker.gait.walker import JOINTS
from eigenwalker.mocap.names import SIDES, Landmarks, usual_names

Points = dict[str, Floats]
OUTWARD = {"left": 1, "right": -1}
# Where a user is told to look when a joint is missing.
MARKER_OF = {
    "hip": "asis", "knee": "knee_lateral", "ankle": "ankle_lateral",
    "shoulder": "acromion", "elbow": "elbow_lateral", "wrist": "wrist_markers",
}  # fmt: skip

# The hip centre from between the front iliac spines, as shares of the pelvis's depth and width.
HIP_BACK_PER_DEPTH, HIP_DOWN_PER_WIDTH, HIP_OUT_PER_WIDTH = 0.30, 0.345, 0.36
HIP_OUT_PER_TROCHANTER_WIDTH = 0.24
SHOULDER_DOWN_PER_WIDTH = 0.17
# From a lateral marker to the joint centre, as a share of the distance to the joint above.
INWARD = {"knee": ("hip", 0.145), "ankle": ("knee", 0.11), "elbow": ("shoulder", 0.13)}
# Along the trunk, from 0 between the hips to 1 between the shoulders.
PELVIS_LEVEL, CLAVICLES_LEVEL = 0.18, 1.05
# Rigs put the shoulder and the head where it suits an animator. These bounds on a skeleton's upper arm and
# neck, as shares of its leg, are beyond those of real bodies.
MIN_UPPER_ARM_PER_LEG, MAX_NECK_PER_LEG = 0.29, 0.27


def joints(landmarks: Landmarks) -> Floats:
    """The 15 joints, shape (frames, 15, 3), in the recording's axes and units, NaN where unknown.

    The head is NaN throughout where nothing was recorded of it.
    """
    has_markers = _has_markers(landmarks)
    kind = "own" if has_markers else "joints"
    found = {name: track for name in JOINTS if (track := landmarks.find(kind, name)) is not None}
    if has_markers:
        _add_from_markers(found, landmarks)
    _check_limbs(found, "markers" if has_markers else "joints")
    is_rig = not has_markers and "clavicles" not in found
    leg = sum(_typical(length(found["left_knee"] - found[f"left_{end}"])) for end in ("hip", "ankle"))
    if is_rig:
        for side in SIDES:
            _bound(found, f"{side}_shoulder", f"{side}_elbow", MIN_UPPER_ARM_PER_LEG * leg, np.inf, landmarks)
    hips, shoulders = _between(found, "hip"), _between(found, "shoulder")
    found.setdefault("pelvis", hips + PELVIS_LEVEL * (shoulders - hips))
    found.setdefault("clavicles", hips + CLAVICLES_LEVEL * (shoulders - hips))
    found.setdefault("head", np.full_like(hips, np.nan))
    if is_rig:
        _bound(found, "head", "clavicles", 0, MAX_NECK_PER_LEG * leg, landmarks)
    return np.stack([found[name] for name in JOINTS], axis=1)


def _has_markers(landmarks: Landmarks) -> bool:
    """A name like L_Knee may be a marker or a joint, so the other names decide."""

    def count(kind: str, keys: Iterable[str]) -> int:
        return sum(bool(landmarks.recipes(kind, f"{side}_{key}")) for side in SIDES for key in keys)

    n_markers = count("markers", [*MARKER_OF.values(), "trochanter"]) + count("centres", MARKER_OF)
    return bool(count("markers", ["asis"])) or n_markers > count("joints", MARKER_OF)


def _bound(
    found: Points, name: str, anchor: str, shortest: float, longest: float, landmarks: Landmarks
) -> None:
    """Moves a joint along its bone until the bone's length is within bounds."""
    bone = found[name] - found[anchor]
    recorded = _typical(length(bone))
    if recorded > 0 and (recorded < shortest or recorded > longest):
        found[name] = found[anchor] + bone * np.clip(recorded, shortest, longest) / recorded
        joint = name.rpartition("_")[2]
        landmarks.notes.append(f"The skeleton's {joint} was moved along its bone to human proportions.")


def _between(points: Points, key: str) -> Floats:
    return (points[f"left_{key}"] + points[f"right_{key}"]) / 2


def _across(points: Points, key: str) -> Floats:
    return points[f"left_{key}"] - points[f"right_{key}"]


def _has_both(points: Points, key: str) -> bool:
    return all(f"{side}_{key}" in points for side in SIDES)


def _n_seen(track: Floats) -> int:
    return int(np.isfinite(track[:, 0]).sum())


def _typical(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else np.nan


def _add_from_markers(found: Points, landmarks: Landmarks) -> None:
    markers = {
        key: track
        for key in usual_names()["markers"]
        if (track := landmarks.find("markers", key)) is not None
    }

    def add(name: str, track: Floats | None) -> None:
        track = landmarks.find("centres", name) if track is None else track
        if track is not None:
            found.setdefault(name, track)

    hips = _hips(markers)
    for side in SIDES:
        add(f"{side}_hip", hips.get(side))
    for side in SIDES:
        shoulder = markers.get(f"{side}_acromion")
        if shoulder is not None and _has_both(markers, "acromion") and _has_both(found, "hip"):
            down = unit(_between(found, "hip") - _between(markers, "acromion"))
            width = _typical(length(_across(markers, "acromion")))
            shoulder = shoulder + SHOULDER_DOWN_PER_WIDTH * width * down
        add(f"{side}_shoulder", shoulder)
        add(f"{side}_wrist", markers.get(f"{side}_wrist_markers"))
    for joint in INWARD:
        for side in SIDES:
            add(f"{side}_{joint}", _hinge(markers, found, side, joint, landmarks.min_share_seen))
    add("head", markers.get("head_markers"))


def _hips(markers: Points) -> Points:
    if _has_both(markers, "asis") and "sacrum" in markers:
        origin, across = _between(markers, "asis"), _across(markers, "asis")
        left, depth = unit(across), origin - markers["sacrum"]
        depth = depth - dot(depth, left)[:, None] * left
        up = np.cross(unit(depth), left)
        # In left-handed coordinates that product points at the feet.
        for key, sign in (("left_acromion", 1), ("left_knee_lateral", -1)):
            if key in markers:
                up *= sign * np.sign(_typical(dot(markers[key] - origin, up)))
                break
        width = _typical(length(across))
        back = HIP_BACK_PER_DEPTH * _typical(length(depth)) * unit(depth)
        centre = origin - back - HIP_DOWN_PER_WIDTH * width * up
        out = HIP_OUT_PER_WIDTH * width * left
    elif _has_both(markers, "trochanter"):
        centre = _between(markers, "trochanter")
        out = HIP_OUT_PER_TROCHANTER_WIDTH * _across(markers, "trochanter")
    else:
        return {}
    return {side: centre + sign * out for side, sign in OUTWARD.items()}


def _hinge(markers: Points, found: Points, side: str, joint: str, min_share_seen: float) -> Floats | None:
    """Between the lateral and the medial marker, or else a usual distance inward from the lateral one."""
    lateral, medial = (markers.get(f"{side}_{joint}_{place}") for place in ("lateral", "medial"))
    if lateral is None:
        return None
    if medial is not None and _n_seen(medial) >= max(0.9, min_share_seen) * _n_seen(lateral):
        return (lateral + medial) / 2
    above, share = INWARD[joint]
    girdle = "shoulder" if joint == "elbow" else "hip"
    if not (_has_both(found, girdle) and f"{side}_{above}" in found):
        return lateral
    distance = share * _typical(length(lateral - found[f"{side}_{above}"]))
    return lateral - OUTWARD[side] * distance * unit(_across(found, girdle))


def _check_limbs(found: Points, kind: str) -> None:
    missing = [(side, joint) for joint in MARKER_OF for side in SIDES if f"{side}_{joint}" not in found]
    if not missing:
        return
    side, joint = missing[0]
    recipes = usual_names()[kind][f"{side}_{MARKER_OF[joint] if kind == 'markers' else joint}"]
    # Each name is there with the side as a letter and as a word; skeletons mostly spell it out.
    spelt = [recipe for recipe in recipes[kind == "joints" :: 2] if all(recipe.values())]
    examples = ", ".join(" + ".join(recipe) for recipe in spelt[:3])
    also = " with a sacrum marker" if (kind, joint) == ("markers", "hip") else ""
    raise InvalidInputError(
        f"The recording has no {', '.join(f'{side} {joint}' for side, joint in missing)} (looked for "
        f"{examples} and others{also}); if they go by other names, list those in a mapping file.",
        field="mapping",
    )
