"""The commands of `docker-compose.yml`, run as plain processes."""

import hashlib
import json
import shutil
from datetime import date, timedelta

import httpx
import polars as pl
import psycopg
import pytest

from rara_assets.contracts import clock
from rara_assets.database.connections import rows
from rara_assets.runs.job_runs import DIED
from rara_assets.tables import calendar
from rara_assets.testing.finra import FinraStandIn
from rara_assets.testing.synthetic.finra import daily_file
from rara_assets_tests.deployment.compose import LOOPBACK, Stack, resolved, wait_for

pytestmark = pytest.mark.slow

PASSWORDS = {"RARA_POSTGRES_PASSWORD": "pg-Zq81 p@ss'/#word", "RARA_REDIS_PASSWORD": "rd-Zq81 p@ss'/#word"}
ROWS = """SELECT trade_date, symbol, facility, short_volume, short_exempt_volume, total_volume, market,
          available_at, raw_sha256 FROM short_sale_volume_daily ORDER BY 1, 2, 3"""
BACKFILL = """mutation ($days: [String!]) {
    launchPartitionBackfill(backfillParams: {partitionNames: $days, assetSelection: [
        {path: ["finra", "raw"]}, {path: ["finra", "staging"]}, {path: ["finra", "structured"]}]})
    { __typename ... on PythonError { message } } }"""
GREEN = """{ assetNodeOrError(assetKey: {path: ["finra", "structured"]})
    { ... on AssetNode { partitionStats { numMaterialized numFailed } } } }"""


def trading_days(home, first, last):
    with home.open().database.connect() as connection:
        return [day.trading_date for day in calendar.trading_days(connection, first, last)]


def connect(stack, user="rara", password=PASSWORDS["RARA_POSTGRES_PASSWORD"]):
    port = stack.ports["postgres"]
    return psycopg.connect(host=LOOPBACK, port=port, user=user, password=password, dbname="rara")


def sql(stack, query):
    with connect(stack) as connection:
        return rows(connection, query)


def graphql(stack, query, **variables):
    url = f"http://{LOOPBACK}:{stack.ports['webserver']}/graphql"
    reply = httpx.post(url, json={"query": query, "variables": variables}, timeout=120, trust_env=False)
    (found,) = reply.json()["data"].values()
    return found


def set_up(stack, settings):
    stack.start("postgres")
    assert stack.run("init", *stack.config["services"]["init"]["command"]).returncode == 0
    assert (stack.home / "rara.toml").exists()
    (stack.home / "rara.toml").write_text(settings)


def files_with_a_password(stack):
    files = [file for file in stack.folder.rglob("*") if file.is_file()]
    assert any(file.name == "dagster.yaml" for file in files)
    return [file for file in files if b"Zq81" in file.read_bytes()]


def test_the_plain_stack_syncs_by_itself(home, tmp_path):
    config = resolved(RARA_POSTGRES_PASSWORD=PASSWORDS["RARA_POSTGRES_PASSWORD"])
    days = trading_days(home, clock.today() - timedelta(days=14), clock.today())
    with FinraStandIn() as finra, Stack(config, tmp_path / "stack") as stack:
        for day in days:
            finra.publish(day, daily_file(day, rows=20))
        set_up(stack, f'[finra]\nstart = {days[0]}\nbase_url = "{finra.url}"\n')
        assert not stack.is_healthy("webserver")
        assert not stack.is_healthy("daemon")
        for name in ("webserver", "daemon"):
            stack.start(name)
        stack.wait_until_healthy("webserver", "daemon")

        wait_for(
            lambda: graphql(stack, GREEN)["partitionStats"]["numMaterialized"] >= len(days) - 1, "a sync"
        )

        (status,) = json.loads(stack.run("daemon", "rara", "status", "--json").stdout)
        assert status["rows"] >= 20 * (len(days) - 1)
        assert sql(stack, "SELECT rolsuper FROM pg_roles WHERE rolname = user") == [{"rolsuper": False}]
        for login in ({"password": "another"}, {"user": "postgres"}):
            with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
                connect(stack, **login)
        assert files_with_a_password(stack) == []


@pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server is not installed")
def test_redis_does_not_start_without_a_password(tmp_path):
    config = resolved("--profile", "celery", RARA_POSTGRES_PASSWORD="unused")
    with Stack(config, tmp_path) as stack:
        stack.start("redis")
        assert stack.processes["redis"].wait(30) != 0
    assert "Set RARA_REDIS_PASSWORD" in (tmp_path / "redis.log").read_text()


@pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server is not installed")
def test_two_workers_share_a_backfill_and_one_is_killed(home, tmp_path):
    config = resolved("--profile", "celery", RARA_DAYS_PER_RUN="60", **PASSWORDS)
    days, rate = trading_days(home, date(2025, 1, 2), date(2025, 12, 31))[:180], 3
    with FinraStandIn() as finra, Stack(config, tmp_path / "stack") as stack:
        for day in days:
            finra.publish(day, daily_file(day, rows=50))
        # Its sensor has nothing of its own to fetch, and a first day gives the source its partitions.
        settings = f'[finra]\nstart = {clock.today() + timedelta(days=9)}\nbase_url = "{finra.url}"\n'
        set_up(stack, f"{settings}requests_per_second = {rate}\n")
        first = stack.run("daemon", "rara", "sync", "finra", "--from", str(days[0]), "--to", str(days[0]))
        assert first.returncode == 0, first.stderr
        services = ("redis", "worker-1", "worker-2", "webserver", "daemon")
        for name in services:
            stack.start(name)
        stack.wait_until_healthy(*services)
        anonymous = ["env", "-u", "REDISCLI_AUTH", "redis-cli", "-p", str(stack.ports["redis"]), "ping"]
        assert "NOAUTH" in stack.run("redis", *anonymous).stdout

        launched = graphql(stack, BACKFILL, days=[str(day) for day in days])
        assert launched == {"__typename": "LaunchBackfillSuccess"}

        def runs_that_are_fetching():
            asked = finra.requested_days[-8:]
            return len({days.index(day) // 60 for day in asked if day != days[0]})

        wait_for(lambda: runs_that_are_fetching() == 2 and len(finra.requests) > 30, "both workers at once")
        stack.stop("worker-1", kill=True)
        assert len(finra.requests) < len(days)

        whole = {"numMaterialized": len(days), "numFailed": 0}
        wait_for(lambda: graphql(stack, GREEN)["partitionStats"] == whole, "the backfill", seconds=600)

        assert not stack.is_healthy("worker-1")
        assert [run["error"] for run in sql(stack, "SELECT error FROM job_runs WHERE error NOTNULL")] == [
            DIED
        ]
        assert finra.busiest(10) <= 10 * rate
        assert files_with_a_password(stack) == []

        home.configure(f"{settings}requests_per_second = 1000\n")
        assert home.backfill("finra", days[0], days[-1]).status == "completed"
        assert len(clean := home.sql(ROWS)) == 50 * len(days)
        assert sql(stack, ROWS) == clean
        assert sql(stack, "SELECT * FROM short_sale_volume_daily_history") == []
        assert stored(stack.home) == stored(home.root)


def stored(root):
    """The raw files' checksums, and the Parquet rows but for when and by which run they were fetched."""
    raw = sorted(hashlib.sha256(file.read_bytes()).digest() for file in root.glob("data/raw/finra/**/*.txt"))
    found = pl.read_parquet(root / "data/parquet/finra_short_volume").drop(
        "run_id", "raw_path", "ingested_at"
    )
    return raw, found.sort("trade_date", "symbol").rows()
