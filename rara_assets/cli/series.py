import click

from rara_assets.cli.options import home_option, json_option
from rara_assets.cli.output import as_text, print_fields, print_json, print_table
from rara_assets.home import Home
from rara_assets.query.series import current_series

_SHOWN = ("observation_date", "value")


@click.command()
@click.argument("series_id", metavar="ID")
@home_option
@json_option
def series(series_id: str, home: Home, as_json: bool) -> None:
    """Show a FRED series: its rows, its latest observation and the file that holds them.

    \b
    Example:
      rara series DGS10
    """
    found = current_series(home, series_id)
    if as_json:
        print_json(found)
        return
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
