"""What every source can do, whichever lane it is in."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

RESTORE = "restore BACKUP"
RESTORE_ELSEWHERE = "restore BACKUP --home NEW_FOLDER"


class FaultKind(StrEnum):
    RAW = "raw"
    SIDECAR = "sidecar"
    LINEAGE = "lineage"
    STAGING = "staging"
    PARQUET = "parquet"
    TABLE = "table"
    QUARANTINE = "quarantine"
    DATASET = "dataset"
    STATE = "state"
    UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    source: str
    subject: str  # a path, a table's partition, or NAME@N
    problem: str
    mend: str  # the arguments of `rara`


def rebuild_command(source: str, first: date | None = None, last: date | None = None) -> str:
    return f"rebuild {source}" + (f" --from {first} --to {last or first}" if first else "")


def damage(found: str | None, wanted: str) -> str | None:
    """What is wrong with a file whose checksum is `found`."""
    return None if found == wanted else "does not match its checksum" if found else "is missing"
