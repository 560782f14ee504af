"""Parses corporate actions of every type into rows of one table."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from typing import Any

import msgspec

from rara_assets.contracts import clock
from rara_assets.providers.alpaca.replies import UNREADABLE, Paged

SET_ASIDE = "set_aside"  # the action_type of a row that stands in for an action which cannot be used

Row = dict[str, Any]

_RATIO = ("old_rate", "new_rate")
NEEDED = {  # each known type, with the columns without which it says nothing
    "forward_split": ("ex_date", *_RATIO),
    "reverse_split": ("ex_date", *_RATIO),
    "unit_split": _RATIO,
    "cash_dividend": ("ex_date", "rate"),
    "stock_dividend": ("ex_date", "rate"),
    "capital_gains_distribution": ("ex_date", "cash_rate"),
    "spin_off": ("ex_date", *_RATIO),
    "rights_distribution": ("ex_date",),
    "name_change": ("new_symbol",),
    "cash_merger": (),
    "stock_merger": (),
    "stock_and_cash_merger": (),
    "redemption": (),
    "partial_call": (),
    "reorganization": (),
    "worthless_removal": (),
}
_PAID_IN_CASH = ("cash_dividend", "cash_merger", "redemption")
_COLUMNS: dict[str, tuple[type, tuple[str, ...]]] = {  # each with its type, and Alpaca's names for it
    "symbol": (str, ("symbol", "old_symbol", "source_symbol", "acquiree_symbol")),
    "action_id": (str, ("id",)),
    "ex_date": (date, ("ex_date", "effective_date")),
    "process_date": (date, ("process_date",)),
    "record_date": (date, ("record_date",)),
    "payable_date": (date, ("payable_date",)),
    "old_rate": (Decimal, ("old_rate", "source_rate", "acquiree_rate")),
    "new_rate": (Decimal, ("new_rate", "acquirer_rate")),
    "rate": (Decimal, ("rate",)),
    "is_special": (bool, ("special",)),
    "new_symbol": (str, ("new_symbol", "acquirer_symbol")),
    "cusip": (str, ("cusip", "old_cusip", "source_cusip", "acquiree_cusip")),
    "new_cusip": (str, ("new_cusip", "acquirer_cusip")),
    "cash_rate": (Decimal, ("cash_rate",)),
    "currency": (str, ("currency",)),
    "sub_type": (str, ("sub_type",)),
    "alternate_symbol": (str, ("alternate_symbol",)),
    "alternate_cusip": (str, ("alternate_cusip",)),
    "alternate_rate": (Decimal, ("alternate_rate",)),
}
_GAINS = ("long_term_rate", "short_term_rate")
_IN_COLUMNS = {name for _, names in _COLUMNS.values() for name in names}
KNOWN_FIELDS = {
    *_IN_COLUMNS,
    *_GAINS,
    *(f"{side}isin" for side in ("", "old_", "new_", "source_", "acquiree_", "acquirer_", "alternate_")),
    *("due_bill_on_date", "due_bill_off_date", "due_bill_redemption_date", "expiration_date", "foreign"),
    *("lottery_date", "lottery_type", "results_publication_date", "price", "dividend_rate"),
    *("stock_movements", "additional_rate"),
}
_DIGESTED = (
    *("process_date", "symbol", "old_symbol", "new_symbol", "ex_date", "record_date", "payable_date"),
    *("old_rate", "new_rate", "rate", "special"),
)
_MOST_DIGITS = 40
_LONGEST_TEXT = 100
_DECODER = msgspec.json.Decoder(dict[str, Any], float_hook=Decimal)
_ENCODER = msgspec.json.Encoder(decimal_format="number", order="sorted")


class ActionsReply(Paged):
    corporate_actions: dict[str, list[msgspec.Raw] | None]


def actions_of(reply: ActionsReply) -> Iterator[tuple[Row, str | None, msgspec.Raw]]:
    """Yield each action's row as far as it can be read, any reason why it is unusable, and its text."""
    for group, texts in reply.corporate_actions.items():
        for text in texts or ():
            yield *_read(group.removesuffix("s"), text), text


def _read(kind: str, text: msgspec.Raw) -> tuple[Row, str | None]:
    action: dict[str, Any] = {}
    with suppress(*UNREADABLE, ArithmeticError):
        action = {name: value for name, value in _DECODER.decode(text).items() if value not in (None, "")}
    faults: list[str] = []

    def value(of_type: type, names: tuple[str, ...]) -> Any:
        name = next(filter(action.__contains__, names), None)
        try:
            return _converted(action[name], of_type) if name else None
        except (ValueError, msgspec.ValidationError):
            faults.append(f"an unreadable {name}")
            return None

    row = {"action_type": kind} | {column: value(*source) for column, source in _COLUMNS.items()}
    if kind in _PAID_IN_CASH:
        row["cash_rate"] = row["rate"]
    elif gains := [each for name in _GAINS if (each := value(Decimal, (name,))) is not None]:
        row["cash_rate"] = sum(gains)
    faults += [
        f"no {name}" for name in ("symbol", "process_date", *NEEDED.get(kind, ())) if row[name] is None
    ]
    others = {name: each for name, each in action.items() if name not in _IN_COLUMNS}
    row = {name: f"{each:f}" if isinstance(each, Decimal) else each for name, each in row.items()}
    row["other_terms"] = _ENCODER.encode(others).decode() if others else None
    row["action_id"] = row["action_id"] or _digest(action)
    return row, f"has {faults[0]}" if faults else None


def _converted(value: object, of_type: type) -> Any:
    """Convert a field's value, or raise ValueError."""
    found: object = msgspec.convert(value, of_type)
    if isinstance(found, Decimal) and not (found.is_finite() and abs(found.adjusted()) <= _MOST_DIGITS):
        raise ValueError(found)
    if isinstance(found, str) and not (found.isprintable() and len(found) <= _LONGEST_TEXT):
        raise ValueError(found)
    return found


def _digest(action: Mapping[str, Any]) -> str:
    """Make an id for an action that has none. Stored rows depend on its exact form."""
    terms = {name: action[name] for name in _DIGESTED if name in action}
    terms |= {name: each for name, each in sorted(action.items()) if name.endswith("_symbol")}
    spelled = {name: str(each) if name.endswith("rate") else each for name, each in terms.items()}
    return hashlib.sha256(msgspec.json.encode(spelled)).hexdigest()[:16]


def dated(row: Row, otherwise: date) -> Row:
    """Fill in the row's missing dates. `otherwise` is used if it has none at all."""
    processed = row["process_date"] or row["ex_date"] or otherwise
    ex_date = row["ex_date"] or processed
    return row | {
        "process_year": processed.year,
        "process_date": processed,
        "ex_date": ex_date,
        # Announced beforehand, and already in the prices of that day's first bar.
        "available_at": clock.new_york_instant(ex_date, time()),
    }
