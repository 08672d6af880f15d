"""Add, list and remove the people who share this server."""

import json
import sys
from argparse import Namespace
from contextlib import closing

from core.access import byte_cap, people, person_removal
from core.access.people import Person
from core.access.usage_report import Usage, usage_of
from core.clock import moment
from core.engine import Engine
from core.refusal import Refusal
from handler.settings import Settings
from handler.wiring import wire_command


def run(settings: Settings, options: Namespace) -> None:
    engine = wire_command(settings, only_reads=options.action == "list").engine
    with closing(engine.store):
        {"add": _add, "list": _list, "remove": _remove}[options.action](engine, options)


def _add(engine: Engine, options: Namespace) -> None:
    person, issued = engine.run(people.add, options.name)
    if options.json:
        print(json.dumps({"name": person.name, "token": issued.token, "key": issued.key}))
        return
    print(f"Name:            {person.name}\nConnector token: {issued.token}\nKey:             {issued.key}")
    print("These are shown once. The token is for their agents, and the key for the pages.", file=sys.stderr)


def _list(engine: Engine, options: Namespace) -> None:
    now = engine.clock()
    rows = [_row(person, usage_of(engine, person), now) for person in engine.run(people.everyone)]
    if options.json:
        print(json.dumps(rows))
    elif rows:
        print(f"{'STATUS':<10} {'LAST USE':<25} {'DEBATES':>7} {'ROOMS':>5} {'MB':>6}  NAME")
        for row in rows:
            last_use = row["last_use"] or "never"
            print(f"{row['status']:<10} {last_use:<25} {{debates:>7}} {{rooms:>5}} {{mb:>6}}  {{name}}".format(**row))
    else:
        print("Only the owner is here. Add someone with `brain-fight-mcp people add NAME`.", file=sys.stderr)


def _row(person: Person, usage: Usage, now: int) -> dict[str, object]:
    return {
        "name": person.name,
        "status": person.status(now),
        "last_use": person.used_at and moment(person.used_at).isoformat(timespec="seconds"),
        "debates": usage.debates,
        "rooms": usage.rooms,
        "mb": round(usage.stored_bytes / byte_cap.MEGABYTE, 1),
    }


def _remove(engine: Engine, options: Namespace) -> None:
    person = engine.run(people.named, options.name)
    if not options.yes:
        raise Refusal(
            "unconfirmed",
            f"Nothing was removed. This erases all of {person.name}'s data for good: add --yes to go on. "
            "`export --person` saves a copy first.",
        )
    person_removal.remove(engine, person.id)
    print(json.dumps({"removed": person.name}) if options.json else f"Removed {person.name}, and erased their data.")
