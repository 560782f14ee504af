"""Reads SEC filings, under every party that their headers name."""

import polars as pl

from rara_assets.contracts.tables import Column, Kind
from rara_assets.providers.sec.spec import DOCUMENTS, form_spellings
from rara_assets.research.securities import Names, ciks_of, labelled, listed
from rara_assets.tables.clocks import Days
from rara_assets.tables.reading import AS_OF, SPANS, Reading

_PARTY = Column("party", Kind.TEXT, "The CIK that was asked for.")
_WANTED = f"""filing_date BETWEEN %(first)s AND %(last)s
    AND (%(forms)s::text[] IS NULL OR upper(form_type) = ANY(%(forms)s) OR accession IN (
        SELECT accession FROM document_forms_spans{SPANS} WHERE upper(form_type) = ANY(%(forms)s)))"""
_ORDER = ("filing_date", "available_at", "accession")


def read_filings(reading: Reading, names: Names | None, days: Days, forms: Names | None) -> pl.DataFrame:
    reading.check_settled("sec")
    wanted = vars(days) | {"forms": None if forms is None else form_spellings(listed(forms))}
    if names is None:
        every = reading.select(DOCUMENTS.columns, f"documents_as_of{AS_OF} WHERE {_WANTED}", **wanted)
        return every.sort(_ORDER)
    ciks = ciks_of(reading, listed(names))
    found = reading.select(
        [_PARTY, *DOCUMENTS.columns],
        f"""(SELECT DISTINCT cik AS party, document_id FROM document_parties_as_of{AS_OF}
             WHERE cik = ANY(%(ciks)s)) parties
            JOIN documents_as_of{AS_OF} USING (document_id) WHERE {_WANTED}""",
        ciks=list(ciks.values()),
        **wanted,
    )
    lacking = (
        f"This home has no such filings of {{}}{days}{reading.limits}. If there are any, "
        "check companies, forms and start under [sec], and run `rara sync sec`."
    )
    return labelled(reading, found.sort(_ORDER), ciks, _PARTY.name, lacking).drop(_PARTY.name)
