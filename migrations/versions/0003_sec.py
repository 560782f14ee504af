"""SEC filings, their parties and documents, XBRL facts and the ticker map."""

from alembic import op

from rara_assets.database.record_tables import create_record_table

revision = "0003"
down_revision = "0002"

DOCUMENTS = """
    document_id text COLLATE "C" NOT NULL,
    cik text COLLATE "C" NOT NULL,
    company_name text NOT NULL,
    accession text COLLATE "C" NOT NULL,
    form_type text NOT NULL,
    filing_date date NOT NULL,
    report_date date,
    acceptance_datetime timestamptz,
    primary_document text,
    has_xbrl boolean NOT NULL
"""
PARTIES = """
    document_id text COLLATE "C" NOT NULL,
    accession text COLLATE "C" NOT NULL,
    cik text COLLATE "C" NOT NULL,
    role text COLLATE "C" NOT NULL,
    name text NOT NULL
"""
ARTIFACTS = """
    artifact_id text COLLATE "C" NOT NULL,
    document_id text COLLATE "C" NOT NULL,
    sequence bigint NOT NULL,
    artifact_name text NOT NULL,
    artifact_type text NOT NULL,
    role text NOT NULL,
    filed_type text NOT NULL,
    filed_name text,
    description text,
    mime_type text NOT NULL,
    content_sha256 text NOT NULL,
    content_bytes bigint NOT NULL
"""
FACTS = """
    cik text COLLATE "C" NOT NULL,
    taxonomy text COLLATE "C" NOT NULL,
    concept text COLLATE "C" NOT NULL,
    unit text COLLATE "C" NOT NULL,
    period_start date,
    period_end date NOT NULL,
    accession text COLLATE "C" NOT NULL,
    value numeric NOT NULL,
    fy bigint,
    fp text,
    form text,
    filed date NOT NULL,
    frame text
"""
TICKERS = """
    map text COLLATE "C" NOT NULL,
    ticker text COLLATE "C" NOT NULL,
    cik text COLLATE "C" NOT NULL,
    company_name text NOT NULL
"""


def upgrade() -> None:
    fact_key = ["cik", "taxonomy", "concept", "unit", "period_start", "period_end", "accession"]
    op.execute(create_record_table("documents", DOCUMENTS, ["document_id"]))
    op.execute(create_record_table("document_parties", PARTIES, ["accession", "cik", "role"]))
    op.execute(create_record_table("document_artifacts", ARTIFACTS, ["artifact_id"]))
    op.execute(create_record_table("xbrl_facts", FACTS, fact_key, key_has_nulls=True))
    op.execute(create_record_table("sec_tickers", TICKERS, ["map", "ticker"]))
    op.execute("""
        CREATE INDEX ON documents (cik, filing_date);
        CREATE INDEX ON documents (accession);
        CREATE INDEX ON document_parties (cik);
        CREATE INDEX ON document_artifacts (document_id, sequence);
        CREATE INDEX ON document_artifacts_history (document_id);
    """)
