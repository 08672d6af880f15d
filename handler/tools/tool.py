"""A tool is a function. Its docstring is the description, and its signature is the schema."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from pydantic.alias_generators import to_camel

from core.text.excerpt import excerpt
from handler.tools.argument_types import ArgumentType, OneOf, invalid, plain
from handler.tools.deleting_guard import is_placeholder, may_narrow
from handler.tools.leaked_markup import separated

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
    default: object = None

    @property
    def schema(self) -> dict[str, Any]:
        return self.kind.schema if self.is_required else self.kind.optional_schema(self.default)

    def is_unset(self, value: object) -> bool:
        return value is None if self.is_required else self.kind.is_unset(value, self.default)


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
                it.name, self.spelling(it.name), it.annotation.__metadata__[-1], it.default is it.empty, it.default
            )
            for it in declared
        }

    @cached_property
    def schema(self) -> dict[str, Any]:
        properties = {it.wire_name: it.schema for it in self.parameters.values()}
        required = [it.wire_name for it in self.parameters.values() if it.is_required]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})

    def parse(self, arguments: Mapping[str, object]) -> dict[str, object]:
        """The function's keyword arguments."""
        parsed: dict[str, object] = {}
        for parameter, sent in self._given(arguments):
            value = parameter.kind.parse(parameter.wire_name, sent)
            if parsed.setdefault(parameter.name, value) != value:
                raise invalid(f"{parameter.wire_name} was sent twice, with different values. Send it once.")
        for parameter in self.parameters.values():
            if parameter.is_required and parameter.name not in parsed:
                choices = f": one of {', '.join(parameter.kind.choices)}" if isinstance(parameter.kind, OneOf) else ""
                raise invalid(f"{parameter.wire_name} is required{choices}.")
        return parsed

    def _given(self, arguments: Mapping[str, object]) -> Iterator[tuple[Parameter, object]]:
        """The arguments that are this tool's own, and were not merely filled in."""
        for key, sent in arguments.items():
            is_known = plain(key) in self.parameters
            for name, value in separated(key, sent, self.parameters) if is_known else [(key, sent)]:
                parameter = self.parameters.get(plain(name))
                if self.effect is Effect.DESTROYS:
                    self._guard(parameter, name, value)
                if parameter and not parameter.is_unset(value):
                    yield parameter, value

    def _guard(self, parameter: Parameter | None, name: str, value: object) -> None:
        # Clients add arguments of their own, but a misspelt session must never wipe the default one.
        if parameter is None and may_narrow(name, value, self.parameters):
            known = ", ".join(it.wire_name for it in self.parameters.values())
            raise invalid(
                f"{self.name} has no argument {excerpt(name, 40)!r}, so nothing was deleted; it takes {known}."
            )
        if parameter and is_placeholder(parameter.kind, value):
            raise invalid(
                f"{parameter.wire_name} is {excerpt(str(value), 40)!r}, which looks like a placeholder, so nothing "
                "was deleted. Send the real value, or an empty string to leave it out."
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
