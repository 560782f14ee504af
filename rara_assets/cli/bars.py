import click

from rara_assets.cli.market_reads import Ask, adjust_option, all_option, feed_option, market_options

_SHOWN = (
    *("symbol", "trading_date", "ts", "timeframe", "open", "high", "low", "close"),
    *("volume", "trade_count", "vwap", "feed", "adjustment"),
)
_FILES_SHOWN = 5


@click.command()
@click.option("--timeframe", metavar="T", help="1D, 1Min, 1Hour... Default: 1D, if rara.toml has it.")
@adjust_option
@feed_option
@all_option
@market_options
def bars(ask: Ask, timeframe: str | None, adjust: str | None, feed: str | None) -> None:
    """Show bars by ticker or CIK, and the files that hold them.

    \b
    Examples:
      rara bars AAPL --date 2026-03-11
      rara bars AAPL BRK.B --adjust all --as-of 2025-06-30 -o bars.parquet
    """
    from rara_assets.query.market.bars import read_bars

    is_table = ask.output.format == "table"
    rows = read_bars(ask.reading, ask.names_or_all, ask.days, timeframe, adjust, feed, lineage=not is_table)
    if not is_table:
        ask.write(rows, _SHOWN)
        return
    if (rows["volume"] % 1 == 0).all():
        rows = rows.with_columns(rows["volume"].cast(int))
    ask.write(
        rows.with_columns(rows[name].round(6) for name in ("open", "high", "low", "close", "vwap")), _SHOWN
    )
    files = rows["file"].unique().sort()
    if len(files) > _FILES_SHOWN:
        click.echo(f"\nIn {len(files):,} files, from\n{files[0]} to\n{files[-1]}")
    else:
        click.echo("\n" + "\n".join(files))
