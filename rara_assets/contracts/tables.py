"""One description per table gives its schemas, key, partitioning and checks."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property


class Kind(Enum):
    """A column's type, by its PostgreSQL name."""

    TEXT = "text"
    DATE = "date"
    INSTANT = "timestamptz"
    INTEGER = "bigint"
    FLOAT = "float8"
    BOOLEAN = "boolean"
    DECIMAL = "numeric(20,6)"
    # Exact at any size. In a frame it is text in plain notation, without trailing fractional zeros.
    NUMBER = "numeric"


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    description: str
    nullable: bool = False
    # The provider rewrites it as later data arrives. That is no correction, and as-of reads mask it.
    hindsight: bool = False


AVAILABLE_AT = Column("available_at", Kind.INSTANT, "When the public could know this value; errs late.")
LINEAGE = (
    Column("source", Kind.TEXT, "The provider."),
    Column("run_id", Kind.TEXT, "The run that fetched the raw object."),
    Column("raw_path", Kind.TEXT, "The raw object that first gave this value."),
    Column("raw_sha256", Kind.TEXT, "That object's checksum."),
    Column("ingested_at", Kind.INSTANT, "When that object was fetched."),
)
LINEAGE_FIELDS = tuple(column.name for column in LINEAGE)
SUPERSESSION = (
    Column("available_until", Kind.INSTANT, "When the public could know that this value was outdated."),
    Column("superseded_at", Kind.INSTANT, "When the object that changed or removed it was fetched."),
    Column("superseded_by", Kind.TEXT, "That object's raw path."),
)

Partition = tuple[str, ...]
"""The values of a table's `partition_by` columns, as text."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    description: str
    fields: tuple[Column, ...]
    key: tuple[str, ...]
    # The unit that is locked, merged and written as one Parquet file. These are key columns, or follow
    # from the key. In PostgreSQL it is one column, and an index must begin with it.
    partition_by: tuple[str, ...]
    in_postgres: bool = True
    parquet_dataset: str | None = None
    # Rows that agree on these columns are published together, so one that turns up later is a correction.
    published_whole: tuple[str, ...] = ()
    # For rows whose key changes when they are corrected: a removal is measured against all that an object
    # gives for these columns, new keys included. Otherwise it is measured against what its scope keeps.
    judged_by: tuple[str, ...] = ()

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return (*self.fields, AVAILABLE_AT, *LINEAGE)

    @cached_property
    def history_columns(self) -> tuple[Column, ...]:
        return (*self.columns, *SUPERSESSION)

    @cached_property
    def values(self) -> tuple[Column, ...]:
        """What two rows of one key are compared on."""
        return tuple(column for column in self.fields if column.name not in self.key)

    @property
    def history_name(self) -> str:
        return f"{self.name}_history"

    @property
    def history_dataset(self) -> str:
        return f"{self.parquet_dataset}_history"

    def column(self, name: str) -> Column:
        return next(column for column in self.history_columns if column.name == name)


def names(columns: tuple[Column, ...]) -> list[str]:
    return [column.name for column in columns]
