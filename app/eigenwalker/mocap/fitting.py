"""From a recording to a walker, and from one person's trials to one walker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.errors import InvalidInputError
from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import floor_height, leg_length, mean_square, on_floor, rounded, sample_phases
from eigenwalker.gait.vectors import interpolated
from eigenwalker.gait.walker_set import Walker
from eigenwalker.mocap import anatomy, head
from eigenwalker.mocap.cycles import Cycles, steady_cycles
from eigenwalker.mocap.faults import check_sides, without_glitches
from eigenwalker.mocap.gaps import GapError, gap_refusal, whole_frames
from eigenwalker.mocap.names import Landmarks
from eigenwalker.mocap.recording import AS_RECORDED, Options, Recording, checked_rate
from eigenwalker.mocap.units import settle_unit
from eigenwalker.mocap.upright import upright

MIN_EXPLAINED, USUAL_EXPLAINED = 0.8, 0.95
USUAL_SPREAD_PER_LEG = 0.06
MOSTLY_SEEN, ALWAYS_SEEN = 0.7, 0.999
TRIAL_PERIOD_TOLERANCE = 0.1
TRIAL_SIZE_TOLERANCE = 0.05


@dataclass(frozen=True, eq=False)
class Fit:
    """A walker's 226 `coefficients`, and how they came about.

    `explained_variance` is the share of the movement within the `n_cycles` cycles used that two harmonics
    reproduce; `n_cycles_seen` also counts those left out. `spread_mm` is how far a joint of a single cycle
    lies from the walker's (root mean square) and `period_sd_s` how much the periods vary; both need two
    cycles. `recorded` is the most typical cycle, shape (n, 15, 3), at even phases from 0 in the walker's
    own axes. A walker read from a matrix has none of these. `notes` say what was assumed.
    """

    coefficients: Floats = field(repr=False)
    explained_variance: float | None = None
    speed_m_s: float | None = None
    n_cycles: float = 1
    notes: tuple[str, ...] = ()
    recorded: Floats | None = field(default=None, repr=False)
    n_cycles_seen: float | None = None
    spread_mm: float | None = None
    period_sd_s: float | None = None

    @property
    def period_s(self) -> float:
        return float(2 * np.pi / self.coefficients[-1])

    def as_walker(
        self, id: str, source: str = "", attributes: Mapping[str, str | float] | None = None
    ) -> Walker:
        speed = None if self.speed_m_s is None else round(self.speed_m_s, 3)
        return Walker(id, rounded(self.coefficients), speed, source, attributes or {})


def fit(recording: Recording, options: Options = AS_RECORDED) -> Fit:
    """The walker in the steady, straight walking of a recording."""
    # Unknown positions are NaN throughout, and a body of no size gives NaN too. Neither passes any test.
    with np.errstate(all="ignore"):
        recording = options.applied_to(recording)
        rate = checked_rate(recording)
        try:
            cycles, notes = _cycles(Landmarks(recording, rate, options, MOSTLY_SEEN))
        except GapError:
            # Second-best markers, or an estimated head, may leave a whole cycle where the best do not.
            cycles, notes = _cycles(Landmarks(recording, rate, options, ALWAYS_SEEN))
    share, average = cycles.explained_variance, cycles.terms.mean(axis=0)
    coefficients = w.assemble(average, 2 * np.pi / cycles.periods_s.mean())
    if not share >= MIN_EXPLAINED:
        raise InvalidInputError(
            f"Two harmonics explain only {share:.0%} of this movement: markers jump or are mislabelled, "
            "or the person does more than walk."
        )
    spread = float(np.sqrt(mean_square(cycles.terms - average).mean()))
    if share < USUAL_EXPLAINED or spread > USUAL_SPREAD_PER_LEG * leg_length(average[0]):
        notes.append("The walk is unusually irregular or noisy: look at the walker before you use it.")
    phases, even = sample_phases(cycles.typical[None])[0], w.cycle(len(cycles.typical))
    closed = np.concatenate([cycles.typical, cycles.typical[:1]])
    recorded = interpolated(closed, (even - phases[0]) % (2 * np.pi) / even[1])
    several = cycles.n_used >= 2
    return Fit(
        coefficients=on_floor(coefficients),
        explained_variance=share,
        speed_m_s=cycles.speed_m_s,
        n_cycles=round(cycles.n_used, 1),
        notes=tuple(dict.fromkeys(notes + cycles.notes)),
        recorded=recorded - [0, 0, floor_height(coefficients)],
        n_cycles_seen=round(cycles.n_seen, 1),
        spread_mm=spread if several else None,
        period_sd_s=float(cycles.periods_s.std()) if several else None,
    )


def _cycles(landmarks: Landmarks) -> tuple[Cycles, list[str]]:
    """The steady cycles of the 15 joints, and notes on how the joints came about."""
    recording, rate = landmarks.recording, landmarks.rate_hz
    frames = anatomy.joints(landmarks)
    neck = head.neck_if_no_head(frames, landmarks)
    if neck is not None:
        frames[:, w.HEAD] = neck
    whole = whole_frames(frames)
    if not whole.any():
        raise gap_refusal(frames, rate)
    leg = float(np.median(leg_length(frames[whole])))
    scale, unit_notes = settle_unit(recording.mm_per_unit, leg)
    mended, glitch_notes = without_glitches(frames * scale, rate, leg * scale)
    check_sides(frames)
    if not whole_frames(mended).any():
        raise gap_refusal(mended, rate)
    frames, axis_notes = upright(mended)
    notes = [*recording.notes, *unit_notes, *landmarks.notes, *glitch_notes, *axis_notes]
    if neck is not None:
        frames[:, w.HEAD] = head.above_neck(frames)
        notes.append("The head was not recorded, or only in part, so it was estimated from the trunk.")
    return steady_cycles(frames, rate), notes


def combine(fits: Sequence[Fit]) -> tuple[Fit, dict[int, str]]:
    """One person's trials as one walker, and why each trial that was left out was, by its index.

    The trial that most others agree with sets the standard. Those that agree with it are averaged, each
    weighted by its number of cycles.
    """
    if not fits:
        raise InvalidInputError("There are no trials to combine.")
    stack = np.stack([fit.coefficients for fit in fits])
    periods, sizes = 2 * np.pi / stack[:, -1], w.body_size(stack)
    period_gaps, size_gaps = (np.abs(np.log(values[:, None] / values)) for values in (periods, sizes))
    agree = (period_gaps <= np.log1p(TRIAL_PERIOD_TOLERANCE)) & (size_gaps <= TRIAL_SIZE_TOLERANCE)
    standard = int(np.lexsort([period_gaps.sum(axis=1).round(9), -agree.sum(axis=1)])[0])
    left_out = {
        index: f"Its body size of {sizes[index]:.0f} mm differs from this person's {sizes[standard]:.0f} mm."
        if size_gaps[standard, index] > TRIAL_SIZE_TOLERANCE
        else f"Its period of {periods[index]:.2f} s is more than {TRIAL_PERIOD_TOLERANCE:.0%} from this "
        f"person's {periods[standard]:.2f} s."
        for index in np.flatnonzero(~agree[standard]).tolist()
    }
    used = [fit for index, fit in enumerate(fits) if index not in left_out]
    seen = round(sum(fit.n_cycles_seen or 0 for fit in fits), 1) or None
    if len(used) == 1:
        return replace(used[0], n_cycles_seen=seen), left_out

    def mean(values: list[float | None]) -> float | None:
        known = [(value, fit.n_cycles) for value, fit in zip(values, used, strict=True) if value is not None]
        return sum(value * n for value, n in known) / sum(n for _, n in known) if known else None

    weights = [fit.n_cycles for fit in used]
    stack, periods = stack[agree[standard]], periods[agree[standard]]
    average = np.average(stack, axis=0, weights=weights)

    def spread(within: list[float | None], between: Floats) -> float:
        """The cycles vary within each trial, and the trials about their average."""
        return float(np.sqrt(np.average(np.square([s or 0 for s in within]) + between, weights=weights)))

    return Fit(
        coefficients=on_floor(average),
        explained_variance=mean([fit.explained_variance for fit in used]),
        speed_m_s=mean([fit.speed_m_s for fit in used]),
        n_cycles=round(sum(weights), 1),
        notes=tuple(dict.fromkeys(note for fit in used for note in fit.notes)),
        recorded=fits[standard].recorded,
        n_cycles_seen=seen,
        spread_mm=spread([fit.spread_mm for fit in used], mean_square(w.terms(stack - average))),
        period_sd_s=spread([fit.period_sd_s for fit in used], (periods - 2 * np.pi / average[-1]) ** 2),
    ), left_out
