"""The base of every value in the domain."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # Schemas are built on first use, so a process pays only for the models that it touches.
    model_config = ConfigDict(frozen=True, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed, or itself if none would be."""
        if changes.items() <= self.__dict__.items():
            return self
        if not changes.keys() <= self.__pydantic_fields__.keys():
            unknown = ", ".join(sorted(changes.keys() - self.__pydantic_fields__.keys()))
            raise TypeError(f"{type(self).__name__} has no field named {unknown}")
        return self.model_copy(update=changes)
