"""The BRAIN_FIGHT_ variables, checked once at the start."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from core.access.secret_making import sha256
from core.clock import DAY, MINUTE, Zone
from core.refusal import Refusal
from core.retention_policy import Policy

PREFIX = "BRAIN_FIGHT_"

# Clients start the server without a shell, so what only a shell or another client would expand arrives as written.
_PLACEHOLDER = re.compile(r"\$\{(?:env:)?([^}]*)\}|^\$(\w+)|%([A-Za-z_]\w{2,})%")
_HOME = ("HOME", "userHome", "USERPROFILE")

_POLICY_FIELDS = {
    "open_stale_days": "open_stale",
    "retention_days": "transcript_age",
    "history_keep": "history_keep",
    "outcome_keep": "outcome_keep",
    "arena_retention_days": "room_age",
    "arena_idle_minutes": "room_idle",
}


class Group(StrEnum):
    DEBATE = "debate"
    JOURNAL = "journal"
    ARENA = "arena"


def _never(value: str) -> str | None:
    return None if value.lower() == "never" else value


def _at_home(path: Path) -> Path:
    try:
        return path.expanduser()
    except RuntimeError as error:
        raise ValueError from error


def _zone_name(name: str) -> str:
    """The name as the zone database spells it. Listing the database is slow, so that comes second."""
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        for known in available_timezones():
            if known.lower() == name.lower().replace(" ", "_"):
                return known
    raise ValueError


def _words(value: str) -> list[str]:
    return value.lower().replace(",", " ").split()


def _groups(value: str) -> list[str]:
    return list(Group) if value.lower() == "all" else _words(value)


Age = Annotated[
    Annotated[float, Field(ge=0, le=1e6)] | None,
    BeforeValidator(_never),
    Field(description="a number from 0 to 1000000, or never"),
]
Count = Annotated[
    Annotated[int, Field(ge=0, le=10**9)] | None,
    BeforeValidator(_never),
    Field(description="a whole number from 0 to 1000000000, or never"),
]
Secret = Annotated[str | None, Field(min_length=1, repr=False, description="text that is not empty")]
Hash = Annotated[
    str | None,
    BeforeValidator(str.lower),
    Field(pattern="^[0-9a-f]{64}$", description="a SHA-256 hash in 64 hex digits"),
]


class Settings(BaseModel, frozen=True):
    """A field's description finishes the sentence "… must be"."""

    db_path: Annotated[Path, AfterValidator(_at_home)] = Field(
        Path("~/.brain-fight-mcp/state.sqlite3"), description="a path, with ~/ for the home folder"
    )
    table: str | None = Field(None, pattern=r"^[A-Za-z0-9_.-]{3,255}$", description="the name of a DynamoDB table")

    http_host: str = Field("127.0.0.1", min_length=1, description="an address to listen on, such as 127.0.0.1")
    http_port: int = Field(8000, ge=0, le=65535, description="a port number from 0 to 65535")
    http_token: Secret = None
    http_token_sha256: Hash = None
    moderator_key: Secret = None
    moderator_key_sha256: Hash = None
    allowed_hosts: Annotated[tuple[str, ...], BeforeValidator(_words)] = ()
    public_url: Annotated[str | None, BeforeValidator(lambda url: url.rstrip("/").removesuffix("/mcp"))] = Field(
        None,
        pattern=r"^https?://([A-Za-z0-9._-]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?$",
        description="an http or https address with no path, such as https://debates.example.com",
    )
    tools: Annotated[frozenset[Group], BeforeValidator(_groups)] = Field(
        frozenset(Group), min_length=1, description="all, or any of debate, journal and arena with commas between"
    )
    timezone: Annotated[str | None, AfterValidator(_zone_name)] = Field(
        None, description="the name of a time zone, such as Pacific/Auckland or UTC"
    )

    open_stale_days: Age = 7
    retention_days: Age = 14
    history_keep: Count = 50
    outcome_keep: Count = 50
    arena_retention_days: Age = None
    arena_idle_minutes: Age = 120
    vacuum: Annotated[Literal["auto", "on", "off", "never"], BeforeValidator(str.lower)] = Field(
        "auto", description="auto, on or off"
    )
    vacuum_min_deleted: Count = 25
    space_mb: float = Field(100, gt=0, le=1e6, description="a number of megabytes above 0, and at most 1000000")

    @property
    def token_hash(self) -> str | None:
        return sha256(self.http_token) if self.http_token else self.http_token_sha256

    @property
    def moderator_hash(self) -> str | None:
        return sha256(self.moderator_key) if self.moderator_key else self.moderator_key_sha256

    @property
    def space_bytes(self) -> int:
        return round(self.space_mb * 1_000_000)

    @property
    def vacuum_after(self) -> int | None:
        """How many deletions make SQLite give space back."""
        return {"auto": self.vacuum_min_deleted, "on": 1}.get(self.vacuum)

    @property
    def zone(self) -> Zone:
        return ZoneInfo(self.timezone) if self.timezone else None

    @property
    def policy(self) -> Policy:
        return Policy(
            open_stale=_span(self.open_stale_days, DAY),
            transcript_age=_span(self.retention_days, DAY),
            history_keep=self.history_keep,
            outcome_keep=self.outcome_keep,
            room_age=_span(self.arena_retention_days, DAY),
            room_idle=_span(self.arena_idle_minutes, MINUTE),
        )

    def policy_over(self, other: Policy | None) -> Policy:
        """The other policy, but for the settings that were given."""
        given = (field for name, field in _POLICY_FIELDS.items() if name in self.model_fields_set)
        return replace(other or self.policy, **{field: getattr(self.policy, field) for field in given})


def read_settings(environment: Mapping[str, str], **flags: str | None) -> Settings:
    """An empty variable counts as unset. A flag wins over its variable."""
    values = {name: value for name in Settings.model_fields if (value := environment.get(variable(name), "").strip())}
    values = {name: _expanded(name, value, environment) for name, value in values.items()}
    given = {name: value.strip() for name, value in flags.items() if value is not None}
    try:
        settings = Settings.model_validate(values | given)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        source = "--" + name.removeprefix("http_") if name in given else variable(name)
        raise Refusal("bad_setting", f"{source} must be {Settings.model_fields[name].description}.") from None
    if settings.token_hash and settings.token_hash == settings.moderator_hash:
        raise Refusal("bad_setting", "The moderator key must differ from the connector token, which agents hold.")
    return settings


def _expanded(name: str, value: str, environment: Mapping[str, str]) -> str:
    def refusal(placeholder: str, advice: str) -> Refusal:
        return Refusal("bad_setting", f"{variable(name)} holds {placeholder}, which was not expanded. {advice}.")

    def filled(match: re.Match[str]) -> str:
        wanted = match[1] or match[2] or match[3] or ""
        if found := environment.get(wanted) or (str(Path.home()) if wanted in _HOME else ""):
            return found
        raise refusal(match[0], "Write the path out, with ~/ for the home folder")

    if name != "db_path":
        # As a token, it would be one that anyone can guess.
        if re.fullmatch(r"\$\{[^}]*\}", value):
            raise refusal(value, "Give the value itself")
        return value
    placeholder = _PLACEHOLDER.search(value)
    if placeholder and os.path.exists(value):  # noqa: PTH110 - Path.exists raises on a closed folder
        if Path(value).is_absolute():
            return value
        raise refusal(placeholder[0], f"There is a database at {Path(value).absolute()}; set it to that, or move that")
    return _PLACEHOLDER.sub(filled, value)


def variable(name: str) -> str:
    return PREFIX + name.upper()


def _span(amount: float | None, unit: int) -> int | None:
    return None if amount is None else round(amount * unit)
