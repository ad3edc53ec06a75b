"""Fits many recordings, in several processes where that pays."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from threadpoolctl import threadpool_limits

from eigenwalker import mocap
from eigenwalker.errors import EigenwalkerError, UnavailableError
from eigenwalker.sets.log import FileOutcome, Status
from eigenwalker.sets.takes import Take

# Starting a process costs about as much as fitting this many files.
FILES_A_PROCESS = 25


def fit_trial(trial: Take) -> mocap.Fit | FileOutcome:
    def unused(status: Status, cause: str, option: str | None = None) -> FileOutcome:
        # A cause may quote a damaged file, and neither JSON nor a page takes every character.
        return FileOutcome(trial.file, trial.person, status, cause.encode(errors="replace").decode(), option)

    if trial.problem:
        return unused("refused", trial.problem)
    try:
        return mocap.fit_file(trial.path, trial.options)
    except mocap.StandingError as error:
        return unused("skipped", str(error))
    except EigenwalkerError as error:
        return unused("refused", str(error), error.field)
    except OSError as error:
        return unused("refused", f"The file cannot be opened: {error.strerror}.")
    except Exception as error:  # One file that no reader foresaw must not cost the others.
        return unused("refused", f"The file could not be read ({type(error).__name__}).")


def _one_thread() -> None:
    threadpool_limits(1)


def fit_trials(trials: Sequence[Take], processes: int | None) -> Iterator[mocap.Fit | FileOutcome]:
    """One result a trial, in order. By default there is up to one process a core."""
    processes = min(processes or min(os.cpu_count() or 1, len(trials) // FILES_A_PROCESS), len(trials))
    if processes < 2:
        with threadpool_limits(1):
            yield from map(fit_trial, trials)
        return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _one_thread)
    try:
        yield from pool.map(fit_trial, trials)
    except BrokenProcessPool:
        raise UnavailableError(
            "A fitting process was stopped, perhaps for lack of memory: try fewer at once (--jobs)."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
