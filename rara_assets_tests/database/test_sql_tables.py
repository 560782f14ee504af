from rara_assets.database.connections import rows
from rara_assets.database.record_tables import create_statements
from rara_assets.providers.registry import record_tables

COLUMNS = """
    SELECT attname, format_type(atttypid, atttypmod), attnotnull, atthasdef FROM pg_attribute
    WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attname"""
KEYS = """
    SELECT pg_get_constraintdef(oid) FROM pg_constraint
    WHERE conrelid = %s::regclass AND contype IN ('p', 'u')"""


def test_each_description_gives_the_table_that_the_migrations_made(home):
    tables = [table for table in record_tables().values() if table.in_postgres]
    assert tables
    with home.open().database.connect() as connection:
        connection.execute("CREATE SCHEMA described; SET search_path = described")
        for table in tables:
            for statement in create_statements(table):
                connection.execute(statement)
            for name in (table.name, table.history_name):
                for query in (COLUMNS, KEYS):
                    described, migrated = (
                        rows(connection, query, [f"{schema}.{name}"]) for schema in ("described", "public")
                    )
                    assert described == migrated, name
