"""The process that builds a set from a zip on its standard input, and reports on its standard output.

It never opens the database: at low priority, it could keep ratings waiting for a lock that it holds.
"""

import pickle
import shutil
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import orjson

from eigenwalker import mocap
from eigenwalker.errors import EigenwalkerError
from eigenwalker.sets import archive
from eigenwalker.sets.building import Recipe, anonymous, build
from eigenwalker.sets.files import Folder
from eigenwalker.sets.log import FileOutcome
from eigenwalker.sets.planning import plan_folder

MAX_PROBLEMS_SHOWN = 50


def _tell(**news: object) -> None:
    # If the server has gone, this raises, and so ends the build.
    sys.stdout.buffer.write(pickle.dumps(news))
    sys.stdout.buffer.flush()


def main(folder: Path, recipe: Recipe, options: mocap.Options) -> None:
    problems: list[str] = []
    n_done = count(1)

    def on_file(problem: FileOutcome | None) -> None:
        if problem:
            problems.append(f"{problem.file}: {problem.cause}")
        _tell(files_done=next(n_done))

    try:
        folder.mkdir(mode=0o700)
        archive.unpack(sys.stdin.fileno(), folder)
        plan = plan_folder(Folder(folder, confined=True), options)
        _tell(files_total=len(plan.trials))
        built = anonymous(build(plan, recipe, on_file, processes=1))
        _tell(result=(built.walker_set, built.people, built.log.to_json()))
    except EigenwalkerError as error:
        _tell(problems=[str(error), *problems[1:MAX_PROBLEMS_SHOWN]])
    finally:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    asked = orjson.loads(sys.argv[2])
    with suppress(BrokenPipeError, KeyboardInterrupt):
        main(Path(sys.argv[1]), Recipe(**asked["recipe"]), mocap.Options(**asked["options"]))
