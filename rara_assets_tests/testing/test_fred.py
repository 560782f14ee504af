import json
from contextlib import contextmanager
from datetime import date

import httpx

from rara_assets.testing.fred import FredStandIn

ALL = {"realtime_start": "1776-07-04", "realtime_end": "9999-12-31"}


@contextmanager
def serving(server):
    fixed = {"api_key": server.api_key, "file_type": "json"}
    with server, httpx.Client(trust_env=False) as http:
        yield server, lambda path, **query: http.get(f"{server.url}/fred/series{path}", params=fixed | query)


def test_replies_equal_the_recordings(samples):
    cases = [
        ("GDP.all-vintages", "2025-01-20", "/observations", ALL),
        ("GDP.vintages-to-2019-01-01", "2025-01-20", "/observations", ALL | {"realtime_end": "2019-01-01"}),
        ("GDP.vintagedates", "2025-01-20", "/vintagedates", {}),
        ("GDP.series.2024-12-19", "2024-12-19", "", {}),
        ("GDP.observations.2024-10-30", "2024-10-30", "/observations", {}),
        ("GDP.observations.2024-12-19", "2024-12-19", "/observations", {}),
        ("error.400.bad-key", "2025-01-20", "", {"api_key": "another"}),
        ("error.400.unknown-series", "2025-01-20", "", {"series_id": "NONE"}),
        ("error.400.realtime-end-in-future", "2022-09-26", "/observations", {"realtime_end": "2262-04-11"}),
    ]
    with serving(FredStandIn.from_samples(samples / "fred")) as (server, get):
        for name, today, path, query in cases:
            server.today = date.fromisoformat(today)
            recorded = json.loads((samples / f"fred/{name}.json").read_bytes())
            equal = get(path, **{"series_id": "GDP"} | query).json() == recorded
            assert equal, name


def test_a_revision_keeps_the_old_value_and_moves_last_updated():
    with serving(FredStandIn.synthetic()) as (server, get):
        server.today = date(2026, 6, 1)
        before = get("", series_id="SYNOUTPUT").json()["seriess"][0]["last_updated"]
        server.publish("SYNOUTPUT", {"2016-01-01": "7"})
        assert get("", series_id="SYNOUTPUT").json()["seriess"][0]["last_updated"] > before
        page = get("/observations", series_id="SYNOUTPUT", limit=2, offset=2, **ALL).json()["observations"]
        assert [row["realtime_end"] for row in page] == ["2026-05-31", "9999-12-31"]
        assert page[1]["value"] == "7"


def test_limits():
    with serving(FredStandIn.synthetic()) as (server, get):
        server.today, server.timeout_vintages, server.rate_limit.requests = date(2026, 6, 1), 600, 3
        assert "There are 2600 vintage dates" in get("/observations", series_id="SYNRATE", **ALL).text
        assert get("/observations", series_id="SYNRATE", realtime_start="2021-01-01").status_code == 504
        assert get("", series_id="SYNRATE", file_type="xml").text.startswith("<?xml")
        assert (get("", series_id="SYNRATE").status_code, server.rate_limit.exceeded) == (429, 1)
