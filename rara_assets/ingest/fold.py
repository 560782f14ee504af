"""Rows and history as a pure function of raw versions, in the order of their fetching.

Every row of a version is an event on its key, and so is a key's absence from a scope that a version states
in full. Events that change nothing are dropped. A key's last event is its current row; the rest are history.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from rara_assets.contracts import frames
from rara_assets.contracts.frames import same_as_previous
from rara_assets.contracts.tables import Partition, Table, names

SEQUENCE = "_sequence"
FILLS_ONLY = "_fills_only"
_ABSENT = "_absent"
_STORED = -1  # the sequence of whatever is already stored


@dataclass(frozen=True)
class Contents:
    current: pl.DataFrame
    history: pl.DataFrame

    @classmethod
    def empty(cls, table: Table) -> "Contents":
        return cls(
            *(pl.DataFrame(schema=frames.schema(each)) for each in (table.columns, table.history_columns))
        )

    def is_empty(self) -> bool:
        return self.current.is_empty() and self.history.is_empty()

    def without(self, partitions: pl.DataFrame) -> "Contents":
        both = (self.current, self.history)
        return Contents(*(each.join(partitions, on=partitions.columns, how="anti") for each in both))


@dataclass(frozen=True)
class Versions:
    rows: pl.DataFrame  # the table's columns, SEQUENCE and FILLS_ONLY; no version repeats a key
    scopes: pl.DataFrame | None  # the scope columns, with the version's SEQUENCE, raw_path and ingested_at

    def within(self, partitions: pl.DataFrame) -> "Versions":
        scopes = None if self.scopes is None else frames.within(self.scopes, partitions)
        return Versions(frames.within(self.rows, partitions), scopes)

    def after(self, table: Table, newest: Mapping[Partition, int]) -> "Versions":
        """Without what each of these partitions got up to its own sequence number."""
        bounds = frames.partition_frame(table, newest).with_columns(_newest=pl.Series([*newest.values()]))

        def later(frame: pl.DataFrame) -> pl.DataFrame:
            bounded = frame.join(bounds, on=table.partition_by, how="left", maintain_order="left")
            return bounded.filter(pl.col(SEQUENCE) > pl.col("_newest").fill_null(0)).drop("_newest")

        return Versions(later(self.rows), None if self.scopes is None else later(self.scopes))

    def plus(self, *others: "Versions") -> "Versions":
        parts = (self, *others)
        scopes = [each.scopes for each in parts if each.scopes is not None]
        return Versions(pl.concat(each.rows for each in parts), pl.concat(scopes) if scopes else None)


def fold(table: Table, stored: Contents, versions: Versions) -> Contents:
    """What is stored once these versions, all fetched later than any behind `stored`, are applied."""
    if (rows := _only_added(table, stored, versions)) is not None:
        return Contents(rows, stored.history)
    key = list(table.key)
    events = _events(table, stored, versions).sort(*key, SEQUENCE, nulls_last=True)
    same_key = same_as_previous(key).and_(pl.int_range(pl.len()) > 0)
    absent = pl.col(_ABSENT)

    # An import fills only a key that nothing has stated before, so it revives no removed row.
    events = events.filter(~(pl.col(FILLS_ONLY) & same_key))
    unchanged = same_key & same_as_previous([_ABSENT]) & (absent | same_as_previous(names(table.values)))
    events = events.filter(~unchanged)
    events = events.with_columns(_available_at(table, same_key), _key_number=same_key.not_().cum_sum())
    # Never earlier than the value before it, even if the clock was set back.
    events = events.with_columns(pl.col("available_at").cum_max().over("_key_number"))

    is_last = same_key.not_().shift(-1, fill_value=True)
    current = events.filter(is_last & ~absent).select(names(table.columns))
    superseded = events.with_columns(
        available_until=pl.col("available_at").shift(-1),
        superseded_at=pl.col("ingested_at").shift(-1),
        superseded_by=pl.col("raw_path").shift(-1),
    ).filter(~is_last & ~absent)
    history = pl.concat([stored.history, superseded.select(names(table.history_columns))])
    return Contents(current, history.sort(key, nulls_last=True, maintain_order=True))


def _only_added(table: Table, stored: Contents, versions: Versions) -> pl.DataFrame | None:
    """All the rows, if no key has a second event. So it is in most batches, and much quicker to find out."""
    if table.published_whole or stored.history.height:
        return None
    rows = versions.rows.drop(FILLS_ONLY)
    if stored.current.height:
        rows = pl.concat([stored.current.with_columns(**{SEQUENCE: pl.lit(_STORED, pl.Int64)}), rows])
    rows = frames.in_order(rows, table.key)
    if rows.select(same_as_previous(table.key).slice(1).any()).item():
        return None
    if versions.scopes is not None:
        scope = [name for name in versions.scopes.columns if name in (*table.key, *table.partition_by)]
        stated = versions.scopes.lazy().select(*scope, _stated_in=SEQUENCE)
        covered = rows.lazy().join(stated, on=scope, nulls_equal=True)
        if covered.select((pl.col(SEQUENCE) < pl.col("_stated_in")).any()).collect().item():
            return None
    return rows.drop(SEQUENCE)


def _events(table: Table, stored: Contents, versions: Versions) -> pl.DataFrame:
    key = list(table.key)
    identity = list(dict.fromkeys([*key, *table.partition_by]))
    as_stored = {SEQUENCE: pl.lit(_STORED, pl.Int64), FILLS_ONLY: pl.lit(False)}
    removed = (
        stored.history.unique(key, keep="last")
        .join(stored.current, on=key, how="anti", nulls_equal=True)
        .select(*identity, available_at="available_until", **as_stored, **{_ABSENT: True})
    )
    rows = pl.concat([stored.current.with_columns(**as_stored), versions.rows])
    events = [rows.with_columns(**{_ABSENT: False}), removed]
    if versions.scopes is not None:
        scope = [name for name in versions.scopes.columns if name in identity]
        first_seen = rows.group_by(identity).agg(_first_seen=pl.col(SEQUENCE).min())
        events.append(
            first_seen.join(versions.scopes, on=scope, nulls_equal=True)
            .filter(pl.col(SEQUENCE) > pl.col("_first_seen"))
            .join(versions.rows, on=[*key, SEQUENCE], how="anti", nulls_equal=True)
            .drop("_first_seen")
            .with_columns(**{FILLS_ONLY: False, _ABSENT: True})
        )
    return pl.concat(events, how="diagonal")


def _available_at(table: Table, same_key: pl.Expr) -> pl.Expr:
    """A first value keeps the provider's time. A correction is public no earlier than we fetched it."""
    nominal, absent = pl.col("available_at"), pl.col(_ABSENT)
    is_correction = same_key
    if table.published_whole:
        is_correction |= pl.col(SEQUENCE) > pl.col(SEQUENCE).min().over(table.published_whole)
    public_values = [column.name for column in table.values if not column.hindsight]
    only_hindsight_moved = same_key & ~absent & same_as_previous([_ABSENT, *public_values])
    own = (
        pl.when(only_hindsight_moved)
        .then(None)
        .when(is_correction & (pl.col(SEQUENCE) != _STORED))
        .then(pl.max_horizontal(nominal, "ingested_at"))
        .otherwise(nominal)
    )
    return own.forward_fill().alias("available_at")
