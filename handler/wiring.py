"""The composition root: the only module that knows which back end is in use."""

import sys
import time
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.engine import Engine
from core.last_served_retention import last_served, record_served
from core.refusal import Refusal
from core.store import Store
from handler.services import Services
from handler.settings import Settings

if TYPE_CHECKING:
    from infra.agents.machine import AgentMachine
    from infra.older.reading import OlderDatabase

# Each look at a room in DynamoDB is a billed read. This leaves a quarter of a second to answer within one.
DYNAMODB_POLL_SECONDS = 0.75


def wire(settings: Settings) -> Services:
    if settings.table:
        from infra.dynamodb import DynamoStore, connect

        engine = _engine(DynamoStore(connect(), settings.table), settings)
        return Services(settings, engine, DYNAMODB_POLL_SECONDS, is_remote=True, fetch_document=_fetch_document)

    from infra.older.converting import open_converting
    from infra.older.detection import copies
    from infra.sqlite.store import SqliteStore

    path = settings.db_path.expanduser()
    store = SqliteStore(path, vacuum_after=settings.vacuum_after)
    engine = _engine(store, settings)
    if notice := open_converting(store, partial(_convert, engine)):
        print(f"brain-fight-mcp: {notice}", file=sys.stderr)
    return Services(
        settings, engine, old_copies=partial(copies, path), hurried=store.hurried, fetch_document=_fetch_document
    )


def wire_server(settings: Settings) -> Services:
    services = wire(settings)
    # A store that cannot be reached must not stop the server, whose calls will name the cause.
    with suppress(Refusal):
        services.engine.run(record_served)
    return services


def wire_command(settings: Settings, *, only_reads: bool = False) -> Services:
    """Where the command's own retention is unset, the server's applies. One that only reads makes no store."""
    services = _wire_snapshot(settings) if only_reads and not settings.table else wire(settings)
    try:
        served = services.engine.run(last_served)
    except Refusal:
        services.engine.store.close()
        raise
    return replace(services, engine=replace(services.engine, policy=settings.policy_over(served)))


def _wire_snapshot(settings: Settings) -> Services:
    from infra.older.detection import copies, is_older
    from infra.sqlite.store import SqliteStore

    path = settings.db_path.expanduser()
    if is_older(path):
        wire(settings).engine.store.close()
    store = SqliteStore(path, is_snapshot=True)
    store.check()
    return Services(settings, replace(_engine(store, settings), is_snapshot=True), old_copies=partial(copies, path))


def open_older(path: Path) -> AbstractContextManager["OlderDatabase"]:
    from infra.older.reading import opened

    return opened(path)


def agent_machine(settings: Settings) -> "AgentMachine":
    from infra.agents.machine import AgentMachine

    return AgentMachine(settings.db_path.expanduser().parent)


def create_table(name: str) -> bool:
    from infra.dynamodb import DynamoStore, connect

    return DynamoStore(connect(), name).create_table()


async def _fetch_document(client_id: str) -> bytes:
    from infra.client_document_fetch import DocumentFetcher

    return await DocumentFetcher()(client_id)


def _engine(store: Store, settings: Settings) -> Engine:
    return Engine(store, clock=lambda: time.time_ns() // 1_000_000, policy=settings.policy, zone=settings.zone)


def _convert(engine: Engine, copy: Path) -> str:
    from core.transfer.importing import import_lines
    from core.transfer.retention_losses import foresee_losses
    from handler.import_messages import conversion_notice

    with open_older(copy) as older:
        losses = foresee_losses(engine, older)
        return conversion_notice(import_lines(engine, older), older.compromises, losses, copy)
