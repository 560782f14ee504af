"""Keeps a source's unattended runs apart from all its other runs, on any machine."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from rara_assets.catalog.database import lock_number, value
from rara_assets.core.run import Run
from rara_assets.orchestration.names import UNATTENDED_TAG

_WAIT_SECONDS = 0.25


@contextmanager
def turn(context: dg.AssetExecutionContext, run: Run) -> Iterator[None]:
    """A run of a sensor or schedule has the source to itself. Runs that people start share it."""
    kind = "" if UNATTENDED_TAG in context.run.tags else "_shared"
    query, number = f"SELECT pg_try_advisory_lock{kind}(%s)", lock_number(f"turn/{run.source}")
    with run.home.database.connect() as connection:
        if not value(connection, query, [number]):
            run.warn(f"Waiting for another run of {run.source} to end.")
            while not value(connection, query, [number]):
                time.sleep(_WAIT_SECONDS)
        yield
