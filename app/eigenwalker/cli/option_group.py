"""Options that several commands take."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, signature
from typing import Any

Command = Callable[..., None]


def option_group(
    parameter: str, annotations: Mapping[str, object], gather: Callable[..., object] = dict
) -> Callable[[Command], Command]:
    """A decorator to go under `@app.command()`. The command's `parameter` gets the options, gathered."""
    options = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in annotations.items()
    ]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            gathered = gather(**{name: given.pop(name) for name in annotations})
            command(**{parameter: gathered}, **given)

        own = [each for each in signature(command).parameters.values() if each.name != parameter]
        vars(run)["__signature__"] = signature(command).replace(parameters=[*own, *options])
        run.__annotations__ = {each.name: each.annotation for each in [*own, *options]}
        return run

    return decorate
