"""Biovision Hierarchy: a tree of joints, then one line of channel values a frame."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.mocap.formats.kinematics import IDENTITY, Rotations, applied, composed, turned
from eigenwalker.mocap.formats.text import read_text, split_lines
from eigenwalker.mocap.recording import Options, Recording, check_complete, check_size

MOTION = re.compile(
    r"\bMOTION\s{1,99}Frames ?:\s{0,99}(\d{1,12})\s{1,99}Frame ?Time ?:\s{0,99}(\S+)", re.IGNORECASE
)
MAX_HIERARCHY_CHARACTERS = 1_000_000
FRAMES_AT_ONCE = 1024
STATEMENT = re.compile(r"[{}]|[^\s{}][^\r\n{}]*")
CHANNELS = ("xposition", "yposition", "zposition", "xrotation", "yrotation", "zrotation")
# Bones that only the CMU database's skeleton has. Its unit is an inch divided by 0.45.
CMU_BONES = {"LHipJoint", "RHipJoint", "LowerBack", "LThumb"}
CMU_UNIT_MM = 25.4 / 0.45
CMU_HIP_OFFSET = (1.5, 4.5)


@dataclass
class Joint:
    name: str
    parent: int | None
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    columns: dict[int, int] = field(default_factory=dict)  # Index in CHANNELS to column, in the file's order.


def read(path: Path, options: Options) -> Recording:
    text = read_text(path)
    if "HIERARCHY" not in text[:1000].upper():
        raise InvalidInputError("This is not a BVH file: it does not begin with HIERARCHY.")
    motion = MOTION.search(text, 0, MAX_HIERARCHY_CHARACTERS)
    if motion is None:
        raise InvalidInputError("The file is truncated: it has no MOTION section with Frames and Frame Time.")
    joints = _hierarchy(text[: motion.start()])
    n_channels = sum(len(joint.columns) for joint in joints)
    values = _frames(text[motion.end() :], int(motion[1]), n_channels, len(joints))
    frame_time = float(motion[2].replace(",", "."))
    names = tuple(joint.name for joint in joints)
    points, rate = _positions(joints, values), 1 / frame_time if frame_time else None
    if options.units is None and _is_cmu(joints):
        note = f"BVH names no units; this is the CMU skeleton, so its unit of {CMU_UNIT_MM:.3f} mm was used."
        return Recording(names, points, rate, CMU_UNIT_MM, (note,))
    return Recording(names, points, rate)


def _is_cmu(joints: list[Joint]) -> bool:
    """The names alone would also match a copy that was converted to other units."""
    offsets = {joint.name: joint.offset for joint in joints}
    hip = np.linalg.norm(offsets.get("LeftUpLeg", 0))
    return offsets.keys() >= CMU_BONES and bool(CMU_HIP_OFFSET[0] < hip < CMU_HIP_OFFSET[1])


def _hierarchy(text: str) -> list[Joint]:
    joints: list[Joint] = []
    open_joints: list[int] = []
    n_columns = 0
    for statement in STATEMENT.findall(text):
        keyword, *words = statement.split()
        parent = open_joints[-1] if open_joints else None
        match keyword.upper():
            case "ROOT" | "JOINT":
                joints.append(Joint(" ".join(words), parent))
            case "END" if parent is not None:
                joints.append(Joint(f"{joints[parent].name}_end", parent))
            case "{" if joints:
                open_joints.append(len(joints) - 1)
            case "}" if open_joints:
                open_joints.pop()
            case "OFFSET" if parent is not None:
                if len(words) != 3:
                    raise InvalidInputError(f"The line {statement[:80]!r} does not have three numbers.")
                joints[parent].offset = np.array([float(word.replace(",", ".")) for word in words])
            case "CHANNELS" if parent is not None:
                channels = [word.lower() for word in words[1:]]
                if joints[parent].columns or len(set(channels) & set(CHANNELS)) < len(channels):
                    raise InvalidInputError(f"The line {statement[:80]!r} has unknown or repeated channels.")
                joints[parent].columns = {CHANNELS.index(c): n_columns + i for i, c in enumerate(channels)}
                n_columns += len(channels)
    if open_joints or not n_columns:
        raise InvalidInputError("The file's HIERARCHY is damaged: a brace or the CHANNELS are missing.")
    return joints


def _frames(text: str, n_announced: int, n_channels: int, n_joints: int) -> Floats:
    """Channel values, shape (channels, frames)."""
    lines = split_lines(text.replace(",", "."))
    check_size(max(len(lines), n_announced), n_joints)
    cut_short = len(lines) > 1 and len(lines[-1].split()) < len(lines[0].split())
    check_complete(len(lines) - cut_short, max(n_announced, 1))
    values = np.loadtxt(lines, ndmin=2, comments=None)
    if values.shape[1] != n_channels:
        raise InvalidInputError(
            f"The HIERARCHY has {n_channels} channels, but each frame has {values.shape[1]} numbers."
        )
    return np.ascontiguousarray(values.T)


def _positions(joints: list[Joint], values: Floats) -> Floats:
    positions = np.empty((len(joints), 3, values.shape[1]))
    for index, joint in enumerate(joints):
        positions[index] = joint.offset[:, None]
        # Position channels take the place of the offset, unless the program left them at zero.
        moved = {channel: column for channel, column in joint.columns.items() if channel < 3}
        if moved and (shift := values[list(moved.values())]).any():
            positions[index, list(moved)] = shift
    for start in range(0, values.shape[1], FRAMES_AT_ONCE):
        frames = slice(start, start + FRAMES_AT_ONCE)
        rotations, points = _own_rotations(joints, values[:, frames]), positions[..., frames]
        for index, joint in enumerate(joints):
            if joint.parent is not None:
                points[index] = points[joint.parent] + applied(rotations[joint.parent], points[index])
                if index in rotations:
                    rotations[index] = composed(rotations[joint.parent], rotations[index])
    return positions.transpose(2, 0, 1)


def _own_rotations(joints: list[Joint], values: Floats) -> dict[int, Rotations]:
    """The turn of each joint that has children. Those with one order of axes are computed together."""
    by_order: dict[tuple[int, ...], list[int]] = {}
    for index in {joint.parent for joint in joints if joint.parent is not None}:
        by_order.setdefault(tuple(c for c in joints[index].columns if c >= 3), []).append(index)
    rotations: dict[int, Rotations] = {}
    for order, indices in by_order.items():
        degrees = [(c - 3, values[[joints[index].columns[c] for index in indices]].ravel()) for c in order]
        together = turned(IDENTITY, [(axis, angles * (np.pi / 180)) for axis, angles in degrees])
        each = np.broadcast_to(together, (3, 3, len(indices) * values.shape[1])).reshape(
            3, 3, len(indices), -1
        )
        rotations.update(zip(indices, each.transpose(2, 0, 1, 3), strict=True))
    return rotations
