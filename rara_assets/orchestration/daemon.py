"""`dagster-daemon`, but a backfill starts within a second of its launch, and not within half a minute.

Dagster has no setting for this, so its minor version is pinned.
"""

import time
from collections.abc import Iterator
from typing import Any

from dagster._daemon import backfill, controller
from dagster._daemon.cli import main

_USUAL_SECONDS = 30
_NEWS = """SELECT (SELECT array_agg(id || status ORDER BY id) FROM bulk_actions
                   WHERE status IN ('REQUESTED', 'CANCELING')),
                  (SELECT array_agg(id ORDER BY id) FROM runs
                   WHERE status IN ('QUEUED', 'STARTING', 'STARTED'))"""


class OnNews:
    """Going through a long backfill is costly, so it is done early only if a backfill or run has moved."""

    def __init__(self, iteration: Any) -> None:
        self._iteration = iteration
        self._seen: object = None
        self._due_at = 0.0

    def __call__(self, context: Any, *arguments: Any, **options: Any) -> Iterator[Any]:
        with context.instance.run_storage.connect() as connection:
            news = tuple(connection.exec_driver_sql(_NEWS).one())
        if news != self._seen or time.monotonic() >= self._due_at:
            self._seen, self._due_at = news, time.monotonic() + _USUAL_SECONDS
            yield from self._iteration(context, *arguments, **options)


if __name__ == "__main__":
    controller.DEFAULT_DAEMON_INTERVAL_SECONDS = 1
    backfill.execute_backfill_iteration = OnNews(backfill.execute_backfill_iteration)  # type: ignore[assignment]
    main()
