import hashlib
import json
from datetime import date

import httpx
import pytest

from rara_assets.providers.sec.facts import read_facts
from rara_assets.providers.sec.listings import read_older_page, read_submissions, read_tickers
from rara_assets.providers.sec.splitter import split_submission
from rara_assets.testing.sec import SecStandIn

LIST = "/submissions/CIK0009900001.json"
ACCESSION = "0009900001-26-000002"
FILING = f"/Archives/edgar/data/9900001/{ACCESSION}.txt"


def client(server):
    server.rate_limit.requests = 1000
    return httpx.Client(
        base_url=server.url, headers={"User-Agent": "Tests tests@example.com"}, trust_env=False
    )


def listed(http, cik):
    company = read_submissions(http.get(f"/submissions/CIK{cik:010}.json").content)
    pages = [read_older_page(http.get(f"/submissions/{page.name}").content) for page in company.older_pages]
    return {row.accession: row for rows in [company.recent, *pages] for row in rows}


@pytest.fixture
def edgar():
    with SecStandIn.synthetic() as server, client(server) as http:
        yield server, http


def test_steps_through_the_real_captures(samples):
    with SecStandIn.from_samples(samples / "sec") as server, client(server) as http:
        before = listed(http, 320193)
        assert len(before) == 12
        assert server.step() and not server.step()
        assert listed(http, 320193).keys() ^ before.keys() == {"0000000000-24-005673", "0000320193-24-000061"}
        for path in (samples / "sec/Archives/edgar/data").glob("*/*.txt"):
            assert listed(http, int(path.parent.name))[path.stem].size == path.stat().st_size
        reply = http.get("/Archives/edgar/data/1462356/000032019322000061/0000320193-22-000061.txt")
        assert (
            reply.content
            == (samples / "sec/Archives/edgar/data/320193/0000320193-22-000061.txt").read_bytes()
        )
        assert reply.headers["etag"] == f'"{hashlib.md5(reply.content).hexdigest()}-gzip"'


def test_lists_equal_the_recording(samples):
    with SecStandIn.from_samples(samples / "sec", list_absent_filings=True) as server, client(server) as http:
        name = "submissions/CIK0001814722.json"
        assert http.get(name).json() == json.loads((samples / "sec" / name).read_bytes())


def test_the_synthetic_company_reads_like_a_real_one(edgar):
    _, http = edgar
    assert read_tickers(http.get("/files/company_tickers.json").content)[0].ticker == "SYN1"
    documents = split_submission(http.get(FILING).content).documents
    assert [each.media_type for each in documents] == ["text/html", "text/html", "image/png"]
    facts = read_facts(http.get("/api/xbrl/companyfacts/CIK0009900001.json").content)
    assert facts.filter(concept="Revenues", period_end=date(2024, 12, 31))["value"].n_unique() == 2


def test_changes_over_time(edgar):
    server, http = edgar
    assert listed(http, 9900001)[ACCESSION].entry["acceptanceDateTime"] == "2026-02-25T21:30:05.000Z"
    server.flip_time_convention()
    server.move_to_older_page(9900001, 4)
    server.page_rows = 3
    assert len(http.get(LIST).json()["filings"]["files"]) == 2
    assert len(listed(http, 9900001)) == 6
    assert listed(http, 9900001)[ACCESSION].entry["acceptanceDateTime"] == "2026-02-25T16:30:05.000Z"
    server.add_filing(server.filing(ACCESSION).replace(b"made up", b"imagined"))
    assert listed(http, 9900001)[ACCESSION].size == len(http.get(FILING).content)
    moved = server.move_frame(9900001, "0009900001-26-000009", date(2026, 5, 1))
    framed = read_facts(server.facts[9900001]).filter(concept="Revenues", frame=moved["frame"])
    assert framed["accession"].to_list() == ["0009900001-26-000009"]
    server.remove_filing(ACCESSION)
    assert (len(listed(http, 9900001)), http.get(FILING).status_code) == (5, 404)


def test_refusals_and_failures(edgar):
    server, http = edgar
    assert "Undeclared" in http.get(LIST, headers={"User-Agent": "library"}).text
    assert "AccessDenied" in http.get("/Archives/edgar/daily-index/2099/QTR1/master.20990101.idx").text
    for failure in ("empty", "cut", "dropped"):
        server.fail_next(failure)
    assert [len(http.get(FILING).content) for _ in range(2)] == [0, len(server.filing(ACCESSION)) // 2]
    with pytest.raises(httpx.RemoteProtocolError):
        http.get(FILING)


def test_a_block_outlasts_the_excess(edgar):
    server, http = edgar
    server.rate_limit.requests, server.rate_limit.seconds = 2, 600
    assert [http.get(LIST).status_code for _ in range(3)] == [200, 200, 429]
    server.rate_limit.requests = 100
    assert http.get(LIST).status_code == 429
    server.block_seconds = 0
    assert (http.get(LIST).status_code, server.rate_limit.exceeded, server.throttled) == (200, 1, 2)
