"""A stand-in for FRED and its archive of vintages, ALFRED."""

import json
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple, Self
from zoneinfo import ZoneInfo

from rara_assets.testing.server import RateLimit, Reply, Request, StandIn
from rara_assets.testing.synthetic.fred import SyntheticSeries, daily_series, revised_series

_CHICAGO = ZoneInfo("America/Chicago")
_FIRST_DAY, _LAST_DAY = "1776-07-04", "9999-12-31"


def _json(content: dict[str, Any], status: int = 200) -> Reply:
    text = json.dumps(content, separators=(",", ":")).replace("/", "\\/")
    return Reply(text.encode(), status, "application/json; charset=UTF-8", gzip=True)


def error(status: int, message: str) -> Reply:
    return _json({"error_code": status, "error_message": message}, status)


THROTTLED = error(429, "Too Many Requests.  Exceeded Rate Limit")
LOCKED = error(423, "Locked")
SERVER_ERROR = error(500, "Internal Server Error")
GATEWAY_TIMEOUT = Reply(b"<html><body><h1>504 Gateway Time-out</h1></body></html>", 504, "text/html")


class Span(NamedTuple):
    realtime_start: str
    realtime_end: str
    date: str
    value: str


@dataclass
class _Series:
    info: dict[str, Any]
    has_vintages: bool = True
    spans: dict[str, list[Span]] = field(default_factory=dict)  # by observation date, oldest first
    updates: dict[str, int] = field(default_factory=dict)  # how many on each vintage date


class FredStandIn(StandIn):
    """Shows the world as of `today`: a release dated later stays hidden until `today` is moved."""

    def __init__(self) -> None:
        super().__init__()
        self.api_key = "synthetic".ljust(32, "0")
        self.today = datetime.now(_CHICAGO).date()
        self.rate_limit = RateLimit(120, 60.0)
        self.max_vintages = 2000
        self.timeout_vintages: int | None = None  # a window with more of them gets a 504
        self.page_rows: int | None = None  # makes pages shorter than the limit asked for
        self._series: dict[str, _Series] = {}

    @classmethod
    def synthetic(cls, *, seed: int = 0) -> Self:
        """Serve SYNOUTPUT, which is quarterly and revised, and SYNRATE, which has 2,600 vintages."""
        server = cls()
        server.add_series(revised_series(seed=seed))
        server.add_series(daily_series(seed=seed))
        return server

    @classmethod
    def from_samples(cls, folder: Path) -> Self:
        """Serve recorded series: from all their vintages, or else with each recording as one release."""
        server = cls()
        for path in sorted(folder.glob("*.series.*json")):
            (info,) = json.loads(path.read_bytes())["seriess"]
            server._series[info["id"]] = _Series(info)
        for name, series in server._series.items():
            if (path := folder / f"{name}.all-vintages.json").exists():
                for row in json.loads(path.read_bytes())["observations"]:
                    series.spans.setdefault(row["date"], []).append(Span(**row))
                    series.updates[row["realtime_start"]] = 1
                for path in folder.glob(f"{name}.vintagedates.json"):
                    series.updates |= dict.fromkeys(json.loads(path.read_bytes())["vintage_dates"], 1)
                continue
            for path in sorted(folder.glob(f"{name}.observations.*json")):
                reply = json.loads(path.read_bytes())
                values = {row["date"]: row["value"] for row in reply["observations"]}
                server.publish(name, values, on=date.fromisoformat(reply["realtime_start"]))
        return server

    def add_series(self, series: SyntheticSeries, *, has_vintages: bool = True) -> None:
        info = {
            "id": series.id,
            "title": series.title,
            "frequency": series.frequency,
            "frequency_short": series.frequency[0],
            "units": series.units,
            "units_short": series.units,
            "seasonal_adjustment": "Not Seasonally Adjusted",
            "seasonal_adjustment_short": "NSA",
            "popularity": 0,
            "notes": "These values are made up.",
        }
        self._series[series.id] = _Series(info, has_vintages)
        for day, values in sorted(series.releases.items()):
            self.publish(series.id, values, on=day)

    def publish(
        self, series_id: str, values: dict[str, str] | dict[str, str | None], *, on: date | None = None
    ) -> None:
        """Release values by observation date, today or `on` another day. None withdraws a value.

        `last_updated` moves even if no value does.
        """
        released = on or self.today
        day, eve = str(released), str(released - timedelta(1))
        with self._lock:
            series = self._series[series_id]
            series.updates[day] = series.updates.get(day, 0) + 1
            for observed, value in values.items():
                spans = series.spans.setdefault(observed, [])
                if spans and spans[-1].realtime_start > day:
                    raise ValueError(f"{series_id} has a later release of {observed} than {day}")
                if spans and spans[-1].realtime_start == day:
                    spans.pop()
                if spans and spans[-1].realtime_end >= eve:
                    unchanged = spans[-1].value == value
                    spans[-1] = spans[-1]._replace(realtime_end=_LAST_DAY if unchanged else eve)
                    if unchanged:
                        continue
                if value is not None:
                    spans.append(Span(day, _LAST_DAY, observed, value))

    def spans(self, series_id: str) -> list[Span]:
        """List every value that is known today, with the days on which it held."""
        today = str(self.today)
        return [
            span._replace(realtime_end=_LAST_DAY) if today <= span.realtime_end < _LAST_DAY else span
            for _, spans in sorted(self._series[series_id].spans.items())
            for span in spans
            if span.realtime_start <= today
        ]

    def answer(self, request: Request) -> Reply:
        if self.rate_limit.remaining(self.requests) < 0:
            return THROTTLED
        try:
            reply = self._route(request.path, request.query)
        except ValueError as problem:
            reply = error(400, f"Bad Request.  {problem}")
        if request.query.get("file_type") == "json" or reply is GATEWAY_TIMEOUT:
            return reply
        tag = "error" if reply.status != 200 else request.path.rpartition("/")[2]
        return Reply(f'<?xml version="1.0" encoding="utf-8" ?>\n<{tag}/>'.encode(), reply.status, "text/xml")

    def _route(self, path: str, query: dict[str, str]) -> Reply:
        if path not in ("/fred/series", "/fred/series/observations", "/fred/series/vintagedates"):
            return error(404, "Not Found")
        for name in ("api_key", "series_id"):
            if name not in query:
                raise ValueError(f"Variable {name} has not been set.")
            if query["api_key"] != self.api_key:
                raise ValueError(
                    "The value for variable api_key is not registered.  "
                    "Read https://fred.stlouisfed.org/docs/api/api_key.html for more information."
                )
        series_id, today = query["series_id"].upper(), str(self.today)
        series = self._series.get(series_id)
        released = sorted(day for day in series.updates if day <= today) if series else []
        if not series or not released:
            raise ValueError("The series does not exist.")
        lists_vintages = path.endswith("vintagedates")
        start = _day(query, "realtime_start", _FIRST_DAY if lists_vintages else today)
        end = _day(query, "realtime_end", _LAST_DAY if lists_vintages or "realtime_start" in query else today)
        for name, day in (("realtime_start", start), ("realtime_end", end)):
            if today < day < _LAST_DAY:
                raise ValueError(
                    f"Variable {name} can not be after today's date ({today}) "
                    f"unless it's equal to the real-time max date {_LAST_DAY}."
                )
        if start > end:
            raise ValueError("Variable realtime_start can not be after variable realtime_end.")
        if start < today and (not series.has_vintages or end < released[0]):
            raise ValueError("The series does not exist in ALFRED but may exist in FRED.")

        window = {"realtime_start": start, "realtime_end": end}
        vintages = [day for day in released if start <= day <= end]
        if lists_vintages:
            return _json(window | {"order_by": "vintage_date"} | self._page(query, "vintage_dates", vintages))
        spans = self.spans(series_id)
        if path.endswith("observations"):
            return self._observations(query, spans, start, end, len(vintages))
        seconds = timedelta(seconds=series.updates[released[-1]])
        updated = datetime.combine(date.fromisoformat(released[-1]), time(7, 55), _CHICAGO) + seconds
        held = [span for span in spans if span.realtime_start <= end and span.realtime_end >= start]
        dates = [span.date for span in held if span.value != "."] or [today]
        changing = {
            "observation_start": dates[0],
            "observation_end": dates[-1],
            "last_updated": str(updated)[:-3],
        }
        return _json(window | {"seriess": [series.info | window | changing]})

    def _observations(
        self, query: dict[str, str], spans: list[Span], start: str, end: str, vintages: int
    ) -> Reply:
        if query.keys() & {"output_type", "vintage_dates", "sort_order"}:
            raise ValueError("The stand-in serves only the default output and order, by real-time window.")
        if vintages > self.max_vintages:
            raise ValueError(
                f"There are {vintages} vintage dates in the specified real-time period: {start} to {end}.  "
                "This exceeds the maximum number of vintage dates "
                f"allowed for this file type ({self.max_vintages})."
            )
        if self.timeout_vintages is not None and vintages > self.timeout_vintages:
            return GATEWAY_TIMEOUT
        first = _day(query, "observation_start", "1600-01-01")
        last = _day(query, "observation_end", _LAST_DAY)
        rows = [
            Span(
                max(span.realtime_start, start), min(span.realtime_end, end), span.date, span.value
            )._asdict()
            for span in spans
            if first <= span.date <= last and span.realtime_start <= end and span.realtime_end >= start
        ]
        envelope = {
            "realtime_start": start,
            "realtime_end": end,
            "observation_start": first,
            "observation_end": last,
            "units": "lin",
            "output_type": 1,
            "file_type": "json",
            "order_by": "observation_date",
        }
        return _json(envelope | self._page(query, "observations", rows))

    def _page(self, query: dict[str, str], key: str, rows: list[Any]) -> dict[str, Any]:
        most = 100_000 if key == "observations" else 10_000
        limit, offset = int(query.get("limit", most)), int(query.get("offset", 0))
        if not 1 <= limit <= most:
            raise ValueError(f"Variable limit is not between 1 and {most}.")
        page = rows[offset : offset + min(limit, self.page_rows or limit)]
        return {"sort_order": "asc", "count": len(rows), "offset": offset, "limit": limit, key: page}


def _day(query: dict[str, str], name: str, default: str) -> str:
    return str(date.fromisoformat(query.get(name, default)))
