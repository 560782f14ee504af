import threading
from contextlib import closing

import psycopg
import pytest

from rara_assets.database import snapshots
from rara_assets.database.connections import value

COUNT = "SELECT count(*) FROM marks"


@pytest.fixture
def database(home, monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    home.execute("CREATE TABLE marks AS SELECT 1 AS mark")
    return home.open().database


@pytest.fixture
def first(database):
    with closing(snapshots.begin(database)) as connection:
        assert value(connection, COUNT) == 1
        yield connection


@pytest.fixture
def meet():
    """Holds each of three parts until all have a connection of their own."""
    return threading.Barrier(3, timeout=60).wait


def test_all_connections_see_one_state_and_are_closed(home, database, first, meet):
    def read(connection, part):
        meet()
        return part, value(connection, COUNT), connection

    home.execute("DELETE FROM marks")
    parts, counts, connections = zip(*snapshots.read_in_parallel(database, first, read, "abc"), strict=True)
    assert (parts, counts) == (("a", "b", "c"), (1, 1, 1))
    assert sorted(each.closed for each in connections) == [False, True, True] and not first.closed


def test_a_server_that_refuses_more_connections(database, first):
    with database.connect() as connection:
        connection.execute(f"ALTER DATABASE {first.info.dbname} CONNECTION LIMIT 1")
    assert snapshots.read_in_parallel(database, first, value, [COUNT] * 5) == [1] * 5


def test_the_part_of_a_lost_connection_is_read_again(database, first, meet):
    met = set()

    def read(connection, part):
        if part not in met:
            met.add(part)
            meet()
        if connection is not first:
            connection.execute("SELECT pg_terminate_backend(pg_backend_pid())")
        return part

    assert snapshots.read_in_parallel(database, first, read, "abc") == ["a", "b", "c"]


@pytest.mark.parametrize("divisors", [(0, 1, 2), (2, 1, 0)])
def test_a_failing_part_fails_the_read(database, first, meet, divisors):
    met = set()

    def read(connection, divisor):
        if divisor not in met:
            met.add(divisor)
            meet()
        return value(connection, f"SELECT 1 / {divisor}")

    with pytest.raises(psycopg.errors.DivisionByZero):
        snapshots.read_in_parallel(database, first, read, divisors)
