"""The `seed` argument, in both of its forms."""

from dataclasses import dataclass
from typing import Any

from core import limits
from core.debate.brief import Seed, Source
from handler.tools.argument_types import ArgumentType, Text, Texts, invalid, is_nothing, plain, unwrapped

_LINE = Text(limits.LINE)
_LIST = Texts(limits.LIST_ITEMS, limits.LIST_ITEM)

# The fields that make up the tension, the Angel's case and the Devil's.
_FORMS = {
    Source.CONSTRAINT_SEED: (("tension",), ("angelMust",), ("devilMust",)),
    Source.LEGACY_SEED: (
        ("coreDisagreement",),
        ("angelPosition", "angelReasoning", "angelConcern"),
        ("devilPosition", "devilReasoning", "devilTemptation"),
    ),
}


@dataclass(frozen=True)
class SeedKind(ArgumentType):
    def shape(self) -> dict[str, Any]:
        # Nothing is marked required, so that a client which checks the schema still lets a legacy seed through.
        properties = {
            "tension": Text(limits.LINE, about="What pulls against what"),
            "angelMust": Text(limits.LINE, about="The careful path's best case"),
            "devilMust": Text(limits.LINE, about="The bold path's best case"),
            "userDetails": Texts(limits.LIST_ITEMS, limits.LIST_ITEM, about="Their own names, sums and dates"),
            "forbidden": Texts(limits.LIST_ITEMS, limits.LIST_ITEM, about="Not to be mentioned"),
        }
        return {"type": "object", "properties": {name: kind.schema for name, kind in properties.items()}}

    def parse(self, name: str, value: object) -> Seed | None:
        sent = unwrapped(value, dict)
        if not isinstance(sent, dict):
            raise invalid(f"{name} must be an object with tension, angelMust and devilMust, or left out.")
        fields = {plain(key): item for key, item in sent.items() if not is_nothing(item) and item != "[]"}
        if not fields:
            return None
        source = _form_of(fields)
        # A part that was left out stays empty, and the topic's template fills it in.
        tension, angel, devil = (
            " ".join(_LINE.parse(f"{name}.{field}", fields[plain(field)]) for field in part if plain(field) in fields)
            for part in _FORMS[source]
        )
        details = _LIST.parse(f"{name}.userDetails", fields.get("userdetails"))
        forbidden = _LIST.parse(f"{name}.forbidden", fields.get("forbidden"))
        if not any((tension, angel, devil, details, forbidden)):
            raise invalid(f"{name} has none of tension, angelMust and devilMust. Use those names, or leave it out.")
        return Seed(
            source=source, tension=tension, angel_must=angel, devil_must=devil, details=details, forbidden=forbidden
        )


def _form_of(fields: dict[str, object]) -> Source:
    """A form that is complete, or else the one with more of its fields filled in."""

    def fit(source: Source) -> tuple[bool, int]:
        missing = len(_missing(source, fields))
        return missing == 0, sum(map(len, _FORMS[source])) - missing

    return max(_FORMS, key=fit)


def _missing(source: Source, fields: dict[str, object]) -> list[str]:
    return [field for part in _FORMS[source] for field in part if plain(field) not in fields]
