"""An operator's own query."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.rows import tuple_row

from rara_assets.contracts.errors import UsageError
from rara_assets.home import Home


@contextmanager
def read_only_query(home: Home, query: str) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """The column names, and the rows as they arrive. It is one statement, in a transaction that is undone."""
    if not query.strip(" \n\t;"):
        raise UsageError('The query is empty. Try: rara sql "SELECT * FROM job_runs"')
    with home.database.connect() as connection:
        connection.execute("BEGIN READ ONLY")
        connection.execute("SELECT")  # from here on the transaction cannot be made writable
        try:
            # Preparing it refuses a second statement, and tells its columns without running it.
            prepared = connection.pgconn.prepare(b"", query.encode(errors="replace"))
            if prepared.error_message:
                raise psycopg.errors.error_from_result(prepared)
            described = connection.pgconn.describe_prepared(b"")
            if not described.nfields:
                raise psycopg.errors.ReadOnlySqlTransaction("that statement returns no rows")
            columns = [(described.fname(index) or b"").decode() for index in range(described.nfields)]
            yield (
                columns,
                connection.cursor(row_factory=tuple_row).stream(query.encode(errors="replace"), size=1000),
            )
        except psycopg.errors.ReadOnlySqlTransaction as error:
            raise UsageError(
                f"`rara sql` only reads: {error}. To write, use psql with `rara db url`."
            ) from None
        except psycopg.OperationalError:
            raise
        except psycopg.Error as error:
            raise UsageError(f"PostgreSQL refused the query: {error}") from None
        finally:
            connection.close()  # without a commit
