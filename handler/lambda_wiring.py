"""What both Lambda functions do once, on a cold start."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from core.engine import Engine
from core.last_served_retention import last_served, record_served
from core.refusal import Refusal
from handler.logs import start_logging
from handler.services import Services
from handler.settings import read_settings
from handler.wiring import wire


def start() -> Services:
    start_logging()
    settings = read_settings(os.environ)
    if settings.table is None:
        raise Refusal("bad_setting", "BRAIN_FIGHT_TABLE must be set on Lambda, where a SQLite file would not last.")
    return wire(settings)


def recording_retention(engine: Engine) -> Callable[[], None]:
    """What to call with each request to record the retention. Not done at once, since keeping warm stores nothing."""

    @cache
    def record() -> None:
        # A store that cannot be reached must not stop the function, whose calls will name the cause.
        with suppress(Refusal):
            engine.run(record_served)

    with suppress(Refusal):
        if engine.run(last_served) == engine.policy:
            return lambda: None
    return record
