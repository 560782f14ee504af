"""A drawn market goes through the stand-ins with Alpaca's known noise, and comes back as it was drawn."""

import json
import random
from dataclasses import dataclass, field
from datetime import date, time
from functools import partial
from itertools import count, pairwise

import pytest

from rara_assets.contracts import clock
from rara_assets.testing.synthetic.alpaca import sessions
from rara_assets_tests.research.conftest import CIK

pytestmark = pytest.mark.filterwarnings("ignore::rara_assets.RaraWarning")
DAYS = [day for day in sessions() if date(2024, 2, 1) <= day <= date(2024, 4, 12)]
RATIOS = [(1, 2), (2, 3), (1, 4), (1, 10), (2, 1), (10, 1), (25, 1)]
QUIET_DAYS = 8  # between two events of a company


@dataclass
class Company:
    """Follows one holder, who starts with a share and reinvests each payout at the close before it."""

    cik: int
    ticker: str
    worth: float
    shares: float = 1
    split_into: float = 1
    last_event: int = -QUIET_DAYS
    tomorrow: object = None  # what is to happen on the next day
    days: list = field(default_factory=list)  # (day, ticker, worth, shares, split_into)

    def adjusted(self, first=date.min, last=date.max, as_of=date.max):
        """Each day's close and volume, in the shares of the last day known."""
        known = [each for each in self.days if each[0] <= as_of]
        *_, shares, split_into = known[-1]
        return [
            value
            for day, _, worth, _, then in known
            if first <= day <= last
            for value in (worth / shares, 1000 * split_into / then)
        ]


class Model:
    def __init__(self, seed, server):
        self.draw, self.server = random.Random(seed), server
        self.ids, self.free, self.bars = count(), [], {}
        self.companies = []
        for number in range(len(DAYS)):
            for _ in range(6 if number == 0 else self.draw.random() < 0.06):
                ticker = self.take_ticker(number)
                self.companies.append(Company(CIK + len(self.companies), ticker, self.draw.uniform(20, 300)))
            for company in self.companies:
                self.trade(company, number)
        for ticker, bars in self.bars.items():
            server.add_bars(ticker, "1D", bars)

    def take_ticker(self, number):
        ready = [each for each in self.free if each[1] < number]
        if ready and self.draw.random() < 0.6:
            self.free.remove(taken := self.draw.choice(ready))
            return taken[0]
        return f"T{next(self.ids)}"

    def report(self, kind, day, **terms):
        record = {"id": str(next(self.ids)), "ex_date": str(day), "process_date": str(day), **terms}
        self.server.corporate_actions.setdefault(f"{kind}s", []).append(record)

    def report_split(self, ticker, day, old, new, **terms):
        kind = "forward_split" if new > old and not terms else "reverse_split"
        self.report(kind, day, symbol=ticker, old_rate=old, new_rate=new, **terms)

    def trade(self, company, number):
        draw, opening, move = self.draw, company.worth, self.draw.uniform(0.96, 1.04)
        if company.tomorrow:
            company.tomorrow(DAYS[number])
            company.tomorrow = None
        is_due = company.days and number < len(DAYS) - 1 and number - company.last_event >= QUIET_DAYS
        if is_due and draw.random() < 0.4:
            company.last_event = number
            usual = [self.split, self.pay, self.rename]
            event = draw.choice([*usual, *usual, self.lie, self.offset, self.misfile])
            opening *= event(company, number) or 1
        company.worth = opening * move
        company.days.append((DAYS[number], company.ticker, company.worth, company.shares, company.split_into))
        prices = opening / company.shares, company.worth / company.shares
        self.bars.setdefault(company.ticker, []).append(
            {"t": clock.new_york_instant(DAYS[number], time()).isoformat(), "v": 1000, "n": 1}
            | {"o": prices[0], "h": max(prices), "l": min(prices), "c": prices[1], "vw": prices[1]}
        )

    def split(self, company, number):
        """Returns the day's own move, which may be wild."""
        day, (old, new), ticker = DAYS[number], self.draw.choice(RATIOS), company.ticker
        noise = self.draw.choice(["none", "repeat", "adjacent", "backward", "wild", "stock", "ticker"])
        if noise == "stock":
            old, new = 100, 105
            for _ in range(self.draw.randint(1, 2)):
                self.report("stock_dividend", day, symbol=ticker, rate=1.05)
        elif noise == "ticker":
            self.rename(company, number, is_reported=self.draw.random() < 0.5)
            self.report_split(ticker, day, old, new, new_symbol=company.ticker)
        else:
            self.report_split(ticker, day, *((new, old) if noise == "backward" else (old, new)))
        if noise in ("repeat", "adjacent"):
            self.report_split(
                ticker, DAYS[number + (noise == "adjacent") * self.draw.choice([-1, 1])], old, new
            )
        company.shares *= new / old
        company.split_into *= new / old
        return self.draw.uniform(0.75, 1.3) if noise == "wild" else 1

    def pay(self, company, number):
        close = company.worth / company.shares
        parts = [close * self.draw.uniform(0.002, 0.04) for _ in range(self.draw.randint(1, 2))]
        for cash in parts:
            kind, name = self.draw.choice(
                [("cash_dividend", "rate"), ("capital_gains_distribution", "long_term_rate")]
            )
            repeats = self.draw.choice([[], [0], [-1], [1]]) if len(parts) == 1 else []
            for shift in (0, *repeats):
                paid = {} if shift else {"payable_date": str(DAYS[-1])}
                self.report(kind, DAYS[number + shift], symbol=company.ticker, **{name: cash}, **paid)
        company.shares *= close / (close - sum(parts))

    def rename(self, company, number, is_reported=True):
        old, company.ticker = company.ticker, self.take_ticker(number)
        self.free.append((old, number))
        if is_reported:
            self.server.rename(old, company.ticker, DAYS[number])

    def lie(self, company, number):
        """Reports an action that never happened. Returns the day's own move, which may be a bad one."""
        day, close = DAYS[number], company.worth / company.shares
        if self.draw.random() < 0.3:
            self.report("cash_dividend", day, symbol=company.ticker, rate=close * self.draw.uniform(0.3, 0.9))
            return 1
        ratio = self.draw.choice([*RATIOS, (5, 6)])
        self.report_split(company.ticker, day, *ratio)
        return {(5, 6): 1, (2, 3): 0.95}.get(ratio, 0.89)

    def offset(self, company, number):
        """A payout with a reverse split that keeps the price where it was."""
        old, new = self.draw.choice([(4, 3), (2, 1)])
        cash = company.worth / company.shares * (1 - new / old)
        self.report_split(company.ticker, DAYS[number], old, new)
        self.report("cash_dividend", DAYS[number], symbol=company.ticker, rate=cash, special=True)
        company.split_into *= new / old

    def misfile(self, company, number):
        """A split on the eve of a rename, filed under the new ticker, or the day after, under the old one."""
        old, new = self.draw.choice(RATIOS)

        def split(ticker, day):
            self.report_split(ticker, day, old, new)
            company.shares *= new / old
            company.split_into *= new / old

        before, after = company.ticker, f"T{next(self.ids)}"

        def rename(day):
            company.ticker = after
            self.server.rename(before, after, day)

        if self.draw.random() < 0.5:
            split(after, DAYS[number])
            company.tomorrow = rename
        else:
            rename(DAYS[number])
            company.tomorrow = partial(split, before)


@pytest.mark.parametrize("seed", range(3))
def test_the_true_series_comes_back_by_any_ticker_or_cik(market, seed):
    model = Model(seed, market.alpaca)
    draw, companies = model.draw, model.companies
    market.file("2024-01-02 09:00", ticker=companies[0].ticker)
    entries = {
        str(each.cik): {"cik_str": each.cik, "ticker": each.ticker, "title": "Inc"} for each in companies
    }
    market.sec.files["/files/company_tickers.json"] = json.dumps(entries).encode()
    market.load("sec")
    # A list may still have tickers that nobody uses any more.
    market.configure([each.ticker for each in companies] + [ticker for ticker, _ in model.free[:1]])
    market.load("alpaca", DAYS[0], DAYS[-1])
    lake = market.lake.arrow

    def assert_read(name, company, first=None, last=None, as_of=None):
        rows = lake.bars(name, first, last, adjust="all", as_of=as_of).to_pylist()
        expected = company.adjusted(first or date.min, last or date.max, as_of or date.max)
        found = [row[column] for row in rows for column in ("close", "volume")]
        assert found == pytest.approx(expected, rel=1e-6), (name, first, last, as_of)
        assert {row["adjustment"] for row in rows} == {"all"}

    last_holders = {
        ticker: each
        for _, ticker, each in sorted(
            ((day, ticker, each) for each in companies for day, ticker, *_ in each.days),
            key=lambda row: row[0],
        )
    }
    for ticker, company in last_holders.items():
        assert_read(ticker, company)
    for company in companies:
        days = [day for day, *_ in company.days]
        assert_read(company.cik, company, *sorted(draw.choices(days, k=2)))
        # On the eve of an ex-date, nothing yet tells an early repeat of a payout from the real one.
        settled = [then for then, after in pairwise(company.days) if then[3:] == after[3:]]
        for day, ticker, *_ in draw.sample(settled, min(len(settled), 1)):
            assert_read(ticker, company, as_of=day)
