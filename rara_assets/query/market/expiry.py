"""The last day on which a value passes for the current one. After it, its successor is overdue."""

import polars as pl

# By the first word of FRED's frequency, in days: the period, how long after its end a value can come out,
# and how much later than its predecessor's pace the next one may be.
_SERIES_DAYS = {
    "Daily": (1, 35, 14),
    "Weekly": (7, 35, 21),
    "Biweekly": (14, 35, 21),
    "Monthly": (31, 120, 45),
    "Quarterly": (92, 200, 60),
    "Semiannual": (184, 365, 90),
    "Annual": (366, 730, 180),
    "5": (1827, 1095, 365),
}
# Periods at their longest, and the SEC's last deadlines with their extensions.
_QUARTER, _HALF, _THREE_QUARTERS, _YEAR = 119, 189, 280, 371
_10Q_DUE, _10K_DUE, _20F_DUE = 50, 105, 135


def series_expiry() -> pl.Expr:
    """For the versions of FRED observations, in any number of series."""
    word = pl.col("frequency").str.extract(r"^(\w+)")
    period, longest_lag, grace = (
        pl.duration(days=word.replace_strict(list(_SERIES_DAYS), days, default=annual))
        for *days, annual in zip(*_SERIES_DAYS.values(), _SERIES_DAYS["Annual"], strict=True)
    )
    observed = pl.col("observation_date")
    # A first vintage or a first fetch can be years after the release.
    first_known = pl.col("available_at").min().over("series_id", "observation_date").dt.date()
    return first_known.clip(observed, observed + period + longest_lag) + period + grace


def with_fact_expiry(spans: pl.DataFrame, period: str | None) -> pl.DataFrame:
    """Adds `expires_on`, by the filing that first reported each period and the pace of the concept then."""
    concept = ("cik", "concept")
    end, form, filed = pl.col("period_end"), pl.col("form").fill_null(""), pl.col("filed")
    is_interim = (
        ((end - end.shift() <= pl.duration(days=_HALF)) & (filed.shift() <= filed))
        .over(concept)
        .fill_null(False)
    )
    is_yearly = (pl.col("period") == "year") | form.str.contains("^10-K")
    may_be_third = ~pl.col("fp").is_in(["Q1", "Q2", "FY"]).fill_null(False)
    life = (
        pl.when(pl.col("concept") == "EntityPublicFloat")  # measured half a year before the year's end
        .then(_HALF + _YEAR + _10K_DUE)
        .when(
            (is_yearly & ~is_interim) | form.str.contains("^(20|40)-F")
        )  # no interim report need follow those
        .then(_YEAR + _20F_DUE)
        .when(form.str.starts_with("6-K"))  # a foreign company may report by half years
        .then((_YEAR if period else _HALF) + _20F_DUE)
        .when(pl.col("period") == "year_to_date", may_be_third, period is not None)
        .then(_THREE_QUARTERS + _10Q_DUE)
        .when(pl.col("period") == "quarter", may_be_third, period is not None)
        .then(_HALF + _10Q_DUE)  # a fourth quarter is seldom reported
        .when(may_be_third)
        .then(_QUARTER + _10K_DUE)
        .otherwise(_QUARTER + _10Q_DUE)
    )
    firsts = (
        spans.sort(*concept, "period_end", "filed", "period_start")
        .unique([*concept, "period_end"], keep="first", maintain_order=True)
        .select(*concept, "period_end", expires_on=end + pl.duration(days=life))
    )
    return spans.join(firsts, on=[*concept, "period_end"])
