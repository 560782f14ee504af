"""Sends encoded rows to a table: one thread at a time, and without letting the server run dry.

Rows come in key order, so one writer appends to the index. Several at once have to search it for every row,
and they wait on each other's locks.
"""

import socket
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, islice

from psycopg import sql

from rara_assets.catalog.database import Connection

_PIECES_AHEAD = 40  # of 4,096 rows, so a whole batch
_SEND_BUFFER_BYTES = 4 << 20
_LONGEST_WAIT_SECONDS = 5

_turns: defaultdict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)  # by database and table


def copy_in(
    connection: Connection, table_name: str, columns: sql.Composable, pieces: Iterator[bytes | memoryview]
) -> int:
    """Returns the number of rows that the server stored."""
    statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT binary)").format(sql.Identifier(table_name), columns)
    ready = list(islice(pieces, _PIECES_AHEAD))  # while another thread has the turn
    _widen_send_buffer(connection)
    cursor = connection.cursor()
    with _turn(_turns[connection.info.dsn, table_name]), cursor.copy(statement) as copy:
        for piece in chain(ready, pieces):
            copy.write(piece)
    return cursor.rowcount


@contextmanager
def _turn(lock: threading.Lock) -> Iterator[None]:
    """The wait has an end: the server may have blocked the holder behind this thread's own transaction."""
    is_held = lock.acquire(timeout=_LONGEST_WAIT_SECONDS)
    try:
        yield
    finally:
        if is_held:
            lock.release()


def _widen_send_buffer(connection: Connection) -> None:
    """So that the server has work while this thread waits for the GIL. Over TCP, the buffer grows itself."""
    with socket.socket(fileno=socket.dup(connection.fileno())) as channel, suppress(OSError):
        if channel.family is socket.AF_UNIX:
            channel.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
