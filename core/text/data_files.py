"""Data files that ship inside a package."""

import pkgutil
import tomllib
from functools import cache
from typing import TypeVar, cast

from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)


def load(package: str, name: str, model: type[M]) -> M:
    """The file `<package>/data/<name>.toml`, checked by `model` and read once per process."""
    return cast(M, _load(package, name, model))


@cache
def _load(package: str, name: str, model: type[BaseModel]) -> BaseModel:
    content = pkgutil.get_data(package, f"data/{name}.toml")
    if content is None:
        raise ModuleNotFoundError(f"No package named {package!r} holds data/{name}.toml")
    return model.model_validate(tomllib.loads(content.decode()))
