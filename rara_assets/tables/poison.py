"""Finds the raw objects that end the process which parses them, so that they cannot block their source."""

import sys
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from itertools import chain

from rara_assets.contracts.errors import BadObjectError, UnavailableError
from rara_assets.contracts.secrets import Secrets
from rara_assets.contracts.sidecar import Sidecar
from rara_assets.database.connections import Connection, value
from rara_assets.home import Home
from rara_assets.providers.registry import provider_spec
from rara_assets.raw import quarantine
from rara_assets.runs.child import Child, channel_to_parent
from rara_assets.runs.run import Run
from rara_assets.tables.parsing import parse

_LONGEST_PARSE_SECONDS = 300


class PoisonError(BadObjectError):
    """Parsing the object crashes, runs out of memory or never ends."""


def suspects(run: Run, connection: Connection, unfinished: Collection[int]) -> set[int]:
    """The objects that were poisonous before, and those that the last two runs left unfinished."""
    known = quarantine.sequences_with_cause(connection, run.source, quarantine.ENDS_ITS_RUN)
    query = """SELECT count(*) = 2 FROM (
                   SELECT status FROM job_runs WHERE source = %s AND finished_at NOTNULL
                   ORDER BY number DESC LIMIT 2) latest
               WHERE status IN ('failed_retriable', 'failed_terminal')"""
    return known.union(unfinished) if unfinished and value(connection, query, [run.source]) else known


def find(run: Run, sidecars: Sequence[Sidecar]) -> dict[int, PoisonError]:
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
    """None once the child answers, or else how it ended."""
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
    provider = spec.build(spec.settings_type(), home.root, Secrets({}))
    with suppress(EOFError, ConnectionError):
        while True:
            channel.send(None)
            sidecar = channel.recv()
            with suppress(OSError):  # the disk's fault, which the run meets and reports itself
                parse(provider, home.disk, [sidecar])


if __name__ == "__main__":
    main(*sys.argv[1:])
