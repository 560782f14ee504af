"""The session in which a provider fetches: concurrent tasks, whose results are saved in order."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from typing import Any

from rara_assets.catalog.database import Connection
from rara_assets.contracts.errors import (
    RaraError,
    RefusedError,
    RetriableError,
    TerminalError,
    UnavailableError,
)
from rara_assets.core.run import Run
from rara_assets.ingest.intake import Intake
from rara_assets.ingest.probing import ProviderProbe
from rara_assets.providers.port import Fetched, Provider, Task

_REQUESTS_AT_ONCE = 8
_TASKS_AHEAD = 64  # of the one whose result is saved next


class FetchSession(ProviderProbe):
    def __init__(self, run: Run, provider: Provider[Any], connection: Connection, intake: Intake) -> None:
        super().__init__(run.home.disk, connection, provider, run.scratch)
        self._run = run
        self._intake = intake
        self.open_dates: list[tuple[date, date]] = []

    def warn(self, message: str) -> None:
        self._run.warn(message)

    def fail(self, error: RaraError, dates: tuple[date, date] | None = None) -> None:
        self._run.fail(error, dates)

    def run(self, description: str, tasks: Sequence[Task]) -> None:
        if not tasks:
            return
        advance = self._run.reporter.progress(f"{self._run.source}: {description}", len(tasks))
        waiting, started = deque(tasks), deque[tuple[Task, Future[Fetched]]]()
        pool = ThreadPoolExecutor(_REQUESTS_AT_ONCE, "fetch")
        try:
            while waiting or started:
                while waiting and len(started) < _TASKS_AHEAD:
                    task = waiting.popleft()
                    started.append((task, pool.submit(self._attempt, task)))
                self._take(*started.popleft())
                advance(1)
        except BaseException:
            self._pacer.stop()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        self._intake.commit()

    def _attempt(self, task: Task) -> Fetched:
        try:
            return task.fetch()
        except (RefusedError, UnavailableError) as error:
            self._pacer.stop(error)  # the tasks behind it need not ask
            raise

    def _take(self, task: Task, future: Future[Fetched]) -> None:
        try:
            fetched = future.result()
        except (RefusedError, UnavailableError):
            raise
        except RaraError as error:
            kind = RetriableError if isinstance(error, RetriableError) else TerminalError
            self._run.fail(kind(f"{task.label}: {error}"), (task.first, task.last))
            return
        if fetched.not_yet:
            self._run.warn(f"{task.label}: {fetched.not_yet}")
            self.open_dates.append((task.first, task.last))
        self._intake.add(fetched.drafts, fetched.checkpoints)
