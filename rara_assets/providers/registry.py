"""Finds a provider by name."""

import pkgutil
from functools import cache

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.contracts.tables import Table
from rara_assets.providers.spec import ProviderSpec

_BUILT_IN = [
    "finra",
    "alpaca",
    "sec",
    "fred",
]


def provider_names() -> list[str]:
    return list(_BUILT_IN)


@cache
def provider_spec(name: str) -> ProviderSpec:
    if name not in _BUILT_IN:
        raise UsageError(f"There is no source {name!r}. {suggest(name, provider_names())}")
    spec: ProviderSpec = pkgutil.resolve_name(f"rara_assets.providers.{name}.spec:SPEC")
    return spec


def record_tables() -> dict[str, Table]:
    return {table.name: table for name in provider_names() for table in provider_spec(name).tables}
