"""The kinds of key, beside raw paths, that `rara lineage` and `rara cat` take.

Each is a pattern and a function of (home, connection, key), which is imported only if the pattern matches.
"""

import pkgutil
import re
from collections.abc import Mapping
from typing import Any

from rara_assets.catalog.database import Connection
from rara_assets.home import Home

# A tracer gives {"steps": [{"step": heading, field: value, ...}], "raw": [trace_raw(...), ...]}.
TRACERS: dict[str, str] = {}
# A reader gives the pieces of the bytes, having checked them.
READERS: dict[str, str] = {}


def resolve(kinds: Mapping[str, str], home: Home, connection: Connection, key: str) -> Any:
    """None if the key is of none of these kinds."""
    for pattern, function in kinds.items():
        if re.fullmatch(pattern, key):
            return pkgutil.resolve_name(f"rara_assets.query.{function}")(home, connection, key)
    return None
