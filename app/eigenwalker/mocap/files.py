"""Reads and fits a file of any format."""

import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np

from eigenwalker.errors import InvalidInputError
from eigenwalker.mocap.fitting import Fit, fit
from eigenwalker.mocap.formats import acclaim, bvh, c3d, table
from eigenwalker.mocap.matrix import read_matrix
from eigenwalker.mocap.recording import AS_RECORDED, Options, Recording
from eigenwalker.spreadsheet import WORKBOOK_SUFFIXES

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOK_SUFFIXES)
READERS: dict[str, Callable[[Path, Options], Recording]] = {
    ".c3d": c3d.read,
    ".bvh": bvh.read,
    ".amc": acclaim.read,
    ".trc": table.read,
} | dict.fromkeys(TABLE_SUFFIXES, table.read)
SUFFIXES = tuple(READERS)


def read(path: Path | str, options: Options = AS_RECORDED) -> Recording:
    """The named points in a C3D, BVH, AMC or TRC file or a table, in the file's own axes and units."""
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix == ".asf":
        raise InvalidInputError("An ASF file holds only a skeleton: give the AMC file with its motion.")
    if suffix not in READERS:
        raise InvalidInputError(f"A recording is one of {', '.join(SUFFIXES)}, not {suffix or path.name!r}.")
    if not path.stat().st_size:
        raise InvalidInputError("The file is empty.")
    try:
        with np.errstate(all="ignore"):
            recording = READERS[suffix](path, options)
    except (ValueError, OverflowError, struct.error) as error:  # A field or a number that does not parse.
        detail = str(error).partition(";")[0].rstrip(".")[:150]
        raise InvalidInputError(f"The {suffix[1:].upper()} file is damaged: {detail}.") from error
    return options.applied_to(recording)


def fit_file(path: Path | str, options: Options = AS_RECORDED) -> Fit:
    """The walker in a recording, or in a file that holds Troje's matrix."""
    path = Path(path)
    sheet = options.sheet if path.suffix.lower() in WORKBOOK_SUFFIXES else None
    with np.errstate(all="ignore"):
        matrix = read_matrix(path, sheet) if path.suffix.lower() in TABLE_SUFFIXES else None
    return matrix or fit(read(path, options), options)
