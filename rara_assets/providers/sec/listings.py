"""EDGAR's lists: a company's filings with their older pages, and the ticker map."""

from datetime import date
from typing import Annotated, Any

import msgspec

from rara_assets.contracts.errors import BadObjectError
from rara_assets.providers.sec.json_files import AGAIN, decode_json, padded_cik

DATA_HOST = "https://data.sec.gov"


class ListedFiling(msgspec.Struct, frozen=True):
    """A row of a list. Its acceptance time is left in `entry`, because its zone cannot be trusted."""

    accession: Annotated[str, msgspec.Meta(pattern=r"^[0-9]{10}-[0-9]{2}-[0-9]{6}\Z")]
    filing_date: date
    form: str
    size: int | None  # bytes of the full submission
    has_xbrl: bool
    entry: dict[str, Any]  # every column, as reported


class OlderPage(msgspec.Struct, frozen=True, rename="camel"):
    """The dates can be a day off, and a page's rows change as filings leave the recent list."""

    name: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]+\.json\Z")]
    filing_count: int
    filing_from: date
    filing_to: date


class Submissions(msgspec.Struct, frozen=True):
    recent: list[ListedFiling]
    older_pages: list[OlderPage]

    @property
    def filing_count(self) -> int:
        return len(self.recent) + sum(page.filing_count for page in self.older_pages)


class Ticker(msgspec.Struct, frozen=True):
    ticker: str  # classes use a dash: BRK-B
    cik: str
    name: str


class _Filings(msgspec.Struct):
    recent: dict[str, list[Any]]
    files: list[OlderPage] = []


class _Company(msgspec.Struct):
    filings: _Filings


class _TickerRow(msgspec.Struct):
    cik_str: int | str
    ticker: str
    title: str


_COMPANY = msgspec.json.Decoder(_Company)
_PAGE = msgspec.json.Decoder(dict[str, list[Any]])
_TICKERS = msgspec.json.Decoder(dict[str, _TickerRow])


def read_submissions(body: bytes) -> Submissions:
    filings = decode_json(_COMPANY, body, "submissions list").filings
    return Submissions(_rows(filings.recent), filings.files)


def read_older_page(body: bytes) -> list[ListedFiling]:
    return _rows(decode_json(_PAGE, body, "page of older filings"))


def read_tickers(body: bytes) -> list[Ticker]:
    rows = decode_json(_TICKERS, body, "ticker map").values()
    return [Ticker(row.ticker, padded_cik(row.cik_str), row.title) for row in rows]


def _rows(columns: dict[str, list[Any]]) -> list[ListedFiling]:
    if "accessionNumber" not in columns or len({len(column) for column in columns.values()}) > 1:
        raise BadObjectError(
            f"The list of filings lacks accessions, or its columns differ in length. {AGAIN}"
        )
    entries = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    rows = [
        {
            "accession": entry["accessionNumber"],
            "filing_date": entry.get("filingDate"),
            "form": entry.get("form"),
            "size": entry.get("size") or None,
            "has_xbrl": bool(entry.get("isXBRL") or entry.get("isInlineXBRL")),
            "entry": entry,
        }
        for entry in entries
    ]
    try:
        return msgspec.convert(rows, list[ListedFiling])
    except msgspec.ValidationError as error:
        raise BadObjectError(f"The list of filings has a bad row: {error}. {AGAIN}") from None
