"""Troje's 46 × 5 matrix of one walker.

The rows are the 15 joints' x, then their y, then their z, and the columns are the mean, sin ωt, cos ωt,
sin 2ωt and cos 2ωt. The last row holds the period in frames at 120 Hz, a size factor and the travel in
millimetres a frame.
"""

from pathlib import Path

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import floor_height, in_phase, leg_length, on_floor, starting_phase
from eigenwalker.mocap.fitting import Fit
from eigenwalker.mocap.formats.table import filled_rows
from eigenwalker.mocap.periods import LONGEST_PERIOD_S, SHORTEST_PERIOD_S
from eigenwalker.mocap.units import POSSIBLE_LEG_MM
from eigenwalker.spreadsheet import is_number, parse_numbers, read_file, read_rows

RATE_HZ = 120
N_ROWS = w.N_POSE + 1
MAX_MATRIX_BYTES = 50_000
SEPARATOR_OF = {".csv": ",", ".tsv": "\t", ".txt": " "}
# A matrix is taken as it is unless it is further than this from our phase and floor.
PHASE_TOLERANCE, FLOOR_TOLERANCE_MM = np.radians(15), 75


def write_matrix(path: Path, coefficients: Floats, speed_m_s: float | None) -> None:
    """Lengths are written at their true size, so the size factor is 1."""
    separator = SEPARATOR_OF.get(path.suffix.lower())
    if separator is None:
        allowed = ", ".join(SEPARATOR_OF)
        raise InvalidInputError(f"A matrix is written as {allowed}, not as {path.name}.", field="output")
    last = [2 * np.pi / coefficients[-1] * RATE_HZ, 1, (speed_m_s or 0) * 1000 / RATE_HZ, 0, 0]
    rows = w.terms(coefficients).T.reshape(w.N_POSE, w.N_TERMS)
    np.savetxt(path, np.vstack([rows, last]), fmt="%.6f", delimiter=separator)


def read_matrix(path: Path, sheet: str | None) -> Fit | None:
    """The walker in a table file, or None if the table is not such a matrix."""
    if path.stat().st_size > MAX_MATRIX_BYTES:
        return None
    rows = filled_rows(read_rows(read_file(path), path.name, sheet=sheet))
    rows = [row for row in rows if sum(map(is_number, row.cells)) >= 3]
    if len(rows) != N_ROWS or any(any(row.cells[w.N_TERMS :]) for row in rows):
        return None
    values = parse_numbers(rows, range(w.N_TERMS), path.name)
    period_frames, size_factor, travel = values[-1, :3]
    if not SHORTEST_PERIOD_S <= period_frames / RATE_HZ <= LONGEST_PERIOD_S:
        raise InvalidInputError(
            f"The matrix gives a period of {period_frames:g} frames at {RATE_HZ} Hz, which is outside "
            f"{SHORTEST_PERIOD_S} to {LONGEST_PERIOD_S} s."
        )
    pose_terms = values[:-1].reshape(3, len(w.JOINTS), w.N_TERMS).T
    coefficients = w.assemble(pose_terms, 2 * np.pi * RATE_HZ / period_frames)
    leg = leg_length(pose_terms[0])
    if not (POSSIBLE_LEG_MM[0] <= leg <= POSSIBLE_LEG_MM[1] and (np.abs(pose_terms) < 10 * leg).all()):
        raise InvalidInputError("The matrix has an empty cell, or its numbers are not a body in millimetres.")
    notes = []
    if size_factor != 1:
        notes.append(
            f"The size factor {size_factor:g} was not applied; the lengths were read as millimetres."
        )
    if abs(starting_phase(pose_terms)) > PHASE_TOLERANCE:
        coefficients = in_phase(coefficients)
        notes.append("The phase was shifted so that the left ankle swings forward as sin ωt.")
    if abs(floor_height(coefficients)) > FLOOR_TOLERANCE_MM:
        coefficients = on_floor(coefficients)
        notes.append("The walker was moved so that the floor is at z = 0.")
    speed = float(abs(travel) * RATE_HZ / 1000)
    return Fit(coefficients, speed_m_s=speed if speed > 0 else None, notes=tuple(notes))
