"""The requirements of docs/specification.md that no test of a single part covers."""

import hashlib
import json
from datetime import date

from rara_assets.testing.synthetic.finra import file_of
from rara_assets.testing.synthetic.sec import synthetic_company
from rara_assets_tests.datasets.lane.lanes import Lane

DAY = date(2026, 3, 11)
OPERATIONAL_TABLES = (
    *("job_runs", "source_checkpoints", "raw_objects", "documents", "document_artifacts"),
    *("xbrl_facts", "macro_series_observations", "short_sale_volume_daily"),
)


def test_each_operational_table_has_a_unique_key_and_its_stamps(home):
    for table in OPERATIONAL_TABLES:
        required = home.sql(
            "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnotnull", [table]
        )
        assert {"created_at", "updated_at", "run_id"} <= {row["attname"] for row in required}, table
        assert home.value(
            "SELECT count(*) FROM pg_index WHERE indrelid = %s::regclass AND indisunique", [table]
        )


def test_overwritten_staging_and_parquet_leave_a_record_of_each_write(home, finra):
    runs = []
    for short in (1, 2):
        finra.publish(DAY, file_of(DAY, [f"AAPL|{short}|0|20|Q"]))
        runs.append(home.backfill("finra", DAY, refetch=True).run_id)
    writes = home.sql("SELECT path, run_id, inputs FROM staging_writes ORDER BY number")
    assert [(write["run_id"], write["inputs"][-1]) for write in writes] == [(runs[0], 1), (runs[1], 2)]
    (staged,) = {write["path"] for write in writes}
    assert json.loads((home.root / staged).read_text())["short_volume"] == 2

    (entry,) = home.sql("SELECT * FROM parquet_manifest WHERE path LIKE '%/finra_short_volume/%'")
    assert entry["sha256"] == hashlib.sha256((home.root / entry["path"]).read_bytes()).hexdigest()
    assert entry["run_id"] == runs[1] and entry["updated_at"] > entry["created_at"]


def test_an_operator_finds_a_failed_run_and_its_quarantined_bytes(home, finra):
    cut_off = file_of(DAY, ["AAPL|1|0|20|Q"])[:-3]
    finra.publish(DAY, cut_off)
    run = home.backfill("finra", DAY)
    (failure,) = home.json("failures")
    assert failure["run_id"] == run.run_id and any("cut off" in line for line in failure["log"])
    (entry,) = home.json("quarantine")
    assert (home.root / entry["path"]).read_bytes() == cut_off


def test_an_accession_leads_to_its_raw_staging_and_structured_data(home, tmp_path):
    accession, filing = next(iter(synthetic_company().filings.items()))
    (tmp_path / "filing.txt").write_bytes(filing)
    home.load_files("sec", tmp_path / "filing.txt")
    (raw,) = (each for each in home.json("lineage", accession)["raw"] if each["parent"] is None)
    assert (home.root / raw["raw_path"]).read_bytes() == filing
    assert raw["staging"] and all(
        accession in (home.root / each["path"]).read_text() for each in raw["staging"]
    )
    assert {each["table"] for each in raw["structured"]} >= {"documents", "document_artifacts"}


def test_no_table_holds_a_documents_text(home):
    lane = Lane(home, "fake")
    lane.source.upsert("named.md", "# Title\n\nA sentence with the word quokka.")
    lane.sync()

    def tables_with(word):
        tables = home.sql("SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'")
        query = "SELECT count(*) FROM {name} t WHERE strpos(t::text, %s) > 0"
        return [table for table in tables if home.value(query.format(**table), [word])]

    assert tables_with("named.md") and not tables_with("quokka")
