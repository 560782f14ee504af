"""Makes the SQL tables of a record table and its history from their description."""

from collections.abc import Iterator, Sequence
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg import sql
from psycopg.types.json import Jsonb

from rara_assets.contracts.errors import UsageError
from rara_assets.contracts.tables import Column, Kind, Table
from rara_assets.database.connections import Connection, lock, value

_TYPES: dict[Kind, sa.types.TypeEngine[Any]] = {
    Kind.TEXT: sa.Text(),
    Kind.DATE: sa.Date(),
    Kind.INSTANT: sa.DateTime(timezone=True),
    Kind.INTEGER: sa.BigInteger(),
    Kind.FLOAT: sa.Double(),
    Kind.BOOLEAN: sa.Boolean(),
    Kind.DECIMAL: sa.Numeric(20, 6),
    Kind.NUMBER: sa.Numeric(),
}


def sql_tables(table: Table, metadata: sa.MetaData) -> tuple[sa.Table, sa.Table]:
    """The table and its history."""
    return (
        _sql_table(table, metadata, table.name, table.columns, table.key),
        _sql_table(table, metadata, table.history_name, table.history_columns, (*table.key, "superseded_by")),
    )


def _sql_table(
    table: Table, metadata: sa.MetaData, name: str, columns: Sequence[Column], key: Sequence[str]
) -> sa.Table:
    has_nulls = any(table.column(each).nullable for each in key)
    return sa.Table(
        name,
        metadata,
        *(_sql_column(table, column) for column in columns),
        *(
            sa.Column(stamp, _TYPES[Kind.INSTANT], nullable=False, server_default=sa.func.now())
            for stamp in ("created_at", "updated_at")
        ),
        sa.UniqueConstraint(*key, postgresql_nulls_not_distinct=True)
        if has_nulls
        else sa.PrimaryKeyConstraint(*key),
        # A merge reads one partition at a time.
        *([] if key[0] == table.partition_by[0] else [sa.Index(None, table.partition_by[0])]),
        comment=table.description,
    )


def _sql_column(table: Table, column: Column) -> sa.Column[Any]:
    is_text_key = column.kind is Kind.TEXT and column.name in table.key
    return sa.Column(
        column.name,
        sa.Text(collation="C") if is_text_key else _TYPES[column.kind],
        nullable=column.nullable,
        autoincrement=False,
        comment=column.description,
    )


def create_statements(table: Table) -> list[str]:
    statements: list[str] = []

    def collect(statement: Any, *_: object, **__: object) -> None:
        statements.append(str(statement.compile(dialect=engine.dialect)))

    # With named parameters, a percent sign in a comment is not doubled.
    engine = sa.create_mock_engine("postgresql+psycopg://", collect, paramstyle="named")
    metadata = sa.MetaData()
    sql_tables(table, metadata)
    metadata.create_all(engine, checkfirst=False)
    return statements


_SHARED = """
    available_at timestamptz NOT NULL,
    source text NOT NULL,
    run_id text NOT NULL,
    raw_path text NOT NULL,
    raw_sha256 text NOT NULL,
    ingested_at timestamptz NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
"""


def create_record_table(name: str, fields: str, key: Sequence[str], *, key_has_nulls: bool = False) -> str:
    """Lineage has no index or foreign key: either would cost as much again as loading the rows."""
    unique = "UNIQUE NULLS NOT DISTINCT" if key_has_nulls else "PRIMARY KEY"
    return f"""
        CREATE TABLE {name} ({fields}, {_SHARED}, {unique} ({", ".join(key)}));
        CREATE TABLE {name}_history (
            LIKE {name} INCLUDING DEFAULTS,
            available_until timestamptz NOT NULL,
            superseded_at timestamptz NOT NULL,
            superseded_by text NOT NULL,
            {unique} ({", ".join(key)}, superseded_by)
        );
    """


Shape = dict[str, str]


def ensure(connection: Connection, source: str, tables: Sequence[Table]) -> None:
    """Create the tables that are new. Raises UsageError if one is no longer what it was made as."""
    wanted = {table.name: _shape(table) for table in tables}
    if _stored(connection, source) == wanted:
        return
    with connection.transaction():
        lock(connection, "plug_in_tables")
        stored = _stored(connection, source)
        if changes := list(_changes(stored, wanted)):
            raise UsageError(
                f"The provider {source} describes its tables otherwise than when they were made: "
                f"{'; '.join(changes)}. Nothing was touched. Run `rara remake {source}` to make them anew "
                "from the raw files, or install the earlier version of its package."
            )
        for table in tables:
            if table.name not in stored:
                _create(connection, source, table)


def drop(connection: Connection, source: str) -> list[str]:
    """Drop the tables, and forget all that was made from raw. Returns the Parquet files, which are left."""
    lock(connection, "plug_in_tables")
    stored = _stored(connection, source)
    try:
        for name in (name for name, shape in stored.items() if shape["in_postgres"] == "True"):
            both = map(sql.Identifier, (name, f"{name}_history"))
            connection.execute(sql.SQL("DROP TABLE IF EXISTS {}, {}").format(*both))
    except psycopg.errors.DependentObjectsStillExist as error:
        raise UsageError(
            f"Nothing was touched, because {error.diag.message_detail}. Drop that first."
        ) from None
    for catalog in ("plug_in_tables", "table_partitions", "staging_writes"):
        connection.execute(f"DELETE FROM {catalog} WHERE source = %s", [source])
    connection.execute(
        "UPDATE raw_objects SET parser_version = 0, updated_at = now() WHERE source = %s", [source]
    )
    files = connection.execute(
        "DELETE FROM parquet_manifest WHERE table_name = ANY(%s) RETURNING path", [list(stored)]
    )
    return [path for (path,) in files]


def _shape(table: Table) -> Shape:
    """All that stored rows depend on, in the words of a message."""
    return {
        **{
            f"column {each.name}": each.kind.name + (", nullable" if each.nullable else "")
            for each in table.fields
        },
        "key": ", ".join(table.key),
        "partition_by": ", ".join(table.partition_by),
        "in_postgres": str(table.in_postgres),
        "parquet_dataset": str(table.parquet_dataset),
    }


def _stored(connection: Connection, source: str) -> dict[str, Shape]:
    return dict(connection.execute("SELECT name, shape FROM plug_in_tables WHERE source = %s", [source]))


def _changes(stored: dict[str, Shape], wanted: dict[str, Shape]) -> Iterator[str]:
    for name, old in stored.items():
        if (new := wanted.get(name)) is None:
            yield f"{name} is gone"
            continue
        for aspect in old | new:
            if aspect not in old or aspect not in new:
                yield f"{name} has {'gained' if aspect in new else 'lost'} {aspect}"
            elif old[aspect] != new[aspect]:
                yield f"{name}'s {aspect} was ({old[aspect]}) and is ({new[aspect]})"


def _create(connection: Connection, source: str, table: Table) -> None:

    is_taken = value(
        connection,
        """SELECT coalesce(to_regclass(%s), to_regclass(%s)) IS NOT NULL OR EXISTS (
               SELECT FROM plug_in_tables WHERE name = %s OR shape ->> 'parquet_dataset' = %s)""",
        [f'"{table.name}"', f'"{table.history_name}"', table.name, table.parquet_dataset],
    )
    if is_taken:
        raise UsageError(
            f"The provider {source} cannot make its table {table.name}: that name, its history's or its "
            "Parquet dataset's is taken. Rename one of the two."
        )
    for statement in create_statements(table) if table.in_postgres else ():
        connection.execute(statement)
    connection.execute(
        "INSERT INTO plug_in_tables (name, source, shape) VALUES (%s, %s, %s)",
        [table.name, source, Jsonb(_shape(table))],
    )
