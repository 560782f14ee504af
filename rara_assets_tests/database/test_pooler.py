"""RARA works through a real PgBouncer in session mode."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict

from rara_assets.database.cluster.account import Account
from rara_assets.testing.synthetic.finra import file_of
from rara_assets_tests.promises.scenarios import DAYS
from rara_assets_tests.waiting import eventually

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")


@pytest.fixture
def pooled_url(home):
    """The home's database, behind a PgBouncer with default settings."""
    server = conninfo_to_dict(home.database_url)
    with tempfile.TemporaryDirectory(dir="/tmp") as name:  # a socket's path must be short
        folder = Path(name)
        (folder / "users.txt").write_text('"rara" ""\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\npooled = host={server['host']} port={server['port']} dbname={server['dbname']}\n"
            f"[pgbouncer]\npool_mode = session\nunix_socket_dir = {folder}\nlisten_port = 6432\n"
            f"auth_type = trust\nauth_file = {folder}/users.txt\n"
        )
        account = Account.for_data(Path(server["host"]))
        account.take(folder)
        command = [PGBOUNCER, "--quiet", folder / "pgbouncer.ini"]
        with subprocess.Popen(command, **account.process_options()) as pooler:
            try:
                eventually((folder / ".s.PGSQL.6432").exists)
                yield f"postgresql://rara@/pooled?host={folder}&port=6432"
            finally:
                pooler.kill()


def test_both_lanes_sync_read_and_back_up(home, finra, pooled_url, tmp_path):
    finra.publish(DAYS[0], file_of(DAYS[0], ["AAPL|7|0|9|Q"]))
    (home.root / "notes").mkdir()
    (home.root / "notes/a.txt").write_text("A note.\n")
    settings = (home.root / "rara.toml").read_text()
    home.configure(
        f'{settings}[documents.notes]\nconnector = "folder"\npath = "notes"\n', RARA_DATABASE_URL=pooled_url
    )
    assert home.value("SELECT count(*) FROM dagster.runs") == 0
    home.rara("sync", "finra", "--from", DAYS[0], "--to", DAYS[0])
    home.rara("sync", "notes")
    assert home.value("SELECT count(*) FROM dagster.runs WHERE status = 'SUCCESS'") == 2
    assert [row["symbol"] for row in home.json("short-volume", "AAPL")] == ["AAPL"]
    home.rara("verify")
    home.rara("backup", tmp_path / "backup")
