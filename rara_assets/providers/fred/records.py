"""A stored series as rows: its information, its current values, and the spans of its vintages."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Context, Decimal
from itertools import dropwhile

import msgspec
import polars as pl

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError
from rara_assets.contracts.frames import INSTANT, PARQUET_NUMBER, plain_number, same_as_previous
from rara_assets.contracts.paths import escape
from rara_assets.providers.fred import replies
from rara_assets.providers.fred.layout import LAST_DAY, Layout, Window, information_key
from rara_assets.providers.fred.spec import OBSERVATIONS, SERIES, VINTAGES
from rara_assets.providers.port import PART, Records
from rara_assets.storage.raw_files import RawFile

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


def series_records(raw: RawFile) -> Iterator[Records]:
    series_id, layout = raw.sidecar.source_identifier["series_id"], Layout.of(raw.sidecar)
    information = replies.information(raw.read_part(information_key(series_id)))
    whole_series = pl.DataFrame({"series_id": [series_id]})
    current = _rows(raw, [None, *layout.later_pages], None).drop("realtime_start", "realtime_end")
    windows = [_rows(raw, window.pages, window) for window in layout.windows if window.pages]
    # A series whose licence keeps only its last years has nothing left in its oldest windows.
    needed = [current, *dropwhile(pl.DataFrame.is_empty, windows[:-1]), *windows[-1:]]
    if layout.observation_start == date.min and any(rows.is_empty() for rows in needed):
        raise BadObjectError("One of its replies has no observations, and would remove rows. Sync again.")

    # A value that no vintage vouches for has no public date.
    available_at = pl.lit(raw.sidecar.fetched_at, INSTANT)
    if windows:
        spans = _spans(pl.concat(windows))
        vintages = spans.with_columns(series_id=pl.lit(series_id))
        yield Records(VINTAGES, vintages, ("vintages", escape(series_id)), whole_series)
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
    yield Records(OBSERVATIONS, current, ("series", escape(series_id)), whole_series)


def _fitting_parquet(values: pl.Series) -> pl.Series:
    """A publisher's floating-point noise, such as 5.55E-17, must not cost a series. Vintages stay exact."""
    step, context = Decimal(1).scaleb(-PARQUET_NUMBER.scale), Context(prec=1000)
    overlong = values.filter(values.str.contains(rf"\.[0-9]{{{PARQUET_NUMBER.scale + 1}}}")).unique()
    if overlong.is_empty():
        return values
    rounded = {text: f"{context.quantize(Decimal(text), step):f}" for text in overlong}
    return values.replace(rounded).to_frame().select(_SHORTEST_VALUE).to_series()


def _spans(pieces: pl.DataFrame) -> pl.DataFrame:
    """Joins what the windows cut apart. A span's raw object is the one that tells its end."""
    start, same_date = pl.col("realtime_start"), same_as_previous(["observation_date"])
    days_after = (start - pl.col("realtime_end").shift()).dt.total_days()
    pieces = pieces.sort("observation_date", "realtime_start")
    if (clashes := pieces.filter(same_date & (days_after < 1))).height:
        day, on = clashes.select("observation_date", start).row(0)
        raise BadObjectError(f"Its vintages give {day} two values on {on}. Sync again.")
    begins = ~(same_date & same_as_previous(["value"]) & (days_after == 1))
    spans = pieces.with_columns(pl.when(begins).then(start).forward_fill(), _begins=begins).filter(
        pl.col("_begins").shift(-1, fill_value=True)
    )
    days = spans["realtime_start"].unique()
    day_ends = pl.Series("available_at", [clock.end_of_day(day) for day in days], INSTANT)
    return spans.drop("_begins").join(pl.DataFrame([days, day_ends]), on="realtime_start")


def _rows(raw: RawFile, keys: Sequence[str | None], window: Window | None) -> pl.DataFrame:
    """All the pages of one request. The key None is the object itself."""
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
            frames.append(_typed(page.observations).with_columns(pl.lit(key, pl.String).alias(PART)))
        except BadObjectError as error:
            if key is None:
                raise
            raise BadObjectError(f"Its part {raw.sidecar.parts[key].raw_path} is bad. {error}") from None
        offset = end
    return pl.concat(frames)


def _typed(observations: Sequence[replies.Observation]) -> pl.DataFrame:
    texts = {
        "observation_date": [each.date for each in observations],
        "realtime_start": [each.realtime_start for each in observations],
        "realtime_end": [each.realtime_end for each in observations],
        "value": [each.value for each in observations],
    }
    cells = pl.DataFrame(texts, dict.fromkeys(texts, pl.String))
    dates = [cells[name].str.to_date("%F", strict=False) for name in _DATES]
    for days in dates:
        latest = LAST_DAY - date.resolution if days.name == "realtime_start" else LAST_DAY
        if (is_bad := ~days.is_between(date.min, latest).fill_null(False)).any():
            spelling = cells[days.name].filter(is_bad)[0]
            raise BadObjectError(f"Its {days.name} {spelling[:40]!r} is not a date. Sync again.")
    values = cells["value"].replace(".", None)
    if unusual := values.filter(~values.str.contains(_PLAIN)).unique().sort().to_list():
        values = values.replace({text: _in_plain_notation(text) for text in unusual})
    return pl.DataFrame([*dates, values]).with_columns(_SHORTEST_VALUE)


def _in_plain_notation(text: str) -> str:
    if not _NUMBER.fullmatch(text):
        raise BadObjectError(f'Its value {text[:40]!r} is neither a number nor ".". Sync again.')
    return f"{Decimal(text):f}"
