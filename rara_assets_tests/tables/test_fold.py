"""The vectorised fold against a model that applies one row at a time."""

import random
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from rara_assets.contracts import frames
from rara_assets.contracts.tables import Column, Kind, Table
from rara_assets.tables.fold import CONFIRMED, FILLS_ONLY, SEQUENCE, Contents, Versions, fold
from rara_assets.tables.merge import no_versions

PUBLISHED = datetime(2026, 1, 1, tzinfo=UTC)
FIELDS = (
    Column("day", Kind.TEXT, ""),
    Column("name", Kind.TEXT, "", nullable=True),
    Column("value", Kind.INTEGER, "", nullable=True),
    Column("frame", Kind.INTEGER, "", hindsight=True),
)


def fetched_at(sequence):
    return PUBLISHED + timedelta(days=sequence)


def random_versions(draw):
    return [
        {
            "sequence": sequence,
            "day": draw.choice("ab"),
            "rows": {
                name: (draw.choice([1, 1, 2, None]), draw.choice([0, 0, 0, 1]))
                for name in ("x", "y", "z", None)
                if draw.random() < 0.6
            },
            "kind": draw.choice(["whole", "whole", "confirmed", "partial", "import"]),
        }
        for sequence in range(1, draw.randint(2, 9))
    ]


def as_frames(table, versions):
    rows = [
        (
            each["day"],
            name,
            *values,
            PUBLISHED,
            "s",
            "r",
            f"v{n}",
            "h",
            fetched_at(n),
            n,
            each["kind"] == "import",
        )
        for each in versions
        for name, values in each["rows"].items()
        for n in [each["sequence"]]
    ]
    scopes = [
        (each["day"], n, each["kind"] == "confirmed", f"v{n}", fetched_at(n))
        for each in versions
        if each["kind"] in ("whole", "confirmed")
        for n in [each["sequence"]]
    ]
    scope_types = {
        "day": pl.String,
        SEQUENCE: pl.Int64,
        CONFIRMED: pl.Boolean,
        "raw_path": pl.String,
        "ingested_at": frames.INSTANT,
    }
    dtypes = no_versions(table).rows.schema
    assert dtypes.names()[-2:] == [SEQUENCE, FILLS_ONLY]
    return Versions(pl.DataFrame(rows, dtypes, orient="row"), pl.DataFrame(scopes, scope_types, orient="row"))


def model(table, versions):
    current, history, seen = {}, [], set()
    for each in versions:
        day, path, at = each["day"], f"v{each['sequence']}", fetched_at(each["sequence"])
        day_was_seen = any(key[0] == day for key in seen)
        held = [key for key in current if key[0] == day]
        lacking = [key for key in held if key[1] not in each["rows"]]
        for name, values in each["rows"].items():
            key, old = (day, name), current.get((day, name))
            if (each["kind"] == "import" and key in seen) or (old and old[0] == values):
                continue
            available_at = at if key in seen or (table.published_whole and day_was_seen) else PUBLISHED
            if old:
                available_at = old[2] if old[0][0] == values[0] else available_at
                history.append((*key, *old[0], *old[1:], available_at, at, path))
            current[key] = (values, path, available_at)
            seen.add(key)
        if each["kind"] == "confirmed" or (each["kind"] == "whole" and 2 * len(lacking) <= len(held)):
            for key in lacking:
                old = current.pop(key)
                history.append((*key, *old[0], *old[1:], at, at, path))
    return {(*key, *values, *rest) for key, (values, *rest) in current.items()}, set(history)


@pytest.mark.parametrize("published_whole", [(), ("day",)])
def test_any_batching_of_any_history_agrees_with_the_model(published_whole):
    table = Table("t", "", FIELDS, ("day", "name"), ("day",), published_whole=published_whole)
    shown = ["day", "name", "value", "frame", "raw_path", "available_at"]
    for seed in range(120):
        draw = random.Random(seed)
        versions = random_versions(draw)
        stored, left = Contents.empty(table), versions
        while left:
            size = draw.randint(1, 4)
            stored, left = fold(table, stored, as_frames(table, left[:size]))[0], left[size:]
        current, history = model(table, versions)
        found = stored.history.select(*shown, "available_until", "superseded_at", "superseded_by").rows()
        assert (set(found), len(found)) == (history, len(history)), seed
        assert (set(stored.current.select(shown).rows()), stored.current.height) == (current, len(current)), (
            seed
        )
