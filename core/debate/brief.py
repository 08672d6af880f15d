"""The rails of a debate, from a client's seed or from a topic template."""

from enum import StrEnum

from core.base_model import Model
from core.debate.enums import Side
from core.reading.details import extract_details
from core.reading.topics import match_topic


class Source(StrEnum):
    CONSTRAINT_SEED = "constraint_seed"
    LEGACY_SEED = "legacy_seed"
    TEMPLATE = "template"


class Seed(Model):
    """What a client sent. A legacy seed's three fields for each side arrive joined."""

    source: Source
    tension: str
    angel_must: str
    devil_must: str
    details: tuple[str, ...] = ()
    forbidden: tuple[str, ...] = ()

    @property
    def texts(self) -> tuple[str, ...]:
        """What the debate would argue about. `forbidden` is left out: naming a danger there rules it out."""
        return (self.tension, self.angel_must, self.devil_must, *self.details)


class Brief(Seed):
    topic: str | None = None
    lean: Side | None = None

    def case(self, side: Side) -> str:
        return self.angel_must if side is Side.ANGEL else self.devil_must


def write_brief(context: str, topic: str | None, seed: Seed | None) -> Brief:
    if seed is None:
        template = match_topic(context, topic)
        return Brief(
            source=Source.TEMPLATE,
            tension=template.tension,
            angel_must=template.angel_must,
            devil_must=template.devil_must,
            details=extract_details(context),
            topic=template.id,
            lean={"caution": Side.ANGEL, "impulse": Side.DEVIL, None: None}[template.lean],
        )
    brief = Brief(**dict(seed))
    if missing := [name for name in ("tension", "angel_must", "devil_must") if not getattr(seed, name)]:
        template = match_topic(context, topic)
        brief = brief.but(**{name: getattr(template, name) for name in missing})
    if seed.source is Source.LEGACY_SEED and not seed.details:
        return brief.but(details=extract_details(context))
    return brief
