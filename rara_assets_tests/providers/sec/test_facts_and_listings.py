import json
from datetime import date
from decimal import Decimal

import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets.providers.sec.facts import read_facts
from rara_assets.providers.sec.listings import read_older_page, read_submissions, read_tickers


def facts_file(value, end="2020-12-31"):
    fact = f'{{"end":"{end}","val": {value} ,"accn":"a","fy":null,"form":"8-K","filed":"2021-02-01"}}'
    return ('{"cik":7,"facts":{"dei":{"C":{"units":{"none":[],"USD":[' + fact + "]}}}}}").encode()


def test_real_facts_agree_with_the_expected_values(samples):
    expected = json.loads((samples / "sec/expected.json").read_text())
    for name in [name for name in expected if name.endswith(".json")]:
        facts, wanted = read_facts((samples / "sec" / name).read_bytes()), expected[name]
        assert set(facts["cik"]) == {wanted["cik"]}
        assert facts.select(facts.columns[:7]).n_unique() == len(facts) == wanted["facts"]
        assert dict(facts["taxonomy"].value_counts().rows()) == wanted["facts_by_taxonomy"]
        assert facts["period_start"].null_count() == wanted["instant_facts"]
        assert (facts["fy"].null_count(), facts["frame"].count()) == (wanted["null_fy"], wanted["with_frame"])
        assert sum(map(Decimal, facts["value"])) == Decimal(wanted["exact_sum_of_val"])


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("100", "100"),
        ("10.0", "10"),
        ("-0.0", "0"),
        ("3.9E26", "39" + "0" * 25),
        ("-1.50e-7", "-0.00000015"),
        ("1234567890" * 4 + ".10", "1234567890" * 4 + ".1"),
    ],
)
def test_values_are_exact_and_plain(written, plain):
    end, filed = date(2020, 12, 31), date(2021, 2, 1)
    assert read_facts(facts_file(written)).rows() == [
        ("0000000007", "dei", "C", "USD", None, end, "a", plain, None, None, "8-K", filed, None)
    ]


@pytest.mark.parametrize("body", [b"{}", b'{"cik":7,"facts":{}}'])
def test_a_company_without_facts_has_the_same_columns(body):
    assert read_facts(body).equals(read_facts(facts_file(1)).clear())
    assert read_facts(body).schema == read_facts(facts_file(1)).schema


@pytest.mark.parametrize("body", [b"", b'{"cik":7}', facts_file(1)[:-1]])
def test_bad_facts_are_refused(body):
    with pytest.raises(BadObjectError):
        read_facts(body)


def test_real_lists(samples):
    folder = samples / "sec/submissions"
    companies = {
        file.stem[3:]: read_submissions(file.read_bytes()) for file in folder.glob("CIK" + "?" * 10 + ".json")
    }
    apple = companies["0000320193"]
    (form_4,) = [row for row in apple.recent if row.accession == "0000320193-22-000061"]
    assert (form_4.size, form_4.filing_date) == (16362, date(2022, 5, 6))
    assert form_4.entry["primaryDocument"].startswith("xslF345X03/")
    assert len(read_older_page((folder / apple.older_pages[0].name).read_bytes())) == 988
    assert companies["0000350001"].recent == []
    tickers = read_tickers((samples / "sec/files/company_tickers.json").read_bytes())
    assert (len(tickers), len({ticker.cik for ticker in tickers})) == (9610, 7919)


def test_a_bad_page_is_refused_and_a_bad_row_left_out():
    page = {"accessionNumber": [], "filingDate": ["2020-01-02"], "form": ["4"]}
    with pytest.raises(BadObjectError):
        read_older_page(json.dumps(page).encode())
    assert read_older_page(json.dumps(page | {"accessionNumber": ["../x"]}).encode()) == []
