"""The floor of a path that writes many files: start up, write files of the same names and sizes, flush once.

It parses, encodes and hashes nothing, renames nothing and fills no database.
"""

# ruff: noqa: PTH103, PTH120, PTH123

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dagster  # noqa: F401
import polars  # noqa: F401
import psycopg  # noqa: F401
import pyarrow  # noqa: F401


def main(folder: str, listing: str) -> None:
    sizes: list[tuple[str, int]] = json.loads(Path(listing).read_bytes())
    filler = memoryview(b"x" * max(size for _, size in sizes))

    def write(part: list[tuple[str, int]]) -> None:
        for path, size in part:
            os.makedirs(os.path.dirname(f"{folder}/{path}"), exist_ok=True)
            with open(f"{folder}/{path}", "wb", buffering=0) as file:
                file.write(filler[:size])

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, [sizes[: len(sizes) // 2], sizes[len(sizes) // 2 :]]))
    os.sync()
    os._exit(0)


main(*sys.argv[1:])
