import json
from contextlib import ExitStack

import polars as pl
import pytest

from rara_assets.contracts.states import Mode
from rara_assets.providers.port import Request
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.server import RateLimit


class Desk:
    """A home and the stand-in that it syncs from."""

    def __init__(self, home, server):
        self.home = home
        self.server = server
        server.rate_limit = RateLimit(10_000, 1)

    def configure(self, symbols, **settings):
        given = {"symbols": symbols, "base_url": self.server.url, "requests_per_second": 1000, "retries": 1}
        lines = (f"{name} = {json.dumps(value)}\n" for name, value in (given | settings).items())
        self.home.configure(
            f"[alpaca]\n{''.join(lines)}",
            APCA_API_KEY_ID=self.server.key_id,
            APCA_API_SECRET_KEY=self.server.secret_key,
        )

    def backfill(self, first, last=None, *, refetch=False, status="completed"):
        run = self.home.backfill("alpaca", first, last, refetch=refetch)
        assert run.status == status, run.cause
        return run

    def confirm(self, first, last=None):
        """Fetches these days again, and allows any removal."""
        request = Request(Mode.BACKFILL, first, last or first, refetch=True, allow_deletes=True)
        run = self.home._ingest("alpaca", Mode.BACKFILL, request)
        assert run.status == "completed", run.cause
        return run

    def read(self, dataset="daily"):
        folder = self.home.root / f"data/parquet/market_bars_{dataset}"
        return pl.read_parquet(folder).sort("symbol", "timeframe", "ts", "ingested_at")

    def bar_requests(self):
        return [request for request in self.server.requests if request.path.endswith("/bars")]

    def log(self, run):
        found = self.home.sql("SELECT message FROM job_run_logs WHERE run_id = %s", [run.run_id])
        return "\n".join(row["message"] for row in found)

    def is_complete(self, symbol, day):
        query = """SELECT count(*) FROM source_checkpoints
                   WHERE stream LIKE 'bars/%%' AND entity = %s AND complete_dates @> %s::date"""
        return bool(self.home.value(query, [symbol, day]))


@pytest.fixture
def make_desk(make_home):
    with ExitStack() as stack:

        def make(symbols, server=None, *, name="home", **settings):
            desk = Desk(make_home(name), stack.enter_context(server or AlpacaStandIn.synthetic(symbols)))
            desk.configure(symbols, **settings)
            return desk

        yield make
