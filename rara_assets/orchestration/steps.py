"""What the steps of both lanes do alike."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import dagster as dg

from rara_assets.database.connections import lock_number, value
from rara_assets.orchestration.names import RUN_ID_TAG, UNATTENDED_TAG
from rara_assets.runs import job_runs
from rara_assets.runs.causes import explain
from rara_assets.runs.run import Run
from rara_assets.runs.watchdog import note_progress

_WAIT_SECONDS = 0.25


def partition_range(context: dg.AssetExecutionContext) -> tuple[date, date] | None:
    if not (context.has_partition_key or context.has_partition_key_range):
        return None
    first, last = map(date.fromisoformat, context.partition_key_range)
    return first, last


@contextmanager
def explaining_failures() -> Iterator[None]:
    """An expected failure shows as its message, with no traceback."""
    try:
        yield
    except Exception as error:
        if known := explain(error):
            raise dg.Failure(str(known)) from None
        raise


@contextmanager
def in_turn(context: dg.AssetExecutionContext, run: Run) -> Iterator[None]:
    """Opens the run. An unattended one has the source to itself, on any machine; the others share it."""
    kind = "" if UNATTENDED_TAG in context.run.tags else "_shared"
    query, number = f"SELECT pg_try_advisory_lock{kind}(%s)", lock_number(f"turn/{run.source}")
    with run, run.home.database.connect() as connection:
        run.watchdog.owns_process |= (
            context.run.remote_job_origin is not None
        )  # Dagster started it for this run
        if not value(connection, query, [number]):
            run.warn(f"Waiting for another run of {run.source} to end.")
            while not value(connection, query, [number]):
                time.sleep(_WAIT_SECONDS)
                job_runs.reap(connection)
                note_progress()  # the other run has a watchdog of its own
        context.instance.add_run_tags(context.run.run_id, {RUN_ID_TAG: run.run_id})
        yield
