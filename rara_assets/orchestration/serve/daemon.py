"""Dagster's daemon for the home in RARA_HOME. It takes up settings and backfills within seconds."""

import os
import signal
from contextlib import suppress

from rara_assets.database.migrations import bundled
from rara_assets.home import Home
from rara_assets.orchestration.instance import open_instance
from rara_assets.orchestration.instance_storage import run_daemon
from rara_assets.orchestration.serve.programs import outline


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

    with suppress(KeyboardInterrupt), open_instance(home) as instance:
        run_daemon(instance, bundled("workspace.yaml"), current_outline)


if __name__ == "__main__":
    main()
