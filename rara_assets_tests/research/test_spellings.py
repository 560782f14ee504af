from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from rara_assets import UsageError
from rara_assets.providers.tickers import spellings
from rara_assets.research.securities import listed
from rara_assets.tables.clocks import Clocks, Days


@pytest.mark.parametrize(
    ("alpaca", "finra", "sec", "typed"),
    [
        ("BRK.B", "BRK/B", "BRK-B", "brk b"),
        ("TPC", "TPC", "TPC", "Tpc"),
        ("T.PRC", "TpC", "T-PC", "t-prc"),
        ("AXIA.PR", "AXIAp", "AXIA-P", "axia/pr"),
        ("PSA.PRR", "PSApR", "PSA-PR", "psa pr r"),
        ("ACHR.WS", "ACHR/WS", "ACHR-WT", "achr.wt"),
        ("NE.WS.A", "NE/WS/A", "NE-WTA", "ne.wsa"),
        ("AAC.U", "AAC/U", "AAC-UN", "aac.un"),
        ("AIIA.RT", "AIIAr", "AIIA-RI", "aiia.rt"),
    ],
)
def test_every_spelling_leads_to_every_other(alpaca, finra, sec, typed):
    for name in (alpaca, finra, sec, typed):
        assert [each[0] for each in spellings(name)] == [alpaca, finra, sec]


def test_real_finra_symbols_stay_apart_and_come_back(samples):
    lines = (samples / "finra/CNMSshvol20260311.txt").read_text().splitlines()[1:-1]
    symbols = [line.split("|")[1] for line in lines]
    assert [spellings(spellings(each).alpaca[0]).finra[0] for each in symbols] == symbols


def test_names_come_in_any_container():
    assert listed(" a, b,a") == listed(pd.Series(["a", "b"])) == listed(iter("ab")) == ["a", "b"]
    assert listed(320193) == listed(np.array([320193])) == ["320193"]
    with pytest.raises(UsageError, match="missing"):
        listed(["A", float("nan")])


def test_a_date_is_the_end_of_its_new_york_day():
    for day in ("2009-03-01", "1 March 2009", date(2009, 3, 1), pd.Timestamp("2009-03-01")):
        assert Clocks.of(day, None).as_of == datetime(2009, 3, 2, 4, 59, 59, 999_999, UTC)
    for instant in ("2026-03-12T00:00Z", "2026-03-11 20:00-04:00", pd.Timestamp("2026-03-12", tz="UTC")):
        assert Clocks.of(None, instant).ingested_by == datetime(2026, 3, 12, tzinfo=UTC)


@pytest.mark.parametrize("given", ["2026-03-12T09:30", "03/04/2026", "2026", "soon", "", pd.NaT, date.max])
def test_an_unclear_time_is_refused(given):
    with pytest.raises(UsageError, match="as_of"):
        Clocks.of(given, None)


def test_days_in_the_wrong_order_are_refused():
    with pytest.raises(UsageError, match="Swap"):
        Days.of("2026-02-01", "2026-01-01")
