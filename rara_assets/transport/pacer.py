"""Spaces a provider's requests over every process that shares the database, through `rate_limits`."""

import threading
import time

from rara_assets.contracts.errors import RaraError, UnavailableError
from rara_assets.database.connections import Connection, value
from rara_assets.runs.watchdog import bounded_wait

# Requests reach the provider a little unevenly, and must stay under its limit all the same.
_HEADROOM = 1.05
_LONGEST_WAIT_SECONDS = 120
_LATE_SECONDS = 0.025
_TRIES_TO_BE_ON_TIME = 3


def reserve(connection: Connection, source: str, interval_seconds: float, longest_wait: float) -> float:
    """Return the seconds until the caller's turn, and take it unless that is past `longest_wait`."""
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
    """Restart the wait from now if the clock has been set back since it was written."""
    connection.execute(
        """UPDATE rate_limits SET updated_at = clock_timestamp(),
               next_request_at = clock_timestamp() + (next_request_at - updated_at)
           WHERE source = %s AND updated_at > clock_timestamp()""",
        [source],
    )


class Pacer:
    def __init__(self, connection: Connection, source: str, requests_per_second: float) -> None:
        self._connection = connection
        self._source = source
        self._interval = _HEADROOM / requests_per_second
        # A process holds one turn at a time, so a pause takes effect at once.
        self._next_in_line = threading.Lock()
        self._stopped = threading.Event()
        self._is_abandoned = False
        self._reason: RaraError = UnavailableError("The run was stopped.")

    def wait_turn(self) -> None:
        with self._next_in_line:
            for _ in range(_TRIES_TO_BE_ON_TIME):
                self.sleep(0)
                asked_at = time.monotonic()
                wait = reserve(self._connection, self._source, self._interval, _LONGEST_WAIT_SECONDS)
                if wait > _LONGEST_WAIT_SECONDS:
                    raise UnavailableError(
                        f"{self._source} asked for a pause, which lasts another {wait / 60:.0f} minutes. "
                        "Sync again after that; if it repeats, lower requests_per_second."
                    )
                self.sleep(wait)
                # A turn that is used late would crowd the next one.
                if time.monotonic() - asked_at - wait < max(_LATE_SECONDS, self._interval / 8):
                    return

    def pause(self, seconds: float) -> None:
        pause(self._connection, self._source, seconds)

    def sleep(self, seconds: float) -> None:
        with bounded_wait():
            if self._stopped.wait(seconds):
                raise self._reason

    def raise_if_abandoned(self) -> None:
        if self._is_abandoned:
            raise self._reason

    def stop(self, reason: RaraError | None = None) -> None:
        """Wake every waiting request, and refuse all further ones with the first reason given.

        With no reason the run itself is ending, so the replies that are on their way are abandoned too.
        """
        self._is_abandoned |= reason is None
        if reason and not self._stopped.is_set():
            self._reason = reason
        self._stopped.set()
