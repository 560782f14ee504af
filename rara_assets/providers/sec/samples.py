"""One small object of each kind that a sync fetches, for `rara doctor`."""

from collections.abc import Iterator, Sequence
from datetime import date

from rara_assets.contracts.errors import TerminalError
from rara_assets.providers.port import Probe, Sample
from rara_assets.providers.sec import tickers
from rara_assets.providers.sec.company_facts import FactsWatch
from rara_assets.providers.sec.company_lists import CompanyList, Wanted
from rara_assets.providers.sec.crawl import fetch_filing
from rara_assets.providers.sec.facts import unknown_fact_fields
from rara_assets.providers.sec.filings import cut_filing
from rara_assets.providers.sec.listings import read_submissions, unknown_list_fields, unknown_ticker_fields


def fetch_samples(probe: Probe, companies: Sequence[str], *, with_facts: bool) -> Iterator[Sample]:
    """The ticker map, and of the first company its list, an older page, a small filing and its facts."""
    draft = tickers.fetch_map(probe)
    body = draft.payload.content.read()
    yield Sample("ticker map", draft, unknown_ticker_fields(body))
    ciks = tickers.resolve(companies, tickers.by_ticker(body), probe.cursors(tickers.FOLLOWED))
    if unknown := [name[:40] for name in companies if name not in ciks]:
        raise TerminalError(f"The SEC's ticker map has no {unknown[0]!r}. Correct companies under [sec].")
    cik = ciks[companies[0]]

    lists = CompanyList(probe, cik, Wanted(date.min, date.max, frozenset(), None))
    draft = lists.fetch()
    listed = read_submissions(body := draft.payload.content.read())
    yield Sample(f"list of CIK {cik}", draft, unknown_list_fields(body))
    if listed.older_pages:
        draft = lists.fetch_page(min(listed.older_pages, key=lambda page: page.filing_count))
        yield Sample("page of older filings", draft, unknown_list_fields(draft.payload.content.read()))
    if listed.recent:
        filing = min(listed.recent[:20], key=lambda each: each.size or float("inf"))
        yield Sample(f"filing {filing.accession}", cut_filing(fetch_filing(probe, cik, filing), probe.spool))
    for draft in FactsWatch(probe).fetch(cik, None).drafts if with_facts else ():
        yield Sample("company facts file", draft, unknown_fact_fields(draft.payload.content.read()))
