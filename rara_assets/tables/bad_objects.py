"""Quarantines the raw objects and records that cannot be loaded, and reports them at the end of the run."""

import json
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from itertools import chain
from typing import Any

from rara_assets.contracts.errors import BadObjectError, TerminalError, UnavailableError
from rara_assets.contracts.secrets import Secrets
from rara_assets.contracts.sidecar import Sidecar
from rara_assets.contracts.states import RawState
from rara_assets.contracts.tables import Table
from rara_assets.database.connections import Connection
from rara_assets.home import Home
from rara_assets.providers.port import OddRecord, Provider
from rara_assets.providers.registry import build_provider, provider_spec
from rara_assets.raw import quarantine, raw_files
from rara_assets.raw.raw_files import DamagedRawError
from rara_assets.raw.raw_objects import RawObject
from rara_assets.runs import job_runs
from rara_assets.runs.child import Child, channel_to_parent
from rara_assets.runs.run import Run
from rara_assets.tables.merge import Replays
from rara_assets.tables.parsing import Parsed, parse, summary
from rara_assets.tables.selection import span_of

_LONGEST_PARSE_SECONDS = 300


class PoisonError(BadObjectError):
    """Parsing the object crashes, runs out of memory or never ends."""


class BadObjects:
    """Keeps track of one run's bad objects and odd records, for all of its batches."""

    def __init__(self, run: Run, provider: Provider[Any], suspects: set[int], *, is_replay: bool) -> None:
        """Track a run's bad objects. `suspects` are parsed in a child first. A replay reports old faults."""
        self._run = run
        self._provider = provider
        self._suspects = suspects
        self._is_replay = is_replay
        self._known: set[int] = set()  # nobody asked for them: a new parser is only looking again
        self._quarantined: dict[int, tuple[Sidecar, str]] = {}  # by sequence, with the message
        self._with_odd_records: dict[int, tuple[Sidecar, str]] = {}

    def parse(
        self, objects: Sequence[RawObject], findings: Mapping[int, object]
    ) -> tuple[list[RawObject], Parsed]:
        """Parse the objects. One that was damaged after it loaded is left out, so that its rows stay."""
        sidecars = [raw.sidecar for raw in objects]
        poisonous = _poisonous(self._run, [each for each in sidecars if each.sequence in self._suspects])
        harmless = [each for each in sidecars if each.sequence not in poisonous]
        parsed, kept = parse(self._provider, self._run.home.disk, harmless, findings), []
        parsed.rejected |= poisonous
        for raw in objects:
            sequence = raw.sidecar.sequence
            if raw.state is RawState.QUARANTINED and not self._is_replay:
                self._known.add(sequence)
            if raw.state is RawState.LOADED and isinstance(parsed.rejected.get(sequence), DamagedRawError):
                self._run.fail(parsed.rejected.pop(sequence), span_of(self._provider.spec, raw.sidecar))
            else:
                kept.append(raw)
        return kept, parsed

    def quarantine_rejected(
        self, connection: Connection, sidecars: Mapping[int, Sidecar], rejected: Mapping[int, TerminalError]
    ) -> None:
        for sequence, error in rejected.items():
            cause = quarantine.ENDS_ITS_RUN if isinstance(error, PoisonError) else "unreadable"
            self._quarantine(connection, sidecars[sequence], str(error), cause)

    def quarantine_if_doubted(
        self, connection: Connection, sidecar: Sidecar, replays: Mapping[Table, Replays]
    ) -> bool:
        """Quarantine the object if the fold rejected its removals, so that it is fetched again."""
        for table, replayed in replays.items():
            if doubts := replayed.doubts.get(sidecar.sequence):
                lacking, held = sum(each.lacking for each in doubts), sum(each.held for each in doubts)
                scope = " ".join(map(str, min((each.scope for each in doubts), key=str)))
                scope += f" and {len(doubts) - 1:,} more" if len(doubts) > 1 else ""
                reason = (
                    f"It lacks {lacking:,} of the {held:,} rows that {table.name} holds for {scope}, so they "
                    "were kept. The next sync asks again. If they are really gone, sync with --allow-deletes."
                )
                self._quarantine(connection, sidecar, reason, quarantine.LARGE_REMOVAL)
                return True
        return False

    def settle(
        self,
        connection: Connection,
        loaded: Sequence[Sidecar],
        odd: Iterable[tuple[Sidecar, list[OddRecord]]],
    ) -> None:
        """Quarantine the odd records, and resolve the earlier entries of the objects that loaded."""
        entries = [self._set_aside_records(connection, *each) for each in odd]
        keys = [each.object_key for each in loaded]
        quarantine.resolve(connection, self._run.source, loaded, keys, keep=entries)

    def report(self, connection: Connection) -> None:
        """Report what no later version has made good. Odd records warn, and a bad object fails the run."""
        keys = [
            each.object_key for each, _ in (*self._quarantined.values(), *self._with_odd_records.values())
        ]
        if not keys:
            return
        quarantine.resolve(connection, self._run.source, (), keys)
        still_open = quarantine.open_origins(connection, self._run.source)
        for sidecar, message in self._with_odd_records.values():
            if sidecar.raw_path in still_open:
                self._run.warn(message)
        for sidecar, message in self._quarantined.values():
            if sidecar.raw_path in still_open:
                self._run.count(quarantined=1)
                self._run.fail(BadObjectError(message), span_of(self._provider.spec, sidecar))

    def _quarantine(self, connection: Connection, sidecar: Sidecar, reason: str, cause: str) -> None:
        entry = quarantine.set_aside(
            self._run,
            connection,
            raw_files.open(self._run.home.disk, sidecar).unchecked_pieces(),
            origin=sidecar.raw_path,
            reason=reason,
            object_key=sidecar.object_key,
            details={"cause": cause},
        )
        if sidecar.sequence in self._known:
            self._known.remove(sidecar.sequence)
        else:
            self._quarantined[sidecar.sequence] = (
                sidecar,
                f"Quarantined {sidecar.raw_path} as {entry}. {reason}",
            )

    def _set_aside_records(self, connection: Connection, sidecar: Sidecar, odd: Sequence[OddRecord]) -> str:
        """Quarantine an object's odd records as one JSON Lines file, and return its id."""
        lines = [{"table": each.table.name, "reason": each.reason, "record": each.text} for each in odd]
        entry = quarantine.set_aside(
            self._run,
            connection,
            [json.dumps(line).encode() + b"\n" for line in lines],
            origin=sidecar.raw_path,
            reason=summary(odd),
            object_key=sidecar.object_key,
            details={"cause": quarantine.ODD_RECORDS, "records": len(odd)},
        )
        self._run.count(records_set_aside=len(odd))
        amount = "1 record" if len(odd) == 1 else f"{len(odd):,} records"
        message = f"Set aside {amount} of {sidecar.raw_path} as {entry}; the rest loaded. {summary(odd)}"
        self._with_odd_records[sidecar.sequence] = sidecar, message
        return entry


def suspects(run: Run, connection: Connection, unfinished: Collection[int]) -> set[int]:
    """Return the objects that ended a process before, and those that two failed runs left unfinished."""
    known = quarantine.sequences_with_cause(connection, run.source, quarantine.ENDS_ITS_RUN)
    keeps_failing = unfinished and job_runs.last_two_failed(connection, run.source)
    return known.union(unfinished) if keeps_failing else known


def _poisonous(run: Run, sidecars: Sequence[Sidecar]) -> dict[int, PoisonError]:
    """Parse each object in a child process. Return those that the child did not survive, by sequence."""
    found, waiting = {}, iter(sidecars)
    while first := next(waiting, None):
        with closing(Child(__name__, [str(run.home.root), run.source])) as child:
            if ending := _wait_for(child):
                raise UnavailableError(f"A process for parsing did not start ({ending}). Sync again.")
            for sidecar in chain([first], waiting):
                child.channel.send(sidecar)
                if ending := _wait_for(child):
                    found[sidecar.sequence] = PoisonError(
                        f"Parsing it ends the process ({ending}). If it is a sound file, give RARA more "
                        "memory or report the fault, then run `rara quarantine retry`."
                    )
                    break
    return found


def _wait_for(child: Child) -> str | None:
    """Wait for the child to answer. If it does not, return how it ended."""
    try:
        if not child.channel.poll(_LONGEST_PARSE_SECONDS):
            return f"no end after {_LONGEST_PARSE_SECONDS} seconds"
        child.channel.recv()
    except (EOFError, OSError):
        return child.last_words()
    return None


def main(descriptor: str, root: str, source: str) -> None:
    channel, home = channel_to_parent(descriptor), Home(root)
    spec = provider_spec(source)
    provider = build_provider(spec, spec.settings_type(), home.root, Secrets({}))
    with suppress(EOFError, ConnectionError):
        while True:
            channel.send(None)
            sidecar = channel.recv()
            with suppress(OSError):  # the disk's fault, which the run meets and reports itself
                parse(provider, home.disk, [sidecar])


if __name__ == "__main__":
    main(*sys.argv[1:])
