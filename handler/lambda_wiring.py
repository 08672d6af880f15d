"""What both Lambda functions do once, on a cold start."""

import os
from collections.abc import Callable

from core.refusal import Refusal
from handler.logs import start_logging
from handler.services import Services
from handler.settings import Settings, read_settings
from handler.wiring import wire


def start(wiring: Callable[[Settings], Services] = wire) -> Services:
    start_logging()
    settings = read_settings(os.environ)
    if settings.table is None:
        raise Refusal("bad_setting", "BRAIN_FIGHT_TABLE must be set on Lambda, where a SQLite file would not last.")
    return wiring(settings)
