"""What the contract forces on an import of filings, and nothing else, on every core.

Each filing is copied and hashed. As many bytes as each document has are hashed, and written if it is a file.
Payloads, then sidecars, go through a temporary name, a flush, a rename and a flush. Staging is not flushed.
Meanwhile Dagster is imported. Nothing is split, decoded or encoded, and there is no run and no database.
"""

# ruff: noqa: PTH103, PTH105, PTH120, PTH123

import hashlib
import importlib
import json
import multiprocessing
import os
import sys
from functools import partial
from pathlib import Path
from typing import Any

_FILINGS_PER_FLUSH = 125


def write(folder: str, number: int, content: memoryview) -> str:
    temporary = f"{folder}/incoming/{os.getpid()}/{number}"
    descriptor = os.open(temporary, os.O_WRONLY | os.O_CREAT)
    os.write(descriptor, content)
    os.close(descriptor)
    return temporary


def place(folder: str, moves: dict[str, str]) -> None:
    for parent in {os.path.dirname(path) for path in moves}:
        os.makedirs(f"{folder}/{parent}", exist_ok=True)
    for path, temporary in moves.items():
        os.replace(temporary, f"{folder}/{path}")


def publish(folder: str, moves: dict[str, str]) -> None:
    os.sync()
    place(folder, moves)
    os.sync()


def write_filler(folder: str, sizes: list[tuple[str, int]]) -> dict[str, str]:
    filler = memoryview(b"x" * max(size for _, size in sizes))
    return {path: write(folder, number, filler[:size]) for number, (path, size) in enumerate(sizes)}


def store(folder: str, batch: dict[str, Any]) -> None:
    os.makedirs(f"{folder}/incoming/{os.getpid()}", exist_ok=True)
    moves: dict[str, str] = {}
    buffer = memoryview(bytearray(max(os.stat(origin).st_size for origin, _ in batch["filings"])))  # noqa: PTH116
    for origin, pieces in batch["filings"]:
        with open(origin, "rb", buffering=0) as file:
            file.readinto(buffer)
        for path, size in pieces:
            hashlib.sha256(buffer[:size])
            if path:
                moves[path] = write(folder, len(moves), buffer[:size])
    publish(folder, moves)
    publish(folder, write_filler(folder, batch["sidecars"]))
    place(folder, write_filler(folder, batch["staging"]))


def main(folder: str, listing: str) -> None:
    work = json.loads(Path(listing).read_bytes())
    count = -(-len(work["filings"]) // _FILINGS_PER_FLUSH)
    batches = [
        {kind: each[len(each) * n // count : len(each) * (n + 1) // count] for kind, each in work.items()}
        for n in range(count)
    ]
    with multiprocessing.get_context("fork").Pool() as pool:
        stored = pool.map_async(partial(store, folder), batches, chunksize=1)
        for library in ("dagster", "polars", "psycopg", "pyarrow"):
            importlib.import_module(library)
        stored.get()
    os._exit(0)


main(*sys.argv[1:])
