"""The floor: rows that are already encoded, in one COPY."""

import sys
from pathlib import Path

import psycopg

url, table, encoded = sys.argv[1:]
with (
    psycopg.connect(url) as connection,
    connection.cursor().copy(f"COPY {table} FROM STDIN BINARY") as copy,
    Path(encoded).open("rb") as file,
):
    while piece := file.read(1 << 20):
        copy.write(piece)
