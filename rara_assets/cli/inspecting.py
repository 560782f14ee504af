"""The commands that look into a home: lineage, cat and sql."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click
import psycopg
from psycopg.rows import tuple_row

from rara_assets.cli.export import Output, output_option
from rara_assets.cli.options import home_option, json_option
from rara_assets.cli.output import print_fields, print_json
from rara_assets.contracts.errors import UsageError
from rara_assets.database.connections import Row
from rara_assets.home import Home
from rara_assets.query import lineage as tracing

_PARTITIONS_SHOWN = 5


@click.command()
@click.argument("key", nargs=-1, required=True)
@home_option
@json_option
def lineage(key: tuple[str, ...], home: Home, as_json: bool) -> None:
    """Trace a row, filing, chunk or raw path to its bytes, and check the checksums on the way.

    KEY is `TABLE column=value...`, an accession, an artifact id, a chunk id or a raw path.

    \b
    Example:
      rara lineage short_sale_volume_daily trade_date=2026-03-11 symbol=AAPL
    """
    found = tracing.lineage(home, key)
    if as_json:
        print_json(found)
    else:
        for heading, rows in (("row", found.get("rows", ())), ("earlier value", found.get("history", ()))):
            for row in rows:
                click.echo(f"{heading} of {found['table']}")
                print_fields(row)
        if found.get("more_rows"):
            click.echo(f"Only the first {tracing.MOST_ROWS} rows are shown. Name more columns.")
        for step in found.get("steps", ()):
            click.echo(step["step"])
            print_fields({name: value for name, value in step.items() if name != "step"})
        for raw in found["raw"]:
            _print_raw(raw)
    if not all(raw["checksum_matches"] for raw in found["raw"]):
        raise click.exceptions.Exit(1)


def _print_raw(raw: Row) -> None:
    click.echo(f"raw {raw['raw_path']}")
    print_fields(
        {
            "sha256": f"{raw['sha256']} ({'matches' if raw['checksum_matches'] else 'DAMAGED'})",
            "fault": raw["fault"],
            "version": f"{raw['version']} of {len(raw['versions'])}, {raw['state']}",
            "from": raw["source_url"],
            "cut from": raw["parent"],
            "fetched": raw["fetched_at"],
            "run": raw["run_id"],
        }
    )
    for path in raw["parts"]:
        click.echo(f"  read with   {path}")
    for file in raw["staging"]:
        click.echo(f"  staging     {file['path']} ({file['rows']:,} rows, parser {file['parser_version']})")
    for each in raw["structured"][:_PARTITIONS_SHOWN]:
        partition = " ".join(f"{name}={value}" for name, value in each["partition"].items())
        click.echo(f"  structured  {each['table']} {partition} ({each['rows']:,} rows)")
        if "parquet" in each:
            click.echo(f"              {each['parquet']}")
    if len(raw["structured"]) > _PARTITIONS_SHOWN:
        click.echo(f"  ... --json shows all {len(raw['structured'])} partitions.")


@click.command()
@click.argument("key")
@home_option
def cat(key: str, home: Home) -> None:
    """Write the bytes of a raw path, accession, artifact or chunk, once their checksum has matched.

    \b
    Example:
      rara cat data/raw/finra/2026-03-12/short_volume/2026-03-11.txt | head
    """
    sys.stdout.buffer.writelines(tracing.checked_bytes(home, key))
    sys.stdout.buffer.flush()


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
    with _read_only_query(home, query) as (columns, rows):
        output.write_rows(columns, rows)


@contextmanager
def _read_only_query(home: Home, query: str) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """Run one statement in a transaction that is undone. Give its column names, and its rows as they come."""
    if not query.strip(" \n\t;"):
        raise UsageError('The query is empty. Try: rara sql "SELECT * FROM job_runs"')
    with home.database.connect() as connection:
        connection.execute("BEGIN READ ONLY")
        connection.execute("SELECT")  # from here on the transaction cannot be made writable
        try:
            # Preparing it refuses a second statement, and tells its columns without running it.
            prepared = connection.pgconn.prepare(b"", query.encode(errors="replace"))
            if prepared.error_message:
                raise psycopg.errors.error_from_result(prepared)
            described = connection.pgconn.describe_prepared(b"")
            if not described.nfields:
                raise psycopg.errors.ReadOnlySqlTransaction("that statement returns no rows")
            columns = [(described.fname(index) or b"").decode() for index in range(described.nfields)]
            yield (
                columns,
                connection.cursor(row_factory=tuple_row).stream(query.encode(errors="replace"), size=1000),
            )
        except psycopg.errors.ReadOnlySqlTransaction as error:
            raise UsageError(
                f"`rara sql` only reads: {error}. To write, use psql with `rara db url`."
            ) from None
        except psycopg.OperationalError:
            raise
        except psycopg.Error as error:
            raise UsageError(f"PostgreSQL refused the query: {error}") from None
        finally:
            connection.close()  # without a commit
