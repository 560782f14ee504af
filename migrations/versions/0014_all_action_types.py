"""Columns for every type of corporate action. The next sync fills them from raw."""

from alembic import op

revision = "0014"
down_revision = "0013"

ADDED = {
    **dict.fromkeys(("cusip", "new_cusip"), 'text COLLATE "C"'),
    "cash_rate": "numeric",
    **dict.fromkeys(("currency", "sub_type", "alternate_symbol", "alternate_cusip"), 'text COLLATE "C"'),
    "alternate_rate": "numeric",
    "other_terms": 'text COLLATE "C"',
}
READS = "LANGUAGE sql STABLE PARALLEL SAFE"


def upgrade() -> None:
    before = op.get_bind().exec_driver_sql("SELECT * FROM corporate_actions LIMIT 0").keys()
    columns, added = ", ".join(before), ", ".join(ADDED)
    additions = ", ".join(f"ADD {name} {kind}" for name, kind in ADDED.items())
    for table in ("corporate_actions", "corporate_actions_history"):
        op.execute(f"ALTER TABLE {table} {additions}")
        op.execute(f"UPDATE {table} SET cash_rate = rate WHERE action_type = 'cash_dividend'")
    was_held = "(ingested_by IS NULL OR {} <= ingested_by)"
    ends = ", ".join(
        f"CASE WHEN {was_held.format('superseded_at')} THEN {name} END"
        for name in ("available_until", "superseded_at", "superseded_by")
    )
    op.execute(f"""
        CREATE OR REPLACE FUNCTION corporate_actions_spans(ingested_by timestamptz DEFAULT NULL)
        RETURNS SETOF corporate_actions_history {READS} AS $$
            SELECT * FROM (
                SELECT {columns}, NULL::timestamptz, NULL::timestamptz, NULL::text, {added}
                FROM corporate_actions
                UNION ALL
                SELECT {columns}, {ends}, {added} FROM corporate_actions_history
            ) versions WHERE {was_held.format("ingested_at")}
        $$;
        CREATE OR REPLACE FUNCTION corporate_actions_as_of(
            as_of timestamptz, ingested_by timestamptz DEFAULT NULL
        ) RETURNS SETOF corporate_actions {READS} AS $$
            SELECT {columns}, {added} FROM corporate_actions_spans(ingested_by)
            WHERE holds_at(available_at, available_until, as_of)
        $$;
    """)
