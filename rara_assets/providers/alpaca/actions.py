"""Plans, fetches and parses the queries for corporate actions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from datetime import date, timedelta
from typing import Self

import msgspec
import polars as pl

from rara_assets.contracts import clock, frames
from rara_assets.contracts.coverage import Coverage
from rara_assets.contracts.sidecar import Checkpoint, Sidecar
from rara_assets.contracts.tables import AVAILABLE_AT
from rara_assets.providers.alpaca.action_parsing import NEEDED, SET_ASIDE, ActionsReply, actions_of, dated
from rara_assets.providers.alpaca.replies import decode, pages
from rara_assets.providers.alpaca.spec import CORPORATE_ACTIONS, SPEC
from rara_assets.providers.alpaca.symbols import Symbols, batch_size, batches, is_well_formed, subject
from rara_assets.providers.port import PART, Fetched, Probe, Records
from rara_assets.storage.drafts import Draft
from rara_assets.storage.raw_files import RawFile

ACTIONS = "actions"  # the days for which every type is loaded
RENAMES = "renames"  # its entities read OLD>NEW
ACTIONS_TYPE = "alpaca_corporate_actions"
ACTIONS_PATH = "/v1/corporate-actions"
ARRIVE_WITHIN = timedelta(days=90)
RENAMING = ("name_change", "reverse_split", "unit_split")  # with a new_symbol, these change the ticker
_FOLDER = "corporate_actions"
_ALL_TYPES = "all_types"  # a hint that replies lack if only splits, dividends and renames were asked for
_FIRST_TYPES = ("forward_split", "reverse_split", "cash_dividend", "stock_dividend")


class ActionQuery(msgspec.Struct, frozen=True):
    """Whole years up to next year: Alpaca files a dividend under the day it is paid, not its ex-date."""

    symbols: Symbols
    first_year: int

    @classmethod
    def of(cls, sidecar: Sidecar) -> Self:
        return msgspec.convert(sidecar.source_identifier, cls)

    @property
    def stem(self) -> str:
        return f"{subject(self.symbols)}_from_{self.first_year}"

    def overlaps(self, sidecar: Sidecar) -> bool:
        if sidecar.object_type != ACTIONS_TYPE or (other := self.of(sidecar)) == self:
            return False
        return not set(self.symbols).isdisjoint(other.symbols)


def other_names(symbols: Set[str], renames: Iterable[str]) -> set[str]:
    """Bars follow a company through its renames, while an action is filed under the ticker of its day."""
    pairs = (each.split(">") for each in renames)
    return {name for pair in pairs if not symbols.isdisjoint(pair) for name in pair} - symbols


def plan_actions(
    symbols: Collection[str], days: Sequence[date], coverage: Mapping[str, Coverage]
) -> Iterator[tuple[ActionQuery, list[date]]]:
    """Each query, with the days that lack it.

    A symbol's first query goes back to the start, since names and adjusted prices rest on all its actions.
    """
    groups: dict[int, dict[str, date]] = defaultdict(dict)
    for symbol in sorted(symbols):
        spans = coverage.get(symbol, Coverage()).spans
        held_to = spans[0][1] if spans else date.min
        if held_to < days[-1]:
            year = (held_to - ARRIVE_WITHIN).year if spans else SPEC.first_date.year
            groups[year][symbol] = held_to
    size = batch_size(sorted(symbols), len(symbols) or 1)
    for year, group in sorted(groups.items()):
        for batch in batches(list(group), size):
            yield (
                ActionQuery(batch, year),
                list(days[bisect_right(days, min(map(group.__getitem__, batch))) :]),
            )


def fetch_actions(probe: Probe, query: ActionQuery, logical_date: date, complete_to: date) -> Fetched:
    """No page holds all of a symbol's actions, so the later pages are parts of the first."""
    start, last_year = date(query.first_year, 1, 1), clock.today().year + 1
    parameters = {
        "symbols": ",".join(query.symbols),
        "start": str(start),
        "end": f"{last_year}-12-31",
        "limit": "1000",
    }
    replies = list(pages(probe, ACTIONS_PATH, parameters, ActionsReply))
    first, *later = (page for page, _ in replies)
    identifier = {**msgspec.to_builtins(query), "last_year": last_year}
    parts = [
        Draft(
            key=f"{_FOLDER}/{query.stem}_page{number}.json",
            object_type=f"{ACTIONS_TYPE}_page",
            logical_date=logical_date,
            payload=payload,
            identifier=identifier,
        )
        for number, payload in enumerate(later, 2)
    ]
    draft = Draft(
        key=f"{_FOLDER}/{query.stem}.json",
        object_type=ACTIONS_TYPE,
        logical_date=logical_date,
        payload=first,
        identifier=identifier,
        hint={_ALL_TYPES: True},
        checkpoints=[
            Checkpoint(ACTIONS, query.symbols, start, complete_to),
            *_renames(reply for _, reply in replies if reply),
        ],
        parts=parts,
        overlaps=query.overlaps,
    )
    return Fetched([draft])


def _renames(replies: Iterable[ActionsReply]) -> list[Checkpoint]:
    pairs = {
        ">".join(pair)
        for reply in replies
        for row, _, _ in actions_of(reply)
        if row["action_type"] in RENAMING
        and (pair := (row["symbol"] or "", row["new_symbol"] or ""))[0] != pair[1]
        and all(map(is_well_formed, pair))
    }
    return [Checkpoint(RENAMES, tuple(sorted(pairs)))] if pairs else []


def action_records(raw: RawFile) -> Records:
    query, day = ActionQuery.of(raw.sidecar), raw.sidecar.logical_date
    contents = [(None, raw.read()), *((key, raw.read_part(key)) for key in raw.sidecar.parts)]
    records = []
    for part, content in contents:
        for row, fault, _ in actions_of(decode(content, ActionsReply)):
            if not fault:
                records.append({**dated(row, day), PART: part})
                continue
            kept = {name: row[name] for name in ("action_id", "ex_date", "process_date")}
            note = dated(kept, day) | {"action_type": SET_ASIDE, "sub_type": row["action_type"], PART: part}
            named = row["symbol"] or row["new_symbol"]
            records += [note | {"symbol": symbol} for symbol in ([named] if named else query.symbols)]
    rows = pl.DataFrame(
        records, {**frames.schema((*CORPORATE_ACTIONS.fields, AVAILABLE_AT)), PART: pl.String}
    )
    # A rename may be listed under just one of its two symbols, so its absence says nothing.
    kinds = NEEDED.keys() - {"name_change"} if raw.sidecar.parser_hint.get(_ALL_TYPES) else _FIRST_TYPES
    years = range(query.first_year, raw.sidecar.source_identifier["last_year"] + 1)
    whole = (
        pl.DataFrame({"process_year": years})
        .join(pl.DataFrame({"symbol": query.symbols}), how="cross")
        .join(pl.DataFrame({"action_type": [*sorted(kinds), SET_ASIDE]}), how="cross")
    )
    return Records(CORPORATE_ACTIONS, rows, (_FOLDER, query.stem), whole)
