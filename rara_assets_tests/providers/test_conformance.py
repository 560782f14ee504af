"""The suite for providers, run on the built-in four and on the manual's."""

from datetime import date, time

import pytest

from rara_assets.contracts import clock
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.finra import FinraStandIn
from rara_assets.testing.fred import FredStandIn
from rara_assets.testing.provider_conformance import ProviderConformance, ProviderHarness, ProviderTrial
from rara_assets.testing.sec import SecStandIn
from rara_assets.testing.server import RateLimit
from rara_assets.testing.synthetic.alpaca import sessions
from rara_assets.testing.synthetic.finra import corrected, daily_file, symbol
from rara_assets.testing.synthetic.fred import revised_series
from rara_assets.testing.synthetic.sec import FiledDocument
from rara_assets_tests.homes import TrialHome
from rara_assets_tests.providers.sec.scenario import filing
from rara_assets_tests.providers.test_plug_ins import FILES, PROVIDER, Package, forget, package  # noqa: F401

MANUAL_TEST = {}
exec(FILES["test_rates.py"], MANUAL_TEST)


class OnSharedServer(ProviderConformance):
    @pytest.fixture(scope="class")
    @classmethod
    def new_folder(cls, _server, tmp_path_factory):
        yield lambda: TrialHome(tmp_path_factory.mktemp("trial") / "home", _server.create()).root
        _server.drop_created()


class TestFinra(OnSharedServer):
    class harness_type(ProviderHarness):
        source = "finra"

        def publish(self, days):
            self.server = FinraStandIn()
            for day in days:
                self.server.publish(day, daily_file(day, rows=5))

        def correct(self):
            day = self.server.requested_days[0]
            self.server.publish(day, corrected(self.server.file(day), symbol(0)))


class TestAlpaca(OnSharedServer):
    class harness_type(ProviderHarness):
        source = "alpaca"

        def publish(self, days):
            self.server = AlpacaStandIn.synthetic(["AAA", "BBB"])
            self.server.rate_limit = RateLimit(10_000, 1)
            self.settings = {"symbols": ["AAA", "BBB"], "start": str(days[0])}
            self.secrets = {
                "APCA_API_KEY_ID": self.server.key_id,
                "APCA_API_SECRET_KEY": self.server.secret_key,
            }
            self.day = next(day for day in days if day in sessions())

        def correct(self):
            midnight = clock.new_york_instant(self.day, time()).isoformat()
            prices = dict.fromkeys(("o", "h", "l", "c", "vw"), 5.0)
            self.server.add_bars("AAA", "1Day", [{"t": midnight, "v": 100, "n": 1, **prices}])


class TestSec(OnSharedServer):
    class harness_type(ProviderHarness):
        source = "sec"

        def publish(self, days):
            self.server, self.day = SecStandIn.synthetic(), days[0]
            self.server.rate_limit = RateLimit(10_000, 1)
            self.settings = {
                "user_agent": "Fund ops@example.com",
                "companies": ["SYN1"],
                "start": "2026-01-01",
            }
            self.server.add_filing(filing(1, self.day, more=[FiledDocument("EX-1", "a.txt", b"A\n")]))

        def correct(self):
            self.server.add_filing(filing(1, self.day, more=[FiledDocument("EX-1", "a.txt", b"B\n")]))


class TestFred(OnSharedServer):
    class harness_type(ProviderHarness):
        source = "fred"

        def publish(self, days):
            self.server = FredStandIn()
            self.server.today, self.server.rate_limit = days[0], RateLimit(10_000, 1)
            self.server.add_series(revised_series("OUT", years=range(2017, 2019)))
            self.settings, self.secrets = {"series": ["OUT"]}, {"FRED_API_KEY": self.server.api_key}

        def correct(self):
            self.server.today = clock.today()
            self.server.publish("OUT", {"2018-04-01": "1111.1"})


class TestTheManualsProvider(OnSharedServer):
    harness_type = MANUAL_TEST["RatesHarness"]

    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def installed(cls, tmp_path_factory):
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(Package(tmp_path_factory.mktemp("site")).folder)
            forget()
            yield
        forget()


def test_the_suite_fails_a_broken_provider(package, make_home):  # noqa: F811
    package.edit(
        PROVIDER,
        'raise BadObjectError("It is not a CSV file of currency and rate. Fetch it again.") from error',
        "return []",
    )
    package.edit(
        PROVIDER, "rate_date=day,", 'rate_date=day, rate=pl.col("rate") + __import__("time").time(),'
    )
    package.edit(PROVIDER, '("rates", str(day))', '("rates", f"{day}-a-test-key")')
    package.edit(
        PROVIDER, "    def parse(", "    def samples(self, probe):\n        return []\n\n    def parse("
    )
    harness, suite = MANUAL_TEST["RatesHarness"](), ProviderConformance()
    harness.publish(days := [date(2026, 3, 3)])
    with harness.server:
        trial = ProviderTrial(harness, make_home().root, days)
        trial.synced_rows()
        for check, arguments, told in [
            (suite.test_parse_is_pure, [], "depends on the settings or the clock"),
            (suite.test_a_rebuild_agrees, [lambda: make_home("copy").root], "other rows"),
            (suite.test_a_bad_reply_fails_and_loses_nothing, ["empty"], "passed for a good reply"),
            (suite.test_no_secret_is_stored, [], "RATES_API_KEY is stored"),
            (suite.test_doctor_reads_the_samples, [], "no cheap request"),
        ]:
            with pytest.raises(AssertionError, match=told):
                check(trial, *arguments)
