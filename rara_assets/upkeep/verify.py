"""Checks everything that a home holds. It changes nothing, and is safe while syncs run."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from rara_assets.contracts import paths
from rara_assets.home import Home
from rara_assets.providers.registry import is_provider, provider_spec
from rara_assets.raw.checks import quarantine_faults, raw_faults, staging_faults, state_faults
from rara_assets.runs.run import Reporter
from rara_assets.runs.source import RESTORE, RESTORE_ELSEWHERE, Fault, FaultKind, rebuild_command
from rara_assets.tables.checks import TableCheck
from rara_assets.upkeep.sources import held_sources, require_home

_CHECKS_AT_ONCE = 4  # some wait on PostgreSQL while the others hash
MOST_FAULTS_LISTED = 10_000


@dataclass
class Verdict:
    sources: list[str]
    files: int = 0
    bytes: int = 0
    fault_count: int = 0
    faults: list[Fault] = field(default_factory=list)  # at most MOST_FAULTS_LISTED


def verify(
    home: Home, sources: Sequence[str] = (), reporter: Reporter | None = None, *, every_row: bool = False
) -> Verdict:
    """`every_row` also makes each table's rows again from raw, and compares every value."""
    require_home(home)
    with home.database.connect() as connection:
        verdict = Verdict(held_sources(home, connection, sources))
    advance, counting = (reporter or Reporter()).progress("verify: files", None), threading.Lock()

    def checked(size: int) -> None:
        with counting:
            verdict.files += 1
            verdict.bytes += size
        if not verdict.files % 100:
            advance(100)

    def collect(check: Callable[[], Iterable[Fault]]) -> None:
        for fault in check():
            with counting:
                verdict.fault_count += 1
                verdict.faults += [fault] if verdict.fault_count <= MOST_FAULTS_LISTED else []

    checks: list[Callable[[], Iterable[Fault]]] = []
    for source in verdict.sources:
        if is_provider(source):
            tables = provider_spec(source).tables
            checks += [partial(TableCheck(home, source, table).faults, checked) for table in tables]
        else:
            checks.append(partial(_dataset_faults, home, source))
        of_files = (raw_faults, state_faults, staging_faults, quarantine_faults)
        checks += [partial(check, home, source, checked) for check in of_files]
    with ThreadPoolExecutor(_CHECKS_AT_ONCE) as pool:
        list(pool.map(collect, checks))
    if every_row:
        from rara_assets.tables.row_checks import row_faults

        reported = {fault.subject for fault in verdict.faults}
        for source in verdict.sources:
            collect(partial(row_faults, home, source, reported))
    # Raw comes first, since the rest is made from it.
    verdict.faults.sort(key=lambda fault: (list(FaultKind).index(fault.kind), fault.source, fault.subject))
    return verdict


def _dataset_faults(home: Home, source: str) -> Iterator[Fault]:
    from rara_assets.datasets.checks import faults

    for fault in faults(home, source):
        if fault.subject.endswith(paths.SIDECAR_SUFFIX):
            continue  # `raw_faults` reports it
        if fault.subject.startswith(f"{paths.raw_folder(source)}/"):
            kind, mend = FaultKind.RAW, RESTORE
        else:
            is_file = fault.subject.startswith("data/")
            kind, mend = FaultKind.DATASET, rebuild_command(source) if is_file else RESTORE_ELSEWHERE
        yield Fault(kind, source, fault.subject, fault.problem, mend)
