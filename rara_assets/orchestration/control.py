"""Makes the UI's Terminate and Re-execute work for every run, whoever started it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import dagster as dg

from rara_assets.orchestration.instance_storage import TerminatesCommands, is_of_a_command
from rara_assets.runs.run import Run

_ASKING_SECONDS = 1
_CANCELLED = (dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED)


class RunLauncher(TerminatesCommands, dg.DefaultRunLauncher):
    """The launcher that `dagster.yaml` names."""


@contextmanager
def until_cancelled(context: dg.AssetExecutionContext, run: Run) -> Iterator[None]:
    """Stop the open `run` as soon as Dagster's run is terminated, and set its `is_cancelled`."""
    instance, ended = context.instance, threading.Event()
    run.watchdog.owns_process |= not is_of_a_command(context.run)  # Dagster started a process for it

    def is_cancelled() -> bool:
        with suppress(Exception):  # the work itself finds out that the database has gone
            latest = instance.get_run_by_id(context.run.run_id)
            run.is_cancelled |= latest is not None and latest.status in _CANCELLED
        return run.is_cancelled

    def watch() -> None:
        while not ended.wait(_ASKING_SECONDS):
            if is_cancelled():
                run.watchdog.cancel(before_exit=lambda: instance.report_run_canceled(context.run))
                return

    threading.Thread(target=watch, name="cancel", daemon=True).start()
    try:
        yield
    except BaseException:
        if not is_cancelled():  # asked again, since the launcher's signal may be quicker than the watch
            raise
    finally:
        ended.set()


def repeats_a_command(context: dg.AssetExecutionContext) -> bool:
    """Tell whether this run re-executes a command's run with the very same configuration.

    Only then may it read the files that the configuration names, since anyone can type those in the UI.
    """
    root = context.instance.get_run_by_id(context.run.root_run_id) if context.run.root_run_id else None
    return root is not None and is_of_a_command(root) and root.run_config == context.run.run_config
