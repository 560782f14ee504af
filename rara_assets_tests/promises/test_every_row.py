"""`rara verify --every-row` finds any changed, added or removed value."""

import hashlib

import polars as pl
import pytest

from rara_assets.providers.registry import record_tables
from rara_assets.testing.synthetic.finra import file_of
from rara_assets.upkeep.verify import verify
from rara_assets_tests.promises.injection import Child
from rara_assets_tests.promises.scenarios import DAYS, MARKET, Alpaca, Finra, Folder, Sec
from rara_assets_tests.promises.states import faults
from rara_assets_tests.stored.test_stored_homes import each_release, unpack


def every_fault(home, source):
    return verify(home.open(), [source], every_row=True).faults


def with_history(scenario):
    scenario.sync()
    scenario.change()
    scenario.sync()


def mend(home, found):
    for command in {fault.mend for fault in found}:
        home.rara(*command.split())


def test_facts_that_were_multiplied(play, home):
    play(Sec).sync()
    right = home.value("SELECT sum(value) FROM xbrl_facts")
    home.execute("UPDATE xbrl_facts SET value = value * 1000")
    (fault,) = home.json("verify", "--every-row", exit_code=1)["faults"]
    assert fault["subject"] == "xbrl_facts cik=0009900001"
    home.rara(*fault["mend"].split()[3:])
    assert home.value("SELECT sum(value) FROM xbrl_facts") == right


@pytest.mark.parametrize("kind", MARKET)
def test_each_table_and_its_history(play, home, kind):
    with_history(play(kind))
    assert every_fault(home, kind.source) == []
    filled = {
        name: table
        for table in record_tables().values()
        for name in (table.name, table.history_name)
        if table.in_postgres and home.value(f"SELECT count(*) FROM {name}")
    }
    assert filled
    for names in ([n for n in filled if n.endswith("_history") == past] for past in (False, True)):
        for name in names:
            home.execute(
                f"""UPDATE {name} SET available_at = available_at - interval '1 microsecond'
                    WHERE ctid = (SELECT min(ctid) FROM {name})"""
            )
        found = every_fault(home, kind.source)
        assert sorted(fault.subject.split()[0] for fault in found) == sorted(filled[n].name for n in names)
        mend(home, found)
    assert every_fault(home, kind.source) == []


def test_rows_that_were_added_or_removed_with_their_counts(play, home):
    play(Finra).live()
    history = "short_sale_volume_daily_history"
    for statement in (
        f"DELETE FROM {history} WHERE symbol = 'TPC'",
        f"CREATE TEMP TABLE t AS TABLE {history} LIMIT 1; UPDATE t SET trade_date = '2020-01-02';"
        f"INSERT INTO {history} TABLE t",
        "DELETE FROM short_sale_volume_daily WHERE trade_date = '2026-03-04';"
        "DELETE FROM table_partitions WHERE partition = '{2026-03-04}';"
        "DELETE FROM parquet_manifest WHERE partition = '{2026-03-04}'",
    ):
        home.execute(statement)
        found = every_fault(home, "finra")
        assert [fault.kind for fault in found if "differs from raw" in fault.problem] == ["table"]
        mend(home, found)
        assert every_fault(home, "finra") == []


@pytest.mark.parametrize("dataset", ["market_bars_daily", "market_bars_daily_history"])
def test_bars_that_the_manifest_vouches_for(play, home, dataset):
    with_history(play(Alpaca))
    path = f"data/parquet/{dataset}/trading_date=2026-03-03/part-000.parquet"
    file = home.root / path
    pl.read_parquet(file.read_bytes()).with_columns(pl.col("close") * 2).write_parquet(file)
    digest = hashlib.sha256(file.read_bytes()).hexdigest()
    home.execute("UPDATE parquet_manifest SET sha256 = %s WHERE path = %s", [digest, path])
    assert faults(home) == []
    found = every_fault(home, "alpaca")
    assert [fault.subject for fault in found] == ["market_bars_daily trading_date=2026-03-03"]
    mend(home, found)
    assert every_fault(home, "alpaca") == []


def test_the_document_tables(play, home):
    with_history(play(Folder))
    assert every_fault(home, "folder") == []
    for table, change in [
        ("source_documents", "UPDATE {} SET acl = '[[\"public\"]]' WHERE key = 'kept.txt'"),
        ("source_documents", "DELETE FROM {} WHERE key = 'kept.txt'"),
        ("document_changes", "UPDATE {} SET metadata = '{{\"a\": \"b\"}}' WHERE key = 'gone.txt'"),
        ("document_pages", "UPDATE {} SET records = records + 1 WHERE page = 1"),
        ("dataset_artifacts", "UPDATE {} SET title = 'Another'"),
        ("dataset_entries", "UPDATE {} SET born_page = 7 WHERE key = 'edited.txt'"),
        ("dataset_packs", "UPDATE {} SET chunks = 0"),
        ("dataset_acls", "DELETE FROM {}"),
    ]:
        home.execute(f"ALTER TABLE {table} DISABLE TRIGGER USER; CREATE TABLE saved AS TABLE {table}")
        home.execute(change.format(table))
        assert {fault.subject.split()[0] for fault in every_fault(home, "folder")} == {table}, change
        home.execute(f"DELETE FROM {table}; INSERT INTO {table} OVERRIDING SYSTEM VALUE TABLE saved")
        home.execute("DROP TABLE saved")


def test_a_doubted_reply_is_no_fault(play, home):
    scenario = play(Finra)
    scenario.sync()
    scenario.server.publish(DAYS[0], file_of(DAYS[0], ["AAPL|3|0|20|Q"]))
    assert home.backfill("finra", DAYS[0], refetch=True).status == "quarantined"
    assert every_fault(home, "finra") == []


def test_a_sync_under_way_raises_no_alarm(play, home):
    scenarios = [play(kind) for kind in (Finra, Folder)]
    for scenario in scenarios:
        scenario.sync()
        scenario.change()
    syncs = [Child(scenario) for scenario in scenarios]
    assert verify(home.open(), every_row=True).faults == []
    assert [each.report().status for each in syncs] == ["completed"] * 2


@each_release
def test_an_earlier_releases_documents_are_sound(release, make_home):
    home = unpack(release, make_home)
    assert every_fault(home, "handbook") == every_fault(home, "edgar") == []
