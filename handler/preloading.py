"""Loads now whatever would otherwise load on first use. It finds these by looking, so there is no list to keep up."""

import inspect
import pkgutil
from collections.abc import Callable
from enum import EnumType
from importlib import import_module
from itertools import product

from pydantic import BaseModel

from handler.web.pages.rendering import preload_areas

SERVED = ("core", "handler.protocol", "handler.tools", "handler.web")


def preload() -> None:
    """Every module, model, template and set of strings, and every cached function whose arguments can be known."""
    found = (it.name for name in SERVED for it in pkgutil.walk_packages(import_module(name).__path__, f"{name}."))
    for module in [import_module(name) for name in found]:
        for member in list(vars(module).values()):
            if not callable(member) or getattr(member, "__module__", None) != module.__name__:
                continue
            if isinstance(member, type) and issubclass(member, BaseModel):
                member.model_rebuild()
            elif hasattr(member, "cache_info"):
                _fill(member)
    preload_areas()


def _fill(cached: Callable[..., object]) -> None:
    kinds = [parameter.annotation for parameter in inspect.signature(cached).parameters.values()]
    if all(isinstance(kind, EnumType) for kind in kinds):
        for arguments in product(*kinds):
            cached(*arguments)
