"""Keeps a dataset's version numbers from being used twice.

A restored or rebuilt database does not know how many versions the lost one went on to publish. So it begins
a new history, whose numbers go on from the count of seconds since 2026. A history that publishes less than
once a second never catches up with that count.
"""

from datetime import UTC, datetime

from rara_assets.catalog.database import Connection, value
from rara_assets.contracts import clock

_EPOCH = datetime(2026, 1, 1, tzinfo=UTC)


def begin(connection: Connection, source: str) -> None:
    """Start a new history. The change feed then refuses every earlier position."""
    seconds = int((clock.now() - _EPOCH).total_seconds())
    connection.execute(
        """INSERT INTO dataset_histories VALUES (%s, %s)
           ON CONFLICT (source) DO UPDATE SET first_version = excluded.first_version""",
        [source, max(seconds, next_version(connection, source) + 1)],
    )


def first_version(connection: Connection, source: str) -> int:
    """The number of the present history's first version, which may not be published yet."""
    query = "SELECT first_version FROM dataset_histories WHERE source = %s"
    return int(value(connection, query, [source]) or 1)


def next_version(connection: Connection, source: str) -> int:
    """The number that the next published version gets."""
    newest = value(connection, "SELECT max(version) FROM dataset_versions WHERE source = %s", [source])
    return max(int(newest or 0) + 1, first_version(connection, source))
