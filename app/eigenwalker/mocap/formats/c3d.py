"""C3D: a header, a section of parameters, then the points and analog samples of each frame.

The c3d package decodes frame by frame, and refuses files over faults in parts that do not matter here, such
as a repeated parameter or a rounded analog rate. So this reads the few fields needed, and the tests compare
it with that package.
"""

import math
import re
import struct
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.mocap.recording import Options, Recording, check_complete, check_size, without_zeros
from eigenwalker.mocap.units import named_unit
from eigenwalker.spreadsheet import read_file

BLOCK = 512
MAGIC = 0x50
INTEL, DEC, MIPS = 84, 85, 86
HEADER_FRAMES = 2**16
MIN_MARKERS = 12
ROTATION_BYTES = 17 * 4  # A 4 × 4 matrix, column by column, and its reliability.
# Vicon stores its models' angles, forces and so on as if they were points, and lists them here.
DERIVED_KINDS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")


@dataclass(frozen=True)
class Parameter:
    width: int
    content: bytes


@dataclass(frozen=True)
class Processor:
    """The kind of computer that wrote the file, which sets the byte order and the form of floats."""

    code: int

    @property
    def order(self) -> str:
        return ">" if self.code == MIPS else "<"

    def floats(self, raw: NDArray[np.uint8]) -> Floats:
        """Bytes along the last axis, four to a number."""
        if self.code != DEC:
            return raw.view(f"{self.order}f4").astype(np.float64)
        words = raw.view("<u4")
        return np.asarray((words << 16 | words >> 16).view("<f4"), np.float64) / 4

    def number(self, content: bytes) -> float:
        if len(content) == 2:
            return float(struct.unpack(f"{self.order}H", content)[0])
        return float(self.floats(np.frombuffer(content, np.uint8, 4))[0])


def read(path: Path, options: Options) -> Recording:
    content = read_file(path)
    if len(content) < 2 or content[1] != MAGIC or not content[0]:
        raise InvalidInputError("This is not a C3D file: it does not begin as one.")
    section = (content[0] - 1) * BLOCK
    if len(content) < max(section + 4, BLOCK):
        raise InvalidInputError("The file is truncated: it ends within its header.")
    processor = Processor(content[section + 3])
    n_points, n_analog, first, last, data_block = struct.unpack_from(f"{processor.order}4H6xH", content, 2)
    start = (data_block - 1) * BLOCK
    if processor.code not in (INTEL, DEC, MIPS) or start <= section:
        raise InvalidInputError("The file's C3D header is damaged.")
    if len(content) < start:
        raise InvalidInputError("The file is truncated: it ends before its first frame.")
    parameters = _parameters(content[section + 4 : start], processor)
    labels, segments = (_texts(parameters, f"{group}:LABELS") for group in ("POINT", "ROTATION"))
    labels, units = labels[:n_points], _texts(parameters, "POINT:UNITS")
    rate, mm_per_unit = processor.number(content[20:24]), named_unit(units[0]) if units else None

    def number(key: str) -> float:
        return processor.number(parameters[key].content) if key in parameters else 0

    counts = _frame_counts(first, last, parameters, processor)
    rotations_start = int(number("ROTATION:DATA_START") - 1) * BLOCK
    if len(labels) < min(len(segments), MIN_MARKERS) and rotations_start > section:
        # Theia3D stores no points, but a matrix for each segment, whose origin is the joint where it starts.
        n_segments, ratio = int(number("ROTATION:USED")) or len(segments), int(number("ROTATION:RATIO")) or 1
        frames = _frames(memoryview(content)[rotations_start:], ratio * n_segments * ROTATION_BYTES, counts)
        check_size(len(frames) * ratio, n_segments)
        values = processor.floats(frames.reshape(-1, n_segments, ROTATION_BYTES)[:, : len(segments)])
        values[values[..., 16] < 0] = np.nan
        names = tuple(re.sub("(?i)_4x4$", "", label) for label in segments[:n_segments])
        return Recording(
            names, without_zeros(values[..., 12:15]), number("ROTATION:RATE") or rate * ratio, mm_per_unit
        )
    if not labels:
        raise InvalidInputError("The C3D file holds no labelled points.")

    scale = processor.number(content[12:16])
    word = 4 if scale < 0 else 2
    end = rotations_start if rotations_start > start else len(content)
    frames = _frames(memoryview(content)[start:end], (4 * n_points + n_analog) * word, counts)
    n_frames = len(frames)
    derived = {label for kind in DERIVED_KINDS for label in _texts(parameters, f"POINT:{kind}")}
    kept = [column for column, label in enumerate(labels) if label not in derived]
    check_size(n_frames, len(kept))
    raw = frames[:, : 4 * word * n_points].reshape(n_frames, n_points, -1).take(kept, axis=1)
    values = processor.floats(raw) if scale < 0 else raw.view(f"{processor.order}i2") * scale
    # The fourth number is the residual, which is negative where the point was not seen.
    values[values[..., 3] < 0] = np.nan
    return Recording(
        tuple(labels[column] for column in kept), without_zeros(values[..., :3]), rate, mm_per_unit
    )


def _frames(data: memoryview, frame_bytes: int, counts: range) -> NDArray[np.uint8]:
    """The bytes of each frame. There are as many as the largest of the possible `counts` that fits."""
    n_held = len(data) // frame_bytes
    check_complete(n_held, counts.start)
    n_frames = range(counts.start, min(counts.stop, n_held + 1), counts.step)[-1]
    return np.frombuffer(data, np.uint8, n_frames * frame_bytes).reshape(n_frames, -1)


def _parameters(section: bytes, processor: Processor) -> dict[str, Parameter]:
    """Every parameter by GROUP:NAME. Each record names its group by number and points to the next record."""
    groups: dict[int, str] = {}
    found: dict[tuple[int, str], Parameter] = {}
    position = 0
    while position + 2 < len(section):
        name_length, group = struct.unpack_from("bb", section, position)
        link = position + 2 + abs(name_length)
        if not name_length or link + 4 > len(section):
            break
        name = section[position + 2 : link].decode("latin-1").upper()
        step, element, n_dimensions = struct.unpack_from(f"{processor.order}HbB", section, link)
        if group < 0:
            groups[-group] = name
        else:
            start = link + 4 + n_dimensions
            dimensions = section[link + 4 : start]
            size = min(abs(element) * math.prod(dimensions), step or len(section))
            found.setdefault(
                (group, name), Parameter(next(iter(dimensions), 1), section[start : start + size])
            )
        if not step:
            break
        position = link + step
    return {f"{groups.get(group)}:{name}": parameter for (group, name), parameter in found.items()}


def _texts(parameters: dict[str, Parameter], key: str) -> list[str]:
    """A list of strings, which goes on in KEY2, KEY3 and so on after each 255."""
    texts = []
    for suffix in ("", *range(2, 10)):
        if (parameter := parameters.get(f"{key}{suffix}")) and parameter.width:
            text, width = parameter.content.decode("latin-1"), parameter.width
            texts += [text[start : start + width].strip(" \0") for start in range(0, len(text), width)]
    return texts


def _frame_counts(first: int, last: int, parameters: dict[str, Parameter], processor: Processor) -> range:
    """The numbers of frames that the file may hold.

    The header counts only to 65,535, and then sticks or wraps around. A longer recording may keep its count
    in one of three places; otherwise only its size tells.
    """
    in_header = (last - first) % HEADER_FRAMES + 1
    if last != HEADER_FRAMES - 1:
        return range(in_header, sys.maxsize, HEADER_FRAMES)
    counts = []
    fields = [
        parameters.get(f"TRIAL:ACTUAL_{end}_FIELD", Parameter(0, b"")).content for end in ("START", "END")
    ]
    if all(len(field) == 4 for field in fields):
        start, end = (processor.number(field[:2]) + 2**16 * processor.number(field[2:]) for field in fields)
        counts.append(int(end - start) + 1)
    for key in ("POINT:LONG_FRAMES", "POINT:FRAMES"):
        if key in parameters:
            counts.append(int(processor.number(parameters[key].content)))
    stated = max(counts, default=0)
    return range(stated, stated + 1) if stated >= HEADER_FRAMES else range(in_header, sys.maxsize)
