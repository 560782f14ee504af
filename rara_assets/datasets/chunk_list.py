"""A text's chunks as an artifact lists them, after the text."""

from collections.abc import Iterable
from hashlib import sha256

import msgspec
from msgspec import Struct

from rara_assets.datasets.chunker import Chunk


class ListedChunk(Struct, frozen=True, array_like=True, gc=False):
    """`digest` covers its text and headings and not its place, so an edit elsewhere leaves it alone."""

    digest: str
    start: int
    end: int
    heading_path: tuple[str, ...]


def list_chunks(text: str, chunks: Iterable[Chunk]) -> tuple[list[ListedChunk], int]:
    """List a text's chunks, and return the sum of their sizes in bytes too."""
    listed, total_bytes = [], 0
    seen: dict[str, int] = {}
    for start, end, heading_path in chunks:
        content = text[start:end].encode()
        total_bytes += len(content)
        digest = first = sha256(msgspec.json.encode(heading_path) + content).hexdigest()[:20]
        if repeats := seen.get(first, 0):
            digest = sha256(f"{first} {repeats}".encode()).hexdigest()[:20]
        seen[first] = repeats + 1
        listed.append(ListedChunk(digest, start, end, heading_path))
    return listed, total_bytes
