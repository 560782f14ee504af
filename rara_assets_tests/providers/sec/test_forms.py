"""Forms that EDGAR renamed, filings under several forms, and the daily feed's dialect."""

import io
import zipfile
from datetime import date

import pytest

from rara_assets.contracts import clock
from rara_assets_tests.providers.sec.scenario import CIK, accessions, asked, filing, poll, turn_on

FEED_FILE = b"""<SUBMISSION>
<ACCESSION-NUMBER>0009900001-25-000001
<TYPE>8-K
<PERIOD>20250228
<FILING-DATE>20250303
<FILER>
<COMPANY-DATA>
<CONFORMED-NAME>EXAMPLE CORP
<CIK>0009900001
</COMPANY-DATA>
</FILER>
<DOCUMENT>
<TYPE>8-K
<SEQUENCE>1
<TEXT>
Example report.
</TEXT>
</DOCUMENT>
</SUBMISSION>
"""


def found(home, name, form):
    return {row["accession"] for row in home.json("filings", name, "--form", form)}


@pytest.mark.parametrize("form", ["SC 13D", "schedule 13g/a"])
def test_a_renamed_form_is_fetched_and_found_under_both_names(home, edgar, form):
    number = form.split()[1].upper()
    old = edgar.add_filing(filing(1, date(2024, 6, 3), form=f"SC {number}"))
    new = edgar.add_filing(filing(2, form=f"SCHEDULE {number}"))
    turn_on(home, edgar, forms=[form])
    poll(home)
    assert accessions(home) == found(home, CIK, form) == {old, new}
    assert f"/Archives/edgar/data/{CIK}/{new.replace('-', '')}/{new}.txt" in asked(edgar)


def test_a_filing_listed_under_two_forms_is_found_by_either(home, edgar):
    accession = edgar.add_filing(filing(1, form="SC 13D/A"))
    rows = edgar._companies[CIK].rows
    rows["again"] = rows[accession] | {"form": "SC TO-T/A"}
    turn_on(home, edgar, forms=["SC TO-T/A"])
    assert poll(home).status == "completed"
    assert found(home, CIK, "SC TO-T/A") == found(home, CIK, "SC 13D/A") == {accession}


def test_a_real_header_with_two_forms(home, samples):
    home.load_files("sec", samples / "sec/Archives/edgar/data/1376139/0001104659-25-002604.txt")
    assert found(home, 1376139, "SCHEDULE 13D/A") == found(home, 1376139, "SC TO-T/A") == accessions(home)


def test_a_file_of_the_daily_feed_is_a_filing(home, tmp_path):
    (tmp_path / "a.nc").write_bytes(FEED_FILE)
    assert home.load_files("sec", tmp_path / "a.nc").status == "completed"
    (row,) = home.sql("SELECT cik, company_name, form_type, report_date, available_at FROM documents")
    known_at = clock.end_of_day(date(2025, 3, 3))
    assert [*row.values()] == ["0009900001", "EXAMPLE CORP", "8-K", date(2025, 2, 28), known_at]
    assert home.rara("cat", "sec_artifact:0009900001-25-000001:8_k").stdout == "Example report.\n"


def test_real_files_of_the_daily_feed(home, samples):
    assert home.load_files("sec", samples / "sec/research/feed").status == "completed"
    query = """SELECT cik, form_type, count(*) FROM documents JOIN document_artifacts USING (document_id)
               GROUP BY 1, 2 ORDER BY 1"""
    assert [(*row.values(),) for row in home.sql(query)] == [
        ("0000880984", "8-K", 13),
        ("0001860782", "4", 1),
        ("0002002260", "D", 1),
    ]
    assert home.value("SELECT name FROM document_parties WHERE role = 'reporting_owner'") == "Snow Jessica"
    packed = home.rara("cat", "sec_artifact:0001493152-25-001317:zip").stdout_bytes
    assert zipfile.ZipFile(io.BytesIO(packed)).testzip() is None
