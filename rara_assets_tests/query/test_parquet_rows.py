from decimal import Decimal

import polars as pl

from rara_assets.contracts import frames
from rara_assets.home import Home
from rara_assets.tables.parquet_reads import FILE, read_files
from rara_assets.tables.parquet_store import Partitioned
from rara_assets_tests.database.test_records import TABLE, random_rows


def test_every_kind_of_column_is_read_as_it_was_written(tmp_path):
    frame = pl.DataFrame(random_rows(0, 3), frames.schema(TABLE.columns), orient="row")
    written = Partitioned(TABLE, frame.with_columns(a_number=pl.lit("1.5")))
    home = Home(tmp_path / "a [home] *é%20")
    files = [home.root / f"id={number}" / "part.parquet" for number in range(3)]
    for number, file in enumerate(files):
        file.parent.mkdir(parents=True)
        file.write_bytes(written.encode((str(number),)))
    found = read_files(home, TABLE, TABLE.columns, map(str, reversed(files)))
    assert found.drop(FILE, "a_number").equals(frame.drop("a_number"))
    assert found.select(FILE, "a_number").row(2) == ("id=2/part.parquet", Decimal("1.5"))
