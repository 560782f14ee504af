"""Runs the steps of `rara demo`, one source after another."""

import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Protocol

from rara_assets.contracts import clock
from rara_assets.datasets.reading import Dataset
from rara_assets.home import Home
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.finra import FinraStandIn
from rara_assets.testing.fred import FredStandIn
from rara_assets.testing.sec import SecStandIn
from rara_assets.testing.server import RateLimit
from rara_assets.testing.synthetic.alpaca import SyntheticMarket, sessions
from rara_assets.testing.synthetic.finra import corrected, daily_file, symbol
from rara_assets.testing.synthetic.sec import FiledDocument, full_submission

Suggestion = tuple[list[str], str]
"""A command's arguments, and what it is for."""


class Command(Protocol):
    def __call__(self, *arguments: str, exit_code: int = 0) -> None: ...


@dataclass(frozen=True)
class Tour:
    """What each chapter of the demo works with."""

    home: Path
    say: Callable[[str], None]
    rara: Command

    def turn_on(self, table: str) -> None:
        if not table.startswith("[documents."):
            table += "\nunattended = false  # its stand-in is gone once the demo ends"
        with (self.home / "rara.toml").open("a", encoding="utf-8") as settings:
            settings.write(f"\n{table}\n")


def _finra_chapter(demo: Tour) -> list[Suggestion]:
    days = clock.days_between(clock.today() - timedelta(days=14), clock.today())
    with FinraStandIn() as finra:
        for day in days:
            finra.publish(day, daily_file(day, rows=2000))
        demo.turn_on(f'[finra]\nstart = {days[0]}\nbase_url = "{finra.url}"\nrequests_per_second = 200')
        demo.say("FINRA: two weeks of short volume go raw -> staging -> PostgreSQL and Parquet.")
        demo.rara("sync", "finra")

        day = min(finra.requested_days)
        finra.publish(day, corrected(finra.file(day), symbol(0)))
        demo.say("The provider corrects one row. Only that row changes, and its old value is kept.")
        demo.rara("sync", "finra", "--from", str(day), "--to", str(day), "--refetch")

    demo.say("Every row leads to the bytes it came from.")
    demo.rara("lineage", "short_sale_volume_daily", f"trade_date={day}", f"symbol={symbol(0)}")
    query = (
        "SELECT trade_date, symbol, short_volume_ratio FROM short_sale_volume_daily ORDER BY 3 DESC LIMIT 5"
    )
    return [(["sql", query], "query it")]


def _fred_chapter(demo: Tour) -> list[Suggestion]:
    with FredStandIn.synthetic() as fred:
        with (demo.home / ".env").open("a", encoding="utf-8") as secrets:
            secrets.write(f"FRED_API_KEY={fred.api_key}\n")
        fred.api_key = os.environ.get("FRED_API_KEY", "").strip() or fred.api_key  # which wins over .env
        demo.turn_on(
            f'[fred]\nseries = ["SYNOUTPUT", "SYNRATE"]\nbase_url = "{fred.url}"\nrequests_per_second = 200'
        )
        fred.today -= timedelta(days=1)
        demo.say("FRED: two series with every vintage, one of them past FRED's limit of 2,000 a request.")
        demo.rara("sync", "fred")

        fred.today += timedelta(days=1)
        fred.publish("SYNOUTPUT", {"2020-04-01": "1111.1"})
        demo.say("An old quarter is revised. The new value is picked up, and the earlier ones stay.")
        demo.rara("sync", "fred")

    demo.rara(
        "sql",
        "SELECT observation_date, realtime_start, realtime_end, v.value FROM macro_series_vintages v "
        "JOIN macro_series_observations_history USING (series_id, observation_date) ORDER BY 2",
    )
    return [(["series", "SYNOUTPUT"], "a series, its latest observation and its file")]


def _alpaca_chapter(demo: Tour) -> list[Suggestion]:
    days = [day for day in sessions() if clock.today() - timedelta(days=14) <= day < clock.today()]
    market = SyntheticMarket(3, split_date=days[-3], dividend_date=days[2])
    symbol = market.symbols[0]
    with AlpacaStandIn(market) as alpaca:
        with (demo.home / ".env").open("a", encoding="utf-8") as env:
            env.write(f"APCA_API_KEY_ID={alpaca.key_id}\nAPCA_API_SECRET_KEY={alpaca.secret_key}\n")
        secrets = Home(demo.home).secrets  # keys in the environment win over .env
        alpaca.key_id, alpaca.secret_key = secrets["APCA_API_KEY_ID"], secrets["APCA_API_SECRET_KEY"]
        demo.turn_on(
            f'[alpaca]\nsymbols = {market.symbols}\ntimeframes = ["1D", "1Min"]\nstart = {days[0]}\n'
            f'base_url = "{alpaca.url}"\nrequests_per_second = 200'
        )
        demo.say("Alpaca: daily and minute bars go to Parquet, and splits and dividends to PostgreSQL.")
        demo.rara("sync", "alpaca")

    demo.say(f"Bars stay as they traded: {symbol} split four for one on {market.split_date}.")
    demo.rara("bars", symbol)
    demo.rara("sql", "SELECT symbol, action_type, ex_date, old_rate, new_rate, rate FROM corporate_actions")
    return [
        (["bars", symbol, "--date", str(days[-1]), "--timeframe", "1Min"], "a day's bars, and their file")
    ]


_CIK, _NAME = 9_900_001, "Synthetic Company 1"
_LETTER = "0000000000-25-000001"


def _sec_chapter(demo: Tour) -> list[Suggestion]:
    with SecStandIn.synthetic(companies=2) as edgar:
        edgar.rate_limit = RateLimit(1000, 1.0)
        demo.turn_on(
            '[sec]\nuser_agent = "RARA demo demo@example.com"\ncompanies = ["SYN1", "SYN2"]\n'
            f'start = 2024-01-01\nbase_url = "{edgar.url}"\nrequests_per_second = 200'
        )
        demo.say("SEC EDGAR: two companies' filings are split into exhibits, and their XBRL facts load.")
        demo.rara("sync", "sec")

        letter = FiledDocument("LETTER", "letter.txt", b"This letter is made up.\n")
        parties = [("FILED FOR", _CIK, _NAME)]
        edgar.add_filing(
            full_submission(_LETTER, "UPLOAD", date(2025, 3, 3), parties, [letter], released=date(2025, 4, 7))
        )
        demo.say("A staff letter goes public under an old date. The next poll still finds it.")
        demo.rara("sync", "sec")

    exhibit = f"sec_artifact:{_CIK:010}-26-000001:ex99_1"
    demo.say("An exhibit leads to the filing that it was cut from.")
    demo.rara("lineage", exhibit)
    return [(["cat", exhibit], "a press release, byte for byte")]


_FILES = {
    "leave.md": "# Leave (synthetic)\n\n## Holidays\n\nEveryone has 25 days a year.\n\n"
    "## Sick leave\n\nTell your team by ten in the morning.\n",
    "expenses.html": "<h1>Expenses (synthetic)</h1><table><tr><th>Item</th><th>Limit</th></tr>"
    "<tr><td>Hotel night</td><td>$180</td></tr><tr><td>Dinner</td><td>$45</td></tr></table>",
    "pay-bands.csv": "Band (synthetic),From,To\nA,50000,65000\nB,65000,90000\n",
    "old-office.txt": "Synthetic: the old office opens at eight.\n",
}


def _documents_chapter(demo: Tour) -> list[Suggestion]:
    folder = demo.home / "handbook"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    folder.chmod(0o755)
    for name, text in _FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
        (folder / name).chmod(0o644)
    demo.turn_on('[documents.handbook]\nconnector = "folder"\npath = "handbook"\nacl_above_root = false')
    demo.say("Documents: a folder goes raw -> normalized -> chunks, as an immutable version.")
    demo.rara("sync", "handbook")

    (folder / "leave.md").write_text(_FILES["leave.md"].replace("25", "28"), encoding="utf-8")
    (folder / "old-office.txt").unlink()
    (folder / "pay-bands.csv").chmod(0o600)
    demo.say("One file is edited, one is deleted, and one is made private.")
    demo.rara("sync", "handbook")
    demo.rara("dataset", "diff", "handbook@1", "handbook@2")
    demo.say("An index needs only these changes, and only the added chunk needs an embedding.")
    demo.rara("dataset", "changes", "handbook", "--since", "1")

    chunks = Dataset(Home(demo.home), "handbook").stream_chunks()
    chunk_id = next(chunk["chunk_id"] for chunk in chunks if chunk["key"] == "pay-bands.csv")
    return [
        (["lineage", chunk_id], "trace a chunk to its bytes and its ACL change"),
        (
            ["dataset", "export", "handbook@1", "--principal", "public"],
            "even the old version now hides the private and the deleted file",
        ),
    ]


MARK = "SYNTHETIC.txt"
_CHAPTERS = [
    _finra_chapter,
    _alpaca_chapter,
    _sec_chapter,
    _fred_chapter,
    _documents_chapter,
]


def tour(demo: Tour) -> list[Suggestion]:
    (demo.home / MARK).write_text("`rara demo` made this home. All its data is synthetic.\n")
    (demo.home / "rara.toml").write_text("# The demo's stand-in servers only run while the demo does.\n")
    suggestions = [suggestion for chapter in _CHAPTERS for suggestion in chapter(demo)]
    demo.say("Where things stand:")
    demo.rara("status")
    return [(["up"], "the asset graph, runs and partitions in Dagster's UI"), *suggestions]
