"""Finds providers and derived tables by name, and checks those that installed packages bring."""

import pkgutil
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.contracts.secrets import Secrets
from rara_assets.contracts.settings import ProviderSettings
from rara_assets.contracts.tables import DerivedTable, Table, names
from rara_assets.providers.spec import ProviderSpec

if TYPE_CHECKING:
    from rara_assets.providers.port import Provider

ENTRY_POINT_GROUP = "rara_assets.providers"
TABLES_GROUP = "rara_assets.tables"  # an entry point's name is SOURCE.TABLE
# PostgreSQL cuts names at 63 bytes, and a history table's is 8 longer than its table's.
NAME = r"[a-z][a-z0-9_]{0,54}"
_ADDED_COLUMNS = ("created_at", "updated_at", "part")
_BUILT_IN = ("finra", "alpaca", "sec", "fred")

T = TypeVar("T")


def provider_names() -> list[str]:
    return [*_BUILT_IN, *sorted(_plug_ins())]


def is_provider(name: str) -> bool:
    return name in _BUILT_IN or name in _plug_ins()


def is_plug_in(name: str) -> bool:
    return name not in _BUILT_IN and name in _plug_ins()


@cache
def provider_spec(name: str) -> ProviderSpec:
    """Return a source's spec, with the tables that installed packages derive from its raw objects."""
    if not is_provider(name):
        raise UsageError(f"There is no source {name!r}. {suggest(name, provider_names())}")
    spec = _load_spec(name, _plug_ins()[name]) if is_plug_in(name) else _built_in_spec(name)
    for point in _table_points():
        if point.name.partition(".")[0] == name:
            spec = replace(spec, tables=(*spec.tables, _load_table(point, spec)))
    return spec


def plug_in_tables(source: str) -> list[Table]:
    """Return the source's tables that no migration makes."""
    tables = provider_spec(source).tables
    return [table for table in tables if is_plug_in(source) or isinstance(table, DerivedTable)]


def build_provider(
    spec: ProviderSpec, settings: ProviderSettings, home: Path, secrets: Secrets
) -> "Provider[Any]":
    """Import a provider's code and make an instance of it."""
    provider: Provider[Any] = pkgutil.resolve_name(spec.implementation)(spec, settings, home, secrets)
    return provider


def usable_specs() -> list[ProviderSpec]:
    """List the specs that load. A broken plug-in stops only the commands that name it."""
    specs = []
    for name in provider_names():
        try:
            specs.append(provider_spec(name))
        except UsageError:
            continue
    return specs


def record_tables() -> dict[str, Table]:
    return {table.name: table for spec in usable_specs() for table in spec.tables}


def source_of(table: Table) -> str:
    return next(spec.name for spec in usable_specs() if table in spec.tables)


@cache
def _plug_ins() -> dict[str, EntryPoint]:
    """Find the installed providers, less those whose name already has a meaning in `rara.toml`."""
    taken = (*_BUILT_IN, "documents")
    return {each.name: each for each in entry_points(group=ENTRY_POINT_GROUP) if each.name not in taken}


@cache
def _table_points() -> list[EntryPoint]:
    return sorted(entry_points(group=TABLES_GROUP), key=lambda point: point.name)


def _built_in_spec(name: str) -> ProviderSpec:
    spec: ProviderSpec = pkgutil.resolve_name(f"rara_assets.providers.{name}.spec:SPEC")
    return spec


def _built_in_tables() -> list[Table]:
    return [table for name in _BUILT_IN for table in _built_in_spec(name).tables]


def _load(point: EntryPoint, kind: type[T], noun: str) -> tuple[T, str]:
    """Return what an entry point names, and how messages should refer to it."""
    who = f"The {noun} {point.name!r}" + (f" of the package {point.dist.name}" if point.dist else "")
    try:
        loaded = point.load()
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise UsageError(f"{who} does not load ({cause}). Upgrade or uninstall its package.") from error
    if not isinstance(loaded, kind):
        raise UsageError(
            f"{who} names {point.value}, which is not a {kind.__name__}. Correct its entry point."
        )
    return loaded, who


def _load_spec(name: str, point: EntryPoint) -> ProviderSpec:
    spec, who = _load(point, ProviderSpec, "provider")
    if spec.name != name or not re.fullmatch(NAME, name):
        raise UsageError(f"{who} has a spec named {spec.name!r}. Give both one name, of a-z, 0-9 and _.")
    if faults := list(spec_faults(spec, _built_in_tables())):
        raise UsageError(f"{who} is described wrongly: {'; '.join(faults)}. Correct its spec.")
    return spec


def _load_table(point: EntryPoint, spec: ProviderSpec) -> Table:
    table, who = _load(point, DerivedTable, "table")
    if faults := list(_table_faults(table, [*_built_in_tables(), *spec.tables])):
        raise UsageError(f"{who} is described wrongly: it {'; '.join(faults)}. Correct its description.")
    return table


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
    if isinstance(table, DerivedTable) and (not table.object_types or table.parser_version < 1):
        yield "needs object_types, and a parser_version of 1 or more"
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
