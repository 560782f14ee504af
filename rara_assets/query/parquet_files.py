"""Checks the Parquet files of a read against the manifest, so that a lost one is never skipped."""

from collections.abc import Callable, Collection, Mapping

from rara_assets.catalog.database import Connection, lock
from rara_assets.contracts import paths
from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.tables import Table
from rara_assets.home import Home


def checked_files(
    home: Home,
    connection: Connection,
    table: Table,
    dataset: str,
    on_disk: Callable[[], list[str]],
    values: Mapping[str, Collection[str] | None],
    folders: tuple[str, str] = ("", "~"),
) -> list[str]:
    """Return the files that `on_disk` lists. Raise ContractError if one that was written is missing.

    They are those with these values of the partition columns, from the first of `folders` to the last.
    """
    folder = paths.parquet_folder(dataset)
    query = "SELECT path FROM parquet_manifest WHERE path BETWEEN %s AND %s"
    parameters: list[object] = [f"{folder}/{folders[0]}", f"{folder}/{folders[1]}/~"]
    for number, name in enumerate(table.partition_by, 1):
        if (wanted := values.get(name)) is not None:
            query += f" AND partition[{number}] = ANY(%s)"
            parameters.append(list(wanted))

    def compare(catalog: Connection) -> tuple[list[str], set[str]]:
        root = f"{home.root}/"
        written = {root + path for (path,) in catalog.execute(query, parameters)}
        return (found := on_disk()), written.difference(found)

    found, lost = compare(connection)
    if lost:
        # A sync or rebuild may have removed them just now. Wait for it, and judge by its record.
        with home.database.connect() as fresh, fresh.transaction():
            lock(fresh, table.name)
            found, lost = compare(fresh)
    if lost:
        others = f", like {len(lost) - 1:,} more of its files" * (len(lost) > 1)
        raise ContractError(
            f"{min(lost).removeprefix(f'{home.root}/')} is missing from {table.name}{others}. "
            "Run `rara rebuild` to make it again from raw."
        )
    return found
