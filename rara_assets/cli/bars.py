from datetime import date

import click

from rara_assets.cli.options import date_option, home_option, json_option
from rara_assets.cli.output import print_json_rows, print_table
from rara_assets.home import Home

_SHOWN = (
    *("trading_date", "ts", "timeframe", "open", "high", "low", "close"),
    *("volume", "trade_count", "vwap", "feed"),
)
_FILES_SHOWN = 5


@click.command()
@click.argument("symbol")
@date_option("--date", "day", "One New York trading day. Default: all.")
@click.option("--timeframe", metavar="T", help="1D, 1Min, 1Hour... Default: daily bars if there are any.")
@home_option
@json_option
def bars(symbol: str, day: date | None, timeframe: str | None, home: Home, as_json: bool) -> None:
    """Show a symbol's unadjusted bars, and the file that holds them.

    \b
    Example:
      rara bars AAPL --date 2026-03-11
    """
    from rara_assets.query.bars import find_bars

    rows = find_bars(home, symbol, day, timeframe)
    if as_json:
        print_json_rows(rows.columns, rows.iter_rows())
        return
    shown = rows.select(_SHOWN)
    if (shown["volume"] % 1 == 0).all():
        shown = shown.with_columns(shown["volume"].cast(int))
    print_table(_SHOWN, shown.iter_rows())
    files = rows["file"].unique().sort()
    if len(files) > _FILES_SHOWN:
        click.echo(f"\nIn {len(files):,} files, one a day, from\n{files[0]} to\n{files[-1]}")
    else:
        click.echo("\n" + "\n".join(files))
