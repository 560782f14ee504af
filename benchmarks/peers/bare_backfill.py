"""HOME FIRST LAST: the steps of a FINRA backfill, with no Dagster around them."""

import sys
from datetime import date

from rara_assets.contracts.states import Mode
from rara_assets.home import Home
from rara_assets.providers.port import Request
from rara_assets.runs.run import Run
from rara_assets.tables.pipeline import ingest

home = Home(sys.argv[1])
with Run(home, "finra", "finra_backfill", Mode.BACKFILL) as run:
    ingest(run, home.provider("finra"), Request(Mode.BACKFILL, *map(date.fromisoformat, sys.argv[2:])))
sys.exit(run.cause)
