from typing import TYPE_CHECKING, Any

import click

from rara_assets.cli.export import exact_rows
from rara_assets.cli.market_reads import Ask, market_options
from rara_assets.cli.output import as_text, print_fields, print_json, print_table
from rara_assets.contracts import clock
from rara_assets.query.market.clocks import Clocks

if TYPE_CHECKING:
    import polars as pl

_SHOWN = ("observation_date", "value")


@click.command()
@market_options
def series(ask: Ask) -> None:
    """Show FRED series: the rows, the latest observation and the file that holds them.

    \b
    Examples:
      rara series DGS10
      rara series GDP --as-of 2009-03-01
    """
    from rara_assets.query.market.series import describe_series, read_series

    rows = read_series(ask.reading, ask.names, ask.days)
    if ask.output.format in ("csv", "parquet"):
        ask.write(rows, _SHOWN)
        return
    ask.check(rows)
    found = describe_series(ask.reading, ask.names)
    with ask.output.opened():
        if ask.output.format == "json":
            described = [_with_rows(ask, each, rows) for each in found]
            print_json(described[0] if len(ask.names) == len(described) == 1 else described)
            return
        for each in found:
            _print(_with_rows(ask, each, rows.select("series_id", *_SHOWN)))


def _with_rows(ask: Ask, found: dict[str, Any], rows: "pl.DataFrame") -> dict[str, Any]:
    own = exact_rows(rows.filter(series_id=found["series_id"]), ask.reading.numbers)
    columns = rows.columns
    listed = [dict(zip(columns, row, strict=True)) for row in own]
    today = ask.reading.clocks.present.astimezone(clock.NEW_YORK).date()
    begun = (row for row in reversed(listed) if row["observation_date"] <= today)  # no projection
    latest = next((row for row in begun if row["value"] is not None), None)
    is_current = ask.reading.clocks == Clocks()
    return found | {
        # These two are today's.
        "file": found["file"] if is_current and listed else None,
        "last_updated": found["last_updated"] if is_current else None,
        "latest": latest,
        "rows": listed,
    }


def _print(found: dict[str, Any]) -> None:
    print_table(_SHOWN, ([row[name] for name in _SHOWN] for row in found["rows"]))
    # The summary comes last, where it stays in sight after thousands of rows.
    click.echo(f"\n{found['series_id']}: {as_text(found['title'])}")
    latest = found["latest"]
    print_fields(
        {
            "latest": f"{as_text(latest['value'])} for {latest['observation_date']}" if latest else "none",
            "units": found["units"],
            "frequency": found["frequency"],
            "last updated": found["last_updated"],
            "rows": f"{len(found['rows']):,}",
            "file": found["file"],
        }
    )
