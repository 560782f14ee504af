import random
from collections import Counter
from datetime import date
from urllib.parse import urlencode

import pytest

from rara_assets.contracts import clock
from rara_assets.contracts.errors import UsageError
from rara_assets.contracts.settings import convert_settings
from rara_assets.providers.alpaca.actions import plan_actions
from rara_assets.providers.alpaca.plan import plan_bars
from rara_assets.providers.alpaca.spec import AlpacaSettings
from rara_assets.raw.checkpoints import Coverage
from rara_assets.testing.synthetic.alpaca import synthetic_symbols

DAYS = [day for day in clock.days_between(date(2016, 1, 4), date(2025, 8, 31)) if day.weekday() < 5]


def plan(symbols, days, coverage, timeframe="1D"):
    return list(plan_bars(timeframe, "sip", dict.fromkeys(symbols), days, coverage, recheck=False))


def test_each_missing_day_is_asked_for_once():
    chance, days = random.Random(3), DAYS[:40]
    for _ in range(40):
        symbols = synthetic_symbols(chance.choice([1, 5, 60]))
        spans = [tuple(sorted(chance.choices(DAYS[:50], k=2))) for _ in range(4)]
        coverage = {each: Coverage(tuple(chance.sample(spans, chance.randrange(3)))) for each in symbols}
        queries = plan(symbols, days, coverage, chance.choice(["1D", "1Min", "1Hour"]))
        asked = Counter(
            (each, day) for query in queries for each in query.symbols for day in query.weekdays()
        )
        assert asked == Counter((each, day) for each in symbols for day in coverage[each].missing(days))


@pytest.mark.parametrize("count", [200, 3000, 12_000])
def test_a_large_universe_wastes_few_requests(count):
    queries = plan(synthetic_symbols(count), DAYS, {})
    pages = sum(-(-len(query.symbols) * len(query.weekdays()) // 10_000) for query in queries)
    assert pages <= 1.1 * count * len(DAYS) / 10_000
    assert max(len(urlencode(query.parameters())) for query in queries) < 8000


def test_a_resumed_plan_is_the_rest_of_the_first():
    symbols, days = synthetic_symbols(3000), DAYS[:400]
    queries = sorted(plan(symbols, days, {}), key=lambda query: (query.start, query.symbols))
    coverage = {each: Coverage(((days[0], query.end),)) for query in queries[:6] for each in query.symbols}
    assert set(plan(symbols, days, coverage)) == set(queries[6:])


@pytest.mark.parametrize(
    ("table", "cause"),
    [({"timeframes": ["1M"]}, "a month"), ({"timeframes": ["60Min"]}, "1-59Min"), ({"feed": "x"}, "feed")],
)
def test_wrong_settings(table, cause):
    with pytest.raises(UsageError, match=cause):
        convert_settings(table, AlpacaSettings, "alpaca")


def test_long_symbols_among_short_ones_still_fit_a_request_line():
    """Preferred shares are added to a universe of common stocks, whose tickers set the size of a batch."""
    common = [symbol[2:] for symbol in synthetic_symbols(9000)]
    preferred = [f"{symbol}.PRA" for symbol in common[:1000]]
    coverage = dict.fromkeys(common, Coverage(((DAYS[0], DAYS[9]),)))
    bars = plan([*common, *preferred], DAYS[:10], coverage)
    actions = [query for query, _ in plan_actions([*common, *preferred], DAYS[:10], coverage)]
    for queries in (bars, actions):
        assert [symbol for query in queries for symbol in query.symbols] == sorted(preferred)
        assert max(len(urlencode({"symbols": ",".join(query.symbols)})) for query in queries) < 7800
