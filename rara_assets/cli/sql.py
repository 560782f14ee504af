import click

from rara_assets.cli.options import home_option, json_option
from rara_assets.cli.output import print_json_rows, print_table
from rara_assets.contracts.errors import UsageError
from rara_assets.home import Home
from rara_assets.query.sql import read_only_query


@click.command()
@click.argument("query")
@home_option
@json_option
def sql(query: str, home: Home, as_json: bool) -> None:
    """Run a read-only PostgreSQL query.

    \b
    Example:
      rara sql "SELECT trade_date, count(*) FROM short_sale_volume_daily GROUP BY 1"
    """
    with read_only_query(home, query) as (columns, rows):
        if as_json and len(set(columns)) < len(columns):
            raise UsageError("Two columns have the same name, so JSON would lose one. Name them with AS.")
        (print_json_rows if as_json else print_table)(columns, rows)
