"""Copies a run's messages, progress and summary into Dagster's log."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from logging import Logger

from rara_assets.runs.counts import describe_counts
from rara_assets.runs.run import Reporter, Run

PROGRESS_SECONDS = 10.0


class DagsterReporter(Reporter):
    """Logs to Dagster, and passes everything on. Of a private log, it only says that there are problems."""

    def __init__(self, logger: Logger, watcher: Reporter, is_private: bool) -> None:
        self._is_private = is_private
        self._levels_told = {"info"}
        self._logger = logger
        self._watcher = watcher
        self._done: Counter[str] = Counter()
        self._totals: Counter[str] = Counter()
        self._counting = threading.Lock()
        self._started_at = self._told_at = time.monotonic()

    def log(self, level: str, message: str) -> None:
        if not self._is_private:
            getattr(self._logger, level)(message)
        elif level not in self._levels_told:
            self._levels_told.add(level)
            getattr(self._logger, level)(
                f"This run's {level}s may name private documents, so they are only in the table job_run_logs."
            )
        self._watcher.log(level, message)

    def progress(self, description: str, total: int | None) -> Callable[[int], None]:
        with self._counting:
            self._totals[description] += total or 0
        return partial(self._advance, description, self._watcher.progress(description, total))

    def _advance(self, description: str, tell_watcher: Callable[[int], None], amount: int) -> None:
        tell_watcher(amount)
        with self._counting:
            self._done[description] += amount
            if time.monotonic() - self._told_at < PROGRESS_SECONDS:
                return
            self._told_at = time.monotonic()
            parts = [
                f"{name} {self._done[name]:,}" + (f" of {total:,}" if total else "")
                for name, total in self._totals.items()
            ]
        self._logger.info(f"So far: {'; '.join(parts)}.")

    def summarize(self, run: Run) -> None:
        """Log how the run ended. The line holds only counts, so it is safe for a private source."""
        seconds = time.monotonic() - self._started_at
        counts = describe_counts(run.source, run.counts)
        self._logger.info(f"{run.source}: {run.status} after {seconds:,.1f} s; {counts} (run {run.run_id}).")
