"""Compares a home with what its raw alone gives."""

from rara_assets.upkeep.rebuild import rebuild


def assert_a_rebuild_agrees(home, *tables):
    """Forgets all that was made from raw, makes it again, and compares these tables and what is doubted."""
    names = [f"{table}{side}" for table in tables for side in ("", "_history")]

    def contents():
        rows = [
            f"SELECT to_jsonb(t) - 'created_at' - 'updated_at' FROM {name} t ORDER BY 1" for name in names
        ]
        verdicts = "SELECT raw_path, state FROM raw_objects ORDER BY 1"
        entries = "SELECT quarantine_id FROM quarantine WHERE state = 'open' ORDER BY 1"
        return [home.sql(query) for query in (*rows, verdicts, entries)]

    before = contents()
    derived = "table_partitions, parquet_manifest, staging_writes, quarantine, source_checkpoints"
    home.execute(f"TRUNCATE {', '.join(names)}, {derived}")
    home.execute("UPDATE raw_objects SET state = 'saved', parser_version = 0, revised_rows = 0")
    rebuild(home.open())
    assert contents() == before
