"""A record table's description as SQLAlchemy tables."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from rara_assets.contracts.tables import Column, Kind, Table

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
