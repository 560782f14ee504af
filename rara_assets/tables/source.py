"""A market data provider as a `Source`. Polars and httpx are imported only by the methods that need them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import date, timedelta
from enum import StrEnum
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from rara_assets.contracts import clock, paths
from rara_assets.contracts.errors import ContractError, RaraError, TerminalError, UsageError
from rara_assets.contracts.states import Mode, RawState, RunStatus, Stage
from rara_assets.contracts.tables import Column, Table
from rara_assets.database import indexes
from rara_assets.database.connections import Connection, Row
from rara_assets.providers.registry import build_provider, provider_spec
from rara_assets.providers.spec import ProviderSpec
from rara_assets.raw import raw_files, raw_objects
from rara_assets.raw.checkpoints import Coverage
from rara_assets.runs import job_runs
from rara_assets.runs.compacting import Compaction
from rara_assets.runs.run import Reporter, Result, Run
from rara_assets.runs.source import (
    Acceptor,
    Asset,
    Check,
    Checked,
    Due,
    Fault,
    Launch,
    Metadata,
    Output,
    Schedule,
    Source,
    SyncFlags,
    TableState,
    Work,
    choose_table_message,
    disabled_message,
)
from rara_assets.storage.disk import Scratch
from rara_assets.tables import calendar, catalog, integrity

if TYPE_CHECKING:
    from rara_assets.providers.port import Provider, Request
    from rara_assets.tables.imports import ImportRequest
    from rara_assets.tables.manifests import Manifest
    from rara_assets.tables.planning import CatalogHoldings

_TIME_TO_RELOAD = timedelta(minutes=3)  # a partition has to exist before a schedule asks for it
_GOES_ON_AFTER = (RunStatus.COMPLETED, RunStatus.QUARANTINED)  # a run that has postponed work
_DESCRIPTIONS = {
    Stage.RAW: "{title} exactly as it was received, with a sidecar for each object.",
    Stage.STAGING: "{title} parsed into JSON Lines records, each with its lineage.",
    Stage.STRUCTURED: "{title} merged into its tables, with the history of every correction.",
}


class TableSource(Source):
    stages = tuple(Stage)
    run_config: ClassVar[Mapping[str, Any]] = {
        "poll": False,  # catching up, rather than a backfill
        "refetch": False,
        "allow_deletes": False,  # believe a reply that removes most of what is held
        # These only show what a command imported. In the UI, any local user could name its owner's files.
        "import_paths": [],
        "import_replace": False,
        "import_options": {},
    }
    zone = clock.NEW_YORK
    is_private = False
    can_backfill = True
    sound_statuses = frozenset({RunStatus.COMPLETED})

    @property
    def spec(self) -> ProviderSpec:
        return provider_spec(self.name)

    @cached_property
    def provider(self) -> "Provider[Any]":
        return self.home.provider(self.name)

    def _holdings(self, connection: Connection) -> "CatalogHoldings":
        from rara_assets.tables.planning import CatalogHoldings

        return CatalogHoldings(self.home.disk, connection, self.name)

    @property
    def is_on(self) -> bool:
        return self.name in self.home.settings.providers

    @property
    def is_unattended(self) -> bool:
        return self.is_on and self.home.settings.providers[self.name].unattended

    @property
    def poll_seconds(self) -> int:
        return self.provider.poll_seconds

    def require_set_up(self) -> None:
        self.provider.endpoint()

    def is_disabled(self, connection: Connection) -> bool:
        return self._flag_file("disabled").exists()

    def set_enabled(self, enabled: bool) -> str:
        if enabled:
            self._flag_file("disabled").unlink(missing_ok=True)
        else:
            self._set_flag("disabled")
        return "enabled" if enabled else "disabled"

    def state(self, connection: Connection) -> Row:
        state = "disabled" if self.is_disabled(connection) else "enabled"
        blank = dict.fromkeys(("connector", "version", "documents", "unpublished_pages", "error"))
        return {"source": self.name, "on": self.is_on, "state": state, "disable_requested": False, **blank}

    def staleness(self, connection: Connection) -> str | None:
        from rara_assets.tables.planning import overdue_day

        if not self.trading_days_only:
            return super().staleness(connection)
        day = overdue_day(self._holdings(connection), self.provider)
        return f"It lacks the latest trading day, {day}." if day else None

    @property
    def job_description(self) -> str:
        return f"Fetches {self.spec.title} for a range of dates, and loads it."

    def assets(self) -> list[Asset]:
        tables = self.spec.tables
        columns = [
            replace(column, name=self.column_name(table, column))
            for table in tables
            for column in table.columns
        ]
        stores = {store for table in tables for store in table.stores}
        kinds = {Stage.RAW: {"file"}, Stage.STAGING: {"json"}, Stage.STRUCTURED: stores}
        places = {
            Stage.RAW: {"folder": paths.raw_folder(self.name)},
            Stage.STRUCTURED: {table.name: f"{table.description} {_place(table)}" for table in tables},
        }
        return [
            Asset(
                stage=stage,
                description=description.format(title=self.spec.title),
                io_manager_key=f"rara_{stage}_io_manager",
                columns=() if stage is Stage.RAW else columns,
                kinds=frozenset(kinds[stage]),
                code_version=str(self.spec.parser_version),
                metadata=places.get(stage, {}),
            )
            for stage, description in _DESCRIPTIONS.items()
        ]

    @property
    def tables(self) -> Sequence[Table]:
        return self.spec.tables

    def column_name(self, table: Table, column: Column) -> str:
        """Name a column `table.column`, unless its table is the main one or the only one."""
        is_plain = len(self.tables) == 1 or table.name == self.spec.main_table
        return column.name if is_plain else f"{table.name}.{column.name}"

    @property
    def trading_days_only(self) -> bool:
        return self.spec.trading_days_only

    def days(self, connection: Connection, first: date, last: date) -> list[date]:
        from rara_assets.tables.planning import logical_dates

        return logical_dates(connection, self.spec, first, last)

    def latest_day(self, connection: Connection) -> date:
        return self.days(connection, self.today() - calendar.LONGEST_CLOSURE, self.today())[-1]

    def published_day(self, connection: Connection) -> date:
        if not self.trading_days_only:
            return self.today()
        publication, soon = self.spec.publication, clock.now() + _TIME_TO_RELOAD
        # A command may ask for a day early, and its run can only be re-executed if the partition exists.
        asked = job_runs.last_date(connection, self.name)
        days = self.days(connection, self.today() - calendar.LONGEST_CLOSURE, self.today())
        return max(day for day in days if day == asked or publication.instant(day) - publication.lead <= soon)

    def first_day(self, connection: Connection) -> date | None:
        starts = [raw_objects.first_logical_date(connection, self.name)]
        if self.is_on:  # a backfill's dates count before it has data
            starts += [
                self.provider.start(self._holdings(connection)),
                job_runs.first_date(connection, self.name),
            ]
        return min(filter(None, starts), default=None)

    def sync(self, launch: Launch, flags: SyncFlags) -> list[Result]:
        from rara_assets.tables import fetching, planning

        with self.home.database.connect() as connection:
            if self.is_disabled(connection):
                return [Result(self.name, message=disabled_message(self.name))]
            job_runs.reap(connection)
            disk, provider, holdings = self.home.disk, self.provider, self._holdings(connection)
            whole = planning.whole_request(
                holdings,
                provider,
                flags.first,
                flags.last,
                refetch=flags.refetch,
                allow_deletes=flags.allow_deletes,
            )
            work = [*map(_work, planning.split_into_runs(holdings, provider, whole))]
            is_routine = flags == SyncFlags() and not any(provider.gaps(holdings, whole))
            if work and is_routine and not fetching.has_news(disk, connection, provider):
                work = []
                self.note_in_sync()
            if not work and planning.has_unfinished_work(disk, connection, self.spec):
                work = [Work()]
            if not work:
                is_closed = not self.days(connection, whole.first, whole.last)
                return [Result(self.name, message="The market was closed." if is_closed else "Up to date.")]
        results = [launch(replace(each, private={"is_command": True})) for each in work]
        goes_on = any(each.counts.get("postponed") and each.status in _GOES_ON_AFTER for each in results)
        return results + self.sync(launch, flags) if goes_on else results

    def import_files(self, launch: Launch, request: "ImportRequest") -> Result:
        from rara_assets.tables import import_process, imports, local_files, planning

        self.provider.check_import_options(request.options)
        local_files.check_paths(request.paths)
        with self.home.database.connect() as connection:
            job_runs.reap(connection)
            is_behind = planning.has_unfinished_work(self.home.disk, connection, self.spec)
            if not is_behind and imports.holds_all(self.home.disk, connection, self.provider, request):
                return Result(self.name, message="Every file is already loaded.")
        config = {
            "import_paths": [str(path.absolute()) for path in request.paths],
            "import_replace": request.replace,
            "import_options": dict(request.options),
        }
        with import_process.begun(self.home, self.name, request) as under_way:
            return launch(Work(None, config, {"import": under_way}))

    def retry(self, launch: Launch, entry: Row, options: Mapping[str, str]) -> list[Result]:
        """Parse the object again. If it was fetched and is still bad, ask the provider again."""
        from rara_assets.tables.imports import ImportRequest

        with self.home.database.connect() as connection:
            if raw := raw_objects.by_path(connection, entry["origin"]):
                raw_objects.reopen(connection, [raw.sidecar.raw_path])
        if raw:
            day, can_fetch = raw.sidecar.logical_date, self.is_on and raw.sidecar.mode is not Mode.IMPORT
            return [launch(Work((day, day) if can_fetch else None))]
        if "options" not in (details := entry["details"]):
            raise TerminalError(
                f"Restore {entry['origin']} from a backup, or fetch it again with `rara sync`."
            )
        request = ImportRequest(
            [self.home.root / entry["path"]], details["replace"], {**details["options"], **options}
        )
        return [self.import_files(launch, request)]

    def due(self, connection: Connection, start: date, position: int, *, is_retry: bool) -> Due:
        from rara_assets.tables import planning

        try:
            self.require_set_up()
        except RaraError as error:
            return Due(reason=f"It cannot be asked. {error}", position=position)
        disk, holdings = self.home.disk, self._holdings(connection)
        is_due: bool | None = is_retry or planning.has_gaps(holdings, self.provider)
        if not is_due:
            hasty = self.home.hasty_provider(self.name, planning.REPLY_SECONDS)
            is_due, position = planning.ask_for_news(disk, connection, hasty, position)
            if is_due is False:
                self.note_in_sync()
        due = partial(Due, position=position)
        if is_due and (requests := planning.catch_up(connection, holdings, self.provider)):
            if requests[-1].first < start:
                return due(reason="Its start has moved. The new partitions are loaded within a minute.")
            return due([*map(_work, requests)])
        if planning.has_unfinished_work(disk, connection, self.spec):
            return due([Work(None, {"poll": True})])
        return (
            due(reason=f"Nothing new so far; the next tick goes on from {position}.") if position else Due()
        )

    def lacks(self, connection: Connection, first: date, last: date) -> bool:
        from rara_assets.providers.port import Request

        return any(self.provider.gaps(self._holdings(connection), Request(Mode.POLL, first, last)))

    def schedule(self) -> Schedule:
        publication = self.spec.publication
        description = f"Fetches the day's {self.spec.title}, any missed days, and corrections."
        cron = self.provider.settings.schedule or publication.cron
        return Schedule(description, cron, publication.cron, publication.zone)

    def scheduled_work(self, connection: Connection) -> list[Work]:
        from rara_assets.tables.planning import scheduled

        return [*map(_work, scheduled(connection, self._holdings(connection), self.provider))]

    def private_again(self, config: Mapping[str, Any]) -> Mapping[str, Any]:
        from rara_assets.tables.imports import ImportRequest

        files = [*map(Path, config["import_paths"])]
        request = ImportRequest(files, config["import_replace"], config["import_options"])
        return {"import": request} if files else {}

    def new_run(self, work: Work, dagster_run_id: str, reporter: Reporter) -> Run:
        is_import = "import" in work.private
        if work.config["import_paths"] and not is_import:
            raise UsageError(f"A run from Dagster imports no files. Use `rara import {self.name} PATH`.")
        mode = Mode.IMPORT if is_import else Mode.POLL if work.config["poll"] else Mode.BACKFILL
        job_name = f"{self.spec.job_stem}_{mode}"
        return Run(
            self.home,
            self.name,
            job_name,
            mode,
            dates=work.dates,
            dagster_run_id=dagster_run_id,
            reporter=reporter,
        )

    def run(self, run: Run, work: Work, stages: Sequence[Stage], accept: Acceptor) -> list[Output]:
        """Do the work. A command or a poll also finishes what earlier runs left; a selection does not."""
        from rara_assets.providers.port import Request
        from rara_assets.tables import selection
        from rara_assets.tables.pipeline import ingest

        def days_between(first: date, last: date) -> list[date]:
            with self.home.database.connect() as connection:
                return self.days(connection, first, last)

        days, only, request, today = [], None, work.private.get("import"), self.today()
        if work.dates:
            days = days_between(*work.dates)
            last = min(days[-1], today)
            request = Request(run.mode, days[0], last, work.config["refetch"], work.config["allow_deletes"])
            if days[-1] > today:
                run.warn(f"{days[-1]} is still ahead, so there is nothing to load for it yet.")
            days = [day for day in days if day <= today]
            if stages[0] is not Stage.RAW:
                _fail_refused(run, self.manifest(Stage.RAW, days), accept, thorough=True)
            if len(stages) < len(Stage) or not (run.mode is Mode.POLL or "is_command" in work.private):
                only = _sound(run, days)
        outcome = ingest(
            run,
            self.provider,
            request,
            stages,
            accept=lambda batch: accept(replace(batch, is_pending=True)),
            only=only,
        )
        self._fail_unfetched(run, sorted(outcome.dates_without_raw))

        if others := outcome.dates_taken_in - set(days):  # an import's, or the old filings that a poll found
            days = sorted({*days, *others.intersection(days_between(min(others), min(max(others), today)))})
        days = Coverage(tuple(outcome.open_dates)).missing(_sound(run, days))
        with self.home.database.connect() as connection:
            portions = selection.in_portions(connection, self.spec, days)
        described: dict[StrEnum, dict[date, Metadata]] = {}
        for portion in portions:  # only the last one's manifests stay in memory
            outputs = self._checked_outputs(run, portion, stages, accept)
            for each in outputs:
                described.setdefault(each.manifest.stage, {}).update(each.days)
        if Stage.STRUCTURED in stages:
            run.advance(RunStatus.VALIDATED)
        grazed = {day: Metadata() for day in _sound(run, sorted(outcome.dates_grazed))}
        return [Output(each.manifest, grazed | described[each.manifest.stage]) for each in outputs]

    def _checked_outputs(
        self, run: Run, days: list[date], stages: Sequence[Stage], accept: Acceptor
    ) -> list[Output]:
        found = [self.manifest(stage, days) for stage in stages]
        for manifest in found:
            _fail_refused(run, manifest, accept)
        days = _sound(run, days)
        outputs = [manifest.output(days) for manifest in found]
        if Stage.STRUCTURED in stages and Stage.STAGING not in stages:
            staged = self.manifest(Stage.STAGING, days)  # the rows went through it, so tell of what it wrote
            written = Coverage(tuple(each.span for each in staged.entries if each.run_id == run.run_id))
            outputs.insert(-1, staged.output([day for day in days if day in written]))
        return outputs

    def _unfetched(self, days: Sequence[date]) -> list[date]:
        """Return those of these days, which have no raw object, that are not known to be empty."""
        from rara_assets.providers.port import Request

        if not days or not self.is_on:
            return list(days)
        with self.home.database.connect() as connection:
            if not raw_objects.last_sequence(connection, self.name):
                return list(days)
            request = Request(Mode.BACKFILL, days[0], days[-1])
            return sorted(set(self.provider.gaps(self._holdings(connection), request)).intersection(days))

    def _fail_unfetched(self, run: Run, without_raw: Sequence[date]) -> None:
        days = self._unfetched(without_raw)
        for day in days:
            run.fail(TerminalError(self._nothing_message(Stage.RAW, days)), (day, day))

    def _nothing_message(self, stage: Stage, days: Sequence[date]) -> str:
        named = f"{days[0]}" if len(days) == 1 else f"{len(days):,} days from {days[0]} to {days[-1]}"
        return (
            f"{self.name}/{stage} has nothing for {named}. Materialize {self.name}/{stage} first, or run "
            f"`rara sync {self.name} --from {days[0]} --to {days[-1]}`."
        )

    def input_manifest(self, stage: Stage, days: Sequence[date], table: str | None) -> "Manifest":
        """List the files of one table or of all. Staging that is gone is first made again from raw."""
        from rara_assets.providers.port import Request
        from rara_assets.tables import staged_files
        from rara_assets.tables.pipeline import ingest

        table = table or self.spec.main_table
        disk = self.home.disk
        manifest, name = self.manifest(stage, days), table and self._table(table).name
        entries = tuple(each for each in manifest.entries if not name or each.table_name in (None, name))
        gone = [
            each
            for each in entries
            if stage is Stage.STAGING and not staged_files.exists(disk, str(each.path))
        ]
        if not gone:
            return replace(manifest, entries=entries)
        only = sorted({each.logical_date for each in gone})
        with Run(self.home, self.name, f"{self.spec.job_stem}_{Mode.BACKFILL}", Mode.BACKFILL) as run:
            ingest(run, self.provider, Request(run.mode, only[0], only[-1]), [stage], only=only)
        if lost := [each.path for each in gone if not staged_files.exists(disk, str(each.path))]:
            raise ContractError(f"{lost[0]} is gone, and cannot be made again. {run.cause or ''}")
        return self.input_manifest(stage, days, table)

    def expand(self, manifest: "Manifest", scratch: Scratch, connection: Connection) -> None:
        from rara_assets.tables import staged_files

        files = [each.path for each in manifest.entries if each.path and not self.home.disk.exists(each.path)]
        if manifest.stage is Stage.STAGING:
            staged_files.expand(scratch, connection, self.name, files)
        for path in files if manifest.stage is Stage.RAW else ():
            raw_files.open(self.home.disk, path).expand(scratch)

    def refresh_copies(self) -> int:
        from rara_assets.tables import copies

        return copies.refresh(self.home, [self.name])

    def compress_derived(self, work: Compaction) -> None:
        from rara_assets.tables import staged_files

        staged_files.compress_old(work, self.name)
        tables = [table.name for table in self.spec.tables if table.in_postgres]
        work.done.index_bytes_saved += indexes.pack(work.connection, tables)

    def rows(
        self, manifest: "Manifest", days: Sequence[date] | None, table: str | None, *, arrow: bool
    ) -> Any:
        from rara_assets.tables import selection

        if manifest.stage is Stage.RAW:
            raise UsageError(f"{self.name}/raw has files and no rows. Take {self.name}/staging instead.")
        chosen = self._table(table)
        if days is not None and (manifest.stage is Stage.STAGING or not days):  # no days have no files
            files = [str(each.path) for each in manifest.entries if each.bytes]
            found = selection.staged_rows(self.home, chosen, files, days)
        else:
            found = selection.table_rows(self.home, self.spec, chosen, days)
        if days and found.is_empty() and not self.manifest(manifest.stage, days).entries:
            with self.home.database.connect() as connection:
                held = selection.covering(connection, self.spec, days)
            is_loaded = any(each.state == RawState.LOADED for each in held)
            if not is_loaded and (held or len(self._unfetched(days)) == len(days)):
                raise TerminalError(self._nothing_message(manifest.stage, days))
        return found.to_arrow() if arrow else found.to_arrow().to_pandas(date_as_object=False)

    def _table(self, name: str | None) -> Table:
        tables = {table.name: table for table in self.spec.tables}
        name = name or self.spec.main_table
        if name is None and len(tables) == 1:
            return self.spec.tables[0]
        if name not in tables:
            raise UsageError(choose_table_message(self.name, tables))
        return tables[name]

    def manifest(self, stage: Stage, days: Sequence[date]) -> "Manifest":
        from rara_assets.tables.manifests import read_manifest

        with self.home.database.connect() as connection:
            return read_manifest(connection, self.name, stage, days)

    def check_manifest(self, manifest: "Manifest", *, thorough: bool) -> None:
        from rara_assets.tables.manifests import check_manifest

        with nullcontext() if manifest.is_pending else self.home.database.connect() as connection:
            check_manifest(self.home.disk, connection, manifest, thorough=thorough)

    def changed_tables(self, known: Mapping[str, str | None]) -> list[TableState]:
        from rara_assets.tables.previews import changed_tables

        return changed_tables(self.home, self.spec, known)

    def empty_days(self, connection: Connection, days: Sequence[date]) -> list[Output]:
        """Describe the days that its polls have covered, and that have no raw object of their own.

        Such a day may have rows from another day's object, as from a half-monthly file.
        """
        from rara_assets.providers.port import Request

        # A run names each trading day that it covers.
        polled = None if self.trading_days_only else job_runs.last_polled_date(connection, self.name)
        if polled is None or catalog.unparsed_objects(connection, self.spec):
            return []
        holdings = self._holdings(connection)
        start = self.provider.start(holdings)
        covered = raw_objects.days_without_objects(
            connection, self.name, [day for day in days if start <= day <= polled]
        )
        if not covered:
            return []
        gaps = self.provider.gaps(holdings, Request(Mode.BACKFILL, start, polled))
        empty = sorted(set(covered).difference(gaps))
        return [self.manifest(stage, empty).output(empty) for stage in Stage]

    def status(self, connection: Connection) -> Row:
        from rara_assets.tables.status import status

        return status(self.home, connection, self.name)

    def check_access(self) -> str:
        from rara_assets.tables.fetching import check_access

        return check_access(self.home, self.name)

    def set_up_checks(self) -> dict[str, Callable[[], str]]:
        def check() -> str:
            home = self.home  # `self.provider` may need the database, which has a check of its own
            build_provider(self.spec, home.settings.providers[self.name], home.root, home.secrets).endpoint()
            return "It has the keys and settings that it needs."

        return {"set-up": check}

    def faults(self, checked: Checked) -> list[Iterator[Fault]]:
        from rara_assets.tables import copies

        return [
            *integrity.faults(self.home, self.name, checked),
            copies.faults(self.home, self.name, checked),
        ]

    def row_faults(self) -> Iterator[Fault]:
        from rara_assets.tables import copies
        from rara_assets.tables.row_checks import row_faults

        yield from row_faults(self.home, self.name)
        yield from copies.row_faults(self.home, self.name)

    def rebuild(self, run: Run, first: date, last: date) -> None:
        from rara_assets.tables.rebuild import rebuild

        rebuild(run, first, last)

    def quick_checks(self) -> list[Check]:
        from rara_assets.tables.status import describe_missing, find_gaps

        def missing(connection: Connection) -> list[str]:
            return describe_missing(find_gaps(self.home, connection, self.provider, count_rows=False))

        def days_missing(connection: Connection) -> Metadata:
            gaps = find_gaps(self.home, connection, self.provider, count_rows=False)
            return {
                "since": str(self.provider.start(self._holdings(connection))),
                "days missing": len(gaps.missing),
                "days not yet published": len(gaps.not_yet_published),
            }

        figures = partial(integrity.spot_figures, self.name)
        stored = [
            Check(
                "lineage",
                "The latest rows lead to stored raw objects.",
                partial(integrity.spot_check_lineage, self.home, self.name),
                figures,
            ),
            Check(
                "reconciliation",
                "The latest partitions have the rows that were written to each store, and nothing is in "
                "quarantine.",
                partial(integrity.spot_check_counts, self.home, self.name),
                figures,
            ),
        ]
        gaps = Check(
            "gaps", "No symbol lacks a published trading day since the start.", missing, days_missing, True
        )
        return [*stored, self._freshness_check(), gaps] if self.is_on else stored


def _sound(run: Run, days: list[date]) -> list[date]:
    return [day for day in days if not any(problem.touches(day) for problem in run.problems)]


def _fail_refused(run: Run, manifest: "Manifest", accept: Acceptor, *, thorough: bool = False) -> None:
    """Offer a manifest. If it is refused, fail only the days of the entries that are."""
    try:
        accept(manifest, thorough=thorough)
    except ContractError:
        if not manifest.entries:
            raise
        for entry in manifest.entries:
            try:
                accept(replace(manifest, entries=(entry,)), thorough=thorough)
            except ContractError as error:
                run.fail(error, entry.span)


def _work(request: "Request") -> Work:
    config = {
        "poll": request.mode is Mode.POLL,
        "refetch": request.refetch,
        "allow_deletes": request.allow_deletes,
    }
    return Work((request.first, request.last), config)


def _place(table: Table) -> str:
    stores = ["PostgreSQL"] if table.in_postgres else []
    stores += [paths.parquet_folder(table.parquet_dataset)] if table.parquet_dataset else []
    return f"In {' and '.join(stores)}, by {', '.join(table.key)}."
