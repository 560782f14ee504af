"""Keeps an SQLite full-text index in step with a dataset, and searches it on behalf of principals.

    rara demo
    python examples/full_text_index.py rara-demo handbook index.db holidays [PRINCIPAL...]

Each run applies only what changed since the last. An index knows the permissions of its last update.
"""

import sqlite3
import sys
from contextlib import closing

import rara_assets

SCHEMA = """
    CREATE TABLE IF NOT EXISTS chunks (id INTEGER PRIMARY KEY, chunk_id TEXT UNIQUE, key TEXT);
    CREATE TABLE IF NOT EXISTS readers (id INTEGER, gate INTEGER, principal TEXT);
    CREATE INDEX IF NOT EXISTS readers_id ON readers (id);
    CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(text);
"""


def update(index: sqlite3.Connection, dataset) -> int:
    """The changes and the version that they lead to commit together. Returns their number."""
    index.executescript(SCHEMA)
    (since,) = index.execute("PRAGMA user_version").fetchone()
    count = 0
    with index:
        index.execute("BEGIN")
        for row in dataset.stream_changes(since):
            count += 1
            if row["change"] == "added":
                added = index.execute("INSERT INTO chunks VALUES (NULL, :chunk_id, :key)", row)
                index.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", [added.lastrowid, row["text"]])
            (id,) = index.execute("SELECT id FROM chunks WHERE chunk_id = :chunk_id", row).fetchone()
            index.execute("DELETE FROM readers WHERE id = ?", [id])
            if row["change"] == "removed":
                index.execute("DELETE FROM words WHERE rowid = ?", [id])
                index.execute("DELETE FROM chunks WHERE id = ?", [id])
            else:
                readers = [(id, number, each) for number, gate in enumerate(row["acl"]) for each in gate]
                index.executemany("INSERT INTO readers VALUES (?, ?, ?)", readers)
        index.execute(f"PRAGMA user_version = {dataset.version}")
    return count


def search(index: sqlite3.Connection, phrase: str, principals: list[str]) -> list[tuple[str, str]]:
    """A reader must hold a principal of every gate. A chunk with no gates is for nobody."""
    return index.execute(
        f"""SELECT key, snippet(words, 0, '[', ']', '...', 12) FROM words JOIN chunks ON id = words.rowid
            WHERE words MATCH ? AND (
                SELECT min(passes) FROM (
                    SELECT max(principal IN ({", ".join("?" * len(principals))})) AS passes
                    FROM readers WHERE readers.id = chunks.id GROUP BY gate))
            ORDER BY rank LIMIT 10""",
        ['"' + phrase.replace('"', '""') + '"', *principals],
    ).fetchall()


def main(home: str, name: str, file: str, phrase: str, *principals: str) -> None:
    dataset = rara_assets.open(home).dataset(name)
    with closing(sqlite3.connect(file)) as index:
        print(f"{update(index, dataset)} changes applied; the index is at {name}@{dataset.version}.")
        for key, snippet in search(index, phrase, dataset.qualify(["public", *principals])):
            print(f"{key}: {' '.join(snippet.split())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
