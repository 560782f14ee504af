"""Connections that see one state of the database, whatever a sync commits meanwhile."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from queue import SimpleQueue
from typing import TypeVar

from psycopg import sql

from rara_assets.catalog.database import Connection, Database, value

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_CONNECTIONS = 4
_BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL work_mem = '128MB'"
# Whoever queues for a whole table waits for the first connection, which would wait for this one for ever.
_JOIN = "SET TRANSACTION SNAPSHOT {}; SET LOCAL lock_timeout = '30s'"


def begin(database: Database) -> Connection:
    connection = database.connect()
    connection.execute(_BEGIN)
    return connection


def read_in_parallel(
    database: Database, first: Connection, read: Callable[[Connection, Part], Result], parts: Sequence[Part]
) -> list[Result]:
    """Each part's result, in order. Further connections join the snapshot of `first`, one for each core."""
    count = min(len(parts), os.cpu_count() or 1, _MOST_CONNECTIONS)
    if count < 2:
        return [read(first, part) for part in parts]

    from concurrent.futures import ThreadPoolExecutor

    idle: SimpleQueue[Connection] = SimpleQueue()

    def read_on_idle(part: Part) -> Result:
        connection = idle.get()
        try:
            return read(connection, part)
        finally:
            idle.put(connection)

    snapshot = value(first, "SELECT pg_export_snapshot()")
    with ExitStack() as stack:
        for _ in range(count - 1):
            joined = stack.enter_context(closing(begin(database)))
            joined.execute(sql.SQL(_JOIN).format(snapshot))
            idle.put(joined)
        idle.put(first)
        return list(stack.enter_context(ThreadPoolExecutor(count)).map(read_on_idle, parts))
