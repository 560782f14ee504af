"""The financial statements outrank other filings that repeat them, and a filing can have several forms."""

from alembic import op

from rara_assets.database.record_tables import create_record_table

revision = "0016"
down_revision = "0015"

KEY = "cik, taxonomy, concept, unit, period_start, period_end"
RANK = "is_statement(form) DESC, filed DESC, released_at DESC NULLS FIRST, accession DESC"
FORMS = """
    accession text COLLATE "C" NOT NULL,
    form_type text COLLATE "C" NOT NULL
"""


def upgrade() -> None:
    op.execute(f"""
        -- Recast statements come in an 8-K, and a foreign company's interim ones in a 6-K.
        CREATE FUNCTION is_statement(form text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
            SELECT form IS NULL OR form IN ('10-Q', '10-K') OR split_part(form, '/', 1)
                IN ('10-Q', '10-K', '10-QT', '10-KT', '20-F', '40-F', '8-K', '6-K')
        $$;
        -- Only the figures on pay (ecd) and on fees (ffd) are a proxy statement's own.
        CREATE FUNCTION is_proxy_copy(taxonomy text, form text)
        RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
            SELECT NOT is_statement(form) AND form ~ '14[AC]' AND taxonomy IN ('us-gaap', 'ifrs-full')
        $$;
        CREATE OR REPLACE FUNCTION facts_as_of(as_of timestamptz, ingested_by timestamptz DEFAULT NULL)
        RETURNS SETOF fact_value LANGUAGE sql STABLE PARALLEL SAFE AS $$
            SELECT DISTINCT ON ({KEY}) {KEY}, accession, value, fy, fp, form, filed,
                CASE WHEN as_of IS NULL THEN frame END, period, available_at,
                source, run_id, raw_path, raw_sha256, ingested_at
            -- Only an ORDER BY of its own builds on the index's order. DISTINCT ON would sort from scratch.
            FROM (
                SELECT * FROM facts_spans(ingested_by)
                -- Of the bare test, the planner expects that it keeps one row in 200.
                WHERE coalesce(
                    holds_at(available_at, available_until, as_of) AND NOT is_proxy_copy(taxonomy, form),
                    false
                )
                ORDER BY {KEY}, {RANK}
            ) ranked ORDER BY {KEY}, {RANK}
        $$
    """)
    op.execute(create_record_table("document_forms", FORMS, ["accession", "form_type"]))
    as_of = op.get_context().script.get_revision("0008").module
    as_of._spans("document_forms")
    as_of._as_of("document_forms", "document_forms")
