"""Every kind of value, through binary COPY, JSON Lines and Parquet."""

import json
import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import polars as pl
import pytest
from psycopg import sql

from rara_assets.contracts import frames
from rara_assets.contracts.errors import ContractError
from rara_assets.contracts.tables import LINEAGE_FIELDS, Column, Kind, Table, names
from rara_assets.database import records
from rara_assets.database.record_tables import create_record_table
from rara_assets.providers.registry import record_tables
from rara_assets.tables import staging

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TABLE = Table(
    "every_kind",
    "",
    (
        Column("id", Kind.INTEGER, ""),
        *(Column(f"a_{kind.name.lower()}", kind, "", nullable=True) for kind in Kind),
    ),
    ("id",),
    ("id",),
)


def number(draw, whole, fraction):
    digits = [draw.randrange(10 ** draw.randint(0, most)) for most in (whole, fraction)]
    text = f"{digits[0]}.{digits[1]:0{fraction}}".rstrip("0").rstrip(".")
    return text if text == "0" else draw.choice(["", "-"]) + text


def random_rows(seed, count):
    draw = random.Random(seed)
    makers = {
        Kind.TEXT: lambda: "".join(draw.choices('a"\\\n\r\t,é한😀 N', k=draw.randint(0, 6))),
        Kind.DATE: lambda: date.fromordinal(draw.randint(1, date.max.toordinal())),
        Kind.INSTANT: lambda: EPOCH + timedelta(microseconds=draw.randint(-(10**15), 10**16)),
        Kind.INTEGER: lambda: draw.randint(-(2**63), 2**63 - 1),
        Kind.FLOAT: lambda: draw.uniform(-1, 1) * 10.0 ** draw.randint(-30, 30),
        Kind.BOOLEAN: lambda: draw.random() < 0.5,
        Kind.DECIMAL: lambda: Decimal(number(draw, 14, 6)),
        Kind.NUMBER: lambda: number(draw, 45, 30),
    }
    rows = []
    for index in range(count):
        values = [None if draw.random() < 0.2 else makers[kind]() for kind in Kind]
        origin = draw.randint(0, 2)
        rows.append(
            (index, *values, EPOCH, "s", f"r{origin}", f'p"{origin}', "h", EPOCH + timedelta(days=origin))
        )
    return rows


def exact(row):
    position = names(TABLE.columns).index("a_number")
    return tuple(Decimal(value) if index == position and value else value for index, value in enumerate(row))


def test_postgres_holds_exactly_what_was_sent(home):
    fields = ", ".join(f"{column.name} {column.kind.value}" for column in TABLE.fields)
    with home.open().database.connect() as connection:
        connection.execute(create_record_table(TABLE.name, fields, TABLE.key))
        for seed, count in [*((seed, seed % 4 + 1) for seed in range(30)), (30, 17_000)]:
            rows = random_rows(seed, count)
            frame = pl.DataFrame(rows, frames.schema(TABLE.columns), orient="row")
            connection.execute("TRUNCATE every_kind")
            assert records.insert(connection, TABLE.name, TABLE.columns, frame) == count
            stored = connection.execute(
                f"SELECT {', '.join(frame.columns)} FROM every_kind ORDER BY id"
            ).fetchall()
            assert stored == [*map(exact, rows)], seed
            assert records.read(connection, TABLE.columns, sql.SQL("every_kind ORDER BY id")).equals(frame), (
                seed
            )
            shared = ["source", *random.Random(seed).sample(names(TABLE.columns)[1:], 3)]
            packed = records.read_packed(connection, TABLE.columns, shared, "every_kind", {})
            assert packed.sort("id").equals(frame), seed


def test_json_lines_hold_exactly_what_was_sent():
    readers = {Kind.DATE: date.fromisoformat, Kind.INSTANT: datetime.fromisoformat, Kind.FLOAT: float}
    for seed in range(30):
        rows = random_rows(seed, seed % 5 * 3 + 1)
        frame = pl.DataFrame(rows, frames.schema(TABLE.columns), orient="row")
        files = [b"".join(each).splitlines() for each in staging.encode(TABLE, frame, [1, 0, len(rows) - 1])]
        assert [*map(len, files)] == [1, 0, len(rows) - 1]
        for row, line in zip(rows, files[0] + files[2], strict=True):
            record = json.loads(line, parse_float=Decimal)
            assert list(record) == names(TABLE.columns)
            found = tuple(
                readers[column.kind](value) if value is not None and column.kind in readers else value
                for column, value in zip(TABLE.columns, record.values(), strict=True)
            )
            assert found == exact(row), seed


@pytest.mark.parametrize("text", ['"', "\\", "\x01", "\x1f", " ", "\x7f", "null", '"}', ""])
def test_json_lines_escape_a_lone_odd_value(text):
    texts = ["plain", text, None, "plain"]
    frame = pl.DataFrame(random_rows(0, 4), frames.schema(TABLE.columns), orient="row")
    (content,) = map(b"".join, staging.encode(TABLE, frame.with_columns(a_text=pl.Series(texts)), [4]))
    assert [json.loads(line)["a_text"] for line in content.splitlines()] == texts


@pytest.mark.parametrize("text", ["", None])
def test_a_column_that_is_all_empty_or_all_null(home, text):
    frame = pl.DataFrame(random_rows(0, 3), frames.schema(TABLE.columns), orient="row")
    frame = frame.with_columns(a_text=pl.lit(text, pl.String))
    (content,) = map(b"".join, staging.encode(TABLE, frame, [3]))
    assert [json.loads(line)["a_text"] for line in content.splitlines()] == [text] * 3
    with home.open().database.connect() as connection:
        connection.execute("CREATE TEMP TABLE texts (a_text text)")
        records.insert(connection, "texts", [TABLE.column("a_text")], frame.select("a_text"))
        assert connection.execute("TABLE texts").fetchall() == [(text,)] * 3


def test_decimals_at_the_edge_of_64_bits(home):
    column = Column("value", Kind.DECIMAL, "")
    with home.open().database.connect() as connection:
        connection.execute(f"CREATE TEMP TABLE edges (value {column.kind.value})")
        for units in (-(2**63) - 1, -(2**63), 2**63 - 1, 2**63):
            number = Decimal(units).scaleb(-6)
            frame = pl.DataFrame({"value": [number]}, frames.schema([column]))
            records.insert(connection, "edges", [column], frame)
            assert connection.execute("DELETE FROM edges RETURNING value").fetchall() == [(number,)]


@pytest.mark.parametrize("field", LINEAGE_FIELDS)
def test_no_writer_takes_a_record_without_lineage(field):
    frame = pl.DataFrame(random_rows(0, 3), frames.schema(TABLE.columns), orient="row")
    for broken in (frame.drop(field), frame.with_columns(pl.when(pl.col("id") > 0).then(pl.col(field)))):
        with pytest.raises(ContractError, match=field):
            list(staging.encode(TABLE, broken, [3]))


def test_the_migrations_make_the_tables_that_are_described(home):
    for table in (table for table in record_tables().values() if table.in_postgres):
        for name, columns in ((table.name, table.columns), (table.history_name, table.history_columns)):
            found = home.sql(
                """SELECT attname, atttypid, NOT attnotnull AS nullable FROM pg_attribute
                   WHERE attrelid = %s::regclass AND attnum > 0
                       AND attname NOT IN ('created_at', 'updated_at')""",
                [name],
            )
            oids = {
                kind: home.value("SELECT %s::regtype::oid", [kind.value])
                for kind in {c.kind for c in columns}
            }
            described = {(column.name, oids[column.kind], column.nullable) for column in columns}
            assert {tuple(row.values()) for row in found} == described, name
