"""Simulated people who choose between walkers, seeing only the clips that the API sends."""

import numpy as np
from scipy.special import ndtri

from eigenwalker.gait.space import Space
from eigenwalker.gait.walker import N_COEFFICIENTS, cycle, poses
from eigenwalker.gait.walker_set import built_in
from tests.support.simulations import Judge
from tests.support.visits import Visit


def walker_of(clip):
    """The 226 numbers behind a clip."""
    frames = np.array(clip["frames"])
    one_of_each = np.eye(N_COEFFICIENTS)[:-1:45]
    basis = np.stack([poses(term, cycle(len(frames)))[:, 0, 0] for term in one_of_each], axis=1)
    terms = np.linalg.lstsq(basis, frames.reshape(len(frames), -1))[0]
    return np.append(terms, 2 * np.pi * clip["frequency_hz"])


def start_check(visit):
    return visit.client.post(f"{visit.path}/check", headers=visit.headers)


def put_choice(visit, number, choice, **more):
    return visit.client.put(
        f"{visit.path}/check/{number}", json={"choice": choice} | more, headers=visit.headers
    )


def take_check(visit, choose, at_most=99):
    """`choose` gets the left and the right walker. Returns the last reply."""
    check = start_check(visit).json()
    while (pair := check["pair"]) and check["answered"] < at_most:
        walkers = np.stack([walker_of(pair[side]) for side in ("left", "right")])
        check = put_choice(visit, pair["number"], choose(walkers)).json()
    return check


def judged_visit(client, family, noise, rng, **fields):
    """A visit with 20 ratings, and the rater who gave them."""
    visit, rater = Visit(client, **fields), Judge(Space.of(built_in()), family, noise, rng)
    visit.rate(rater.rate(np.array([built_in().index(trial["walker"]) for trial in visit.trials[:20]])))
    return visit, rater


class Observer:
    """Participants of a validation study on the average walker, who read α from the clips.

    `effect` is their mean slope or their threshold, and None makes them answer at random.
    """

    def __init__(self, study, effect, rng):
        self._step, self._effect, self._rng, self._alphas = np.array(study["axis"]["step"]), effect, rng, {}

    def _alpha(self, visit, walker):
        if walker not in self._alphas:
            clip = visit.client.get(
                visit.started["clips"].format(walker=walker), headers=visit.headers
            ).json()
            moved = walker_of(clip) - built_in().coefficients.mean(axis=0)
            self._alphas[walker] = moved @ self._step / (self._step @ self._step)
        return self._alphas[walker]

    def take_part(self, visit):
        rng, effect = self._rng, self._effect
        slope = effect and rng.normal(effect, 0.15)
        for number, trial in enumerate(visit.trials):
            if "walker" in trial:
                seen = (
                    rng.normal(3.5 + slope * self._alpha(visit, trial["walker"]), 0.6)
                    if effect
                    else rng.uniform(0.5, 6.5)
                )
                value = int(np.clip(round(seen), 1, 6))
            else:
                seen = ndtri(0.75) * self._alpha(visit, trial["right"]) / effect if effect else 0
                value = "right" if rng.normal(seen) > 0 else "left"
            assert visit.put(number, value).status_code == 204
