"""Delete whatever has expired, and report the counts."""

import json
from argparse import Namespace
from contextlib import closing

from core.retention_sweep import sweep
from handler.settings import Settings
from handler.wiring import wire_command


def run(settings: Settings, options: Namespace) -> None:
    engine = wire_command(settings, only_reads=options.dry_run).engine
    with closing(engine.store):
        done = sweep(engine, dry_run=options.dry_run)
    print(json.dumps({"dry_run": options.dry_run, "finished": done.is_finished, "removed": done.removed}))
