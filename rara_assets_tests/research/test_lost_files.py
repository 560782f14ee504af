"""A read from Parquet that needs a lost file."""

import shutil

import pytest

from rara_assets import RaraError
from rara_assets.research.bars import read_bars
from rara_assets.tables.clocks import Clocks, Days
from rara_assets.tables.reading import Reading

MON, TUE = "2024-06-03", "2024-06-04"


@pytest.mark.parametrize(
    ("folder", "options"),
    [
        (f"market_bars_daily/trading_date={TUE}", []),
        ("market_bars_daily", []),
        (f"market_bars_daily_history/trading_date={TUE}", ["--as-of", TUE]),
        (f"market_bars_intraday/trading_date={TUE}/symbol=AAA", ["--timeframe", "1Hour"]),
    ],
)
def test_a_lost_file_is_an_error_until_a_rebuild(market, folder, options):
    market.configure(timeframes=["1D", "1Hour"])
    bar = dict.fromkeys(("o", "h", "l", "c", "vw", "v", "n"), 1)
    market.alpaca.add_bars("AAA", "1Hour", [bar | {"t": f"{day}T15:00:00Z"} for day in (MON, TUE)])
    for close in (1, 2):
        market.closes("AAA", {MON: 1, TUE: close})
        market.load("alpaca", MON, TUE)
    home, table = market.home, folder.partition("/")[0].removesuffix("_history")
    before = home.json("bars", "AAA", *options)
    shutil.rmtree(home.root / "data/parquet" / folder)

    for command in (["bars", "AAA", *options], ["bars", "--all", *options], ["lineage", table, "symbol=AAA"]):
        assert "`rara rebuild`" in home.rara(*command, exit_code=1).stderr
    if "/" in folder:
        assert home.json("bars", "AAA", "--date", MON, *options) == before[:1]
    home.rara("rebuild")
    assert home.json("bars", "AAA", *options) == before


def test_a_file_that_a_sync_removed_during_a_read_is_not_lost(market):
    market.closes("AAA", {MON: 1, TUE: 1})
    market.load("alpaca", MON, TUE)
    with Reading(market.home.open(), Clocks()) as reading:
        assert read_bars(reading, "AAA", Days()).height == 2
        shutil.rmtree(market.home.root / f"data/parquet/market_bars_daily/trading_date={TUE}")
        with pytest.raises(RaraError, match="rara rebuild"):
            market.lake.panel("AAA")
        market.home.execute("DELETE FROM parquet_manifest WHERE partition[1] = %s", [TUE])
        assert read_bars(reading, "AAA", Days()).height == 1
