"""Loads a folder of files into a keyed table, in one of the peers' ways.

dlt-table    Arrow in, the Parquet loader, a merge with no deduplication pass, two workers
dlt-outputs  that, with JSON Lines and RARA's Parquet made from the same parse, which dlt takes as they are
dlt-dicts    a dict for each row, with dlt's default loader
pandas       to_sql with INSERT ... ON CONFLICT
"""

import os
import shutil
import sys
from pathlib import Path

from table_readers import KEYS, READERS

os.environ |= {
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "DATA_WRITER__FILE_MAX_ITEMS": "400000",  # so that workers have a file each
    "EXTRACT__WORKERS": "2",
    "LOAD__WORKERS": "2",
}


def _with_files(read, made: Path, kinds):
    """polars and pyarrow write these several times faster than dlt does."""
    import polars as pl
    import pyarrow.parquet as pq

    def read_and_write(file: Path):
        table = read(file)
        pl.from_arrow(table).write_ndjson(made / f"{file.stem}.jsonl")
        if "parquet" in kinds:
            pq.write_table(table, made / f"{file.stem}.parquet")
        return table

    made.mkdir(exist_ok=True)
    return read_and_write


def with_dlt(way: str, name: str, url: str, folder: str, paths: list[Path]) -> None:
    import dlt

    def load(label: str, destination, resources, file_format: str | None = None) -> None:
        pipeline = dlt.pipeline(f"peer_{label}", folder, destination=destination, dataset_name="peer")
        pipeline.run(resources, loader_file_format=file_format)

    def imported(kind: str):
        files = (dlt.mark.with_file_import(str(made / f"{each.stem}.{kind}"), kind) for each in paths)
        return dlt.resource(files, name=kind, columns={"source": {"data_type": "text"}}, file_format=kind)

    read, made = READERS[name], Path(folder, "made")
    # dlt insists on a host and a password, which the socket in the URL overrules.
    postgres = dlt.destinations.postgres(url.replace("rara@/", "rara:unused@localhost/"))
    merge = {"disposition": "merge", "strategy": "delete-insert", "deduplicated": True}
    # dlt's primary key cannot hold a null, so facts are replaced a company at a time.
    key = {"merge_key": "cik"} if name == "xbrl_facts" else {"primary_key": KEYS[name]}
    hints = {"name": name, "write_disposition": merge, **key}
    if way == "dlt-dicts":
        os.environ["NORMALIZE__WORKERS"] = "2"
        volumes = ("short_volume", "short_exempt_volume", "total_volume") if name != "xbrl_facts" else ()
        columns = {each: {"data_type": "decimal", "precision": 20, "scale": 6} for each in volumes}
        load(
            "table",
            postgres,
            dlt.resource((read(each).to_pylist() for each in paths), columns=columns, **hints),
        )
        return
    kinds = ["jsonl"] if name == "xbrl_facts" else ["jsonl", "parquet"]
    if way == "dlt-outputs":
        read = dlt.defer(_with_files(read, made, kinds))  # the table alone gains nothing from more threads
    load("table", postgres, dlt.resource((read(each) for each in paths), **hints), "parquet")
    if way == "dlt-outputs":
        load("files", dlt.destinations.filesystem(f"{folder}/files"), [*map(imported, kinds)])


def with_pandas(name: str, url: str, tables) -> None:
    import pandas as pd
    import sqlalchemy
    from sqlalchemy.dialects.postgresql import insert

    def upsert(table, connection, columns, rows) -> None:
        statement = insert(table.table)
        changed = {column: statement.excluded[column] for column in columns if column not in KEYS[name]}
        statement = statement.on_conflict_do_update(index_elements=KEYS[name], set_=changed)
        connection.execute(statement, [dict(zip(columns, row, strict=True)) for row in rows])

    engine = sqlalchemy.create_engine(url.replace("postgresql:", "postgresql+psycopg2:"))
    for table in tables():
        frame = table.to_pandas(types_mapper=pd.ArrowDtype)
        frame.to_sql(name, engine, schema="peer", if_exists="append", index=False, method=upsert)


def main(way: str, name: str, url: str, folder: str, files: str, create: str = "") -> None:
    paths = sorted(Path(files).iterdir())
    if create:
        import psycopg

        with_dlt(way.replace("pandas", "dlt-table"), name, url, folder, paths[:1])
        for kind in ("jsonl", "parquet"):
            shutil.rmtree(f"{folder}/files/peer/{kind}", ignore_errors=True)
        with psycopg.connect(url) as connection:
            connection.execute(f"TRUNCATE peer.{name}")
            connection.execute(
                f"ALTER TABLE peer.{name} ADD UNIQUE NULLS NOT DISTINCT ({', '.join(KEYS[name])})"
            )
    elif way == "pandas":
        with_pandas(name, url, lambda: map(READERS[name], paths))
    else:
        with_dlt(way, name, url, folder, paths)


if __name__ == "__main__":
    main(*sys.argv[1:])
