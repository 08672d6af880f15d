"""A tool is a function. Its docstring is the description, and its signature is the schema."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from pydantic.alias_generators import to_camel

from core.text.excerpt import excerpt
from handler.tools.argument_types import ArgumentType, OneOf, invalid, is_nothing, plain

Result = dict[str, Any]


class Effect(Enum):
    READS = "reads"
    ADDS = "adds"  # and a repeat may add again
    ADDS_ONCE = "adds once"
    DESTROYS = "destroys"


@dataclass(frozen=True)
class Parameter:
    name: str
    wire_name: str
    kind: ArgumentType
    is_required: bool


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    title: str
    effect: Effect
    spelling: Callable[[str], str]
    has_card: bool
    is_slow: bool  # may read or write many records

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """By plain name. The function's first parameter is the call."""
        _, *declared = inspect.signature(self.function).parameters.values()
        return {
            plain(it.name): Parameter(
                it.name, self.spelling(it.name), it.annotation.__metadata__[-1], it.default is it.empty
            )
            for it in declared
        }

    @cached_property
    def schema(self) -> dict[str, Any]:
        properties = {it.wire_name: it.kind.schema for it in self.parameters.values()}
        required = [it.wire_name for it in self.parameters.values() if it.is_required]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def parse(self, arguments: Mapping[str, object]) -> dict[str, object]:
        """The function's keyword arguments."""
        parsed: dict[str, object] = {}
        for sent, value in arguments.items():
            parameter = self.parameters.get(plain(sent))
            if parameter is None:
                self._ignore(sent)
            elif not is_nothing(value) or (parameter.is_required and value is not None):
                value = parameter.kind.parse(parameter.wire_name, value)
                if parsed.setdefault(parameter.name, value) != value:
                    raise invalid(f"{parameter.wire_name} was sent twice, with different values. Send it once.")
        for parameter in self.parameters.values():
            if parameter.is_required and parameter.name not in parsed:
                choices = f": one of {', '.join(parameter.kind.choices)}" if isinstance(parameter.kind, OneOf) else ""
                raise invalid(f"{parameter.wire_name} is required{choices}.")
        return parsed

    def _ignore(self, sent: str) -> None:
        # Clients add arguments of their own, but a misspelt session must never wipe the default one.
        if self.effect is Effect.DESTROYS:
            known = ", ".join(it.wire_name for it in self.parameters.values())
            raise invalid(
                f"{self.name} has no argument {excerpt(sent, 40)!r}, so nothing was deleted; it takes {known}."
            )


def tool(
    title: str,
    effect: Effect,
    *,
    spelling: Callable[[str], str] = to_camel,
    has_card: bool = False,
    is_slow: bool = False,
) -> Callable[[Callable[..., Any]], Tool]:
    return lambda function: Tool(function, title, effect, spelling, has_card, is_slow)
