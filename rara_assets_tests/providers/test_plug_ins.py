"""The manual's provider, exactly as it is printed, as a package that RARA has never heard of."""

import re
import subprocess
import sys
import tomllib
from datetime import date
from pathlib import Path

import polars as pl
import pytest
import time_machine

from rara_assets.contracts.errors import UsageError
from rara_assets.providers import registry
from rara_assets.testing.server import Reply, StandIn


def files_in(page):
    return dict(re.findall(r"```(?:python|toml)\n# (\S+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


FILES = files_in(Path(__file__).parents[2] / "docs" / "writing-a-provider.md")
RELEASED_FILES = files_in(Path(__file__).with_name("released_plug_in.md"))
SPEC, PROVIDER = "rara_rates/__init__.py", "rara_rates/provider.py"
KEY = "a-key-for-rates"
RATE_COLUMN = 'Column("rate", Kind.FLOAT, "Units for one US dollar."),'


class Package:
    """Laid out as an installer would leave it."""

    def __init__(self, folder):
        self.folder = folder
        project = tomllib.loads(FILES["pyproject.toml"])["project"]
        ((group, points),) = project["entry-points"].items()
        listed = "".join(f"{name} = {target}\n" for name, target in points.items())
        metadata = {
            "rara_rates-1.0.dist-info/METADATA": f"Name: {project['name']}\nVersion: 1.0\n",
            "rara_rates-1.0.dist-info/entry_points.txt": f"[{group}]\n{listed}",
        }
        for name, text in (FILES | metadata).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))
        forget()

    def add_column(self):
        self.edit(SPEC, RATE_COLUMN, f'{RATE_COLUMN} Column("inverse", Kind.FLOAT, "100% of one: :unit"),')
        self.edit(PROVIDER, "rate_date=day,", 'rate_date=day, inverse=1 / pl.col("rate"),')


def forget():
    registry.provider_spec.cache_clear()
    registry._plug_ins.cache_clear()
    registry._table_points.cache_clear()
    for name in ("rara_rates", "rara_rates.provider"):
        sys.modules.pop(name, None)


class RatesStandIn(StandIn):
    def __init__(self):
        super().__init__()
        self.files = {f"2026-03-0{day}": b"currency,rate\nEUR,0.5\nJPY,149.5\n" for day in range(2, 7)}

    def answer(self, request):
        if request.query.get("key") != KEY:
            return Reply(b"", 401)
        found = self.files.get(Path(request.path).stem)
        return Reply(found, content_type="text/csv") if found else Reply(b"", 404)


@pytest.fixture
def package(tmp_path, monkeypatch):
    made = Package(tmp_path / "site")
    monkeypatch.syspath_prepend(made.folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    forget()
    yield made
    forget()


@pytest.fixture
def rates(package, home):
    with RatesStandIn() as server, time_machine.travel("2026-03-07T12:00Z"):
        table = f'[rates]\nstart = 2026-03-02\nbase_url = "{server.url}"\nrequests_per_second = 1000\n'
        home.configure(table, RATES_API_KEY=KEY)
        yield server


def test_every_command_picks_it_up(home, rates):
    from rara_assets.orchestration.definitions import build_definitions

    assert {each["check"]: each["state"] for each in home.json("doctor")}["rates"] == "ok"
    assert home.json("sync")[0]["status"] == "completed"
    assert home.json("sql", "SELECT count(*) FROM exchange_rates") == [{"count": 10}]
    assert pl.read_parquet(home.root / "data/parquet/exchange_rates").height == 10

    (status,) = home.json("status")
    assert (status["source"], status["rows"], status["latest_date"]) == ("rates", 10, "2026-03-06")
    (raw,) = home.json("lineage", "exchange_rates", "rate_date=2026-03-03", "currency=EUR")["raw"]
    assert raw["checksum_matches"]
    assert home.rara("cat", raw["raw_path"]).stdout_bytes == rates.files["2026-03-03"]
    keys = {key.to_user_string() for key in build_definitions(home.open()).resolve_all_asset_keys()}
    assert keys == {"rates/raw", "rates/staging", "rates/structured", "exchange_rates"}

    rates.requests.clear()
    assert home.json("sync")[0]["run_id"] is None
    assert not rates.requests
    assert not any(KEY.encode() in (home.root / path).read_bytes() for path in home.files())

    (home.root / "rara.toml").unlink()
    home.rara("init")
    assert "# [rates] " in (home.root / "rara.toml").read_text()


def test_the_released_manuals_provider_works_unchanged(home, rates, package):
    for name in (SPEC, PROVIDER):
        package.edit(name, FILES[name], RELEASED_FILES[name])
    assert home.backfill("rates", "2026-03-02", "2026-03-06").status == "completed"
    assert home.value("SELECT count(*) FROM exchange_rates") == 10


def test_a_spec_needs_one_import_and_no_heavy_library(package):
    assert {*re.findall(r"from (rara_assets\S*)", FILES[SPEC] + FILES[PROVIDER])} == {"rara_assets.providers"}
    script = """
import sys, rara_rates
assert not {"polars", "httpx", "psycopg", "numpy"} & sys.modules.keys()
from rara_assets.providers import *
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=package.folder)


def test_a_new_day_brings_corrections_and_a_bad_day_fails_alone(home, rates):
    home.backfill("rates", "2026-03-02", "2026-03-05")
    rates.files |= {"2026-03-05": b"currency,rate\nEUR,0.6\n", "2026-03-06": b"<html>Down</html>"}

    assert home.json("sync", exit_code=1)[0]["status"] == "quarantined"

    day = date(2026, 3, 5)
    assert home.sql("SELECT currency, rate FROM exchange_rates WHERE rate_date >= %s", [day]) == [
        {"currency": "EUR", "rate": 0.6}
    ]
    assert home.value("SELECT count(*) FROM exchange_rates_history") == 2


def test_a_changed_table_is_told_of_and_made_anew_offline(home, rates, package):
    home.backfill("rates", "2026-03-02", "2026-03-06")
    rates.files["2026-03-06"] = b"currency,rate\nEUR,0.25\n"
    home.backfill("rates", "2026-03-06", refetch=True)
    query = "SELECT rate_date, currency, rate, raw_path, run_id FROM exchange_rates{} ORDER BY 1, 2"
    before = [home.sql(query.format(side)) for side in ("", "_history")]
    package.edit(SPEC, "Closing exchange rates.", "Reworded.")
    home.rara("status")
    package.add_column()
    rates.requests.clear()

    for command in ("sync", "status"):
        message = home.rara(command, exit_code=2).stderr
        assert "exchange_rates has gained column inverse" in message
        assert "rara remake rates" in message
    home.rara("remake", "rates")

    assert not rates.requests
    assert [home.sql(query.format(side)) for side in ("", "_history")] == before
    assert home.value("SELECT max(inverse) FROM exchange_rates") == 4
    assert pl.read_parquet(home.root / "data/parquet/exchange_rates")["inverse"].max() == 4


def test_remake_touches_nothing_if_something_would_be_lost(home, rates, package):
    home.backfill("rates", "2026-03-02")
    package.add_column()
    files = home.files("data/parquet")

    home.execute("CREATE VIEW mine AS SELECT rate FROM exchange_rates")
    assert "view mine" in home.rara("remake", "rates", exit_code=2).stderr
    home.execute("DROP VIEW mine")
    (home.root / home.value("SELECT raw_path FROM raw_objects")).unlink()
    assert "rows would be lost" in home.rara("remake", "rates", exit_code=1).stderr
    assert "built in" in home.rara("remake", "finra", exit_code=2).stderr

    assert home.value("SELECT count(*) FROM exchange_rates") == 2
    assert home.files("data/parquet") == files


def test_a_table_of_the_user_is_never_taken_over(home, rates):
    home.execute("CREATE TABLE exchange_rates (mine int)")
    assert "is taken" in home.rara("sync", exit_code=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("from datetime", "import absent_library\nfrom datetime", "No module named 'absent_library'"),
        ("SPEC = ProviderSpec(", "SPEC = dict(", "not a ProviderSpec"),
        ('name="rates"', 'name="fx"', "named 'fx'"),
        ('key=("rate_date", "currency")', 'key=("rate_date", "curency")', "'curency' in key"),
        ('Column("rate",', 'Column("source",', "RARA adds that column"),
        ('name="exchange_rates"', 'name="Exchange Rates"', "not up to 55"),
        ('name="exchange_rates"', 'name="short_sale_volume_daily"', "name of another table"),
        ('partition_by=("rate_date",)', 'partition_by=("rate_date", "currency")', "must be one column"),
        ("timeout_seconds: float = 10", "region: str", "needs a default"),
    ],
)
def test_a_wrong_spec_is_explained_and_stops_no_other_source(package, old, new, told):
    package.edit(SPEC, old, new)
    with pytest.raises(UsageError, match=f"package rara-rates .*{re.escape(told)}"):
        registry.provider_spec("rates")
    assert "short_sale_volume_daily" in registry.record_tables()


def test_built_in_sources_cost_no_search_of_the_installed_packages(home):
    home.configure("[finra]\n")
    script = f"""
from rara_assets.home import Home
from rara_assets.providers import registry
home = Home({str(home.root)!r})
home.require_on("finra"), home.ready_spec("finra")
assert registry._plug_ins.cache_info().misses == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True)
