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
from typing import Any

from dagster import DagsterInstance, DagsterRunStatus, RunsFilter
from dagster._core.errors import DagsterUserCodeUnreachableError
from dagster._core.execution.backfill import (
    BULK_ACTION_TERMINAL_STATUSES,
    BulkActionsFilter,
    BulkActionStatus,
)
from dagster._core.remote_representation.code_location import GrpcServerCodeLocation
from dagster._core.workspace.context import IWorkspaceProcessContext
from dagster._core.workspace.load_target import WorkspaceFileTarget
from dagster._daemon import controller
from dagster._daemon.backfill import execute_backfill_iteration
from dagster._daemon.daemon import BackfillDaemon, DaemonIterator
from dagster._daemon.run_coordinator.queued_run_coordinator_daemon import QueuedRunCoordinatorDaemon

from rara_assets.database.migrations import bundled
from rara_assets.home import Home
from rara_assets.orchestration.instance import open_instance
from rara_assets.orchestration.serve.programs import outline

_NEWS_SECONDS, _BACKFILL_SECONDS = 1, 30
_SECONDS_TO_ANSWER = 10
_CODE_SERVER_SECONDS = 3600  # starting one takes over two CPU seconds from the runs


class _SharedQueue(QueuedRunCoordinatorDaemon):
    """The run queue, which another thread may work off too."""

    _turn = threading.Lock()

    def run_iteration(self, *arguments: Any, **options: Any) -> DaemonIterator:
        with self._turn:
            yield from super().run_iteration(*arguments, **options)


class _PromptBackfills(BackfillDaemon):
    """Launches a backfill's runs at once. It also reloads the code when that is outdated or out of reach."""

    def __init__(self, current_outline: Callable[[], object], queue: _SharedQueue | None) -> None:
        super().__init__({"use_threads": False})
        self._current_outline = current_outline
        self._loaded = current_outline()
        self._queue = queue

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
                if not _code_server_answers(workspace):
                    workspace.reload_workspace()
                yield from execute_backfill_iteration(workspace, self._logger)
                if news and self._queue:
                    yield from self._queue.run_iteration(workspace)
            yield None


def _backfill_news(instance: DagsterInstance) -> dict[str, tuple[BulkActionStatus, int]]:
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


def _code_server_answers(workspace: IWorkspaceProcessContext[Any]) -> bool:
    """Tell whether the definitions have loaded, and their process is still there."""
    for location in workspace.create_request_context().code_locations:
        with suppress(DagsterUserCodeUnreachableError):
            if isinstance(location, GrpcServerCodeLocation):
                return bool(location.client.get_server_id(_SECONDS_TO_ANSWER))
    return False


def _daemons(instance: DagsterInstance, current_outline: Callable[[], object]) -> Iterator[Any]:
    kinds, queue = set(instance.get_required_daemon_types()), None
    if _SharedQueue.daemon_type() in kinds:
        yield (queue := _SharedQueue(instance.run_coordinator.dequeue_interval_seconds))  # type: ignore[attr-defined]
    yield _PromptBackfills(current_outline, queue)
    for kind in kinds - {_SharedQueue.daemon_type(), _PromptBackfills.daemon_type()}:
        yield controller.create_daemon_of_type(kind, instance)


def main() -> None:
    # A backfill waits while rara.toml has a mistake, and does not fail.
    os.environ["DAGSTER_BACKFILL_RETRY_DEFINITION_CHANGED_ERROR"] = "1"
    controller.RELOAD_WORKSPACE_INTERVAL = _CODE_SERVER_SECONDS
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
        running.check_daemon_loop()


if __name__ == "__main__":
    main()
