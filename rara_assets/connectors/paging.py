"""Cuts a stream of records into pages."""

from collections.abc import Generator, Iterable
from typing import TypeAlias

from rara_assets.connectors.port import Page, Record, SourceChange, SourceCursor, SyncRequest

# A cursor in the stream resumes after every record before it.
Step: TypeAlias = Record | SourceCursor


def paginate(steps: Iterable[Step], request: SyncRequest) -> Generator[Page, None, None]:
    """Pages within the request's bounds. There are none if there is no record and the cursor stays."""
    cursor = committed = request.cursor
    records: list[Record] = []
    page_bytes = 0
    for step in steps:
        if isinstance(step, SourceCursor):
            cursor = step
            continue
        size = len(step.content or b"") if isinstance(step, SourceChange) else 0
        if records and (len(records) >= request.max_records or page_bytes + size > request.max_bytes):
            yield Page(tuple(records), cursor)
            records, page_bytes, committed = [], 0, cursor
        records.append(step)
        page_bytes += size
    if records or cursor != committed:
        yield Page(tuple(records), cursor)
