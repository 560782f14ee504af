"""`rate_limits`: when each provider may next be asked, by any process on any machine."""

from rara_assets.catalog.database import Connection, value


def reserve(connection: Connection, source: str, interval_seconds: float, longest_wait: float) -> float:
    """The seconds until the caller's turn. A turn further off than `longest_wait` is not taken."""
    while True:
        wait: float | None = value(
            connection,
            """INSERT INTO rate_limits AS held
               VALUES (%(source)s, clock_timestamp() + %(gap)s * interval '1 s')
               ON CONFLICT (source) DO UPDATE SET updated_at = clock_timestamp(), next_request_at
                   = greatest(held.next_request_at, clock_timestamp()) + %(gap)s * interval '1 s'
               WHERE held.next_request_at <= clock_timestamp() + %(longest)s * interval '1 s'
                   AND held.updated_at <= clock_timestamp()
               RETURNING extract(epoch FROM next_request_at - clock_timestamp())::float8 - %(gap)s""",
            {"source": source, "gap": interval_seconds, "longest": longest_wait},
        )
        if wait is not None:
            return max(0.0, wait)
        if (wait := seconds_to_wait(connection, source)) > longest_wait:
            return wait


def seconds_to_wait(connection: Connection, source: str) -> float:
    _follow_clock_back(connection, source)
    wait = value(
        connection,
        "SELECT extract(epoch FROM next_request_at - clock_timestamp()) FROM rate_limits WHERE source = %s",
        [source],
    )
    return max(0.0, float(wait or 0))


def pause(connection: Connection, source: str, seconds: float) -> None:
    _follow_clock_back(connection, source)
    connection.execute(
        """INSERT INTO rate_limits AS held VALUES (%s, clock_timestamp() + %s * interval '1 s')
           ON CONFLICT (source) DO UPDATE SET updated_at = clock_timestamp(),
               next_request_at = greatest(held.next_request_at, excluded.next_request_at)""",
        [source, seconds],
    )


def _follow_clock_back(connection: Connection, source: str) -> None:
    """If the clock has been set back since the wait was written, start the same wait now."""
    connection.execute(
        """UPDATE rate_limits SET updated_at = clock_timestamp(),
               next_request_at = clock_timestamp() + (next_request_at - updated_at)
           WHERE source = %s AND updated_at > clock_timestamp()""",
        [source],
    )
