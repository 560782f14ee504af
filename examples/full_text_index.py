"""Keeps an SQLite full-text index in step with a dataset, and searches it on behalf of principals.

    rara demo
    python examples/full_text_index.py rara-demo handbook index.db holidays [PRINCIPAL...]

Each run applies only what changed since the last. An index knows the permissions of its last update.
"""

import json
import sqlite3
import sys
from contextlib import closing

import rara_assets

SCHEMA = """
    CREATE TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, chunk_id TEXT UNIQUE, key TEXT, acl_id TEXT);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text);
    CREATE TABLE IF NOT EXISTS feed AS SELECT '0' AS position;
"""


def update(index: sqlite3.Connection, dataset) -> int:
    """Apply the changes, and return their number. They commit together with their position."""
    index.executescript(SCHEMA)
    count = 0
    with index:
        index.execute("BEGIN")
        try:
            changes = dataset.stream_changes(*index.execute("SELECT position FROM feed").fetchone())
        except rara_assets.StalePositionError:
            index.execute("DELETE FROM chunks")
            index.execute("DELETE FROM words")
            changes = dataset.stream_changes(0)
        for row in changes:
            count += 1
            if row["change"] == "acl_changed":
                index.execute("UPDATE chunks SET acl_id = :acl_id WHERE chunk_id = :chunk_id", row)
                continue
            gone = index.execute("DELETE FROM chunks WHERE chunk_id = :chunk_id RETURNING id", row).fetchall()
            index.executemany("DELETE FROM words WHERE rowid = ?", gone)
            if row["change"] == "added":
                added = index.execute("INSERT INTO chunks VALUES (NULL, :chunk_id, :key, :acl_id)", row)
                index.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", [added.lastrowid, row["text"]])
        index.execute("UPDATE feed SET position = ?", [dataset.position])
    return count


def search(index: sqlite3.Connection, phrase: str, acl_ids: list[str]) -> list[tuple[str, str]]:
    """Return the key and a snippet of the best matches that have one of these ACLs."""
    return index.execute(
        """SELECT key, snippet(words, 0, '[', ']', '...', 12) FROM words JOIN chunks ON id = words.rowid
           WHERE words MATCH ? AND acl_id IN (SELECT value FROM json_each(?)) ORDER BY rank LIMIT 10""",
        ['"' + phrase.replace('"', '""') + '"', json.dumps(acl_ids)],
    ).fetchall()


def main(home: str, name: str, file: str, phrase: str, *principals: str) -> None:
    dataset = rara_assets.open(home).dataset(name)
    with closing(sqlite3.connect(file)) as index:
        print(f"{update(index, dataset)} changes applied; the index is at {name}@{dataset.version}.")
        for key, snippet in search(index, phrase, dataset.acl_ids(principals)):
            print(f"{key}: {' '.join(snippet.split())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
