"""Nothing stale, future-dated or from a proxy statement passes for the current figure."""

import gzip
import json
import warnings
from datetime import date
from decimal import Decimal

import pytest

import rara_assets
from rara_assets import RaraWarning
from rara_assets.testing.synthetic.fred import SyntheticSeries
from rara_assets_tests.research.conftest import CIK

YEAR = ("2023-01-01", "2023-12-31")


def column(lake, name, days, symbol=CIK, **options):
    """The panel's value on each of these days, and its warnings."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RaraWarning)
        panel = lake.panel(symbol, days[0], days[-1], **options)
    values = panel.set_index("trading_date")[name].fillna(0)
    return [values[day] for day in days], "\n".join(panel.attrs["warnings"])


def test_the_statements_outrank_whatever_repeats_them(market):
    market.file("2024-02-01 09:00", ("NetIncomeLoss", *YEAR, 14806), form="10-K")
    market.file(
        "2024-04-01 09:00", ("NetIncomeLoss", *YEAR, 14810), ("ProfitLoss", *YEAR, 15), form="DEF 14A"
    )
    market.file("2024-05-01 09:00", ("NetIncomeLoss", *YEAR, 14800), form="S-4")
    market.file("2024-07-01 09:00", ("NetIncomeLoss", *YEAR, 14700), form="10-K/A")
    market.load("sec")
    assert list(market.lake.facts(CIK, as_of="2024-06-03").value) == [14806]
    assert [row["form"] for row in market.home.json("facts", CIK, "--as-of", "2024-06-03")] == ["10-K"]
    assert market.home.value("SELECT value FROM facts_as_of('2024-06-03')") == 14806
    days = ["2024-06-03", "2024-07-02"]
    assert column(market.lake, "NetIncomeLoss", days, facts="NetIncomeLoss")[0] == [14806, 14700]
    assert column(market.lake, "ProfitLoss", days, facts="ProfitLoss")[0] == [0, 0]


def test_home_depots_net_income_is_that_of_its_10_k(home, samples, tmp_path):
    packed = samples / "sec/research/api/xbrl/companyfacts/CIK0000354950.json.gz"
    (tmp_path / "facts.json").write_bytes(gzip.decompress(packed.read_bytes()))
    home.load_files("sec", tmp_path / "facts.json")
    found = rara_assets.open(home.root).facts(
        354950, "NetIncomeLoss", "2025-02-02", "2025-02-02", period="year"
    )
    assert list(found.value) == [14_806_000_000]


def test_a_fact_expires_once_its_successor_is_overdue(market):
    market.file("2023-11-01 09:00", ("Assets", None, "2023-09-30", 1))
    market.file("2024-02-01 09:00", ("Revenues", *YEAR, 400), ("Assets", None, YEAR[1], 2), form="10-K")
    market.file("2024-02-02 09:00", ("Goodwill", None, YEAR[1], 3), form="10-K/A")
    market.load("sec")
    days = ["2024-05-15", "2024-10-01", "2025-04-15", "2025-06-02"]
    values, warned = column(market.lake, "Revenues", days, facts="Revenues", period="year")
    assert values == [400, 400, 400, 0] and "Revenues of AAA (last for 2023-12-31) is null" in warned
    assert column(market.lake, "Assets", days, facts="Assets", period="year")[0] == [2, 0, 0, 0]
    assert column(market.lake, "Goodwill", days, facts="Goodwill")[0] == [3, 3, 3, 0]


def test_a_foreign_annual_report_lasts_until_the_next_is_overdue(market):
    market.file("2023-08-01 09:00", ("Assets", None, "2023-06-30", 1), form="6-K")
    market.file("2024-04-18 09:00", ("Assets", None, YEAR[1], 2), form="20-F")
    market.load("sec")
    days = ["2024-04-17", "2025-04-15", "2025-06-02"]
    assert column(market.lake, "Assets", days, facts="Assets")[0] == [1, 2, 0]


def test_apples_figures_have_no_gaps_but_the_concept_that_it_left(market, samples):
    body = (samples / "sec/api/xbrl/companyfacts/CIK0000320193.json").read_bytes()
    market.file("2024-02-01 09:00")
    market.sec.facts[CIK] = body.replace(b"320193", b"%d" % CIK, 1)
    market.load("sec")
    steady = ["Assets", "NetIncomeLoss", "EntityPublicFloat", "EntityCommonStockSharesOutstanding"]
    for period in (None, "quarter", "year_to_date", "year"):
        with pytest.warns(RaraWarning):
            panel = market.lake.panel(CIK, "2011-01-03", "2025-12-31", facts=steady, period=period)
        assert panel[steady].isna().sum().to_dict() == dict.fromkeys(steady, 0), period
    days = ["2019-03-01", "2026-03-02"]
    assert column(market.lake, "Revenues", days, facts="Revenues", period="year")[0] == [265_595_000_000, 0]


def test_a_period_that_ends_after_its_filing_is_never_current(market):
    market.file("2015-03-02 09:00", ("Cash", None, "2025-06-30", 5), form="10-K")
    market.file("2025-03-03 09:00", ("Cash", None, "2024-12-31", 900), form="10-K")
    market.load("sec")
    values, warned = column(market.lake, "Cash", ["2025-04-01", "2025-07-01"], facts="Cash")
    assert values == [900, 900] and "ends after its filing" in warned


def test_a_series_is_neither_projected_nor_stale(market):
    projected = {date(2024, 12, 18): {"2025-01-01": "3.9", "2026-01-01": "3.4", "2099-01-01": "3.1"}}
    monthly = {date(2025, 1, 10): {"2024-12-01": "4.1"}, date(2025, 2, 7): {"2025-01-01": "4"}}
    ended = {date(2025, 1, 10): {"2018-12-01": "7"}}
    market.fred.add_series(SyntheticSeries("AHEAD", "Projection", "Annual", "%", projected))
    market.fred.add_series(SyntheticSeries("RATE", "Rate", "Monthly", "%", monthly))
    market.fred.add_series(SyntheticSeries("ENDED", "Ended", "Monthly", "%", ended))
    market.configure(series=["AHEAD", "RATE", "ENDED"])
    market.load("fred")
    days = ["2024-12-31", "2025-02-06", "2025-03-14", "2025-06-02", "2026-03-02"]
    assert column(market.lake, "AHEAD", days, "AAA", series="AHEAD")[0] == [0, 3.9, 3.9, 3.9, 3.4]
    values, warned = column(market.lake, "RATE", days, "AAA", series="RATE")
    assert values == [0, 4.1, 4, 0, 0] and "RATE (last for 2025-01-01) is null" in warned
    assert column(market.lake, "ENDED", days, "AAA", series="ENDED")[0] == [0] * 5
    assert market.home.json("series", "AHEAD")["latest"]["observation_date"] == "2026-01-01"


@pytest.mark.parametrize(
    "instant", ["2024-06-04T01:00Z", "2024-06-04 00:00:00+00:00", "2024-06-04T12:00+09:00"]
)
def test_an_instant_means_its_new_york_day(market, instant):
    for day in ("2024-06-03", "2024-06-04"):
        market.shorts(day, {"AAA": 1})
    market.load("finra", "2024-06-03", "2024-06-04")
    for options in (["--date", instant], ["--from", instant, "--to", instant]):
        assert [row["trade_date"] for row in market.home.json("short-volume", "AAA", *options)] == [
            "2024-06-03"
        ]
    assert list(market.lake.short_volume("AAA", instant, instant).trade_date.dt.day) == [3]
    market.home.configure(f'[finra]\nstart = 2024-06-04T01:00:00Z\n[alpaca]\nasof = "{instant}"')
    settings = market.home.open().settings.providers
    assert settings["finra"].start == settings["alpaca"].asof == date(2024, 6, 3)


def test_prices_and_per_share_facts_are_on_one_basis(market):
    def report(accepted, start, end, earnings, count):
        market.file(
            accepted, ("Eps", start, end, earnings), ("Shares", None, end, count), ("Cash", None, end, 7)
        )

    days = ["2020-08-03", "2020-08-28", "2020-08-31", "2020-11-02"]
    market.closes("AAA", dict(zip(days, (400, 400, 100, 100), strict=True)))
    market.action("forward_split", "AAA", "2020-08-31", old_rate=1, new_rate=4)
    report("2020-07-31 09:00", "2020-03-29", "2020-06-27", 2.58, 4_283_939_000)
    report("2020-10-30 09:00", "2020-06-28", "2020-09-26", 0.73, 16_976_763_000)  # already restated
    body = json.loads(market.sec.facts[CIK])
    for concept, unit in (("Eps", "USD/shares"), ("Shares", "shares")):
        units = body["facts"]["us-gaap"][concept]["units"]
        units[unit] = units.pop("USD")
    market.sec.facts[CIK] = json.dumps(body).encode()
    market.load("sec")
    assert column(market.lake, "Eps", days, facts="Eps")[0] == [2.58, 2.58, 2.58, 0.73]  # no prices yet
    market.load("alpaca", days[0], days[-1])

    def read(name, adjust, **options):
        return column(market.lake, name, days, facts=name, adjust=adjust, **options)[0]

    assert read("Eps", "split") == read("Eps", "all") == [0.645, 0.645, 0.645, 0.73]
    assert read("Eps", "none", exact=True) == [*map(Decimal, ("2.58", "2.58", "0.645", "0.73"))]
    assert read("Shares", "split") == [17_135_756_000] * 3 + [16_976_763_000]
    assert read("Shares", "none") == [4_283_939_000] * 2 + [17_135_756_000, 16_976_763_000]
    assert read("Cash", "split") == [7] * 4
    assert column(market.lake, "Eps", days[:2], facts="Eps", adjust="split", as_of=days[1])[0] == [2.58] * 2

    market.home.execute("DELETE FROM source_checkpoints WHERE source = 'alpaca'")
    values, warned = column(market.lake, "Eps", days, facts="Eps", adjust="split")
    assert values == [0] * 4 and "Eps of AAA is null where the splits" in warned
