"""A company facts file as a table, with every number exactly as written."""

from decimal import Decimal

import msgspec
import numpy as np
import polars as pl

from rara_assets.contracts.errors import BadObjectError
from rara_assets.providers.sec.json_files import AGAIN, decode_json, padded_cik

MAX_VALUE_DIGITS = 1000
_PLAIN_NUMBER = r"^(?:0|-?(?:[1-9][0-9]*|(?:0|[1-9][0-9]*)\.[0-9]*[1-9]))$"


class _Fact(msgspec.Struct, gc=False, kw_only=True):
    start: str | None = None
    end: str
    val: msgspec.Raw
    accn: str
    fy: int | None = None
    fp: str | None = None
    form: str | None = None
    filed: str
    frame: str | None = None


class _Concept(msgspec.Struct, gc=False):
    units: dict[str, list[_Fact]]


class _CompanyFacts(msgspec.Struct):
    cik: int | str | None = None
    entity_name: str | None = msgspec.field(default=None, name="entityName")
    facts: dict[str, dict[str, _Concept]] | None = None


class _Owner(msgspec.Struct):
    cik: int | str | None = None


_DECODER = msgspec.json.Decoder(_CompanyFacts)
_OWNER = msgspec.json.Decoder(_Owner)


def read_owner(body: bytes) -> str | None:
    cik = decode_json(_OWNER, body, "company facts file").cik
    return padded_cik(cik) if cik else None


def read_facts(body: bytes, cik: str | None = None) -> pl.DataFrame:
    """One row per fact, in file order. `cik` serves for a file that names none, as some bulk files do."""
    company = decode_json(_DECODER, body, "company facts file")
    if company.facts is None and company.entity_name is None and b"".join(body[:64].split()) != b"{}":
        raise BadObjectError(f"This is not a company facts file: it has no `facts`. {AGAIN}")
    facts: list[_Fact] = []
    groups, sizes = [], []
    for taxonomy, concepts in (company.facts or {}).items():
        for concept, described in concepts.items():
            for unit, members in described.units.items():
                groups.append((taxonomy, concept, unit))
                sizes.append(len(members))
                facts += members
    owner = padded_cik(company.cik or cik or "") if facts else None
    group_of_fact = pl.Series(np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes))
    names = pl.DataFrame(groups, dict.fromkeys(("taxonomy", "concept", "unit"), pl.String), orient="row")
    try:
        return names[group_of_fact].select(
            pl.repeat(owner, len(facts), dtype=pl.String).alias("cik"),
            pl.all(),
            period_start=_dates([fact.start for fact in facts]),
            period_end=_dates([fact.end for fact in facts]),
            accession=pl.Series([fact.accn for fact in facts], dtype=pl.String),
            value=_values([fact.val for fact in facts]),
            fy=pl.Series([fact.fy for fact in facts], dtype=pl.Int32),
            fp=pl.Series([fact.fp for fact in facts], dtype=pl.String),
            form=pl.Series([fact.form for fact in facts], dtype=pl.String),
            filed=_dates([fact.filed for fact in facts]),
            frame=pl.Series([fact.frame for fact in facts], dtype=pl.String),
        )
    except (pl.exceptions.PolarsError, TypeError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise BadObjectError(f"A fact has an impossible date or fiscal year ({cause}). {AGAIN}") from None


def _dates(texts: list[str | None]) -> pl.Series:
    return pl.Series(texts, dtype=pl.String).str.to_date("%Y-%m-%d")


def _values(numbers: list[msgspec.Raw]) -> pl.Series:
    if not numbers:
        return pl.Series(dtype=pl.String)
    # Valid JSON holds no NUL, so it can part the values.
    values = pl.Series(b"\0".join(numbers).decode(errors="replace").split("\0"), dtype=pl.String)
    odd = (~values.str.contains(_PLAIN_NUMBER) | (values.str.len_bytes() > MAX_VALUE_DIGITS)).arg_true()
    return values.scatter(odd, [_plain(text) for text in values.gather(odd)]) if len(odd) else values


def _plain(text: str) -> str:
    try:
        number = Decimal(text)
    except ArithmeticError:
        raise BadObjectError(f"A fact's value is not a number: {text[:40]}. {AGAIN}") from None
    if not number:
        return "0"
    if max(len(text), abs(number.adjusted())) > MAX_VALUE_DIGITS:
        raise BadObjectError(f"A fact's value has over {MAX_VALUE_DIGITS} digits: {text[:40]}. {AGAIN}")
    plain = f"{number:f}"
    return plain.rstrip("0").rstrip(".") if "." in plain else plain
