"""Loads a folder of files into a keyed table, in one of the peers' ways.

dlt-table    Arrow in, the Parquet loader, a merge with no deduplication pass, two workers
dlt-outputs  that, and the same rows as JSON Lines and, where RARA writes it, as Parquet
dlt-dicts    a dict for each row, with dlt's default loader
pandas       to_sql with INSERT ... ON CONFLICT
"""

import os
import sys
from pathlib import Path

from table_readers import KEYS, READERS

os.environ |= {
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "DATA_WRITER__FILE_MAX_ITEMS": "400000",  # so that workers have a file each
    "LOAD__WORKERS": "2",
}


def with_dlt(way: str, name: str, url: str, folder: str, tables) -> None:
    import dlt

    def load(label: str, destination, file_format: str | None, **hints) -> None:
        items = (table.to_pylist() if way == "dlt-dicts" else table for table in tables())
        pipeline = dlt.pipeline(f"peer_{label}", folder, destination=destination, dataset_name="peer")
        pipeline.run(dlt.resource(items, name=name, **hints), loader_file_format=file_format)

    # dlt insists on a host and a password, which the socket in the URL overrules.
    postgres = dlt.destinations.postgres(url.replace("rara@/", "rara:unused@localhost/"))
    merge = {"disposition": "merge", "strategy": "delete-insert", "deduplicated": True}
    # dlt's primary key cannot hold a null, so facts are replaced a company at a time.
    key = {"merge_key": "cik"} if name == "xbrl_facts" else {"primary_key": KEYS[name]}
    if way == "dlt-dicts":
        os.environ["NORMALIZE__WORKERS"] = "2"
        volumes = ("short_volume", "short_exempt_volume", "total_volume") if name != "xbrl_facts" else ()
        columns = {each: {"data_type": "decimal", "precision": 20, "scale": 6} for each in volumes}
        load("table", postgres, None, write_disposition=merge, columns=columns, **key)
        return
    load("table", postgres, "parquet", write_disposition=merge, **key)
    if way == "dlt-outputs":
        files = dlt.destinations.filesystem(f"{folder}/files")
        if name == "short_sale_volume_daily":
            load("parquet", files, "parquet")
        os.environ |= {"NORMALIZE__WORKERS": "2", "DATA_WRITER__DISABLE_COMPRESSION": "true"}
        load("jsonl", files, "jsonl")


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

        with_dlt(way.replace("pandas", "dlt-table"), name, url, folder, lambda: [READERS[name](paths[0])])
        with psycopg.connect(url) as connection:
            connection.execute(f"TRUNCATE peer.{name}")
            connection.execute(
                f"ALTER TABLE peer.{name} ADD UNIQUE NULLS NOT DISTINCT ({', '.join(KEYS[name])})"
            )
    elif way == "pandas":
        with_pandas(name, url, lambda: map(READERS[name], paths))
    else:
        with_dlt(way, name, url, folder, lambda: map(READERS[name], paths))


if __name__ == "__main__":
    main(*sys.argv[1:])
