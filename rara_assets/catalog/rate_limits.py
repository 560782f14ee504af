"""`rate_limits`: when each provider may next be asked, by any process on any machine."""

from rara_assets.catalog.database import Connection, value


def reserve(connection: Connection, source: str, interval_seconds: float, longest_wait: float) -> float:
    """The seconds until the caller's turn. A turn further off than `longest_wait` is not taken."""
    wait = value(
        connection,
        """INSERT INTO rate_limits AS held VALUES (%(source)s, clock_timestamp() + %(gap)s * interval '1 s')
           ON CONFLICT (source) DO UPDATE
           SET next_request_at = greatest(held.next_request_at, clock_timestamp()) + %(gap)s * interval '1 s'
           WHERE held.next_request_at <= clock_timestamp() + %(longest)s * interval '1 s'
           RETURNING extract(epoch FROM next_request_at - clock_timestamp())::float8 - %(gap)s""",
        {"source": source, "gap": interval_seconds, "longest": longest_wait},
    )
    return max(0.0, wait) if wait is not None else seconds_to_wait(connection, source)


def seconds_to_wait(connection: Connection, source: str) -> float:
    wait = value(
        connection,
        "SELECT extract(epoch FROM next_request_at - clock_timestamp()) FROM rate_limits WHERE source = %s",
        [source],
    )
    return max(0.0, float(wait or 0))


def pause(connection: Connection, source: str, seconds: float) -> None:
    connection.execute(
        """INSERT INTO rate_limits AS held VALUES (%s, clock_timestamp() + %s * interval '1 s')
           ON CONFLICT (source) DO UPDATE
           SET next_request_at = greatest(held.next_request_at, excluded.next_request_at)""",
        [source, seconds],
    )
