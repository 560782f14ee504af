"""The asset checks of each source's last asset: lineage, reconciliation, freshness and gaps."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import dagster as dg

from rara_assets.contracts.errors import RaraError
from rara_assets.contracts.secrets import storable
from rara_assets.database.connections import Connection
from rara_assets.home import Home
from rara_assets.orchestration.names import CHECKS_SUFFIX, chain_keys, stem
from rara_assets.orchestration.resources import RESOURCE_KEY
from rara_assets.providers.registry import provider_names
from rara_assets.query import spot_checks
from rara_assets.query.status import staleness
from rara_assets.tables.gaps import describe_missing, find_gaps

_FAULTS_SHOWN = 10


@dataclass(frozen=True)
class _Check:
    name: str
    description: str
    faults: Callable[[Home, Connection, str], Iterable[str]]
    severity: dg.AssetCheckSeverity = dg.AssetCheckSeverity.ERROR


def _stale(home: Home, connection: Connection, source: str) -> list[str]:
    return [reason] if (reason := staleness(home, connection, source)) else []


def _missing(home: Home, connection: Connection, source: str) -> list[str]:
    return describe_missing(find_gaps(home, connection, home.provider(source), count_rows=False))


_lineage, _reconciliation = partial(_Check, "lineage"), partial(_Check, "reconciliation")
_FRESHNESS = _Check(
    "freshness", "It holds what the source last published.", _stale, dg.AssetCheckSeverity.WARN
)
_GAPS = _Check(
    "gaps", "No symbol lacks a published trading day since the start.", _missing, dg.AssetCheckSeverity.WARN
)
_OF_PROVIDERS = (
    _lineage("The latest rows lead to stored raw objects.", spot_checks.provider_lineage),
    _reconciliation(
        "The latest partitions have the rows that were written to each store, and nothing is in quarantine.",
        spot_checks.provider_reconciliation,
    ),
)
_OF_DOCUMENTS = (
    _lineage("The latest versions lead to stored packs and pages.", spot_checks.document_lineage),
    _reconciliation(
        "Every page that was fetched is published, and nothing is in quarantine.",
        spot_checks.document_reconciliation,
    ),
    _FRESHNESS,
)


def _checks_of(home: Home, source: str) -> tuple[_Check, ...]:
    if source not in provider_names():
        return _OF_DOCUMENTS
    return (*_OF_PROVIDERS, _FRESHNESS, _GAPS) if source in home.settings.providers else _OF_PROVIDERS


def evaluations(home: Home, source: str) -> Iterator[dg.AssetCheckEvaluation]:
    with home.database.connect() as connection:
        for check in _checks_of(home, source):
            try:
                faults = list(check.faults(home, connection, source))
            except RaraError as error:
                faults = [str(error)]
            more = [f"And {len(faults) - _FAULTS_SHOWN} more."] if len(faults) > _FAULTS_SHOWN else []
            shown = " ".join(map(storable, [*faults[:_FAULTS_SHOWN], *more]))
            yield dg.AssetCheckEvaluation(
                asset_key=chain_keys(source)[-1],
                check_name=check.name,
                passed=not faults,
                severity=check.severity,
                metadata={"faults": dg.MetadataValue.text(shown or "None.")},
            )


def source_checks(home: Home, source: str) -> dg.AssetChecksDefinition:
    key = chain_keys(source)[-1]

    @dg.multi_asset_check(
        name=stem(source) + CHECKS_SUFFIX,
        specs=[
            dg.AssetCheckSpec(check.name, asset=key, description=check.description)
            for check in _checks_of(home, source)
        ],
        can_subset=True,
        required_resource_keys={RESOURCE_KEY},
    )
    def checks(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        for each in evaluations(getattr(context.resources, RESOURCE_KEY).home, source):
            if each.asset_check_key in context.selected_asset_check_keys:
                yield dg.AssetCheckResult(
                    asset_key=key,
                    check_name=each.check_name,
                    passed=each.passed,
                    severity=each.severity,
                    metadata=each.metadata,
                )

    return checks
