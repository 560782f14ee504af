"""Threads that write to one table take turns."""

import threading
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import psycopg
import pytest
from psycopg import sql

from rara_assets.contracts.tables import Column, Kind
from rara_assets.database import binary_copy
from rara_assets.database.connections import value


@pytest.fixture
def connections(home):
    database = home.open().database
    with database.connect() as first, database.connect() as second:
        first.execute("CREATE TABLE numbers (id bigint PRIMARY KEY, place serial)")
        yield first, second


def pieces(numbers):
    return binary_copy.encode([Column("id", Kind.INTEGER, "")], pl.DataFrame({"id": numbers}))


def copy(connection, encoded):
    return binary_copy.copy_in(connection, "numbers", sql.Identifier("id"), encoded)


def telling_when_sent(encoded, event):
    yield from encoded
    event.set()


def test_the_rows_of_two_threads_do_not_interleave(connections, monkeypatch):
    monkeypatch.setattr(binary_copy, "_LONGEST_WAIT_SECONDS", 600)
    count, together = 200_000, threading.Barrier(2)

    def write(connection, first):
        encoded = list(pieces(range(first, first + count)))
        together.wait()
        return copy(connection, iter(encoded))

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(write, connections, [0, count])) == [count, count]
    assert (
        value(connections[0], "SELECT max(place) - min(place) + 1 FROM numbers WHERE id < %s", [count])
        == count
    )


def test_a_holder_that_the_server_has_blocked_does_not_hang_the_one_that_blocks_it(connections, monkeypatch):
    monkeypatch.setattr(binary_copy, "_LONGEST_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(binary_copy, "_PIECES_AHEAD", 0)
    first, second = connections
    is_sent = threading.Event()
    with ThreadPoolExecutor(1) as pool, first.transaction():
        copy(first, pieces([1]))
        blocked = pool.submit(copy, second, telling_when_sent(pieces([1]), is_sent))
        is_sent.wait()
        assert copy(first, pieces([2])) == 1
    assert isinstance(blocked.exception(), psycopg.errors.UniqueViolation)
    assert not any(lock.locked() for lock in binary_copy._turns.values())
