"""The process that unpacks the zip on its standard input, builds the set, and reports on its output.

It never opens the database: at low priority, it could keep ratings waiting for a lock that it holds.
"""

import pickle
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from eigenwalker.errors import EigenwalkerError
from eigenwalker.sets.building import anonymous, build
from eigenwalker.sets.log import FileOutcome
from eigenwalker.sets.staging import Staged

MAX_PROBLEMS_SHOWN = 50


def _tell(**news: object) -> None:
    # If the server has gone, this raises, and so ends the build.
    sys.stdout.buffer.write(pickle.dumps(news))
    sys.stdout.buffer.flush()


def main(staged: Staged) -> None:
    order = staged.order
    problems: list[str] = []
    n_done = count(1)

    def on_file(problem: FileOutcome | None) -> None:
        if problem:
            problems.append(f"{problem.file}: {problem.advice()}")
        _tell(files_done=next(n_done))

    try:
        if not order.accepted:
            staged.unpack(sys.stdin.fileno())
        review = staged.review(order, strict=not order.accepted)
        if not order.accepted and (order.review or review.doubts):
            _tell(review=True, problems=[doubt.text for doubt in review.doubts[:MAX_PROBLEMS_SHOWN]])
            return
        _tell(files_total=len(review.takes))
        built = anonymous(build(review, order.recipe, on_file, processes=1))
        _tell(result=(built.walker_set, built.people, built.log.to_json()))
    except EigenwalkerError as error:
        _tell(problems=[str(error), *problems[:MAX_PROBLEMS_SHOWN]])


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        main(Staged(Path(sys.argv[1])))
