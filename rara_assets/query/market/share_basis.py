"""Puts a panel's per-share values and share counts on the basis of its prices."""

from datetime import date

import numpy as np
import polars as pl

from rara_assets.query.market.reading import Reading, some_of

# A split of the common stock need not change these.
_UNSPLIT = "Preferred|ParOrStated|ParValue|Authori[sz]ed"
_IS_COUNT, _IS_PER_SHARE = pl.col("unit") == "shares", pl.col("unit").str.ends_with("/shares")

# A filing restates for every split before it, but its cover counts the shares of one day.
BASIS_DAY = (
    pl.when(_IS_COUNT | _IS_PER_SHARE, ~pl.col("concept").str.contains(_UNSPLIT))
    .then(pl.when(taxonomy="dei").then("period_end").otherwise("filed"))
    .alias("basis_day")
)


def rebased(
    reading: Reading, concept: str, facts: pl.DataFrame, rows: pl.DataFrame, splits: pl.DataFrame
) -> pl.DataFrame:
    """Apply the splits between each value's `basis_day` and its row's day, or all later ones if adjusted.

    Adds `split_factor`, by which the filed value was multiplied. An unknown split makes both null.
    """
    steps = splits.sort("ex_date").select(
        "symbol",
        "ex_date",
        shares=pl.col("shares").fill_null(1).cum_prod().over("symbol"),
        unknown=pl.col("shares").is_null().cum_sum().over("symbol"),
    )

    def reached(days: pl.Series | pl.Expr) -> pl.DataFrame:
        asked = rows.select("symbol", ex_date=days).with_row_index().sort("ex_date")
        found = asked.join_asof(steps, on="ex_date", by="symbol", check_sortedness=False).sort("index")
        return found.select(pl.col("shares").fill_null(1), pl.col("unknown").fill_null(0))

    target = pl.lit(date.max) if reading.adjustment in ("split", "all") else pl.col("trading_date")
    filed, shown = reached(facts["basis_day"]), reached(target)
    ratio = pl.when(filed["unknown"] == shown["unknown"]).then(shown["shares"] / filed["shares"])
    factor = pl.col("split_factor")
    facts = facts.with_columns(
        split_factor=pl.when(pl.col("basis_day").is_not_null())
        .then(pl.when(_IS_COUNT).then(ratio).otherwise(1 / ratio))
        .when(pl.col("value").is_not_null())
        .then(1.0)
    )
    if lost := sorted(
        set(rows["symbol"].filter(facts["split_factor"].is_null() & facts["value"].is_not_null()))
    ):
        reading.warn(
            f"{concept} of {some_of(lost)} is null where the splits since its filing are not known. Run "
            "`rara sync alpaca`, or read the value as filed with `facts`."
        )
    product = facts.select(pl.when(factor != 1).then(pl.col("value").cast(pl.Float64) * factor)).to_series()
    numbers = product.drop_nulls().unique()
    texts = [np.format_float_positional(each, 14, fractional=False, trim="-") for each in numbers]
    spelled = product.replace_strict(numbers, texts, default=None, return_dtype=pl.String)
    return facts.with_columns(value=pl.when(factor == 1).then("value").otherwise(spelled))
