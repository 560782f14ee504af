"""Parses and publishes the durable pages of a source, without calling it: publish_pages.py HOME SOURCE."""

import sys

from rara_assets.contracts.documents import DocumentStage
from rara_assets.contracts.states import Mode
from rara_assets.datasets.sync import SyncOptions, sync
from rara_assets.home import Home
from rara_assets.runs.run import Run

with Run(Home(sys.argv[1]), sys.argv[2], "documents_poll", Mode.POLL) as run:
    sync(run, SyncOptions(stages=[stage for stage in DocumentStage if stage is not DocumentStage.RAW]))
