"""The commands that read market data."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rara_assets.cli.export import Output, exact_rows, output_option
from rara_assets.cli.options import date_option, home_option
from rara_assets.cli.output import as_text, print_fields, print_json, print_table
from rara_assets.contracts.errors import TerminalError, UsageError
from rara_assets.contracts.tables import LINEAGE_FIELDS
from rara_assets.home import Home
from rara_assets.tables.clocks import Clocks, Days

if TYPE_CHECKING:
    import polars as pl

    from rara_assets.tables.reading import Reading


_BAR_COLUMNS = (
    *("symbol", "trading_date", "ts", "timeframe", "open", "high", "low", "close"),
    *("volume", "trade_count", "vwap", "feed", "adjustment"),
)
_FILES_SHOWN = 5
_SERIES_COLUMNS = ("observation_date", "value")
_FACT = ("asked_as", "cik", "concept", "period", "period_start", "period_end", "value", "unit", "filed")
_FILING = ("asked_as", "company_name", "form_type", "filing_date", "available_at", "accession")
_SHORT = ("trade_date", "symbol", "short_volume", "short_exempt_volume", "total_volume", "short_volume_ratio")

all_option = click.option("--all", "everything", is_flag=True, help="Every name that is held.")
adjust_option = click.option("--adjust", metavar="KIND", help="none (the default), split, dividend or all.")
feed_option = click.option("--feed", metavar="FEED", help="sip, iex or otc. Default: that of rara.toml.")


@dataclass(frozen=True)
class Ask:
    names: list[str]  # none with --all
    days: Days
    reading: "Reading"
    output: Output

    @property
    def names_or_all(self) -> list[str] | None:
        return self.names or None

    def check(self, rows: "pl.DataFrame") -> None:
        """Print the warnings, or raise if names found nothing and there is nothing else to show."""
        if rows.is_empty() and self.reading.unmatched:
            raise TerminalError(" ".join(self.reading.warnings))
        for message in self.reading.warnings:
            click.echo(f"Warning: {message}", err=True)

    def write(self, rows: "pl.DataFrame", shown: Sequence[str]) -> None:
        """Write the rows. The table format has only the `shown` columns, to fit a screen."""
        self.check(rows)
        if self.output.format == "table":
            rows = rows.select(name for name in shown if name in rows.columns)
        self.output.write_frame(rows, self.reading.numbers, self.reading.notes)


def read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options for days, clocks and output, and give the command an `Ask` made of them."""

    @date_option("--from", "first", "The first day.")
    @date_option("--to", "last", "The last day, inclusive.")
    @date_option("--date", "day", "One day.")
    @click.option("--as-of", metavar="WHEN", help="What the public could know then. A date means its end.")
    @click.option("--ingested-by", metavar="WHEN", help="What this home held then.")
    @home_option
    @output_option
    @functools.wraps(command)
    def with_ask(
        first: date | None,
        last: date | None,
        day: date | None,
        as_of: str | None,
        ingested_by: str | None,
        home: Home,
        output: Output,
        names: Sequence[str] = (),
        **others: Any,
    ) -> None:
        from rara_assets.tables.reading import Reading

        if day and (first or last):
            raise UsageError("Give either --date, or --from and --to.")
        if not home.root.is_dir():
            raise UsageError(f"There is no folder {home.root}. Name a home with --home or RARA_HOME.")
        days = Days.of(day or first, day or last)
        with Reading(home, Clocks.of(as_of, ingested_by)) as reading:
            command(Ask(list(names), days, reading, output), **others)

    decorated: Callable[..., None] = with_ask
    return decorated


def market_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `read_options`, and the names to read. The command's own `all_option` may stand for those."""
    reader = read_options(command)

    @click.argument("names", nargs=-1)
    @click.option("--list", "list_file", metavar="FILE", help="Take names from a text or CSV file.")
    @functools.wraps(reader)
    def with_names(
        names: tuple[str, ...], list_file: str | None, everything: bool | None = None, **others: Any
    ) -> None:
        if bool(everything) == bool(names or list_file):
            or_all = "" if everything is None else ", or else --all"
            raise UsageError(f"Give names, or a file of them with --list{or_all}.")
        reader(names=[*names, *_listed_in(list_file)], **others)

    return with_names


def _listed_in(file: str | None) -> list[str]:
    if file is None:
        return []
    from rara_assets.providers.name_lists import names_as_written

    return names_as_written(
        file,
        Path.cwd(),
        headers=("symbol", "ticker", "cik", "series", "series id", "id"),
        otherwise="type the names without --list",
    )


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
    from rara_assets.research.bars import read_bars

    is_table = ask.output.format == "table"
    rows = read_bars(ask.reading, ask.names_or_all, ask.days, timeframe, adjust, feed, lineage=not is_table)
    if not is_table:
        ask.write(rows, _BAR_COLUMNS)
        return
    if (rows["volume"] % 1 == 0).all():
        rows = rows.with_columns(rows["volume"].cast(int))
    ask.write(
        rows.with_columns(rows[name].round(6) for name in ("open", "high", "low", "close", "vwap")),
        _BAR_COLUMNS,
    )
    files = rows["file"].unique().sort()
    if len(files) > _FILES_SHOWN:
        click.echo(f"\nIn {len(files):,} files, from\n{files[0]} to\n{files[-1]}")
    else:
        click.echo("\n" + "\n".join(files))


@click.command()
@market_options
def series(ask: Ask) -> None:
    """Show FRED series: the rows, the latest observation and the file that holds them.

    \b
    Examples:
      rara series DGS10
      rara series GDP --as-of 2009-03-01
    """
    from rara_assets.research.series import describe_series, read_series

    rows = read_series(ask.reading, ask.names, ask.days)
    if ask.output.format in ("csv", "parquet"):
        ask.write(rows, _SERIES_COLUMNS)
        return
    ask.check(rows)
    found = describe_series(ask.reading, ask.names)
    with ask.output.opened():
        if ask.output.format == "json":
            described = [_with_rows(ask, each, rows) for each in found]
            print_json(described[0] if len(ask.names) == len(described) == 1 else described)
            return
        for each in found:
            _print(_with_rows(ask, each, rows.select("series_id", *_SERIES_COLUMNS)))


def _with_rows(ask: Ask, found: dict[str, Any], rows: "pl.DataFrame") -> dict[str, Any]:
    own = exact_rows(rows.filter(series_id=found["series_id"]), ask.reading.numbers)
    listed = [dict(zip(rows.columns, row, strict=True)) for row in own]
    begun = (row for row in reversed(listed) if row["observation_date"] <= ask.reading.today)  # no projection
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
    print_table(_SERIES_COLUMNS, ([row[name] for name in _SERIES_COLUMNS] for row in found["rows"]))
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


@click.command()
@click.option("--concept", "concepts", multiple=True, metavar="NAME", help="Such as Revenues. Default: all.")
@click.option("--period", metavar="KIND", help="instant, quarter, year_to_date, year or other.")
@click.option("--unit", metavar="UNIT", help="Such as USD.")
@all_option
@market_options
def facts(ask: Ask, concepts: tuple[str, ...], period: str | None, unit: str | None) -> None:
    """Show XBRL facts by ticker or CIK: the latest filing known for each period.

    The days bound the period's end.

    \b
    Example:
      rara facts AAPL --concept Revenues --period year --as-of 2020-01-01
    """
    from rara_assets.research.facts import read_facts

    ask.write(
        read_facts(ask.reading, ask.names_or_all, concepts or None, ask.days, period, unit),
        (*_FACT, "accession"),
    )


@click.command()
@click.option("--form", "forms", multiple=True, metavar="FORM", help="Such as 8-K. Default: all.")
@all_option
@market_options
def filings(ask: Ask, forms: tuple[str, ...]) -> None:
    """Show SEC filings by ticker or CIK.

    \b
    Example:
      rara filings MSFT --form 8-K --from 2026-01-01
    """
    from rara_assets.research.filings import read_filings

    ask.write(read_filings(ask.reading, ask.names_or_all, ask.days, forms or None), _FILING)


@click.command("short-volume")
@click.option("--facility", default="CNMS", metavar="PREFIX", help="Default: CNMS, the consolidated file.")
@all_option
@market_options
def short_volume(ask: Ask, facility: str) -> None:
    """Show FINRA's short volume by ticker or CIK.

    \b
    Example:
      rara short-volume AAPL BRK.B --from 2026-03-03 -o short.csv
    """
    from rara_assets.research.short_volume import read_short_volume

    ask.write(read_short_volume(ask.reading, ask.names_or_all, ask.days, facility), _SHORT)


@click.command()
@click.option("--series", multiple=True, metavar="ID", help="A FRED series to add.")
@click.option("--fact", "concepts", multiple=True, metavar="CONCEPT", help="An XBRL concept to add.")
@click.option("--period", metavar="KIND", help="Keep the facts to quarter, year_to_date or year.")
@adjust_option
@feed_option
@market_options
def panel(
    ask: Ask,
    series: tuple[str, ...],
    concepts: tuple[str, ...],
    period: str | None,
    adjust: str | None,
    feed: str | None,
) -> None:
    """Show a row for each trading day and symbol: its bar, and what was public at that day's close.

    \b
    Example:
      rara panel AAPL --from 2024-01-01 --series DGS10 --fact Revenues -o panel.parquet
    """
    from rara_assets.research.panel import read_panel

    rows = read_panel(ask.reading, ask.names, ask.days, series, concepts, period, adjust, feed)
    hidden = {*LINEAGE_FIELDS, "closes_at", "open", "high", "low", "trade_count", "vwap"}
    ask.write(rows, [name for name in rows.columns if name not in hidden and not name.endswith("_accession")])


@click.command()
@click.argument("name")
@read_options
def table(ask: Ask, name: str) -> None:
    """Show any record table as it is stored, a plug-in's too.

    The days bound its first date column.

    \b
    Example:
      rara table corporate_actions --as-of 2025-06-30 -o actions.parquet
    """
    from rara_assets.tables.reading import read_table

    rows = read_table(ask.reading, name, ask.days)
    ask.write(rows, [each for each in rows.columns if each not in LINEAGE_FIELDS])
