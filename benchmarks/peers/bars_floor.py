"""The floor of loading bars: bars_floor.py FOLDER PAGES SIZES MODEL.

Libraries alone, on every core: Arrow parses each page and encodes MODEL once for each Parquet file. The
other files get filler of their size, and all are flushed once. It has no HTTP, checks, lineage, JSON Lines
encoding, renames or database.
"""

# ruff: noqa: PTH103, PTH120, PTH123

import hashlib
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dagster  # noqa: F401
import msgspec
import polars  # noqa: F401
import psycopg  # noqa: F401
import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq

folder, pages, listing, model_file = sys.argv[1:]
sizes = json.loads(Path(listing).read_bytes())
filler = memoryview(b"x" * max(size for _, size in sizes))
model = pq.read_table(model_file)
TEXT = [field.name for field in model.schema if field.type == pa.string()]
BAR = {
    **dict.fromkeys(["o", "h", "l", "c", "v", "vw"], pa.float64()),
    "t": pa.timestamp("us", "UTC"),
    "n": pa.int64(),
}
PARSING = pyarrow.json.ParseOptions(explicit_schema=pa.schema({"bars": pa.list_(pa.struct(BAR))}))


class Page(msgspec.Struct):
    bars: dict[str, msgspec.Raw]


def parse(file):
    content = file.read_bytes()
    hashlib.sha256(content)
    lines = b"".join(
        b'{"bars":%b}\n' % each for each in msgspec.json.decode(content, type=Page).bars.values()
    )
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 1)
    pyarrow.json.read_json(pa.py_buffer(lines), reading, PARSING)


def encode():
    content = pa.BufferOutputStream()
    pq.write_table(model, content, use_dictionary=TEXT, write_statistics=False, store_schema=False)
    return content.getvalue()


def write(path, size):
    os.makedirs(os.path.dirname(f"{folder}/{path}"), exist_ok=True)
    with open(f"{folder}/{path}", "wb", buffering=0) as file:
        file.write(encode() if path.endswith(".parquet") else filler[:size])


with ThreadPoolExecutor(os.cpu_count()) as pool:
    list(pool.map(parse, Path(pages).iterdir()))
    list(pool.map(write, *zip(*sizes, strict=True)))
os.sync()
os._exit(0)
