"""Computes rows and history as a pure function of raw versions, in the order of their fetching.

Every row of a version is an event on its key, and so is a key's absence from a scope that a version states
in full. Events that change nothing are dropped. A key's last event is its current row; the rest are history.

A version that would remove over half of a scope's rows is doubted, and removes none of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import polars as pl

from rara_assets.contracts import frames
from rara_assets.contracts.frames import same_as_previous
from rara_assets.contracts.tables import Partition, Table, names

SEQUENCE = "_sequence"
FILLS_ONLY = "_fills_only"
CONFIRMED = "_confirmed"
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
    scopes: pl.DataFrame | None  # the scope columns, with SEQUENCE, CONFIRMED, raw_path and ingested_at
    spared: Mapping[int, pl.Expr] = field(default_factory=dict)  # the keys that a version does not remove

    def within(self, partitions: pl.DataFrame) -> "Versions":
        scopes = None if self.scopes is None else frames.within(self.scopes, partitions)
        return Versions(frames.within(self.rows, partitions), scopes, self.spared)

    def after(self, table: Table, newest: Mapping[Partition, int]) -> "Versions":
        """Keep only what each of these partitions got after the sequence number that is given for it."""
        bounds = frames.partition_frame(table, newest).with_columns(_newest=pl.Series([*newest.values()]))

        def later(frame: pl.DataFrame) -> pl.DataFrame:
            bounded = frame.join(bounds, on=table.partition_by, how="left", maintain_order="left")
            return bounded.filter(pl.col(SEQUENCE) > pl.col("_newest").fill_null(0)).drop("_newest")

        return Versions(later(self.rows), None if self.scopes is None else later(self.scopes), self.spared)

    def plus(self, *others: "Versions") -> "Versions":
        parts = (self, *others)
        scopes = [each.scopes for each in parts if each.scopes is not None]
        spared = {sequence: keys for each in parts for sequence, keys in each.spared.items()}
        return Versions(pl.concat(each.rows for each in parts), pl.concat(scopes) if scopes else None, spared)


class Doubt(NamedTuple):
    """A removal that the fold rejected as too large."""

    sequence: int
    scope: tuple[object, ...]
    lacking: int
    held: int


def fold(table: Table, stored: Contents, versions: Versions) -> tuple[Contents, list[Doubt]]:
    """Apply versions that were all fetched later than any behind `stored`."""
    if (rows := _only_added(table, stored, versions)) is not None:
        return Contents(rows, stored.history), []
    key = list(table.key)
    events, doubts = _without_doubted(table, _events(table, stored, versions), versions)
    events = events.sort(*key, SEQUENCE, nulls_last=True)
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
    return Contents(current, history.sort(key, nulls_last=True, maintain_order=True)), doubts


def _scope_columns(table: Table, scopes: pl.DataFrame) -> list[str]:
    return [name for name in scopes.columns if name in (*table.key, *table.partition_by)]


def _without_doubted(
    table: Table, events: pl.DataFrame, versions: Versions
) -> tuple[pl.DataFrame, list[Doubt]]:
    """Drop the absences of each version that lacks over half of what its scope held before it."""
    if versions.scopes is None:
        return events, []
    scope = [
        *dict.fromkeys([*(table.judged_by or _scope_columns(table, versions.scopes)), *table.partition_by])
    ]
    absent = pl.col(_ABSENT)
    unconfirmed = absent & ~pl.col(CONFIRMED).fill_null(True)
    at_risk = events.filter(unconfirmed).select(scope).unique()
    if at_risk.is_empty():
        return events, []
    steps = (
        events.join(at_risk, on=scope, how="semi", nulls_equal=True)
        .with_columns(_key=pl.struct(table.key).hash())
        .group_by(*scope, SEQUENCE)
        .agg(
            pl.col(FILLS_ONLY).any(),
            _given=pl.col("_key").filter(~absent),
            _lacking=pl.col("_key").filter(unconfirmed),
            _removed=pl.col("_key").filter(absent & ~unconfirmed),
        )
        .sort(*scope, SEQUENCE)
    )
    doubts, width = [], len(scope)
    for values, own in groupby(steps.iter_rows(buffer_size=16), lambda step: step[:width]):
        held: set[int] = set()
        seen: set[int] = set()
        for sequence, fills_only, given, lacking, removed in (step[width:] for step in own):
            lost, kept = held.intersection(lacking), held.intersection(given)
            if len(lost) > len(given if table.judged_by else kept):
                doubts.append(Doubt(sequence, values, len(lost), len(lost) + len(kept)))
            else:
                held -= lost
            held.difference_update(removed)
            held.update(set(given) - seen if fills_only else given)
            seen.update(given, removed)
    doubted = pl.DataFrame(
        [(*each.scope, each.sequence, False) for each in doubts],
        events.select(*scope, SEQUENCE, CONFIRMED).schema,
        orient="row",
    )
    return events.join(doubted, on=doubted.columns, how="anti", nulls_equal=True), doubts


def _only_added(table: Table, stored: Contents, versions: Versions) -> pl.DataFrame | None:
    """Return all the rows if each key comes once. Most batches do, and skip the full fold."""
    if table.published_whole or stored.history.height:
        return None
    rows = versions.rows.drop(FILLS_ONLY)
    if stored.current.height:
        rows = pl.concat([stored.current.with_columns(**{SEQUENCE: pl.lit(_STORED, pl.Int64)}), rows])
    rows = frames.in_order(rows, table.key)
    if rows.select(same_as_previous(table.key).slice(1).any()).item():
        return None
    if versions.scopes is not None:
        scope = _scope_columns(table, versions.scopes)
        stated = versions.scopes.lazy().select(*scope, _stated_in=SEQUENCE)
        covered = rows.lazy().join(stated, on=scope, nulls_equal=True)
        if covered.select((pl.col(SEQUENCE) < pl.col("_stated_in")).any()).collect().item():
            return None
    return rows.drop(SEQUENCE)


def _events(table: Table, stored: Contents, versions: Versions) -> pl.DataFrame:
    """List the stored rows, the versions' rows, and each key's absences from a complete scope."""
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
        first_seen = rows.group_by(identity).agg(_first_seen=pl.col(SEQUENCE).min())
        absences = (
            first_seen.join(versions.scopes, on=_scope_columns(table, versions.scopes), nulls_equal=True)
            .filter(pl.col(SEQUENCE) > pl.col("_first_seen"))
            .join(versions.rows, on=[*key, SEQUENCE], how="anti", nulls_equal=True)
        )
        for sequence in versions.spared.keys() & set(absences[SEQUENCE].unique()):
            absences = absences.remove((pl.col(SEQUENCE) == sequence) & versions.spared[sequence])
        events.append(absences.drop("_first_seen").with_columns(**{FILLS_ONLY: False, _ABSENT: True}))
    return pl.concat(events, how="diagonal")


def _available_at(table: Table, same_key: pl.Expr) -> pl.Expr:
    """Date each event. A first value keeps the provider's time, and a correction is public once fetched."""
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
