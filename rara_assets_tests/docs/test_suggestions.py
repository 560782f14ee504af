"""A typo gets the nearest right spelling."""

import pytest
from click.testing import CliRunner

from rara_assets.cli import main
from rara_assets.contracts.errors import UsageError, did_you_mean
from rara_assets.home import Home
from rara_assets_tests.research.conftest import market  # noqa: F401

FOLDER = '[documents.handbook]\nconnector = "folder"\npath = "docs"\n'


@pytest.mark.parametrize(
    ("settings", "meant"),
    [
        ("[alpacca]", "alpaca"),
        ('[alpaca]\nsymbol = ["A"]', "symbols"),
        ('[alpaca]\nfeed = "SIP"', "sip"),
        (FOLDER.replace('"folder"', '"foldr"'), "folder"),
        (FOLDER + "chunksize = 100", "chunk_size"),
        (FOLDER + 'exlude = ["a"]', "exclude"),
        (FOLDER + 'chunk_unit = "token"', "tokens"),
    ],
)
def test_in_settings(tmp_path, settings, meant):
    (tmp_path / "rara.toml").write_text(settings)
    with pytest.raises(UsageError, match=f"Did you mean '{meant}'"):
        _ = Home(tmp_path).settings


@pytest.mark.parametrize(
    ("command", "meant"),
    [
        ("sync --from 2026-02-30", "2026-02-28"),
        ("sync --from 2026-13-03", "2026-03-13"),
        ("sync --to 03/04/2026", "2026-03-04 or 2026-04-03"),
        ("bars A --as-of 2024-04-31", "2024-04-30"),
        ("sync finar", "'finra'"),
        ("sync handbok", "'handbook'"),
        ("import sce .", "'sec'"),
        ("source disable handbok", "'handbook'"),
        ("statsu", "'status'"),
        ("dataset exprot", "'export'"),
        ("sync --refetsh", "'--refetch'"),
    ],
)
def test_in_dates_sources_and_commands(tmp_path, command, meant):
    (tmp_path / "rara.toml").write_text(FOLDER)
    done = CliRunner().invoke(main, ["--home", str(tmp_path), *command.split()])
    assert done.exit_code == 2 and f"Did you mean {meant}?" in done.stderr


def test_in_symbols_and_concepts(market):  # noqa: F811
    market.configure(symbols=["NVDA"])
    market.closes("NVDA", {"2024-03-04": 10})
    market.shorts("2024-03-04", {"NVDA": 1, "MSFT": 2})
    market.file("2024-03-04T12:00", ("Revenues", "2023-01-01", "2023-12-31", 5), ticker="NVDA")
    for source in ("alpaca", "finra", "sec"):
        market.load(source, "2024-03-04")
    home = market.home
    for command in ("bars", "short-volume", "facts", "filings"):
        assert "Did you mean 'NVDA'?" in home.rara(command, "nvad", exit_code=1).stderr, command
    assert (
        "Did you mean 'Revenues'?" in home.rara("facts", "NVDA", "--concept", "Revenue", exit_code=1).stderr
    )
    assert "Did you mean" not in home.rara("bars", "NVDA", "--date", "2024-03-05", exit_code=1).stderr

    settings = home.root / "rara.toml"
    settings.write_text(settings.read_text().replace('"9900001"', '"NVAD"'))
    assert "Did you mean 'NVDA'?" in home.backfill("sec", "2024-03-04").cause


def test_the_likeliest_ticker_comes_first():
    assert did_you_mean("APPL", ["APP", "APPN", "APPS", "AMPL", "AAPL"]).startswith(" Did you mean 'AAPL' or")
    assert did_you_mean("APPL", ["MSFT"]) == did_you_mean("APPL", ["APPL", "AAPL"]) == ""
