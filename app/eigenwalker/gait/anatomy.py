"""Keeps the caricatures at the ends of an axis walkers.

Six standard deviations is far outside any set: left alone, the feet of the narrowest walk would cross. Each
rule here is a quantity that is linear in the 226 numbers and positive in the average walker, such as a bone's
length along its usual direction. If it keeps a share of its size at α = ±6, it does so at every α between.
Swings may reverse, but not before α = ±2, the least that a slider shows.
"""

import numpy as np

from eigenwalker.arrays import Floats
from eigenwalker.gait import walker as w
from eigenwalker.gait.fit import ANKLES, WRISTS
from eigenwalker.gait.measures import SWINGS, X
from eigenwalker.gait.space import CONSTANT_BELOW, Space, per_space

MIN_REACH, MAX_ALPHA = 2, 6
KEPT_BONE = 0.5
KEPT_GAP = 0.2
KEPT_FREQUENCY = 0.2
KEPT_SWING = 0.05
RULED_PHASES = 24
# A gap that the average walker itself nearly closes is no rule: the arms of such a set do cross in front.
SMALLEST_GAP_MM = 20
# On the left side, the first joint stays to the left of the second. The right side is the mirror image.
SIDEWAYS_GAPS = (
    (w.LEFT_KNEE, w.RIGHT_KNEE), (w.LEFT_ANKLE, w.RIGHT_ANKLE), (w.LEFT_KNEE, w.RIGHT_ANKLE),
    (w.LEFT_ELBOW, w.LEFT_HIP), (w.LEFT_WRIST, w.LEFT_HIP),
)  # fmt: skip
# How much more a step's length matters than its shape: the first that is no large detour.
LENGTH_WEIGHTS = (1e4, 30, 3, 0.3)
MAX_DETOUR = 1.3
MAX_ROUNDS = 100


def _quantities(walkers: Floats, mean: Floats) -> list[tuple[float, Floats]]:
    """The share to keep of each kind of quantity, and its values, shape (len(walkers), any)."""
    frames, usual = (w.poses(stack, w.cycle(RULED_PHASES)) for stack in (walkers, mean))
    starts, ends = np.array(w.BONES).T
    bones, directions = (poses[..., ends, :] - poses[..., starts, :] for poses in (frames, usual))
    directions /= np.maximum(np.linalg.norm(directions, axis=-1, keepdims=True), 1)
    outer, inner = np.array(SIDEWAYS_GAPS).T
    sides = (frames[..., 1], -frames[..., w.OTHER_SIDE, 1])
    return [
        (KEPT_BONE, (bones * directions).sum(axis=-1)),
        *((KEPT_GAP, side[..., outer] - side[..., inner]) for side in sides),
        (0, frames[..., ANKLES, 2]),
        (KEPT_GAP, w.terms(walkers)[:, 1, ANKLES, 0] * [1, -1]),
    ]


@per_space
def body_rules(space: Space) -> Floats:
    """Shape (226, rules), tempo first. A walker keeps a rule while `(walker - mean) @ rules` is above -1."""
    units = np.eye(w.N_COEFFICIENTS)
    columns = [units[:, -1:] / (space.mean[-1] * (1 - KEPT_FREQUENCY))]
    for kept, values in _quantities(units, space.mean):
        changes = values.reshape(len(units), -1)
        usual = space.mean @ changes
        clear = usual > SMALLEST_GAP_MM
        columns.append(changes[:, clear] / (usual[clear] * (1 - kept)))
    return np.hstack(columns)


@per_space
def swing_rules(space: Space) -> Floats:
    """As `body_rules`: each named swing keeps its phase, and each arm opposes the leg of its side."""
    usual = w.terms(space.mean)[1:]
    patterns = [([joint, w.OTHER_SIDE[joint]],) * 2 + (direction,) for joint, direction in SWINGS.values()]
    patterns += [([wrist], [ankle], X) for wrist, ankle in zip(WRISTS, ANKLES, strict=True)]
    gauges = np.zeros((len(patterns), w.N_TERMS, len(w.JOINTS), 3))
    for gauge, (moving, model, direction) in zip(gauges, patterns, strict=True):
        gauge[1:, moving, direction] = usual[:, model, direction]
    columns = w.assemble(gauges, 0).T
    values = space.coefficients @ columns
    # Where recorded walkers swing either way, neither is the wrong way round.
    clear = np.abs(values.mean(axis=0)) > values.std(axis=0) + CONSTANT_BELOW
    return np.asarray(columns[:, clear] / values.mean(axis=0)[clear])


@per_space
def _rules(space: Space) -> Floats:
    """One row a rule: a step with Eigenwalker weights a is allowed if no |rules @ a| exceeds 1."""
    rules = np.hstack([MAX_ALPHA * body_rules(space), MIN_REACH / (1 - KEPT_SWING) * swing_rules(space)])
    return np.asarray(space.eigenwalkers @ rules).T


def plausible_weights(space: Space, weights: Floats, gauge: Floats) -> Floats:
    """The step in Eigenwalker weights that is nearest to `weights` and keeps the rules.

    `gauge @ weights` is the step's length along its axis. It is kept, unless the axis is about little else
    than a ruled quantity: making up the length with other features would then show a different axis.
    """
    rules = _rules(space)
    for length_weight in LENGTH_WEIGHTS:
        allowed = _nearest_allowed(rules, weights, gauge, length_weight)
        if np.linalg.norm(allowed) <= MAX_DETOUR * np.linalg.norm(weights):
            break
    return np.asarray(allowed / max(1, np.abs(rules @ allowed).max()))


def _nearest_allowed(rules: Floats, weights: Floats, gauge: Floats, length_weight: float) -> Floats:
    """A quadratic programme. Each round takes in the most broken rule and lets go of those that pull."""
    slack = np.eye(len(gauge)) - np.outer(gauge, gauge) / (gauge @ gauge + 1 / length_weight)
    binding, allowed = np.empty((0, len(gauge))), weights
    for _ in range(MAX_ROUNDS):
        use = rules @ allowed
        worst = np.abs(use).argmax()
        if abs(use[worst]) < 1.002:
            break
        binding = np.vstack([binding, np.sign(use[worst]) * rules[worst]])
        while True:
            pushes = binding @ slack
            forces = np.linalg.solve(pushes @ binding.T + 1e-10 * np.eye(len(binding)), binding @ weights - 1)
            if forces.min() >= 0:
                break
            binding = np.delete(binding, forces.argmin(), axis=0)
        allowed = weights - forces @ pushes
    return allowed
