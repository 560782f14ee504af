"""Input past a stated limit is refused. A limit that takes long to reach is lowered for its test."""

import os
import zipfile

import pytest

from rara_assets.connectors import folder_walk
from rara_assets.contracts.errors import BadObjectError, UsageError
from rara_assets.datasets.normalize import html_source, plain_text
from rara_assets.datasets.normalize import pdf as pdf_reader
from rara_assets.providers.alpaca import replies
from rara_assets.providers.fred import download
from rara_assets.providers.name_lists import read_names
from rara_assets.providers.sec import splitter
from rara_assets.tables import local_files
from rara_assets.testing.server import Reply
from rara_assets.testing.synthetic.finra import file_of
from rara_assets.testing.synthetic.sec import FiledDocument, full_submission
from rara_assets.transport import client
from rara_assets_tests.datasets.normalize.documents import pdf, text_of
from rara_assets_tests.promises.scenarios import DAYS, Alpaca, Finra, Folder, Fred, run_sync


@pytest.mark.parametrize(("tokens", "asked"), [("abcdefgh", 4), ("aaaaaaaa", 2)])
def test_alpacas_pages_end(play, home, monkeypatch, tokens, asked):
    scenario = play(Alpaca)
    monkeypatch.setattr(replies, "_MOST_PAGES", 3)
    for token in tokens:
        page = f'{{"corporate_actions": {{}}, "next_page_token": "{token}"}}'
        scenario.server.reply_next(Reply(page.encode()), path="corporate")
    assert "pages never end" in run_sync(home.root, "alpaca", scenario.request).cause
    assert sum("corporate" in request.path for request in scenario.server.requests) == asked


def test_freds_pages_end(play, home, monkeypatch):
    scenario = play(Fred)
    scenario.server.page_rows = 1
    monkeypatch.setattr(download, "_MOST_PAGES", 1)
    assert "over 1 pages" in run_sync(home.root, "fred", scenario.request).cause
    assert home.value("SELECT count(*) FROM macro_series_observations") == 0


def test_a_reply_has_a_time_limit(play, home, monkeypatch):
    play(Finra)
    monkeypatch.setattr(client, "_LONGEST_REPLY_SECONDS", -1)
    assert "took over" in home.backfill("finra", DAYS[0]).cause
    assert home.files("data/raw") == {}


def test_an_archive_of_too_many_files(home, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "days.zip", "w") as archive:
        for day in DAYS:
            archive.writestr(f"CNMSshvol{day:%Y%m%d}.txt", file_of(day, ["A|1|0|2|Q"]))
    monkeypatch.setattr(local_files, "MOST_MEMBERS", 1)
    assert "over 1 files" in home.load_files("finra", tmp_path / "days.zip").cause


@pytest.mark.parametrize(
    ("limit", "most", "cause"),
    [("MAX_DOCUMENTS", 1, "over 1 documents"), ("MAX_HEADER_BYTES", 99, "header is over")],
)
def test_a_filing_that_is_too_large(home, tmp_path, monkeypatch, limit, most, cause):
    documents = [FiledDocument("8-K", "main.txt", b"News.\n"), FiledDocument("EX-99.1", "ex.txt", b"More.\n")]
    filing = full_submission("0009900001-26-000009", "8-K", DAYS[0], [("FILER", 9_900_001, "One")], documents)
    (tmp_path / "filing.txt").write_bytes(filing)
    monkeypatch.setattr(splitter, limit, most)
    assert cause in home.load_files("sec", tmp_path / "filing.txt").cause
    assert home.value("SELECT count(*) FROM documents") == 0


@pytest.mark.parametrize(
    ("largest", "too_large"),
    [
        (f"{'A' * 600}|1|0|2|Q", f"{'A' * 601}|1|0|2|Q"),
        (f"A|1|0|{'9' * 14}|Q", f"A|1|0|{'9' * 15}|Q"),
        ("A|0.000001|0|2|Q", "A|0.0000001|0|2|Q"),
    ],
    ids=["key", "digits", "decimals"],
)
def test_a_value_at_its_limit_loads_and_one_past_it_is_quarantined(home, finra, largest, too_large):
    for day, row in zip(DAYS, (largest, too_large), strict=True):
        finra.publish(day, file_of(day, [row]))
    assert home.backfill("finra", *DAYS).status == "quarantined"
    assert home.value("SELECT array_agg(trade_date) FROM short_sale_volume_daily") == DAYS[:1]


def test_files_of_settings_and_names(home):
    for name, size in (("rara.toml", 10 << 20), (".env", 10 << 20), ("names.txt", 20 << 20)):
        (home.root / name).touch()
        os.truncate(home.root / name, size + 1)
    for part in ("settings", "secrets"):
        with pytest.raises(UsageError, match="over 10 MB"):
            getattr(home.open(), part)
    with pytest.raises(UsageError, match="over 20 MB"):
        read_names("names.txt", home.root, headers=())


def test_a_folder_that_lies_too_deep_is_told_of_and_the_rest_publishes(play, home):
    origin = play(Folder).origin
    for depth in (folder_walk.MAX_DEPTH, folder_walk.MAX_DEPTH + 1):
        origin.put("d/" * depth + f"{depth}.txt")
    assert "more than 200 folders deep" in home.rara("sync", "folder", exit_code=1).output
    keys = [row["key"] for row in home.sql("SELECT key FROM source_documents WHERE key LIKE 'd/%.txt'")]
    assert keys == ["d/" * 200 + "200.txt"]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("<div>" * 10_001, "a.html", "10,000 HTML elements"),
        ("<table><tr><td>" * 60 + "x", "a.html", "50 tables inside"),
        ("<table><tr>" + "<td rowspan=999>x" * 600 + "<tr><td>y" * 999, "a.html", "made by spans"),
        ("Subject: " + "x" * 100_001 + "\n\nText.", "a.eml", "one mail header"),
        ("a,b\n1," + "x" * 131_073, "a.csv", "131,?072"),
    ],
    ids=["html depth", "nested tables", "spans", "mail header", "csv value"],
)
def test_a_document_past_a_limit(content, name, cause):
    with pytest.raises(BadObjectError, match=cause):
        text_of(content, name)


@pytest.mark.parametrize(
    ("module", "limit", "content", "name", "cause"),
    [
        (pdf_reader, "MAX_PDF_PAGES", pdf("Text."), "a.pdf", "0 pages"),
        (pdf_reader, "MAX_TEXT_CHARACTERS", pdf("Text."), "a.pdf", "0 characters"),
        (html_source, "MAX_HTML_TAGS", "<p>x" * 10_000, "a.html", "0 HTML tags"),
        (plain_text, "MAX_TABLE_CELLS", "a,b\n1,2\n", "a.csv", "0 table cells"),
    ],
    ids=["pages", "text", "tags", "cells"],
)
def test_a_document_past_a_lowered_limit(monkeypatch, module, limit, content, name, cause):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(BadObjectError, match=cause):
        text_of(content, name)
