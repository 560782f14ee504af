"""`rara up`, with the real daemon and web server."""

import ipaddress
import os
import signal
import subprocess
import sysconfig
import time
from datetime import date, timedelta
from pathlib import Path

import polars as pl
import psutil
import pytest

from rara_assets.contracts import clock
from rara_assets.database.migrations import bundled
from rara_assets.testing.finra import FinraStandIn
from rara_assets.testing.fred import FredStandIn
from rara_assets.testing.sec import SecStandIn
from rara_assets.testing.synthetic.alpaca import sessions
from rara_assets.testing.synthetic.fred import revised_series
from rara_assets_tests.homes import TrialHome
from rara_assets_tests.orchestration.conftest import add_settings, publish_recent_days, small_file
from rara_assets_tests.orchestration.running import Up
from rara_assets_tests.providers.sec.scenario import accessions, filing, turn_on

ROWS = """SELECT trade_date, symbol, short_volume, total_volume, raw_sha256 FROM short_sale_volume_daily
          ORDER BY 1, 2"""
NEVER = "0 0 29 2 *"  # or nearly
IDLE = "SELECT count(*) = 0 FROM dagster.runs WHERE status NOT IN ('SUCCESS', 'FAILURE')"


def is_loopback(host):
    address = ipaddress.ip_address(host)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def test_changes_arrive_with_no_command_typed_and_nothing_listens_beyond_loopback(home):
    (home.root / "docs").mkdir()
    home.save("docs/page.md", "One.")
    with SecStandIn.synthetic() as edgar, FredStandIn() as fred:
        fred.today, fred.rate_limit.requests = date(2020, 6, 1), 10_000
        fred.add_series(revised_series("OUT", years=range(2018, 2019)))
        turn_on(home, edgar, start="2025-01-01", facts=False, poll_seconds=1, schedule=NEVER)
        add_settings(
            home,
            f'\n[fred]\nseries = ["OUT"]\nbase_url = "{fred.url}"\nrequests_per_second = 100\n'
            f'poll_seconds = 1\nschedule = "{NEVER}"\n'
            '[documents.handbook]\nconnector = "folder"\npath = "docs"\npoll_seconds = 1\n'
            '[documents.filings]\nconnector = "edgar"\npoll_seconds = 1\n',
        )
        home.configure((home.root / "rara.toml").read_text(), FRED_API_KEY=fred.api_key)
        home.rara("sync")
        with Up(home) as up:
            ticks = "SELECT count(DISTINCT job_origin_id) FROM dagster.job_ticks WHERE status = 'SKIPPED'"
            up.until(lambda: home.value(ticks) >= 7, "a quiet tick of each sensor")

            listeners = up.listeners()
            accession = edgar.add_filing(filing(1))
            fred.today += timedelta(days=1)
            fred.publish("OUT", {"2018-04-01": "1111.1"})
            home.save("docs/page.md", "Two words.")
            revised = "SELECT count(*) FROM macro_series_observations WHERE value = 1111.1"
            up.until(lambda: accession in accessions(home), "the filing")
            listeners |= up.listeners()  # now with the processes of runs
            up.until(lambda: home.value(revised), "the revision")
            up.until(lambda: "published handbook@2" in up.output, "the edit")
            up.until(lambda: "published filings@2" in up.output, "the filing's chunks")
            up.until(lambda: home.value(IDLE), "the runs' ends")

            assert home.value("SELECT count(*) FROM dagster.job_ticks WHERE status = 'FAILURE'") == 0
            assert "already running" in home.spawn("up", "--port", up.port).communicate()[1]
            assert up.stop() == 0
    assert ("127.0.0.1", up.port) in listeners
    assert [host for host, _ in listeners if not is_loopback(host)] == []
    assert home.json("failures") == []
    # Whether the research sensor has started a run yet depends on when it first ticked.
    by_sensors = """SELECT value FROM dagster.run_tags
                    WHERE key = 'dagster/sensor_name' AND value <> 'rara_research_sensor' ORDER BY 1"""
    assert [row["value"] for row in home.sql(by_sensors)] == [
        f"{name}_sensor" for name in ("filings", "fred", "handbook", "sec")
    ]
    assert "Traceback" not in up.output


@pytest.mark.slow
def test_a_schedules_tick_materializes_its_partition(home, finra):
    days = publish_recent_days(finra, 10)[:-1]
    add_settings(home, f'start = {days[0]}\nschedule = "* * * * *"\npoll_seconds = 86400\n')
    home.rara("sync")
    finra.publish(days[-1], small_file(days[-1], short=7))
    with Up(home) as up:
        scheduled = """SELECT count(*) FROM dagster.event_logs JOIN dagster.run_tags USING (run_id)
                       WHERE key = 'dagster/schedule_name' AND dagster_event_type = 'ASSET_MATERIALIZATION'
                           AND partition = %s"""
        up.until(lambda: home.value(scheduled, [str(days[-1])]) >= 3, "the tick's partition")
        assert up.stop(signal.SIGINT) == 0
    assert home.value("SELECT max(short_volume) FROM short_sale_volume_daily") == 7


@pytest.mark.slow
def test_after_kill_9_mid_backfill_the_next_start_finishes_it(home, finra, make_home):
    """The range lies before `start`, so only the backfill itself tells that it is wanted."""
    days = [day for day in sessions() if date(2025, 1, 2) <= day <= date(2025, 6, 30)]
    for day in days:
        finra.publish(day, small_file(day))
    settings = (home.root / "rara.toml").read_text() + f"start = {clock.today() + timedelta(days=5)}\n"
    clean = make_home("clean")
    clean.configure(settings)
    clean.backfill("finra", days[0], days[-1])
    home.configure(settings.replace("1000", "10"))
    home.backfill("finra", days[0])

    with Up(home) as up:
        up.backfill("finra", days)
        up.until(lambda: home.value("SELECT count(*) FROM raw_objects") > 10, "the first batch")
        up.kill()
    assert home.value("SELECT count(*) FROM raw_objects") < len(days)
    assert "died" in home.json("failures")[0]["error"]  # so the job run is reaped before Dagster's

    with Up(home) as up:
        green = """SELECT count(DISTINCT partition) FROM dagster.event_logs
                   WHERE dagster_event_type = 'ASSET_MATERIALIZATION' AND asset_key LIKE '%%structured%%'"""
        up.until(lambda: home.value(green) == len(days) and home.value(IDLE), "the whole range")
    assert home.sql(ROWS) == clean.sql(ROWS)
    resumed, expected = (
        pl.read_parquet(each.root / "data/parquet/finra_short_volume").drop(
            "run_id", "raw_path", "ingested_at"
        )
        for each in (home, clean)
    )
    assert resumed.height and resumed.equals(expected)


def kill_the_code_server(daemon, server):
    server.kill()


def miss_heartbeats(daemon, server):
    """The server looks every 20 seconds whether it has had one in that time."""
    daemon.suspend()
    time.sleep(42)
    daemon.resume()


@pytest.mark.slow
@pytest.mark.parametrize("mishap", [kill_the_code_server, miss_heartbeats])
def test_a_long_run_keeps_the_daemons_code_server_only_while_it_is_sound(home, finra, mishap):
    days = [day for day in sessions() if date(2023, 1, 3) <= day <= date(2025, 12, 30)]
    for day in days:
        finra.publish(day, small_file(day))
    slowly = (home.root / "rara.toml").read_text().replace("= 1000", "= 1")
    handbook = '[documents.handbook]\nconnector = "folder"\npath = "docs"\npoll_seconds = 1\n'
    home.configure(f"{slowly}start = {days[0]}\nunattended = false\n{handbook}")
    (home.root / "docs").mkdir()
    home.save("docs/leave.md", "Twenty days.")
    home.rara("sync", "handbook")
    is_under_way = "SELECT count(*) FROM dagster.runs WHERE status = 'STARTED' AND backfill_id NOTNULL"

    def code_servers():
        return [each for each in daemon.children() if "grpc" in each.cmdline()]

    with Up(home) as up:
        up.backfill("finra", days)
        up.until(lambda: home.value(is_under_way), "the long run")
        (daemon,) = (p for p in map(psutil.Process, up.pids()) if p.cmdline()[-1].endswith("serve.daemon"))
        (server,) = code_servers()
        time.sleep(70)  # Dagster would have started another by now
        assert code_servers() == [server]

        mishap(daemon, server)
        home.save("docs/leave.md", "Thirty days a year.")
        up.until(lambda: "published handbook@2" in up.output, "the changed document")
        assert home.value(is_under_way)


@pytest.mark.slow
def test_it_outlives_its_database_follows_the_settings_and_takes_its_children_along(tmp_path):
    home = TrialHome(tmp_path / "home", "")
    try:
        with FinraStandIn() as finra, Up(home) as up:
            assert "stopped" in home.rara("db", "stop").stdout
            up.until(lambda: "All is well again" in up.output, "the database")
            home.configure("[finra]\nstrat = 1\n")
            up.until(lambda: "Did you mean 'start'" in up.output, "the mistake")
            days = publish_recent_days(finra, 10)
            home.configure(f'[finra]\nbase_url = "{finra.url}"\nstart = {days[0]}\n')
            up.until(lambda: "now shows them" in up.output, "the reload")
            # Three stages, two tables and the security master.
            assert len(up.graphql("{ assetNodes { id } }")["assetNodes"]) == 6
            up.until(lambda: "completed" in up.output, "the new source's run")

            up.process.kill()
            deadline = time.monotonic() + 60
            while up.pids() and time.monotonic() < deadline:
                time.sleep(0.25)
            assert up.pids() == []
    finally:
        home.open().database.cluster.destroy()


@pytest.mark.slow
def test_dagsters_own_commands_work_from_the_checkout(home, finra, tmp_path):
    days = publish_recent_days(finra, 10)
    add_settings(home, f"start = {days[0]}\n")
    checkout = bundled("dagster.yaml").parent
    environment = os.environ | {"RARA_HOME": str(home.root), "DAGSTER_HOME": str(checkout)}

    def dagster(*arguments):
        program = Path(sysconfig.get_path("scripts")) / "dagster"
        done = subprocess.run(
            [program, *arguments], cwd=checkout, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "finra_schedule" in dagster("schedule", "list")  # it reads workspace.yaml
    selection = ("--select", "finra/raw,finra/staging,finra/structured", "--partition", str(days[0]))
    dagster("asset", "materialize", "-m", "rara_assets.definitions", *selection)
    assert home.value("SELECT dagster_run_id FROM job_runs") in dagster("run", "list")
    assert len(home.sql(ROWS)) == 2
