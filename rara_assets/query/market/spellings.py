"""Names as people give them."""

from collections.abc import Iterable

from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.contracts.text import printable

Names = str | int | Iterable[str | int]


def listed(names: Names) -> list[str]:
    """One or many, trimmed and without repeats. Text with commas is several."""
    given = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if any(each is None or each != each for each in given):
        raise UsageError("One of the names is missing (None or NaN). Remove it; NA may be a real ticker.")
    parts = (part.strip() for each in given for part in str(each).split(","))
    return list(dict.fromkeys(printable(part) for part in parts if part))


def chosen(typed: str, choices: Iterable[str], what: str) -> str:
    known = {choice.lower(): choice for choice in choices}
    if (found := known.get(str(typed).strip().lower().replace("-", "_"))) is None:
        raise UsageError(f"{what} cannot be {typed!r}. {suggest(str(typed), known.values())}")
    return found
