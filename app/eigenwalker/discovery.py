"""Commands, routes and tables are found by the folder that they are in."""

import importlib
import pkgutil
from types import ModuleType
from typing import Any


def modules(package: ModuleType) -> list[ModuleType]:
    found = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return [importlib.import_module(module.name) for module in found]


def members(package: ModuleType, name: str) -> list[Any]:
    """The attribute `name` of each module in the package, in alphabetical order of the modules."""
    return [getattr(module, name) for module in modules(package)]
