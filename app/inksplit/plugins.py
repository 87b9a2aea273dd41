"""Kinds, commands, tools and panels are each one module in a package, and are found by being there."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType


@cache
def names_in(package: str) -> tuple[str, ...]:
    return tuple(sorted(each.name for each in pkgutil.iter_modules(import_module(package).__path__)))


def modules_in(package: str) -> list[ModuleType]:
    return [import_module(f"{package}.{name}") for name in names_in(package)]
