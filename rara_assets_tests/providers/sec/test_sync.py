"""Polls and backfills against the stand-in."""

import json
import shutil
from datetime import UTC, date, datetime, timedelta

import time_machine

from rara_assets.contracts import clock
from rara_assets.contracts.tables import LINEAGE_FIELDS
from rara_assets.testing.synthetic.sec import FiledDocument, synthetic_company
from rara_assets_tests.providers.sec.scenario import (
    CIK,
    FILER,
    FIRST,
    LATEST,
    TABLES,
    accessions,
    asked,
    filing,
    poll,
    row_versions,
    starts_no_run,
    turn_on,
)

TICKERS = "/files/company_tickers.json"


def test_paths_and_records_follow_the_contract(home, edgar):
    (result,) = home.json("sync", "sec")
    assert "_sec_submissions_poll_" in result["run_id"]
    raw = f"data/raw/sec/{clock.now().date()}/cik_0009900001"
    files = home.files()
    objects = ["submissions.json", "companyfacts.json"]
    objects += [f"{FIRST}/{name}" for name in ("filing.txt", "primary.html", "exhibit_99_1.html", objects[0])]
    assert {f"{raw}/{name}{end}" for name in objects for end in ("", ".meta.json")} <= files.keys()
    assert sum(f"{raw}/{FIRST}/" in path for path in files) == 8  # the image is no file
    assert (home.root / raw / FIRST / "filing.txt").read_bytes() == edgar.filing(FIRST)

    def read(path):
        return [json.loads(line) for line in (home.root / path).read_text().splitlines()]

    def parent(name):
        return json.loads((home.root / raw / FIRST / f"{name}.meta.json").read_text())["parent"]["raw_path"]

    assert parent("exhibit_99_1.html") == f"{raw}/{FIRST}/filing.txt"
    assert parent("submissions.json") == f"{raw}/submissions.json"
    assert read(f"{raw}/{FIRST}/submissions.json")[0]["accessionNumber"] == FIRST

    (header,) = read("data/staging/sec/2024-01-24/filing_headers/cik_0009900001.jsonl")
    inventory = read(f"data/staging/sec/2024-01-24/exhibit_inventory/{FIRST}.jsonl")
    facts = read(f"data/staging/sec/{clock.today()}/xbrl_facts/cik_0009900001.jsonl")
    assert all(record[field] for record in (header, *inventory, *facts) for field in LINEAGE_FIELDS)
    assert (
        header.items()
        >= {
            "document_id": f"sec:{FIRST}",
            "cik": "0009900001",
            "accession": FIRST,
            "form_type": "8-K",
            "filing_date": "2024-01-24",
            "acceptance_datetime": "2024-01-24T21:30:05Z",
            "available_at": "2024-01-24T21:30:05Z",
            "primary_document": "syn-8-k.htm",
            "has_xbrl": False,
        }.items()
    )
    _, exhibit, image = inventory
    content = home.rara("cat", exhibit["artifact_id"]).stdout_bytes
    assert (
        exhibit.items()
        >= {
            "artifact_id": f"sec_artifact:{FIRST}:ex99_1",
            "document_id": f"sec:{FIRST}",
            "artifact_name": "ex-99.1.htm",
            "artifact_type": "exhibit_99_1",
            "mime_type": "text/html",
            "sequence": 2,
            "content_sha256": files[exhibit["raw_path"]][2],
            "content_bytes": len(content),
            "raw_path": f"{raw}/{FIRST}/exhibit_99_1.html",
        }.items()
    )
    assert image["raw_path"] == f"{raw}/{FIRST}/filing.txt"
    assert home.rara("cat", image["artifact_id"]).stdout_bytes.startswith(b"\x89PNG")
    assert (
        facts[0].items()
        >= {
            "cik": "0009900001",
            "taxonomy": "us-gaap",
            "concept": "Assets",
            "unit": "USD",
            "period_start": None,
            "period_end": "2023-12-31",
            "accession": "0009900001-24-000002",
            "fy": 2023,
            "fp": "FY",
            "form": "10-K",
            "filed": "2024-02-28",
            "frame": None,
            "available_at": "2024-02-29T04:59:59.999999Z",
        }.items()
    )
    assert len(facts) == home.value("SELECT count(*) FROM xbrl_facts") == 15

    traced = home.json("lineage", exhibit["artifact_id"])["raw"]
    assert [each["raw_path"] for each in traced] == [exhibit["raw_path"], image["raw_path"]]
    assert home.rara("cat", FIRST.replace("-", "")).stdout_bytes == edgar.filing(FIRST)
    assert "lists the filing's" in home.rara("cat", f"sec_artifact:{FIRST}:ex10", exit_code=1).stderr
    assert "rara sync sec" in home.rara("lineage", "0000000001-20-000001", exit_code=1).stderr
    (home.root / image["raw_path"]).write_bytes(edgar.filing(FIRST) + b"\n")
    damaged = home.rara("cat", image["artifact_id"], exit_code=1)
    assert (damaged.stdout, "checksum" in damaged.stderr) == ("", True)


def test_flipped_times_and_moved_rows_cost_one_request_and_no_run(home, edgar):
    poll(home)
    rows, files = row_versions(home), home.files()
    edgar.flip_time_convention()
    edgar.move_to_older_page(CIK, 4)
    asked(edgar)
    assert starts_no_run(home)
    assert asked(edgar) == ["/submissions/CIK0009900001.json"]
    assert home.files() == files

    assert poll(home, refetch=True).status == "completed"
    assert row_versions(home) == rows
    assert not [path for path in home.files().keys() - files.keys() if "0009900001-2" in path]
    with time_machine.travel(clock.now() + timedelta(days=3)):
        assert starts_no_run(home)


def test_a_late_release_is_found_even_on_an_older_page(home, edgar):
    edgar.page_rows = 2
    edgar.move_to_older_page(CIK, 4)
    poll(home)
    assert accessions(home) == edgar.listed(CIK)

    new = edgar.add_filing(filing(1, date(2026, 5, 4)))
    asked(edgar)
    poll(home)
    assert [path.rpartition("/")[2] for path in asked(edgar)] == ["CIK0009900001.json", f"{new}.txt"]

    late = edgar.add_filing(filing(2, date(2023, 5, 16), form="UPLOAD", released=date(2023, 6, 14)))
    edgar.move_to_older_page(CIK, 1)
    assert not starts_no_run(home)
    available_at = home.value("SELECT available_at FROM documents WHERE accession = %s", [late])
    assert available_at == clock.end_of_day(date(2023, 6, 14))

    edgar.remove_filing(new)
    poll(home)
    assert new in accessions(home)
    assert starts_no_run(home)


def test_wider_settings_bring_their_history(home, edgar):
    edgar.add_company(synthetic_company(2))
    edgar.move_to_older_page(CIK, 2)
    turn_on(home, edgar, forms=["10-k"], start="2025-01-01")
    edgar.add_filing(filing(1, form="10-K/A"))
    poll(home)
    assert accessions(home) == {"0009900001-25-000002", LATEST}
    assert not asked(edgar, "-submissions-")

    turn_on(home, edgar, companies=["SYN1", "9900002"])
    assert not starts_no_run(home)
    assert accessions(home) == edgar.listed(CIK) | edgar.listed(CIK + 1)
    assert len(asked(edgar, "/Archives/")) == 11


def test_a_backfill_takes_its_range_and_moves_no_cursor(home, edgar):
    home.rara("sync", "sec", "--from", "2024-01-24", "--to", "2024-01-26")
    assert accessions(home) == {FIRST}
    assert home.value("SELECT count(cursor) FROM source_checkpoints") == 0
    poll(home)
    assert accessions(home) == edgar.listed(CIK)


def test_a_filing_is_one_object_however_it_came(home, edgar, tmp_path):
    body = filing(1, form="4", parties=[("REPORTING-OWNER", 77, "Doe Jane"), ("ISSUER", *FILER[0][1:])])
    edgar.add_filing(body)
    (tmp_path / "saved.txt").write_bytes(body)
    home.load_files("sec", tmp_path / "saved.txt")
    turn_on(home, edgar, companies=[77])
    poll(home)
    assert not asked(edgar, "/Archives/")
    rows = row_versions(home)
    poll(home, refetch=True)
    assert len(asked(edgar, "/Archives/edgar/data/77/")) == 1
    assert row_versions(home) == rows
    stored = home.sql("SELECT object_key FROM raw_objects WHERE object_type = 'sec_filing'")
    assert stored == [{"object_key": "cik_0009900001/0001234567-25-000001/filing.txt"}]


def test_a_corrected_filing_keeps_its_old_exhibits_in_history(home, edgar):
    exhibits = [FiledDocument("EX-1", "a.txt", b"A\n"), FiledDocument("EX-2", "b.txt", b"B\n")]
    accession = edgar.add_filing(filing(1, more=exhibits))
    home.backfill("sec", "2025-06-02")
    corrected = filing(1, more=[FiledDocument("EX-1", "a.txt", b"Mended\n")])
    edgar.add_filing(corrected)
    home.backfill("sec", "2025-06-02", refetch=True)
    assert home.rara("cat", f"sec_artifact:{accession}:ex1").stdout == "Mended\n"
    assert home.rara("cat", accession).stdout_bytes == corrected
    assert home.value("SELECT count(*) FROM document_artifacts") == 2
    history = home.sql("SELECT raw_path FROM document_artifacts_history ORDER BY sequence")
    assert [home.rara("cat", row["raw_path"]).stdout for row in history] == ["A\n", "B\n"]


def test_facts_that_lag_their_filing_are_awaited(home, edgar):
    poll(home)
    report = edgar.add_filing(filing(1, date(2026, 5, 4), form="10-Q"))
    poll(home)
    assert starts_no_run(home)
    edgar.move_frame(CIK, report, date(2026, 5, 4))
    assert not starts_no_run(home)
    (old,) = home.sql("SELECT * FROM xbrl_facts_history")
    assert old["available_until"] == old["available_at"]  # a moved frame is no correction
    framed = "SELECT accession FROM xbrl_facts WHERE concept = %s AND frame = %s"
    assert home.value(framed, [old["concept"], old["frame"]]) == report

    asked(edgar)
    poll(home)
    assert not asked(edgar, "companyfacts")
    with time_machine.travel(clock.now() + timedelta(days=8)):
        poll(home)
    assert asked(edgar, "companyfacts")


def test_facts_that_never_come_are_not_downloaded_for_ever(home, edgar):
    edgar.add_filing(filing(1, date(2026, 5, 4), form="10-Q"))
    poll(home)
    for days, downloads in ((0, 2), (4, 0), (8, 1)):
        asked(edgar)
        with time_machine.travel(clock.now() + timedelta(days=days)):
            home.rara("sync", "sec")
            assert starts_no_run(home)
        assert len(asked(edgar, "companyfacts")) == downloads


def test_facts_of_other_forms_get_a_daily_look(home, edgar):
    xbrl = [FiledDocument("EX-101.SCH", "a.xsd", b"<schema/>\n")]
    amendment = edgar.add_filing(filing(1, clock.today(), form="10-K/A", more=xbrl))
    poll(home)
    edgar.move_frame(CIK, amendment, clock.today())
    with time_machine.travel(clock.now() + timedelta(days=1, hours=1)):
        assert not starts_no_run(home)
    assert home.value("SELECT count(*) FROM xbrl_facts WHERE accession = %s", [amendment]) == 1


def test_the_ticker_map_keeps_what_a_ticker_meant_when(home, edgar):
    edgar.add_company(synthetic_company(2))

    def poll_on(day, **tickers):
        rows = [{"cik_str": cik, "ticker": ticker, "title": "A"} for ticker, cik in tickers.items()]
        edgar.files[TICKERS] = json.dumps(dict(enumerate(rows))).encode()
        with time_machine.travel(datetime(2026, 6, day, 15, tzinfo=UTC)):
            assert poll(home).status == "completed"
        return " ".join(row["message"] for row in home.sql("SELECT message FROM job_run_logs"))

    poll_on(1, SYN1=CIK, OTHER=5)
    poll_on(2, SYN1=CIK, OTHER=5)
    assert home.value("SELECT count(*) FROM raw_objects WHERE object_type = 'sec_tickers'") == 1
    assert "SYN1 has left the ticker map" in poll_on(3, OTHER=5)
    assert "SYN1 now stands for CIK 0009900002" in poll_on(4, OTHER=5, SYN1=CIK + 1)
    (old,) = home.sql("SELECT * FROM sec_tickers_history")
    assert (old["cik"], old["available_at"].day, old["available_until"].day) == ("0009900001", 1, 3)
    current = home.sql("SELECT * FROM sec_tickers ORDER BY ticker")
    assert [(row["cik"], row["available_at"].day) for row in current] == [
        ("0000000005", 1),
        ("0009900002", 4),
    ]


def test_a_list_of_companies_as_people_save_it(home, edgar):
    edgar.files[TICKERS] = json.dumps({"0": {"cik_str": CIK, "ticker": "SYN-B", "title": "A"}}).encode()
    turn_on(home, edgar, companies="list.csv", start="2026-02-01")
    for text in (
        "syn.b\n",
        "\ufeffMy watchlist\r\n\r\nName;Ticker\r\nSynthetic; syn/b \r\n;\r\n",
        "CIK\n9900001\n0009900001\n",
        "SYN-B\nCIK0009900001\n",
    ):
        (home.root / "list.csv").write_text(text, encoding="utf-8")
        assert poll(home).status == "completed"
        assert asked(edgar, "/submissions/") == ["/submissions/CIK0009900001.json"]
    assert accessions(home) == {LATEST}


def test_raw_alone_gives_the_same_rows_and_cursor(home, edgar, make_home):
    poll(home)
    edgar.add_filing(edgar.filing(FIRST).replace(b"made up", b"invented"))
    edgar.move_frame(CIK, LATEST.replace("02", "09"), date(2026, 5, 4))
    poll(home, refetch=True)
    copy = make_home("copy")
    shutil.copytree(home.root / "data/raw", copy.root / "data/raw")
    turn_on(copy, edgar)
    copy.rara("rebuild", "sec")
    asked(edgar)
    assert poll(copy).status == "completed"
    assert asked(edgar) == ["/submissions/CIK0009900001.json"]
    for table in (*TABLES, "sec_tickers", "document_artifacts_history", "xbrl_facts_history"):
        query = f"SELECT to_jsonb(held) - 'created_at' - 'updated_at' FROM {table} held ORDER BY 1"
        assert copy.sql(query) == home.sql(query) != []
