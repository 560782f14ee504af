import json
from datetime import date

import pytest

from rara_assets.contracts import clock
from rara_assets.contracts.states import Mode
from rara_assets.providers.port import Request
from rara_assets.testing.fred import FredStandIn
from rara_assets.testing.synthetic.fred import SyntheticSeries, revised_series


class Trial:
    """A home that polls a stand-in."""

    def __init__(self, home, server, series):
        self.home, self.server, self._series = home, server, series
        server.rate_limit.requests = 10_000
        self.configure()

    def configure(self, **settings):
        table = {
            "series": self._series,
            "base_url": self.server.url,
            "requests_per_second": 1000,
            "retries": 1,
        }
        lines = [f"{name} = {json.dumps(value)}" for name, value in (table | settings).items()]
        self.home.configure("\n".join(["[fred]", *lines]), FRED_API_KEY=self.server.api_key)

    def poll(self, status="completed", *, refetch=False):
        """Without Dagster. Afterwards, the stand-in's log holds just this poll's requests."""
        self.server.requests.clear()
        run = self.home._ingest("fred", Mode.POLL, Request(Mode.POLL, clock.today(), clock.today(), refetch))
        assert run.status == status, run.cause
        return run

    def current(self, series_id):
        query = "SELECT observation_date::text, value FROM macro_series_observations WHERE series_id = %s"
        return dict(tuple(row.values()) for row in self.home.sql(query, [series_id]))

    def spans(self, series_id):
        query = """SELECT realtime_start::text, realtime_end::text, observation_date::text, value
                   FROM macro_series_vintages WHERE series_id = %s ORDER BY 3, 1"""
        return [tuple(row.values()) for row in self.home.sql(query, [series_id])]

    def windows_asked(self):
        queries = [request.query for request in self.server.requests]
        return [
            (each["realtime_start"], each["realtime_end"]) for each in queries if "realtime_start" in each
        ]

    def stored(self):
        """Every row and Parquet file, such that even an equal rewrite shows."""
        tables = [
            f"macro_series{name}{side}"
            for name in ("", "_observations", "_vintages")
            for side in ("", "_history")
        ]
        rows = {
            name: self.home.sql(f"SELECT xmin::text, ctid::text, * FROM {name} ORDER BY 2") for name in tables
        }
        return rows, self.home.files("data/parquet/fred")


@pytest.fixture
def fred(home):
    """OUT is quarterly and revised, with 36 vintages. TINY has two values, and is not in the settings."""
    with FredStandIn() as server:
        server.today = date(2020, 6, 1)
        server.add_series(revised_series("OUT", years=range(2016, 2019)))
        releases = {date(2020, 1, 3): {"2020-01-01": ".", "2020-01-02": "5"}}
        server.add_series(SyntheticSeries("TINY", "Tiny", "Daily, 7-Day", "Percent", releases))
        yield Trial(home, server, ["OUT"])


@pytest.fixture
def recorded(home, samples):
    with FredStandIn.from_samples(samples / "fred") as server:
        server.today = date(2025, 1, 20)
        yield Trial(home, server, ["GDP"])
