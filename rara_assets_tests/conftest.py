import os
import uuid
from pathlib import Path

import psycopg
import pytest

from rara_assets.database.cluster import PrivateCluster
from rara_assets.tables import calendar
from rara_assets_tests.homes import TrialHome

for name in ("RARA_HOME", "RARA_DATABASE_URL", "FRED_API_KEY", "APCA_API_KEY_ID", "APCA_API_SECRET_KEY"):
    os.environ.pop(name, None)  # the tests must never touch a developer's own data or keys


@pytest.fixture(scope="session")
def samples():
    folder = Path(__file__).resolve().parents[2] / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("the real provider samples (../shared/samples) are not here")
    return folder


class Server:
    """One PostgreSQL for the session, with a ready database to copy for each test."""

    def __init__(self, cluster):
        self._cluster = cluster
        self._admin = psycopg.connect(cluster.url(), autocommit=True)  # this also keeps it from idling
        self._created = []

    def create(self, *, ready=True, name=None):
        name = name or f"test_{uuid.uuid4().hex}"
        self._admin.execute(f"CREATE DATABASE {name} TEMPLATE {'ready' if ready else 'template0'}")
        self._created += [] if name == "ready" else [name]
        return self._cluster.url().replace("@/rara?", f"@/{name}?")

    def drop_created(self):
        while self._created:
            name = self._created.pop()
            # DROP DATABASE's own FORCE fails whenever an autovacuum worker is there.
            self._admin.execute(
                """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                   WHERE datname = %s AND usename = current_user""",
                [name],
            )
            self._admin.execute(f"DROP DATABASE {name}")

    def close(self):
        self._admin.close()
        self._cluster.destroy()


@pytest.fixture(scope="session")
def _server(tmp_path_factory):
    from rara_assets.orchestration.instance import open_instance

    folder = tmp_path_factory.mktemp("server")
    server = Server(PrivateCluster(folder / ".rara"))
    try:
        home = TrialHome(folder / "template", server.create(ready=False, name="ready")).open()
        with home.database.connect() as connection:
            calendar.refresh(connection)
        open_instance(home).dispose()
        yield server
    finally:
        server.close()


@pytest.fixture
def make_home(_server, tmp_path):
    """Makes homes, each with a database of its own: an empty one if not `ready`."""

    def make(name="home", *, ready=True):
        return TrialHome(tmp_path / name, _server.create(ready=ready))

    yield make
    _server.drop_created()


@pytest.fixture
def home(make_home):
    return make_home()


@pytest.fixture
def finra(home):
    """FINRA's stand-in, with no files yet, and turned on in `home`."""
    from rara_assets.testing.finra import FinraStandIn

    with FinraStandIn() as stand_in:
        home.configure(f'[finra]\nbase_url = "{stand_in.url}"\nrequests_per_second = 1000\nretries = 1\n')
        yield stand_in
