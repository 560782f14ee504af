"""`dagster-daemon`, but a backfill starts within seconds of its launch, and not within half a minute.

Dagster has no setting for this, so its minor version is pinned.
"""

from dagster._daemon import controller
from dagster._daemon.cli import main

if __name__ == "__main__":
    controller.DEFAULT_DAEMON_INTERVAL_SECONDS = 5
    main()
