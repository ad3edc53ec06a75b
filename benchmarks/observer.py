"""The form lab's observer: what it reproduces, and how fast it runs."""

import time
from functools import partial

import numpy as np

from benchmarks.measuring import print_table, seconds
from eigenwalker.arrays import Bools, Floats
from eigenwalker.form.figures import MIRROR, Figure, figure, nearest_limb
from eigenwalker.form.fitting import balanced_weight, simulate
from eigenwalker.form.images import model_image
from eigenwalker.form.observer import Observer
from eigenwalker.form.participant import SimulatedParticipant
from eigenwalker.form.plan import Experiment, Plan
from eigenwalker.form.results import Run, analyse
from eigenwalker.form.samples import draw, patches
from tests.support.command import run

PAPER_GROUPS = {"walker": 24, "square": 28}
DIRECT_TRIALS = 100


def regions(shape: Figure) -> dict[str, Bools]:
    limb, place = shape.site_places
    names = np.array(shape.limb_names)[limb]
    if shape.name == "square":
        return {"Corners": np.abs(place - 0.5) > 0.4, "Mid-edges": np.abs(place - 0.5) < 0.2}
    return {
        "Feet": (names == "shank") & (place > 0.8),
        "Knees": (names == "thigh") & (place > 0.8),
        "Mid-shanks": (names == "shank") & (np.abs(place - 0.5) < 0.2),
        "Forearms": names == "forearm",
        "Trunk, lowest third": (names == "trunk") & (place > 2 / 3),
        "Trunk, the rest": (names == "trunk") & (place < 2 / 3),
        "Trunk, whole": names == "trunk",
    }


def findings(shape: Figure) -> dict[str, str]:
    weight = balanced_weight(shape)
    found = {"Weight that gives 50%": f"{weight:.3f}"}
    for label, given, prior in [
        ("position alone", 1.0, 0.5),
        ("orientation alone", 0.0, 0.5),
        ("fitted weight, fresh trials", weight, 0.5),
        ("prior 0.51", weight, 0.51),
    ]:
        found[f"Follows position: {label}"] = (
            f"{simulate(shape, weight=given, prior=prior).position_share:.1%}"
        )
    z = model_image(shape).z
    found |= {f"Mean z: {label}": f"{z[:, sites].mean():+.1f}" for label, sites in regions(shape).items()}
    plan, observer = Plan("images", stimuli=shape.name), SimulatedParticipant(shape, weight)
    runs = [observer.take_part(plan, seed) for seed in range(1, 1 + PAPER_GROUPS[shape.name])]
    for label, group in [("simulated observers", runs), ("guessers", guessers(plan, len(runs)))]:
        images = analyse(plan, group).groups[0].images
        assert images and images.correlation
        found[f"Correlation: {len(runs)} {label}"] = "r = {r:.2f}, z = {z:.1f}".format(
            **vars(images.correlation)
        )
    return found


def guessers(plan: Plan, count: int) -> list[Run]:
    answers = np.random.default_rng(0).integers(2, size=(count, plan.n_trials)).tolist()
    groups = plan.groups
    return [Run(plan, groups[n % len(groups)], n + 1, tuple(given)) for n, given in enumerate(answers)]


def direct_evidence(shape: Figure, trial: int, weight: float, transitions: Floats) -> float:
    """The same observer as one would first write it in numpy: a trial at a time, without look-up tables."""
    observer, shown = Observer(), patches(shape, draw(shape, 0, [trial])[0], 0)
    templates = np.concatenate([shape.templates, shape.templates * MIRROR])
    distances, angles = nearest_limb(shown[:, None, :, :2], templates)
    turns = np.degrees((shown[:, None, :, 2] - angles + np.pi / 2) % np.pi - np.pi / 2)
    errors = np.array([distances / observer.position_sd_deg, turns / observer.orientation_sd_deg])
    likelihoods = np.exp(-0.5 * (errors**2).sum(axis=-1))
    position, orientation = likelihoods / likelihoods.sum(axis=-1, keepdims=True)
    belief = np.ones((2, len(transitions)))
    for match in weight * position + (1 - weight) * orientation:
        belief = belief @ transitions.T * match.reshape(2, -1)
    return float(np.log(belief[0].sum() / belief[1].sum()))


def speed(shape: Figure) -> list[str]:
    whole = seconds(
        lambda: run("observer", "simulate", "--stimulus", shape.name, "--json").check_returncode()
    )
    matches = Observer().watch(shape, draw(shape, 0, range(DIRECT_TRIALS)))
    start = time.perf_counter()
    direct = [direct_evidence(shape, n, 0.6, matches.transitions.astype(float)) for n in range(DIRECT_TRIALS)]
    theirs = (time.perf_counter() - start) * 10_000 / DIRECT_TRIALS
    assert np.allclose(direct, matches.evidence(0.6), atol=1e-3)
    ours = seconds(partial(simulate, shape, weight=0.6))
    return [shape.name, f"{whole:.2f} s", f"{ours:.2f} s", f"{theirs:.1f} s", f"{theirs / ours:.0f}×"]


def analysis_times(experiment: Experiment) -> list[str]:
    plan = Plan(experiment)
    times = (seconds(partial(analyse, plan, guessers(plan, count))) for count in (30, 300))
    return [experiment, *(f"{each:.1f} s" for each in times)]


def main() -> None:
    shapes = [figure("walker"), figure("square")]
    times = ["Command, with start-up and weight fit", "At one weight", "Trial by trial"]
    print_table(["10,000 trials", *times, "Ratio"], map(speed, shapes))
    checks = ([shape.name, *found] for shape in shapes for found in findings(shape).items())
    print_table(["Figure", "Check", "Result"], checks)
    header = ["Analysis of a full-length study", "30 people", "300 people"]
    print_table(header, [analysis_times("images"), analysis_times("crowd")])


if __name__ == "__main__":
    main()
