"""Opens connections that see one state of the database, whatever a sync commits meanwhile."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from threading import Lock, Thread
from typing import TypeVar

from psycopg import sql

from rara_assets.database.connections import Connection, Database, value

Part = TypeVar("Part")
Result = TypeVar("Result")

_MOST_CONNECTIONS = 4
_BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL work_mem = '128MB'"
# Without a time-out, this could deadlock with a table lock that waits for the first connection.
_JOIN = "SET TRANSACTION SNAPSHOT {}; SET LOCAL lock_timeout = '1s'"


def begin(database: Database) -> Connection:
    connection = database.connect()
    connection.execute(_BEGIN)
    return connection


def read_in_parallel(
    database: Database, first: Connection, read: Callable[[Connection, Part], Result], parts: Sequence[Part]
) -> list[Result]:
    """Read the parts, with a connection for each core that joins the snapshot of `first`.

    They only add speed: a server may refuse them, and a pooler may hold them back until `first` has left.
    So none is waited for until it has joined, and `first` reads again whatever they failed at.
    """
    count = min(len(parts), os.cpu_count() or 1, _MOST_CONNECTIONS)
    if count < 2:
        return [read(first, part) for part in parts]
    join = sql.SQL(_JOIN).format(value(first, "SELECT pg_export_snapshot()"))
    waiting, results = deque(enumerate(parts)), dict[int, Result]()

    def read_waiting(connection: Connection) -> None:
        while True:
            try:
                index, part = waiting.popleft()
            except IndexError:
                return
            results[index] = read(connection, part)

    def assist(at_work: Lock) -> None:
        with suppress(Exception), closing(begin(database)) as joined:
            joined.execute(join)
            with at_work, closing(joined):
                read_waiting(joined)

    locks = [Lock() for _ in range(count - 1)]
    try:
        for at_work in locks:
            Thread(target=assist, args=[at_work]).start()
        read_waiting(first)
    finally:
        waiting.clear()
        for at_work in locks:
            with at_work:
                pass
    return [results[index] if index in results else read(first, part) for index, part in enumerate(parts)]
