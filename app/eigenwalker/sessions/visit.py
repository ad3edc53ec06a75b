"""The public visit: one pass over the walkers from each view."""

import numpy as np

from eigenwalker.gait.order import informative_order
from eigenwalker.gait.space import Space
from eigenwalker.gait.walker_set import WalkerSet
from eigenwalker.sessions.design import PUBLIC_VISIT
from eigenwalker.sessions.rater import Rater
from eigenwalker.sessions.scale import Scale
from eigenwalker.sessions.store import NewSession, new_seed
from eigenwalker.sessions.trials import Trial

# Nobody rates more than three passes over this many, and a longer list would delay the first walker.
MAX_WALKERS_A_VISIT = 200


def plan_visit(walker_set: WalkerSet, scale: Scale, rater: Rater) -> NewSession:
    seed = new_seed()
    rng = np.random.default_rng(seed)
    order = informative_order(Space.of(walker_set), rng, min(len(walker_set), MAX_WALKERS_A_VISIT))
    trials: list[Trial] = []
    for view in PUBLIC_VISIT.views:
        trials += [Trial(walker, view) for walker in order.tolist()]
        order = rng.permutation(order)
        if order[0] == trials[-1].walker:
            order = order[::-1]  # The same walker twice running would look like a missed click.
    return NewSession(rater, walker_set.digest, [scale], trials, PUBLIC_VISIT.steps, seed)
