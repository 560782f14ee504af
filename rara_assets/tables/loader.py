"""Takes raw objects through staging into the stores: bounded batches, a few at once, a commit for each."""

import json
import threading
import time
from collections import Counter, deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from typing import Any, Self

from rara_assets.contracts.errors import BadObjectError
from rara_assets.contracts.sidecar import Checkpoint, Sidecar
from rara_assets.contracts.states import Mode, RawState, Stage
from rara_assets.contracts.tables import Partition, Table
from rara_assets.database.connections import Connection, lock, staging_lock_group
from rara_assets.providers.port import OddRecord, Provider
from rara_assets.raw import checkpoints, loose_checkpoints, quarantine, raw_objects
from rara_assets.raw.drafts import Draft
from rara_assets.raw.raw_files import DamagedRawError
from rara_assets.raw.raw_objects import RawObject
from rara_assets.raw.store import RawStore, Saved
from rara_assets.runs.run import Run
from rara_assets.tables import derived, poison
from rara_assets.tables.manifests import Accept, Entry, Manifest, pending_entries, raw_entry, staging_entry
from rara_assets.tables.merge import Merge, Replays, inputs_by_partition, no_versions
from rara_assets.tables.parquet_store import PendingFiles
from rara_assets.tables.parsing import Batch, Parsed, parse, summary
from rara_assets.tables.staging import stage

_BATCHES_AT_ONCE = 3  # one waits on PostgreSQL while the others use the processor
_OBJECTS_PER_BATCH = 1000
_LONGEST_WAIT_SECONDS = 60  # behind a slow provider, a batch starts before it is full


class _HasLocks:
    """How far a batch has got, for the one behind it."""

    def __init__(self) -> None:
        self.of_staging, self.of_tables = threading.Event(), threading.Event()

    def set(self) -> None:
        self.of_staging.set()
        self.of_tables.set()


class Loader:
    def __init__(
        self, run: Run, provider: Provider[Any], stages: Collection[Stage], accept: Accept | None = None
    ) -> None:
        self._accept = accept
        self.suspects: set[int] = set()  # objects that are first parsed in a process of their own
        self._run = run
        self._provider = provider
        self._stages = stages
        self._pool = ThreadPoolExecutor(_BATCHES_AT_ONCE, "load")
        self._connections: dict[int, Connection] = {}  # by thread
        self._started: deque[Future[None]] = deque()
        self._waiting: list[int] = []
        self._waiting_bytes = 0
        self._waiting_since = 0.0
        self._previous_has_locks = _HasLocks()
        self._previous_has_locks.set()
        self._has_failed = False
        self._replays = {table: Replays(table) for table in provider.spec.tables}
        self._rejected: list[tuple[Sidecar, BadObjectError]] = []
        self._known_bad: set[int] = set()  # nobody asked for them: a new parser is only looking again
        self._with_odd_records: list[tuple[Sidecar, str]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        for connection in self._connections.values():
            connection.close()

    def add(self, objects: Iterable[tuple[int, str, int]]) -> None:
        """Queue objects by sequence, type and size, in the order of their fetching."""
        while self._started and self._started[0].done():
            self._started.popleft().result()
        for sequence, object_type, size in objects:
            if not self._waiting:
                self._waiting_since = time.monotonic()
            self._waiting.append(sequence)
            self._waiting_bytes += self._provider.load_bytes(object_type, size)
            if self._waiting_bytes >= self._provider.batch_bytes or len(self._waiting) == _OBJECTS_PER_BATCH:
                self._start_batch()
        if time.monotonic() - self._waiting_since > _LONGEST_WAIT_SECONDS:
            self._start_batch()

    def drain(self) -> None:
        self._start_batch()
        while self._started:
            self._started.popleft().result()

    def _start_batch(self) -> None:
        sequences, self._waiting, self._waiting_bytes = self._waiting, [], 0
        if not sequences or not {Stage.STAGING, Stage.STRUCTURED} & set(self._stages):
            return
        turn, has_locks = self._previous_has_locks, _HasLocks()
        self._previous_has_locks = has_locks
        advance = self._run.reporter.progress(f"{self._run.source}: load", len(sequences))

        def work() -> None:
            try:
                if not self._has_failed:
                    self._load(sequences, turn, has_locks)
                    advance(len(sequences))
            except BaseException:
                self._has_failed = True
                raise
            finally:
                has_locks.set()

        self._started.append(self._pool.submit(work))

    def _own_connection(self) -> Connection:
        """Kept for the thread's next batch, since a new server process has to fill its caches first."""
        thread = threading.get_ident()
        if thread not in self._connections:
            self._connections[thread] = self._run.home.database.connect()
            self._connections[thread].prepare_threshold = None  # a plan for an empty table must not last
        return self._connections[thread]

    def _load(self, sequences: Sequence[int], turn: _HasLocks, has_locks: _HasLocks) -> None:
        run, connection = self._run, self._own_connection()
        batch = Batch(run, self._provider, connection)
        objects = raw_objects.by_sequence(connection, run.source, sequences)
        sidecars, parsed = self._parse(objects)
        if Stage.RAW in self._stages:
            self._known_bad |= {raw.sidecar.sequence for raw in objects if raw.state is RawState.QUARANTINED}
        touched = _touched(batch, parsed, [raw for raw in objects if raw.sidecar.sequence in sidecars])

        # Any order gives the same rows, but the order of fetching spares a replay.
        sound = (each for each in sidecars.values() if each.sequence not in parsed.rejected)
        self._offer(Stage.RAW, map(raw_entry, sound))
        turn.of_staging.wait()
        with connection.transaction():
            staging_paths = [path for each in parsed.tables.values() for path in each.staging_inputs]
            lock(connection, staging_lock_group(run.source), staging_paths)
            has_locks.of_staging.set()
            # Batches often share a partition and seldom a staging file, so these are staged side by side.
            if Stage.STAGING in self._stages:
                staged = [file for each in parsed.tables.items() for file in stage(batch, *each)]
                self._offer(Stage.STAGING, map(staging_entry, staged))
            turn.of_tables.wait()
            for table in sorted(touched, key=lambda table: table.name):
                lock(connection, table.name, (partition[0] for partition in touched[table]))
            has_locks.set()
            self._write(batch, parsed, touched, sidecars)
        run.count(staging_duplicates=parsed.repeated_rows)

    def _offer(self, stage: Stage, entries: Iterable[Entry]) -> None:
        if self._accept:
            self._accept(Manifest(self._run.source, stage, tuple(entries)))

    def _parse(self, objects: Sequence[RawObject]) -> tuple[dict[int, Sidecar], Parsed]:
        """Leaves out a loaded object that was damaged since: its rows are still right, and stay."""
        sidecars = {raw.sidecar.sequence: raw.sidecar for raw in objects}
        poisonous = poison.find(self._run, [sidecars[each] for each in sorted(self.suspects & {*sidecars})])
        harmless = [each for each in sidecars.values() if each.sequence not in poisonous]
        parsed = parse(self._provider, self._run.home.disk, harmless)
        parsed.rejected |= poisonous
        for raw in objects:
            error = parsed.rejected.get(raw.sidecar.sequence)
            if isinstance(error, DamagedRawError) and raw.state is RawState.LOADED:
                self._run.fail(error, (raw.sidecar.logical_date,) * 2)
                del sidecars[raw.sidecar.sequence], parsed.rejected[raw.sidecar.sequence]
        return sidecars, parsed

    def _write(
        self,
        batch: Batch,
        parsed: Parsed,
        touched: Mapping[Table, Mapping[Partition, set[int]]],
        sidecars: Mapping[int, Sidecar],
    ) -> None:
        connection, source, version = batch.connection, self._run.source, self._provider.spec.parser_version
        for sequence, error in parsed.rejected.items():
            cause = quarantine.ENDS_ITS_RUN if isinstance(error, poison.PoisonError) else "unreadable"
            self._quarantine(batch, sidecars[sequence], str(error), cause)
        if Stage.STRUCTURED not in self._stages:
            return
        revised: Counter[str] = Counter()
        pending, partitions = PendingFiles(), []
        for table, incoming in touched.items():
            merge = Merge(batch, table, sidecars, self._replays[table])
            merge.apply(
                parsed.tables[table].versions if table in parsed.tables else no_versions(table), incoming
            )
            revised += merge.revised_rows
            pending += merge.pending
            partitions += merge.partitions
        self._offer(Stage.STRUCTURED, pending_entries(partitions, pending))
        pending.place(batch)

        read = [sidecar for sequence, sidecar in sidecars.items() if sequence not in parsed.rejected]
        doubted = {each.sequence: revised[each.raw_path] for each in read if self._doubt(batch, each)}
        loaded = [each for each in read if each.sequence not in doubted]
        revised_rows = {sidecar.sequence: revised[sidecar.raw_path] for sidecar in loaded}
        raw_objects.mark(connection, source, revised_rows, RawState.LOADED, version)
        refused = dict.fromkeys(parsed.rejected, 0) | doubted
        raw_objects.mark(connection, source, refused, RawState.QUARANTINED, version)
        self._advance_checkpoints(connection, loaded)
        entries = [self._set_aside_records(batch, sidecars[each], odd) for each, odd in parsed.odd.items()]
        quarantine.resolve(connection, source, loaded, [each.object_key for each in loaded], keep=entries)

    def _advance_checkpoints(self, connection: Connection, loaded: Sequence[Sidecar]) -> None:
        """A version that is loaded late, or again, must not take a cursor back."""
        source = self._run.source
        with_cursors = [each.sequence for each in loaded if any(move.cursor for move in each.checkpoints)]
        outdated = raw_objects.outdated(connection, source, with_cursors) if with_cursors else ()
        reached = [
            (checkpoint, Mode.BACKFILL if sidecar.sequence in outdated else sidecar.mode)
            for sidecar in loaded
            for checkpoint in sidecar.checkpoints
        ]
        checkpoints.advance(connection, source, self._run.run_id, reached)

    def _doubt(self, batch: Batch, sidecar: Sidecar) -> bool:
        """Quarantine the object if the fold did not believe its removals, so that it is asked for again."""
        for table, replays in self._replays.items():
            if doubts := replays.doubts.get(sidecar.sequence):
                lacking, held = sum(each.lacking for each in doubts), sum(each.held for each in doubts)
                scope = " ".join(map(str, min((each.scope for each in doubts), key=str)))
                scope += f" and {len(doubts) - 1:,} more" if len(doubts) > 1 else ""
                reason = (
                    f"It lacks {lacking:,} of the {held:,} rows that {table.name} holds for {scope}, so they "
                    "were kept. The next sync asks again. If they are really gone, sync with --allow-deletes."
                )
                self._quarantine(batch, sidecar, reason, quarantine.LARGE_REMOVAL)
                return True
        return False

    def _quarantine(self, batch: Batch, sidecar: Sidecar, reason: str, cause: str) -> None:
        file = self._run.home.root / sidecar.raw_path
        quarantine_id = quarantine.set_aside(
            self._run,
            batch.connection,
            file if file.exists() else [],
            origin=sidecar.raw_path,
            reason=reason,
            object_key=sidecar.object_key,
            details={"cause": cause},
        )
        message = f"Quarantined {sidecar.raw_path} as {quarantine_id}. {reason}"
        if sidecar.sequence in self._known_bad:
            self._known_bad.remove(sidecar.sequence)
        else:
            self._rejected.append((sidecar, BadObjectError(message)))

    def _set_aside_records(self, batch: Batch, sidecar: Sidecar, odd: Sequence[OddRecord]) -> str:
        """Quarantine an object's odd records as one JSON Lines file, and return its id."""
        lines = [{"table": each.table.name, "reason": each.reason, "record": each.text} for each in odd]
        quarantine_id = quarantine.set_aside(
            self._run,
            batch.connection,
            [json.dumps(line).encode() + b"\n" for line in lines],
            origin=sidecar.raw_path,
            reason=summary(odd),
            object_key=sidecar.object_key,
            details={"cause": quarantine.ODD_RECORDS, "records": len(odd)},
        )
        self._run.count(records_set_aside=len(odd))
        amount = "1 record" if len(odd) == 1 else f"{len(odd):,} records"
        message = f"Set aside {amount} of {sidecar.raw_path} as {quarantine_id}; the rest loaded."
        self._with_odd_records.append((sidecar, f"{message} {summary(odd)}"))
        return quarantine_id

    def report_quarantined(self) -> None:
        """Report what no later version has made good. A bad object fails the run. Call after `drain`."""
        keys = [sidecar.object_key for sidecar, _ in (*self._rejected, *self._with_odd_records)]
        if not keys:
            return
        with self._run.home.database.connect() as connection:
            quarantine.resolve(connection, self._run.source, (), keys)
            still_open = quarantine.open_origins(connection, self._run.source)
        for sidecar, message in {
            each.sequence: (each, text) for each, text in self._with_odd_records
        }.values():
            if sidecar.raw_path in still_open:
                self._run.warn(message)
        for sidecar, error in {each.sequence: (each, error) for each, error in self._rejected}.values():
            if sidecar.raw_path in still_open:
                self._run.count(quarantined=1)
                self._run.fail(error, (sidecar.logical_date,) * 2)


def _touched(
    batch: Batch, parsed: Parsed, objects: Sequence[RawObject]
) -> dict[Table, dict[Partition, set[int]]]:
    """Each partition that these objects feed now, or fed when they were last parsed, with its inputs now."""
    touched = {
        table: inputs_by_partition(table, records.versions) for table, records in parsed.tables.items()
    }
    if seen := [raw.sidecar.sequence for raw in objects if raw.parser_version]:
        tables = {table.name: table for table in batch.provider.spec.tables}
        where = "source = %s AND inputs && %s::bigint[]"
        for former in derived.partitions(batch.connection, where, [batch.run.source, seen]):
            touched.setdefault(tables[former.table_name], {}).setdefault(former.partition, set())
    return touched


_MOST_OBJECTS = 500
_MOST_BYTES = 8 << 20
_MOST_SECONDS = 2


class Intake:
    def __init__(
        self, run: Run, provider: Provider[Any], connection: Connection, loader: Loader, *, replace: bool
    ) -> None:
        self._run = run
        self._provider = provider
        self._connection = connection
        self._loader = loader
        self.store = RawStore(run, connection, replace=replace)
        self.dates: set[date] = set()  # of every object taken in, new or not
        self._drafts: list[Draft] = []
        self._checkpoints: list[Checkpoint] = []
        self._objects = self._bytes = 0
        self._committed_at = time.monotonic()

    def add(self, drafts: Sequence[Draft], reached: Sequence[Checkpoint] = ()) -> None:
        """What is added together commits together."""
        for draft in drafts:
            if draft.findings is not None:
                self._provider.keep_findings(draft)
        self._drafts += drafts
        self._checkpoints += reached
        objects = [each for draft in drafts for each in draft.flattened()]
        self._objects += len(objects)
        self._bytes += sum(
            self._provider.load_bytes(each.object_type, each.payload.content.size) for each in objects
        )
        is_old = time.monotonic() - self._committed_at > _MOST_SECONDS
        if self._objects >= _MOST_OBJECTS or self._bytes >= _MOST_BYTES or is_old:
            self.commit()

    def commit(self) -> None:
        drafts, reached = self._drafts, self._checkpoints
        self._drafts, self._checkpoints, self._objects, self._bytes = [], [], 0, 0
        if not drafts and not reached:
            return

        def then(saved: Sequence[Saved]) -> None:
            # A known checksum skips no stage that did not finish.
            duplicates = [each for each in saved if not each.is_new]
            bad = [each.raw.sidecar.raw_path for each in duplicates if each.raw.state is RawState.QUARANTINED]
            raw_objects.reopen(self._connection, bad)
            held = [
                c for each in duplicates if each.raw.state is RawState.LOADED for c in each.draft.checkpoints
            ]
            loose_checkpoints.advance(self._run, self._connection, [*held, *reached])

        saved = self.store.commit(drafts, then)
        self.dates |= {each.raw.sidecar.logical_date for each in saved}
        unfinished = {
            each.raw.sidecar.sequence: each.raw for each in saved if each.raw.state is not RawState.LOADED
        }
        self._loader.add(
            (number, raw.sidecar.object_type, raw.sidecar.payload_bytes)
            for number, raw in sorted(unfinished.items())
        )
        self._committed_at = time.monotonic()
