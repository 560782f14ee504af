"""Facts, filings, short volume and the panel."""

import click

from rara_assets.cli.market_reads import Ask, adjust_option, all_option, feed_option, market_options
from rara_assets.contracts.tables import LINEAGE_FIELDS

_FACT = ("asked_as", "cik", "concept", "period", "period_start", "period_end", "value", "unit", "filed")
_FILING = ("asked_as", "company_name", "form_type", "filing_date", "available_at", "accession")
_SHORT = ("trade_date", "symbol", "short_volume", "short_exempt_volume", "total_volume", "short_volume_ratio")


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
    from rara_assets.query.market.facts import read_facts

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
    from rara_assets.query.market.filings import read_filings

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
    from rara_assets.query.market.short_volume import read_short_volume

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
    from rara_assets.query.market.panel import read_panel

    rows = read_panel(ask.reading, ask.names, ask.days, series, concepts, period, adjust, feed)
    hidden = {*LINEAGE_FIELDS, "closes_at", "open", "high", "low", "trade_count", "vwap"}
    ask.write(rows, [name for name in rows.columns if name not in hidden and not name.endswith("_accession")])
