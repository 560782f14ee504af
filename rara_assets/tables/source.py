"""A market data provider as a `Source`."""

from rara_assets.contracts.errors import ContractError, UnavailableError, UsageError
from rara_assets.database import record_tables
from rara_assets.database.connections import Connection, lock, value
from rara_assets.home import Home
from rara_assets.providers.registry import is_plug_in, provider_spec
from rara_assets.raw import raw_files, raw_objects
from rara_assets.runs import job_runs
from rara_assets.tables import derived


def empty_tables(home: Home, source: str) -> None:
    """Leaves them empty and as described, and every raw object waiting to be parsed."""
    spec = provider_spec(source)
    if not is_plug_in(source):
        raise UsageError(
            f"{source} is built in, and RARA upgrades its tables by itself. "
            f"To make its rows anew, run `rara rebuild {source}`."
        )
    with home.database.connect() as connection:
        _require_intact_raw(home, connection, source)
        job_runs.reap(connection)
        with connection.transaction():
            lock(connection, "job_runs")  # no run starts meanwhile
            if value(
                connection, "SELECT 1 FROM job_runs WHERE source = %s AND finished_at IS NULL", [source]
            ):
                raise UnavailableError(f"A run of {source} is going on. Try again once it has ended.")
            staged = [file.path for file in derived.staging_files(connection, "source = %s", [source])]
            files = record_tables.drop(connection, source)
            record_tables.ensure(connection, source, spec.tables)
            # Before the commit: files that nothing lists would never be removed, but missing ones are mended.
            for path in (*files, *staged):
                home.disk.remove(path)


def _require_intact_raw(home: Home, connection: Connection, source: str) -> None:
    for raw in raw_objects.select(connection, "source = %s AND state = 'loaded'", [source]):
        try:
            raw_files.check_payload(home.disk, raw.sidecar.raw_path, raw.sidecar.sha256)
        except ContractError as error:
            raise ContractError(f"Nothing was touched, because rows would be lost. {error}") from None
