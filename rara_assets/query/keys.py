"""The kinds of key, beside raw paths, that `rara lineage` and `rara cat` take.

Each is a pattern and a function of (home, connection, key), which is imported only if the pattern matches.
"""

import pkgutil
import re
from collections.abc import Mapping
from typing import Any

from rara_assets.catalog.database import Connection
from rara_assets.home import Home

_ACCESSION = r"(?:sec:)?[0-9]{10}-?[0-9]{2}-?[0-9]{6}"
_ARTIFACT = r"sec_artifact:[0-9-]{20}(?::[\w.-]*)*"
_CHUNK = r"chunk:[\w-]+:[0-9a-f]+:[0-9a-f]+"
_TEXT = r"artifact:[\w-]+:[0-9a-f]+"
_DOCUMENT = r"document:[\w-]+:[^\0\ud800-\udfff]+"
_MEMBER = r"data/raw/[\w./-]+\.pack#[0-9]{1,9}"

# A tracer gives {"steps": [{"step": heading, field: value, ...}], "raw": [trace_raw(...), ...]}.
TRACERS: dict[str, str] = {
    _ACCESSION: "sec_filings:trace_filing",
    _ARTIFACT: "sec_filings:trace_artifact",
    _CHUNK: "document_lineage:trace_chunk",
    _TEXT: "document_lineage:trace_artifact",
    _DOCUMENT: "document_lineage:trace_document",
    _MEMBER: "document_lineage:trace_member",
}
# A reader gives the pieces of the bytes, having checked them.
READERS: dict[str, str] = {
    _ACCESSION: "sec_filings:read_filing",
    _ARTIFACT: "sec_filings:read_artifact",
    _CHUNK: "document_lineage:read_chunk",
    _TEXT: "document_lineage:read_artifact",
    _DOCUMENT: "document_lineage:read_document",
    _MEMBER: "document_lineage:read_member",
}


def resolve(kinds: Mapping[str, str], home: Home, connection: Connection, key: str) -> Any:
    """None if the key is of none of these kinds."""
    for pattern, function in kinds.items():
        if re.fullmatch(pattern, key):
            return pkgutil.resolve_name(f"rara_assets.query.{function}")(home, connection, key)
    return None
