"""What a plug-in's spec can get wrong, found before any table is made from it."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from rara_assets.contracts.tables import Table, names
from rara_assets.providers.spec import ProviderSpec

# PostgreSQL cuts names at 63 bytes, and a history table's is 8 longer than its table's.
NAME = r"[a-z][a-z0-9_]{0,54}"
_ADDED_COLUMNS = ("created_at", "updated_at", "part")


def spec_faults(spec: ProviderSpec, taken: Collection[Table]) -> Iterator[str]:
    if not re.fullmatch(NAME, spec.job_stem):
        yield f"job_stem {spec.job_stem!r} is not of a-z, 0-9 and _"
    if spec.parser_version < 1:
        yield "parser_version counts from 1"
    try:
        spec.settings_type()
    except (TypeError, ValueError) as error:
        yield f"every setting needs a default ({error})"
    try:
        spec.settings_example.format(start="")
    except (KeyError, IndexError, ValueError):
        yield "settings_example must double every brace but those of {start}"
    earlier = list(taken)
    for table in spec.tables:
        yield from (f"table {table.name!r} {fault}" for fault in _table_faults(table, earlier))
        earlier.append(table)


def _table_faults(table: Table, others: Collection[Table]) -> Iterator[str]:
    fields = names(table.fields)
    for name in (table.name, table.parquet_dataset or table.name, *fields):
        if not re.fullmatch(NAME, name):
            yield f"has the name {name!r}, which is not up to 55 of a-z, 0-9 and _"
    for name, count in Counter([*names(table.history_columns), *_ADDED_COLUMNS]).items():
        if count > 1:
            yield f"has the field {name!r} twice, or RARA adds that column itself"
    for role in ("key", "partition_by", "published_whole", "judged_by"):
        if unknown := [name for name in getattr(table, role) if name not in fields]:
            yield f"has {unknown[0]!r} in {role}, but no such field"
    if not table.key or not table.partition_by:
        yield "needs a key and partition_by"
    if table.in_postgres and len(table.partition_by) > 1:
        yield "is in PostgreSQL, so partition_by must be one column"
    if not table.in_postgres and not table.parquet_dataset:
        yield "is stored nowhere: it needs in_postgres or a parquet_dataset"
    if any(other.name == table.name for other in others):
        yield "has the name of another table"
    if table.parquet_dataset and any(other.parquet_dataset == table.parquet_dataset for other in others):
        yield "has the parquet_dataset of another table"
