"""Spaces a provider's requests, over every process that shares the database."""

import threading
import time

from rara_assets.catalog import rate_limits
from rara_assets.catalog.database import Connection
from rara_assets.contracts.errors import RaraError, UnavailableError
from rara_assets.contracts.watchdog import bounded_wait

# Requests reach the provider a little unevenly, and must stay under its limit all the same.
_HEADROOM = 1.05
_LONGEST_WAIT_SECONDS = 120
_LATE_SECONDS = 0.025
_TRIES_TO_BE_ON_TIME = 3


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
                wait = rate_limits.reserve(
                    self._connection, self._source, self._interval, _LONGEST_WAIT_SECONDS
                )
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
        rate_limits.pause(self._connection, self._source, seconds)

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
