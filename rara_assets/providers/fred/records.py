"""Parses a stored series into rows: its information, its current values and its vintages."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from decimal import Context, Decimal
from itertools import dropwhile
from operator import attrgetter

import msgspec
import polars as pl

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError
from rara_assets.contracts.frames import INSTANT, PARQUET_NUMBER, plain_number, same_as_previous
from rara_assets.contracts.paths import escape
from rara_assets.contracts.tables import Table
from rara_assets.providers.fred import replies
from rara_assets.providers.fred.layout import LAST_DAY, Layout, Window, information_key
from rara_assets.providers.fred.spec import OBSERVATIONS, SERIES, VINTAGES
from rara_assets.providers.port import PART, OddRecord, Records
from rara_assets.raw.raw_files import RawFile

_SHORTEST_LICENCE = timedelta(days=365)
_DATES = ("observation_date", "realtime_start", "realtime_end")
_PLAIN = r"^(0|-?[1-9][0-9]{0,98}|-?(0|[1-9][0-9]{0,98})\.[0-9]+)$"
_SHORTEST_VALUE = plain_number(pl.col("value")).replace("-0", "0")
_NUMBER = re.compile(r"[-+]?([0-9]{1,99}\.?[0-9]{0,99}|\.[0-9]{1,99})([eE][-+]?[0-9]{1,2})?")


def information_records(raw: RawFile) -> Iterator[Records]:
    series_id, information = raw.sidecar.source_identifier["series_id"], replies.information(raw.read())
    row = {"series_id": series_id, **msgspec.structs.asdict(information)}
    rows = pl.DataFrame([row], dict.fromkeys(row, pl.String))
    rows = rows.with_columns(available_at=pl.lit(raw.sidecar.fetched_at, INSTANT))
    yield Records(SERIES, rows, ("series_info", escape(series_id)))


def series_records(raw: RawFile) -> Iterator[Records | OddRecord]:
    series_id, layout = raw.sidecar.source_identifier["series_id"], Layout.of(raw.sidecar)
    information = replies.information(raw.read_part(information_key(series_id)))
    whole_series = pl.DataFrame({"series_id": [series_id]})
    odd: list[OddRecord] = []
    current = _rows(raw, [None, *layout.later_pages], None, odd).drop("realtime_start", "realtime_end")
    windows = [_rows(raw, window.pages, window, odd) for window in layout.windows if window.pages]
    cut_at = None if raw.sidecar.replace else _first_served(current)
    spared = pl.col("observation_date") < cut_at if cut_at else None
    if not raw.sidecar.replace:
        _require_whole(layout, information, current, windows, len(odd), cut_at)

    # A value that no vintage confirms has no public date.
    available_at = pl.lit(raw.sidecar.fetched_at, INSTANT)
    if windows:
        spans = _spans(pl.concat(windows), odd)
        if current.height and not raw.sidecar.replace:
            # Where later replies only begin later, the end of a window is not the end of a value.
            is_older = pl.col("observation_date") < current["observation_date"].min()
            is_clipped = is_older & pl.col("realtime_end").is_in([window.last for window in layout.windows])
            is_last = pl.col("observation_date").is_last_distinct()
            reopened = pl.when(is_clipped & is_last).then(LAST_DAY).otherwise("realtime_end")
            spans = spans.with_columns(realtime_end=reopened)
        vintages = spans.with_columns(series_id=pl.lit(series_id))
        yield Records(VINTAGES, vintages, ("vintages", escape(series_id)), whole_series, spared)
        holding = spans.filter(realtime_end=LAST_DAY).select("observation_date", "value", "available_at")
        current = current.join(holding, on=["observation_date", "value"], how="left", nulls_equal=True)
        available_at = pl.coalesce("available_at", available_at)
    current = current.with_columns(
        _fitting_parquet(current["value"]),
        series_id=pl.lit(series_id),
        frequency=pl.lit(information.frequency),
        units=pl.lit(information.units),
        available_at=available_at,
    )
    yield Records(OBSERVATIONS, current, ("series", escape(series_id)), whole_series, spared)
    yield from odd


def _first_served(current: pl.DataFrame) -> date | None:
    """Return the day at which a licence may have cut the series. Older rows are kept.

    A reply that spans less than a year is taken for a short one, and judged like any other removal.
    """
    days = current["observation_date"].sort()
    return days[0] if len(days) and days[-1] - days[0] >= _SHORTEST_LICENCE else None


def _require_whole(
    layout: Layout,
    information: replies.Information,
    current: pl.DataFrame,
    windows: Sequence[pl.DataFrame],
    odd_rows: int,
    cut_at: date | None,
) -> None:
    """Refuse replies that contradict each other. A short newest window would end the spans that it lacks."""
    # A series whose licence keeps only its last years has nothing left in its oldest windows.
    needed = [current, *dropwhile(pl.DataFrame.is_empty, windows[:-1]), *windows[-1:]]
    if layout.observation_start > date.min:
        reaches_start = str(layout.observation_start) <= (information.observation_end or "")
        needed = [current] if reaches_start else []
    is_short = not odd_rows and any(rows.is_empty() for rows in needed)
    if windows:
        newest = windows[-1]["observation_date"].n_unique()
        before = (
            windows[-2].filter(pl.col("realtime_end") == pl.col("realtime_end").max())
            if windows[1:]
            else current
        )
        served = before.filter(pl.col("observation_date") >= (cut_at or date.min))
        is_short |= 2 * (newest + odd_rows) < max(current.height, served.height)
    if is_short:
        raise BadObjectError(
            "One of its replies has no observations or too few, and would remove rows. The next sync asks "
            "again. If they are really gone, sync with --allow-deletes."
        )


def _fitting_parquet(values: pl.Series) -> pl.Series:
    """Round values such as 5.55E-17 to fit Parquet, so that they fail no series. Vintages stay exact."""
    step, context = Decimal(1).scaleb(-PARQUET_NUMBER.scale), Context(prec=1000)
    overlong = values.filter(values.str.contains(rf"\.[0-9]{{{PARQUET_NUMBER.scale + 1}}}")).unique()
    if overlong.is_empty():
        return values
    rounded = {text: f"{context.quantize(Decimal(text), step):f}" for text in overlong}
    return values.replace(rounded).to_frame().select(_SHORTEST_VALUE).to_series()


def _spans(pieces: pl.DataFrame, odd: list[OddRecord]) -> pl.DataFrame:
    """Joins what the windows cut apart. A span's raw object is the one that tells its end."""
    start, same_date = pl.col("realtime_start"), same_as_previous(["observation_date"])
    days_after = (start - pl.col("realtime_end").shift()).dt.total_days()
    pieces = pieces.sort("observation_date", "realtime_start")
    clashes = pieces.filter(same_date & (days_after < 1)).unique("observation_date", maintain_order=True)
    for day, on, value in clashes.select("observation_date", start, "value").rows():
        reason = f"Its vintages give {day} two values on {on}."
        odd.append(OddRecord(VINTAGES, reason, f"{day} {on} {value}", {"observation_date": day}))
    if clashes.height:
        pieces = pieces.join(clashes, on="observation_date", how="anti", maintain_order="left")
    begins = ~(same_date & same_as_previous(["value"]) & (days_after == 1))
    spans = pieces.with_columns(pl.when(begins).then(start).forward_fill(), _begins=begins).filter(
        pl.col("_begins").shift(-1, fill_value=True)
    )
    days = spans["realtime_start"].unique()
    day_ends = pl.Series("available_at", [clock.end_of_day(day) for day in days], INSTANT)
    return spans.drop("_begins").join(pl.DataFrame([days, day_ends]), on="realtime_start")


def _rows(
    raw: RawFile, keys: Sequence[str | None], window: Window | None, odd: list[OddRecord]
) -> pl.DataFrame:
    """Read all the pages of one request. The key None is the object itself."""
    frames, offset = [], 0
    for key in keys:
        try:
            page = replies.decode(raw.read_part(key) if key else raw.read(), replies.ObservationPage)
            # FRED ignores a parameter that it does not know, and answers with today's values.
            if window and (page.realtime_start, page.realtime_end) != (window.first, window.last):
                raise BadObjectError("It is not for the days that were asked for. Check base_url.")
            end = offset + len(page.observations)
            if page.offset != offset or (key == keys[-1] and end != page.count):
                raise BadObjectError(f"It counts {page.count} rows, but its pages do not add up. Sync again.")
            frames.append(
                _typed(page.observations, VINTAGES if window else OBSERVATIONS, odd).with_columns(
                    pl.lit(key, pl.String).alias(PART)
                )
            )
        except BadObjectError as error:
            if key is None:
                raise
            raise BadObjectError(f"Its part {raw.sidecar.parts[key].raw_path} is bad. {error}") from None
        offset = end
    return pl.concat(frames)


def _typed(
    observations: Sequence[replies.Observation | None], table: Table, odd: list[OddRecord]
) -> pl.DataFrame:
    """Return the rows that can be read, and add the others to `odd`."""
    rows = [each or replies.Observation() for each in observations]
    texts = {
        name: [text if isinstance(text, str) else str(text) for text in map(attrgetter(field), rows)]
        for name, field in zip((*_DATES, "value"), ("date", *_DATES[1:], "value"), strict=True)
    }
    cells = pl.DataFrame(texts, dict.fromkeys(texts, pl.String))
    values = cells["value"].replace(".", None)
    if unusual := values.filter(~values.str.contains(_PLAIN)).unique().to_list():
        plain = [f"{Decimal(text):f}" if _NUMBER.fullmatch(text) else None for text in unusual]
        values = values.replace(unusual, pl.Series(plain, dtype=pl.String))
    typed = pl.DataFrame([*(cells[name].str.to_date("%F", strict=False) for name in _DATES), values])
    faults = {"value": values.is_null() & (cells["value"] != ".")}
    for name in _DATES if table is VINTAGES else _DATES[:1]:
        latest = LAST_DAY - date.resolution if name == "realtime_start" else LAST_DAY
        faults[name] = ~typed[name].is_between(date.min, latest).fill_null(False)
    is_odd = pl.DataFrame(faults).max_horizontal()
    for index in is_odd.arg_true():
        name = next(name for name, flags in faults.items() if flags[index])
        fault = 'is neither a number nor "."' if name == "value" else "is not a date"
        known = {} if faults[_DATES[0]][index] else {_DATES[0]: typed[_DATES[0]][index]}
        text = msgspec.json.encode(observations[index]).decode()
        odd.append(OddRecord(table, f"Its {name} {cells[name][index][:40]!r} {fault}.", text, known))
    return typed.filter(~is_odd).with_columns(_SHORTEST_VALUE)
