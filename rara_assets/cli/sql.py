import click

from rara_assets.cli.export import Output, output_option
from rara_assets.cli.options import home_option
from rara_assets.home import Home
from rara_assets.query.sql import read_only_query


@click.command()
@click.argument("query")
@home_option
@output_option
def sql(query: str, home: Home, output: Output) -> None:
    """Run a read-only PostgreSQL query.

    \b
    Example:
      rara sql "SELECT trade_date, count(*) FROM short_sale_volume_daily GROUP BY 1"
    """
    with read_only_query(home, query) as (columns, rows):
        output.write_rows(columns, rows)
