"""Dagster's daemon for the home in RARA_HOME. It takes up settings and backfills within seconds.

As shipped, it looks at backfills every 30 seconds and starts its code server anew every minute. Neither has a
setting, so this module uses Dagster's private parts.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from dagster import DagsterInstance, DagsterRunStatus, RunsFilter
from dagster._core.execution.backfill import (
    BULK_ACTION_TERMINAL_STATUSES,
    BulkActionsFilter,
    BulkActionStatus,
)
from dagster._core.workspace.context import IWorkspaceProcessContext
from dagster._core.workspace.load_target import WorkspaceFileTarget
from dagster._daemon import controller
from dagster._daemon.backfill import execute_backfill_iteration
from dagster._daemon.daemon import BackfillDaemon, DaemonIterator

from rara_assets.database.migrations import bundled
from rara_assets.home import Home
from rara_assets.orchestration.instance import open_instance
from rara_assets.orchestration.serve.programs import outline

_NEWS_SECONDS, _BACKFILL_SECONDS = 1, 30
_SECONDS_TO_ANSWER = 10
_LONGEST_DELAY_SECONDS = 3600


class _PromptBackfills(BackfillDaemon):
    """Takes up a backfill at once, and reloads the code whenever the definitions' outline changes."""

    def __init__(self, current_outline: Callable[[], object]) -> None:
        super().__init__({"use_threads": False})
        self._current_outline = current_outline
        self._loaded = current_outline()

    def core_loop(
        self, workspace_process_context: IWorkspaceProcessContext[Any], shutdown_event: threading.Event
    ) -> DaemonIterator:
        workspace, seen, due_at = workspace_process_context, None, 0.0
        while not shutdown_event.wait(_NEWS_SECONDS):
            # This comes first, since a backfill may need the new days.
            if (current := self._current_outline()) != self._loaded:
                workspace.reload_workspace()
                self._loaded, seen = current, None
            elif (news := _backfill_news(workspace.instance)) != seen or time.monotonic() > due_at:
                seen, due_at = news, time.monotonic() + _BACKFILL_SECONDS
                yield from execute_backfill_iteration(workspace, self._logger)
            yield None


def _backfill_news(instance: DagsterInstance) -> object:
    """Return each open backfill's status and count of ended runs. Going through a long one is costly."""
    ended = [DagsterRunStatus.SUCCESS, DagsterRunStatus.FAILURE, DagsterRunStatus.CANCELED]
    statuses = [each for each in BulkActionStatus if each not in BULK_ACTION_TERMINAL_STATUSES]
    return {
        each.backfill_id: (
            each.status,
            instance.get_runs_count(RunsFilter(statuses=ended, tags={"dagster/backfill": each.backfill_id})),
        )
        for each in instance.get_backfills(BulkActionsFilter(statuses=statuses))
    }


def _daemons(instance: DagsterInstance, current_outline: Callable[[], object]) -> Iterator[Any]:
    yield _PromptBackfills(current_outline)
    for kind in set(instance.get_required_daemon_types()) - {_PromptBackfills.daemon_type()}:
        yield controller.create_daemon_of_type(kind, instance)


def _let_runs_delay_renewal(running: controller.DagsterDaemonController) -> None:
    """Keep a sound code server while runs are under way. A new one takes two CPU seconds from them."""
    renew, workspace = running.check_workspace_freshness, running._workspace_process_context

    def renew_unless_busy(renewed_at: float) -> float:
        if controller.RELOAD_WORKSPACE_INTERVAL < time.time() - renewed_at < _LONGEST_DELAY_SECONDS:
            with suppress(Exception):  # in any doubt, such as when it does not answer, it is renewed
                if _is_busy_and_sound(workspace, datetime.fromtimestamp(renewed_at, UTC)):
                    return renewed_at
        return renew(renewed_at)

    running.check_workspace_freshness = renew_unless_busy  # type: ignore[method-assign, assignment]


def _is_busy_and_sound(workspace: IWorkspaceProcessContext[Any], since: datetime) -> bool:
    """Tell whether a run is under way, none has failed since then, and the code server answers.

    A server that has missed its heartbeats still answers, and only shows it by refusing to launch a run.
    """
    count = workspace.instance.get_runs_count
    (location,) = workspace.create_request_context().code_locations
    return bool(
        count(RunsFilter(statuses=[DagsterRunStatus.STARTING, DagsterRunStatus.STARTED]))
        and not count(RunsFilter(statuses=[DagsterRunStatus.FAILURE], updated_after=since))
        and location.client.get_server_id(_SECONDS_TO_ANSWER)
    )


def main() -> None:
    # A backfill waits while rara.toml has a mistake, and does not fail.
    os.environ["DAGSTER_BACKFILL_RETRY_DEFINITION_CHANGED_ERROR"] = "1"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    home = Home()
    connection = home.database.connect()

    def current_outline() -> object:
        nonlocal connection
        if connection.closed:
            connection = home.database.connect()
        return outline(home, connection)

    with (
        suppress(KeyboardInterrupt),
        open_instance(home) as instance,
        controller.daemon_controller_from_instance(
            instance,
            WorkspaceFileTarget(paths=[str(bundled("workspace.yaml"))]),
            gen_daemons=lambda _: _daemons(instance, current_outline),
            log_level="warning",
            code_server_log_level="warning",
        ) as running,
    ):
        _let_runs_delay_renewal(running)
        running.check_daemon_loop()


if __name__ == "__main__":
    main()
