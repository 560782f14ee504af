"""Writes a dataset's rows as JSON Lines, CSV or Parquet, in bounded memory."""

import csv
import io
import re
import tempfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import IO

import msgspec

from rara_assets.contracts.text import FORMULA
from rara_assets.query.dataset_rows import Rows

_FORMULA = re.compile(FORMULA)


def write_jsonl(rows: Rows, file: IO[bytes]) -> None:
    encoder, buffer = msgspec.json.Encoder(), bytearray()
    for row in rows:
        encoder.encode_into(row, buffer, -1)
        buffer += b"\n"
        if len(buffer) > 1 << 20:
            file.write(buffer)
            buffer.clear()
    file.write(buffer)


def write_csv(rows: Rows, file: IO[bytes]) -> None:
    """Lists are JSON. Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    text = io.TextIOWrapper(file, encoding="utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(rows.columns)
        writer.writerows(map(_cell, row.values()) for row in rows)
    finally:
        text.detach()


def write_parquet(rows: Rows, file: IO[bytes]) -> None:
    import pyarrow.parquet as pq

    with pq.ParquetWriter(file, rows.schema, compression="zstd") as writer:
        for batch in rows.batches():
            writer.write_batch(batch)


WRITERS: dict[str, Callable[[Rows, IO[bytes]], None]] = {
    "jsonl": write_jsonl,
    "csv": write_csv,
    "parquet": write_parquet,
}


def save(rows: Rows, path: Path, format_name: str) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as stream:
            WRITERS[format_name](rows, stream)
        return
    path = path.resolve()
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", suffix=".tmp", delete=False) as file:
        unfinished = Path(file.name)
        try:
            WRITERS[format_name](rows, file.file)
            file.flush()
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


def _cell(value: object) -> object:
    if isinstance(value, tuple | dict):
        return msgspec.json.encode(value).decode()
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, str) and _FORMULA.match(value):
        return "'" + value
    return value
