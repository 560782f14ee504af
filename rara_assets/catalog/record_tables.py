"""The SQL shape of a record table and its history, for migrations to build on.

Migrations that are already released call this, so what it creates must never change.
"""

from collections.abc import Sequence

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
