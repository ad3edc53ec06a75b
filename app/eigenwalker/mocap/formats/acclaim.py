"""Acclaim: an ASF file holds the skeleton, and an AMC file the angles of its bones in each frame."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.mocap.formats.kinematics import IDENTITY, Rotations, applied, composed, turned
from eigenwalker.mocap.formats.text import read_text, split_lines
from eigenwalker.mocap.recording import Options, Recording, check_size
from eigenwalker.mocap.units import MM_PER_UNIT

USUAL_RATE_HZ = 120.0
MAX_SKELETON_BYTES = 1_000_000
XYZ = {"x": 0, "y": 1, "z": 2}
Fields = dict[str, list[str]]


@dataclass(frozen=True)
class Bone:
    vector: Floats
    axes: Rotations
    channels: list[str]


@dataclass(frozen=True)
class Skeleton:
    bones: dict[str, Bone]
    children: Fields
    mm_per_unit: float
    radians_per_unit: float


def read(path: Path, options: Options) -> Recording:
    """As in BVH, a bone's name stands for the point where it starts, and `name_end` for a free end."""
    asf = options.asf or _skeleton_beside(path)
    try:
        skeleton = _skeleton(read_text(asf, MAX_SKELETON_BYTES).lower())
    except (KeyError, IndexError, ValueError) as error:
        raise InvalidInputError(f"The skeleton {asf.name} is truncated or not ASF.", field="asf") from error
    text = read_text(path).lower()
    values = _motion(text, skeleton)
    points = _positions(skeleton, values, 1 if ":radians" in text else skeleton.radians_per_unit)
    stated = re.search(r":samples-per-second +([\d.]+)", text)
    rate = options.rate_hz or (stated and float(stated[1]))
    notes = () if rate else (f"AMC gives no frame rate; the usual {USUAL_RATE_HZ:g} Hz was assumed.",)
    stack = np.stack(np.broadcast_arrays(*points.values())).transpose(2, 0, 1)
    return Recording(tuple(points), stack, rate or USUAL_RATE_HZ, skeleton.mm_per_unit, notes)


def _skeleton_beside(path: Path) -> Path:
    """The ASF whose name begins the AMC's name (07.asf for 07_01.amc), or the only one in the folder."""
    found = [file for file in path.parent.iterdir() if file.suffix.lower() == ".asf"]
    named = [f for f in found if re.match(rf"{re.escape(f.stem)}(?![^\W_])", path.stem, re.IGNORECASE)]
    if named:
        return max(named, key=lambda file: len(file.stem))
    # A numbered skeleton that does not match is another person's.
    if len(found) == 1 and not found[0].stem.isdigit():
        return found[0]
    raise InvalidInputError(
        f"No ASF skeleton for {path.name} lies beside it: name the ASF file.", field="asf"
    )


def _fields(text: str) -> Fields:
    return {words[0]: words[1:] for line in text.splitlines() if (words := line.split())}


def _skeleton(text: str) -> Skeleton:
    parts = re.split(r"^[ \t]*:(\w+)", re.sub(r"#.*", "", text), flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    units, root = _fields(sections.get("units", "")), _fields(sections["root"])
    radians_per_unit = 1 if units.get("angle", ["deg"])[0].startswith("rad") else np.pi / 180

    def axes(angles: list[str], order: str) -> Rotations:
        radians = np.array(angles, dtype=float)[:, None] * radians_per_unit
        return turned(IDENTITY, [(XYZ[axis], radians[XYZ[axis]]) for axis in reversed(order)])

    bones = {"root": Bone(np.zeros((3, 1)), axes(root["orientation"], root["axis"][0]), root["order"])}
    blocks = re.split(r"\bbegin\b", sections["bonedata"])[1:]
    check_size(1, len(blocks))
    for bone in map(_fields, blocks):
        vector = np.array(bone["direction"], dtype=float).reshape(3, 1) * float(bone["length"][0])
        bones[bone["name"][0]] = Bone(vector, axes(bone["axis"][:3], bone["axis"][3]), bone.get("dof", []))
    children: Fields = {}
    for parent, *names in filter(None, map(str.split, sections["hierarchy"].splitlines())):
        children.setdefault(parent, []).extend(names)
    if sorted(name for names in children.values() for name in names) != sorted(bones.keys() - {"root"}):
        raise ValueError("Each bone needs one parent.")
    # Lengths are inches times the `length` unit.
    return Skeleton(bones, children, MM_PER_UNIT["in"] / float(units.get("length", [1])[0]), radians_per_unit)


def _motion(text: str, skeleton: Skeleton) -> dict[str, Floats]:
    """Each bone's channel values, shape (channels, frames)."""
    lines: Fields = {}
    n_frames = 0
    for line in split_lines(text):
        name, *numbers = line.split(None, 1)
        if not numbers:
            n_frames += name.isdigit()
        elif name[0] not in "#:":
            lines.setdefault(name, []).append(numbers[0])
    if not n_frames or "root" not in lines:
        raise InvalidInputError("This is not an AMC file: it has no numbered frames with a root.")
    check_size(n_frames, len(skeleton.bones))
    values = {}
    for name, rows in lines.items():
        if name not in skeleton.bones:
            raise InvalidInputError(f"The ASF skeleton has no bone {name[:40]!r} of this AMC.", field="asf")
        if len(rows) != n_frames or len(rows[-1].split()) < len(rows[0].split()):
            raise InvalidInputError(f"The file is truncated: not all {n_frames:,} frames hold {name!r}.")
        values[name] = np.loadtxt(rows, ndmin=2, comments=None).T
        if len(values[name]) != len(skeleton.bones[name].channels):
            raise InvalidInputError(f"The ASF and AMC files give {name!r} different channels.", field="asf")
    return values


def _positions(skeleton: Skeleton, values: dict[str, Floats], radians_per_unit: float) -> dict[str, Floats]:
    points = {}
    pending = [("root", np.zeros((3, 1)), IDENTITY)]
    while pending:
        name, start, rotation = pending.pop()
        bone = skeleton.bones[name]
        channels = dict(zip(bone.channels, values.get(name, ()), strict=False))
        for axis, index in XYZ.items():
            if f"t{axis}" in channels:
                start = start + applied(rotation, np.eye(3)[:, [index]] * channels[f"t{axis}"])
        # Angles turn about the bone's own fixed axes, in the order listed.
        turns = [(XYZ[c[1]], v * radians_per_unit) for c, v in channels.items() if c in ("rx", "ry", "rz")]
        rotation = composed(turned(composed(rotation, bone.axes), reversed(turns)), bone.axes.swapaxes(0, 1))
        points[name], end = start, start + applied(rotation, bone.vector)
        if children := skeleton.children.get(name):
            pending += [(child, end, rotation) for child in children]
        else:
            points[f"{name}_end"] = end
    return points
