"""The tasks, found by their folders, and a design's settings for each."""

import pkgutil
from collections.abc import Mapping
from functools import partial
from importlib import import_module
from typing import Any

from eigenwalker import tasks
from eigenwalker.sessions.design import Design
from eigenwalker.sessions.saving import Earlier, save_changes
from eigenwalker.sessions.trials import Part, Trial
from eigenwalker.tasks.task import Task

TASKS: Mapping[str, type[Task]] = {
    folder.name: import_module(f"{tasks.__name__}.{folder.name}.task").TASK
    for folder in pkgutil.iter_modules(tasks.__path__)
    if folder.ispkg
}


def task_of(design: Design, name: str | None = None) -> Task:
    """The design's main task, or the named one, with its settings."""
    return TASKS[name or design.task].model_validate(design.model_dump(exclude_unset=True))


def tasks_of(design: Design) -> list[Task]:
    """The main task, then all that may accompany it."""
    return [task_of(design), *(task_of(design, name) for name, task in TASKS.items() if task.accompanies)]


def _check(part: Part, number: int, value: Any, earlier: Earlier) -> Trial:
    return TASKS[part.task].check(part, number, value, earlier)


# A batch for the durable writer.
apply_changes = partial(save_changes, _check)
