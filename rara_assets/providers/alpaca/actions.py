"""Splits, dividends and renames: their queries, and their records."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any, Self

import msgspec
import polars as pl

from rara_assets.contracts import clock, frames
from rara_assets.contracts.coverage import Coverage
from rara_assets.contracts.errors import BadObjectError
from rara_assets.contracts.sidecar import Checkpoint, Sidecar
from rara_assets.contracts.tables import AVAILABLE_AT
from rara_assets.providers.alpaca.bar_planning import missing_runs
from rara_assets.providers.alpaca.replies import Paged, decode, pages
from rara_assets.providers.alpaca.spec import CORPORATE_ACTIONS
from rara_assets.providers.alpaca.symbols import Symbols, batch_size, batches, is_well_formed, subject
from rara_assets.providers.port import PART, Fetched, Probe, Records
from rara_assets.storage.drafts import Draft, Payload
from rara_assets.storage.raw_files import RawFile

ACTIONS = "corporate_actions"
RENAMES = "renames"  # its entities read OLD>NEW
ACTIONS_TYPE = "alpaca_corporate_actions"
_RENAME = "name_change"
_TERMS = {
    "forward_split": ("ex_date", "old_rate", "new_rate"),
    "reverse_split": ("ex_date", "old_rate", "new_rate"),
    "cash_dividend": ("ex_date", "rate"),
    "stock_dividend": ("ex_date", "rate"),
    _RENAME: ("new_symbol",),
}
_ARRIVE_WITHIN = timedelta(days=90)
_MOST_DIGITS = 40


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


class _Action(msgspec.Struct, omit_defaults=True):
    process_date: date
    id: str | None = None
    symbol: str | None = None
    old_symbol: str | None = None
    new_symbol: str | None = None
    ex_date: date | None = None
    record_date: date | None = None
    payable_date: date | None = None
    old_rate: Decimal | None = None
    new_rate: Decimal | None = None
    rate: Decimal | None = None
    special: bool | None = None


class _Groups(msgspec.Struct):
    forward_splits: list[_Action] = []
    reverse_splits: list[_Action] = []
    cash_dividends: list[_Action] = []
    stock_dividends: list[_Action] = []
    name_changes: list[_Action] = []


class _Reply(msgspec.Struct):
    corporate_actions: _Groups
    next_page_token: str | None


def other_names(symbols: Set[str], renames: Iterable[str]) -> set[str]:
    """Bars follow a company through its renames, while an action is filed under the ticker of its day."""
    pairs = (each.split(">") for each in renames)
    return {name for pair in pairs if not symbols.isdisjoint(pair) for name in pair} - symbols


def plan_actions(
    symbols: Collection[str], days: Sequence[date], coverage: Mapping[str, Coverage]
) -> Iterator[tuple[ActionQuery, list[date]]]:
    """Each query, with the days that lack it."""

    @cache
    def missing(held: Coverage) -> list[date]:
        return [day for start, stop in missing_runs(days, held) for day in days[start:stop]]

    groups: dict[int, dict[str, Coverage]] = defaultdict(dict)
    for symbol in sorted(symbols):
        if lacking := missing(held := coverage.get(symbol, Coverage())):
            groups[(lacking[0] - _ARRIVE_WITHIN).year][symbol] = held
    size = batch_size(sorted(symbols), len(symbols) or 1)
    for year, group in sorted(groups.items()):
        for batch in batches(list(group), size):
            distinct = {group[symbol] for symbol in batch}
            yield ActionQuery(batch, year), sorted({day for each in distinct for day in missing(each)})


def fetch_actions(probe: Probe, query: ActionQuery, logical_date: date, complete_to: date) -> Fetched:
    """No page holds all of a symbol's actions, so the later pages are parts of the first."""
    start, last_year = date(query.first_year, 1, 1), clock.today().year + 1
    parameters = {
        "symbols": ",".join(query.symbols),
        "types": ",".join(_TERMS),
        "start": str(start),
        "end": f"{last_year}-12-31",
        "limit": "1000",
    }
    first, *later = payloads = [page for page, _ in pages(probe, "/v1/corporate-actions", parameters, Paged)]
    identifier = {**msgspec.to_builtins(query), "last_year": last_year}
    parts = [
        Draft(
            key=f"{ACTIONS}/{query.stem}_page{number}.json",
            object_type=f"{ACTIONS_TYPE}_page",
            logical_date=logical_date,
            payload=payload,
            identifier=identifier,
        )
        for number, payload in enumerate(later, 2)
    ]
    draft = Draft(
        key=f"{ACTIONS}/{query.stem}.json",
        object_type=ACTIONS_TYPE,
        logical_date=logical_date,
        payload=first,
        identifier=identifier,
        checkpoints=[Checkpoint(ACTIONS, query.symbols, start, complete_to), *_renames(payloads)],
        parts=parts,
        overlaps=query.overlaps,
    )
    return Fetched([draft])


def _renames(payloads: Sequence[Payload]) -> list[Checkpoint]:
    try:
        replies = [decode(payload.content.read(), _Reply) for payload in payloads]
    except BadObjectError:
        return []  # the loader meets the same fault, and quarantines it
    pairs = {
        f"{change.old_symbol}>{change.new_symbol}"
        for reply in replies
        for change in reply.corporate_actions.name_changes
        if is_well_formed(change.old_symbol or "") and is_well_formed(change.new_symbol or "")
    }
    return [Checkpoint(RENAMES, tuple(sorted(pairs)))] if pairs else []


def action_records(raw: RawFile) -> Records:
    query = ActionQuery.of(raw.sidecar)
    contents: dict[str | None, bytes] = {
        None: raw.read(),
        **{key: raw.read_part(key) for key in raw.sidecar.parts},
    }
    records = [
        {**_record(kind, action), PART: part}
        for part, content in contents.items()
        for groups in [decode(content, _Reply).corporate_actions]
        for kind in _TERMS
        for action in getattr(groups, f"{kind}s")
    ]
    rows = pl.DataFrame(
        records, {**frames.schema((*CORPORATE_ACTIONS.fields, AVAILABLE_AT)), PART: pl.String}
    )
    # A rename may be listed under just one of its two symbols, so its absence says nothing.
    years = range(query.first_year, raw.sidecar.source_identifier["last_year"] + 1)
    whole = (
        pl.DataFrame({"process_year": years})
        .join(pl.DataFrame({"symbol": query.symbols}), how="cross")
        .join(pl.DataFrame({"action_type": [kind for kind in _TERMS if kind != _RENAME]}), how="cross")
    )
    return Records(CORPORATE_ACTIONS, rows, (ACTIONS, query.stem), whole)


def _record(kind: str, action: _Action) -> dict[str, Any]:
    if lacking := [name for name in _TERMS[kind] if getattr(action, name) is None]:
        raise BadObjectError(
            f"A {kind} of {action.process_date} has no {lacking[0]}. Sync again to replace it."
        )
    ex_date = action.ex_date or action.process_date
    return {
        "process_year": action.process_date.year,
        "symbol": action.symbol or action.old_symbol,
        "action_type": kind,
        "action_id": action.id or hashlib.sha256(msgspec.json.encode(action)).hexdigest()[:16],
        "ex_date": ex_date,
        "process_date": action.process_date,
        "record_date": action.record_date,
        "payable_date": action.payable_date,
        "old_rate": _plain(action.old_rate),
        "new_rate": _plain(action.new_rate),
        "rate": _plain(action.rate),
        "is_special": action.special,
        "new_symbol": action.new_symbol,
        # Announced beforehand, and already in the prices of that day's first bar.
        "available_at": clock.new_york_instant(ex_date, time()),
    }


def _plain(number: Decimal | None) -> str | None:
    if number is None:
        return None
    if not number.is_finite() or abs(number.adjusted()) > _MOST_DIGITS:
        raise BadObjectError(f"{str(number)[:40]} is no rate. Sync again to replace it.")
    text = f"{number:f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text
