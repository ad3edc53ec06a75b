"""The blind check through a real server: who passes after 20 ratings, and what the next pair costs."""

import statistics
import sys
from itertools import cycle, islice

import numpy as np

from benchmarks.measuring import installation, print_table
from tests.support.checks import judged_visit, take_check
from tests.support.cues import FAMILIES
from tests.support.server import Server


def main() -> None:
    n_raters, rng = int(sys.argv[1]) if sys.argv[1:] else 200, np.random.default_rng(0)
    with installation() as settings, Server(settings) as server:

        def outcomes(noise: float) -> tuple[object, ...]:
            visits = (judged_visit(server.client, each, noise, rng) for each in cycle(FAMILIES.values()))
            ends = [take_check(visit, rater.choose) for visit, rater in islice(visits, n_raters)]
            passed, pairs = sum(end["state"] == "passed" for end in ends), [end["answered"] for end in ends]
            return f"{noise:.0%}", f"{passed} of {n_raters}", statistics.median(pairs), max(pairs)

        print_table(["Noise", "Passed", "Median pairs", "Most pairs"], map(outcomes, (0.5, 1)))
        visit = judged_visit(server.client, next(iter(FAMILIES.values())), 0.5, rng)[0]
        path = f"{visit.path}/check"
        replies = [server.client.post(f"{path}?packed=true", headers=visit.headers)] + [
            server.client.put(f"{path}/{n}?packed=true", json={"choice": "left"}, headers=visit.headers)
            for n in range(2)
        ]
        costs = (
            (f"{1000 * each.elapsed.total_seconds():.0f}", each.num_bytes_downloaded) for each in replies
        )
        print_table(["Pair", "ms", "Bytes"], ((n, *cost) for n, cost in enumerate(costs, 1)))


if __name__ == "__main__":
    main()
