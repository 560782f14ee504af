"""Finds a provider by name. Installed packages are searched only when the built-in ones will not do."""

import pkgutil
import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.contracts.tables import Table
from rara_assets.providers.spec import ProviderSpec
from rara_assets.providers.spec_faults import NAME, spec_faults

ENTRY_POINT_GROUP = "rara_assets.providers"

_BUILT_IN = [
    "finra",
    "alpaca",
    "sec",
    "fred",
]


def provider_names() -> list[str]:
    return [*_BUILT_IN, *sorted(_plug_ins())]


def is_provider(name: str) -> bool:
    return name in _BUILT_IN or name in _plug_ins()


def is_plug_in(name: str) -> bool:
    return name not in _BUILT_IN and name in _plug_ins()


@cache
def provider_spec(name: str) -> ProviderSpec:
    if is_plug_in(name):
        return _load(name, _plug_ins()[name])
    if name not in _BUILT_IN:
        raise UsageError(f"There is no source {name!r}. {suggest(name, provider_names())}")
    spec: ProviderSpec = pkgutil.resolve_name(f"rara_assets.providers.{name}.spec:SPEC")
    return spec


def usable_specs() -> list[ProviderSpec]:
    """A plug-in that does not load is left out: it stops only the commands that name it."""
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
    """A plug-in cannot take a name that already has a meaning in `rara.toml`."""
    taken = (*_BUILT_IN, "documents")
    return {each.name: each for each in entry_points(group=ENTRY_POINT_GROUP) if each.name not in taken}


def _load(name: str, point: EntryPoint) -> ProviderSpec:
    who = f"The provider {name!r}" + (f" of the package {point.dist.name}" if point.dist else "")
    try:
        spec = point.load()
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise UsageError(f"{who} does not load ({cause}). Upgrade or uninstall its package.") from error
    if not isinstance(spec, ProviderSpec):
        raise UsageError(f"{who} names {point.value}, which is not a ProviderSpec. Correct its entry point.")
    if spec.name != name or not re.fullmatch(NAME, name):
        raise UsageError(f"{who} has a spec named {spec.name!r}. Give both one name, of a-z, 0-9 and _.")
    built_in = [table for each in _BUILT_IN for table in provider_spec(each).tables]
    if faults := list(spec_faults(spec, built_in)):
        raise UsageError(f"{who} is described wrongly: {'; '.join(faults)}. Correct its spec.")
    return spec
