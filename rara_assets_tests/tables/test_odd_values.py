"""Values that a provider's own parser lets through."""

import json
from decimal import Decimal

import pytest

from rara_assets_tests.providers.test_plug_ins import PROVIDER, SPEC, package, rates  # noqa: F401

# ruff: noqa: F811

DAY = "2026-03-02"
SPELLINGS = {"007": "7", "1.50": "1.5", "-0.0": "0", "-00.250": "-0.25", "100": "100", "20.00": "20"}


@pytest.fixture
def exact(package):
    package.edit(SPEC, "Kind.FLOAT", "Kind.NUMBER")
    package.edit(PROVIDER, ".cast(float)", "")
    return package


def publish(home, rates, values):
    lines = "".join(f"C{position},{value}\n" for position, value in enumerate(values))
    rates.files[DAY] = f"currency,rate\n{lines}".encode()
    return home.backfill("rates", DAY, refetch=True)


@pytest.mark.parametrize("in_postgres", [True, False])
def test_another_spelling_of_a_number_is_valid_json_and_no_correction(home, rates, exact, in_postgres):
    exact.edit(SPEC, "    parquet_dataset=", f"    in_postgres={in_postgres},\n    parquet_dataset=")
    for values in (SPELLINGS, SPELLINGS.values(), SPELLINGS):
        run = publish(home, rates, values)
        assert (run.status, run.counts["rows_superseded"]) == ("completed", 0)
        (staged,) = home.root.glob("data/staging/rates/**/*.jsonl")
        found = [json.loads(line, parse_float=Decimal)["rate"] for line in staged.read_text().splitlines()]
        assert found == [*map(Decimal, SPELLINGS)]


def test_a_number_that_was_stored_with_trailing_zeros_is_not_corrected(home, rates, exact):
    publish(home, rates, ["1.50"])
    home.execute("UPDATE exchange_rates SET rate = 1.50")
    assert publish(home, rates, ["1.50", "2"]).counts["rows_superseded"] == 0


@pytest.mark.parametrize("value", ["1.2.0", "1e10", ".0", "--0"])
def test_what_is_no_number_is_set_aside_alone(home, rates, exact, value):
    assert publish(home, rates, ["1.0", value]).status == "completed"
    assert "no number" in home.value("SELECT reason FROM quarantine")
    assert home.value("SELECT currency FROM exchange_rates") == "C0"


@pytest.mark.parametrize(
    ("column", "far"),
    [
        ("available_at", 'pl.lit(-(10**18)).cast(pl.Datetime("us", "UTC"))'),
        ("available_at", 'pl.lit(10**18).cast(pl.Datetime("us", "UTC"))'),
        ("rate_date", "pl.date(0, 1, 1)"),
    ],
)
def test_a_time_beyond_the_calendar_fails_only_its_own_file(home, rates, package, column, far):
    package.edit(PROVIDER, f"{column}=", f"{column}={far} if day.day == 2 else ")
    run = home.backfill("rates", DAY, "2026-03-03")
    assert (run.status, "outside the years 1 to 9999" in run.cause) == ("quarantined", True)
    assert home.value("SELECT count(*) FROM exchange_rates") == 2
