"""Raw alone gives the market data back, and a backup gives everything back."""

import json
import shutil
import subprocess

import alembic.command
import polars as pl
import psycopg
import pytest

from rara_assets.contracts.states import Mode
from rara_assets.providers.finra.provider import Finra as FinraProvider
from rara_assets.tables import parsing
from rara_assets.testing.synthetic.finra import file_of
from rara_assets_tests.promises.injection import Child
from rara_assets_tests.promises.scenarios import DAYS, MARKET, Finra, Folder, Fred
from rara_assets_tests.promises.states import faults, flip_a_byte, state


def test_raw_alone_restores_every_source_exactly_after_a_b_a(play, home, make_home):
    scenarios = [play(kind).live() for kind in MARKET]
    before, files = state(home, exact=True), home.files("data/parquet")
    assert before["short_sale_volume_daily_history"] and before["document_artifacts_history"]
    for scenario in scenarios:
        scenario.server.requests.clear()

    assert home.rara("rebuild").stdout.count("nothing changed") == len(MARKET)
    assert (state(home, exact=True), home.files("data/parquet")) == (before, files)

    bare = make_home("bare")  # no settings and no keys
    for area in ("raw", "state"):
        shutil.copytree(home.root / "data" / area, bare.root / "data" / area)
    bare.rara("rebuild")
    assert state(bare, exact=True) == before
    assert faults(bare) == []

    barest = make_home("barest")
    shutil.copytree(home.root / "data/raw", barest.root / "data/raw")
    barest.rara("rebuild")
    assert state(barest, exact=True) | {"checkpoints": None} == before | {"checkpoints": None}
    assert not any(scenario.server.requests for scenario in scenarios)


def test_a_range_after_a_parser_fix_counts_what_changed(play, home, monkeypatch):
    right = FinraProvider.parse

    def wrong(provider, raw):
        (records,) = right(provider, raw)
        rows = records.rows.filter(pl.col("symbol") != "NA").with_columns(market=pl.lit("?"))
        return [type(records)(records.table, rows, records.staged_as, records.complete)]

    with monkeypatch.context() as patch:
        patch.setattr(FinraProvider, "parse", wrong)
        play(Finra).sync()
    printed = home.rara("rebuild", "finra", "--to", DAYS[0]).stdout
    assert printed == "finra: completed; 1 rows written, 2 rows changed, 1 Parquet files written\n"
    assert (
        home.value("SELECT array_agg(trade_date) FROM short_sale_volume_daily WHERE market = '?'") == DAYS[1:]
    )


def test_a_replay_of_an_old_version_moves_no_cursor_back(play, home):
    play(Fred).live()
    before = state(home)["checkpoints"]
    home.execute("UPDATE raw_objects SET state = 'saved' WHERE version = 1")
    home._ingest("fred", Mode.POLL, None)
    assert state(home)["checkpoints"] == before


def test_a_replay_parses_each_version_a_bounded_number_of_times(play, home, monkeypatch):
    scenario, versions = play(Finra), 5
    for volume in range(versions):
        scenario.server.publish(DAYS[0], file_of(DAYS[0], [f"AAPL|{volume}|0|99|Q"]))
        home.backfill("finra", DAYS[0], refetch=True)
    before, parsed_again, parse = state(home, exact=True), [], parsing.parse
    monkeypatch.setattr("rara_assets.tables.loader._ROWS_PER_BATCH", 1)
    monkeypatch.setattr(parsing, "parse", lambda *given: parsed_again.extend(given[-1]) or parse(*given))
    home.rara("rebuild")
    assert state(home, exact=True) == before
    assert len(parsed_again) <= 2 * versions  # once for the table and once for staging, not once a batch


def test_documents_are_not_renumbered_by_a_rebuild(play, home, make_home):
    play(Folder).sync()
    bare = make_home("bare")
    shutil.copytree(home.root / "data/raw", bare.root / "data/raw")
    assert "`rara restore` brings them back" in bare.rara("rebuild", exit_code=1).stderr
    assert bare.value("SELECT count(*) FROM dataset_versions") == 0


def test_the_backup_drill(play, home, make_home, tmp_path, monkeypatch):
    finra, folder = play(Finra).live(), play(Folder).live()
    password = "a-password-of-the-database"
    home.configure((home.root / "rara.toml").read_text(), FRED_API_KEY="a-key-of-the-provider")
    with (home.root / ".env").open("a") as env:
        env.write(f"RARA_DATABASE_URL='{home.database_url.replace('rara@', f'rara:{password}@')}'\n")
    commands, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda line, **more: commands.append(line) or run(line, **more))
    copy = tmp_path / "backup"
    assert home.json("backup", copy)["already_there"] == 0

    # The second is taken while both lanes sync, and copies only what is new.
    finra.change()
    folder.change()
    syncs = [Child(finra), Child(folder)]
    assert home.json("backup", copy)["already_there"] >= 4
    assert [each.report().status for each in syncs] == ["completed"] * 2
    during = make_home("during", ready=False)
    during.rara("restore", copy)
    assert [fault for fault in faults(during) if (fault.kind, fault.source) != ("unfinished", "folder")] == []

    (home.root / "rara.toml").chmod(0o600)
    home.rara("backup", copy)
    other = make_home("other")
    other.rara("restore", copy)
    assert state(other, exact=True) == state(home, exact=True)
    assert other.files("data/datasets").keys() == home.files("data/datasets").keys()
    assert faults(other) == []
    with pytest.raises(Exception, match="never changes"):
        other.execute("DELETE FROM dataset_versions")

    assert any("pg_dump" in str(line) for line in commands) and password not in str(commands)
    kept = b"".join(file.read_bytes() for file in copy.rglob("*") if file.is_file())
    assert password.encode() not in kept and b"a-key-of" not in kept
    for private in (
        copy,
        *(other.root / path for path in ("data/raw/folder", "data/datasets/folder", "rara.toml")),
    ):
        assert private.stat().st_mode & 0o077 == 0


def test_a_backup_harms_nothing(play, home, make_home, tmp_path):
    play(Finra).sync()
    copy, other = tmp_path / "backup", make_home("other")
    play(Finra, other).sync()
    home.rara("backup", copy)
    assert "backup of another home" in other.rara("backup", copy, exit_code=2).stderr
    assert "holds other data" in other.rara("restore", copy, exit_code=2).stderr
    assert "neither empty nor a backup" in home.rara("backup", other.root, exit_code=2).stderr

    path = home.value("SELECT min(raw_path) FROM raw_objects")
    sound = (home.root / path).read_bytes()
    flip_a_byte(home.root / path)
    home.rara("backup", copy)
    assert (copy / path).read_bytes() == sound
    assert path in home.rara("backup", tmp_path / "second", exit_code=1).stderr
    flip_a_byte(next(copy.glob("*.dump")))
    assert "is damaged" in make_home("third").rara("restore", copy, exit_code=1).stderr


def test_a_restore_drops_no_table_of_the_users_own(play, home, make_home, tmp_path):
    play(Finra).sync()
    home.rara("backup", tmp_path / "backup")
    other = make_home("other", ready=False)
    with psycopg.connect(other.database_url, autocommit=True) as connection:
        connection.execute("CREATE TABLE documents AS SELECT 'mine' AS text")
        assert '"documents" already exists' in other.rara("restore", tmp_path / "backup", exit_code=1).stderr
        assert connection.execute("TABLE documents").fetchall() == [("mine",)]


def test_an_older_releases_backup_needs_an_empty_database(make_home, tmp_path, monkeypatch):
    older, copy = make_home("older", ready=False), tmp_path / "backup"
    with monkeypatch.context() as patch:
        upgrade = alembic.command.upgrade
        patch.setattr(alembic.command, "upgrade", lambda config, _: upgrade(config, "0008"))
        older.configure("")
        older.rara("backup", copy)
    manifest = json.loads((copy / "backup.json").read_text())
    assert manifest.pop("schema_revision") == "0008"  # which that release did not write down
    (copy / "backup.json").write_text(json.dumps(manifest))

    used, empty = make_home("used"), make_home("empty", ready=False)
    assert "another release" in used.rara("restore", copy, exit_code=2).stderr
    empty.rara("restore", copy)
    assert used.sql("TABLE rara_schema_version") == empty.sql("TABLE rara_schema_version")


@pytest.mark.slow
def test_a_restore_into_a_private_cluster(play, home, tmp_path):
    play(Finra).live()
    home.rara("backup", tmp_path / "backup")
    private = type(home)(tmp_path / "private", "")
    (private.root / ".env").unlink()
    try:
        private.rara("restore", tmp_path / "backup")
        assert state(private, exact=True) == state(home, exact=True)
        private.rara("backup", tmp_path / "again")
    finally:
        private.open().database.cluster.destroy()
