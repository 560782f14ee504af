import binascii
import contextlib
import hashlib
import json
import random
import re
import subprocess
import sys
from datetime import UTC, date, datetime

import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets.providers.sec import envelope
from rara_assets.providers.sec.splitter import open_submission, split_submission

HEADER = b"""<SEC-DOCUMENT>0009000001-20-000001.txt : %b
<SEC-HEADER>0009000001-20-000001.hdr.sgml : 20200701
<ACCEPTANCE-DATETIME>20200701203000
ACCESSION NUMBER:\t\t0009000001-20-000001
CONFORMED SUBMISSION TYPE:\t4
FILED AS OF DATE:\t\t20200701

REPORTING-OWNER:\t
\tOWNER DATA:\t
\t\tCENTRAL INDEX KEY:\t\t\t0009000002
ISSUER:\t
\tCOMPANY DATA:\t
\t\tCOMPANY CONFORMED NAME:\t\t\tSynthetic: One
\t\tCENTRAL INDEX KEY:\t\t\t0009000001
</SEC-HEADER>
"""


def uuencode(content, *, strip=False, backtick=False):
    lines = [binascii.b2a_uu(content[at : at + 45], backtick=backtick) for at in range(0, len(content), 45)]
    lines = [line.rstrip() + b"\n" for line in lines] if strip else lines
    return b"begin 644 a.bin\n" + b"".join(lines) + (b"`\n" if backtick else b"\n") + b"end\n"


def submission(bodies, *, pem=False, dots=False, eol=b"\n"):
    text = HEADER % (b"20200702" if dots else b"20250102")
    for number, body in enumerate(bodies, 1):
        text += b"<DOCUMENT>\n<TYPE>EX-1\n<SEQUENCE>%d\n<TEXT>\n%b</TEXT>\n</DOCUMENT>\n" % (number, body)
    text += b"</SEC-DOCUMENT>\n"
    if dots:
        text = text.replace(b"\n.", b"\n..")
    if pem:
        mark = b"-----%b PRIVACY-ENHANCED MESSAGE-----\n"
        text = mark % b"BEGIN" + b"\n" + text.replace(b"\n-", b"\n- -") + mark % b"END"
    return text.replace(b"\n", eol)


def contents(data):
    return [document.read() for document in split_submission(data).documents]


def test_real_filings_agree_with_the_expected_values(samples):
    expected = json.loads((samples / "sec/expected.json").read_text())
    filings = {name: wanted for name, wanted in expected.items() if name.endswith(".txt")}
    assert len(filings) == 37
    for name, wanted in filings.items():
        with open_submission(samples / "sec" / name) as filing:
            header, documents = filing.header, filing.documents
            accepted = header.accepted_at and header.accepted_at.strftime("%Y-%m-%dT%H:%M:%SZ")
            assert (header.accession, header.form) == (wanted["accession"], wanted["form"])
            assert (str(header.filing_date), accepted) == (wanted["filing_date"], wanted["acceptance_utc"])
            assert list(dict.fromkeys(party.cik for party in header.parties)) == wanted["ciks"]
            assert int(header.cik) == int(name.split("/")[3])
            assert [document.type for document in documents] == wanted["types"]
            assert sum(not each.filename for each in documents) == wanted["documents_without_filename"]
            assert [
                (each.sequence, each.filename, hashlib.sha256(each.read()).hexdigest())
                for each in documents
                if each.uuencoded
            ] == [(each["sequence"], each["filename"], each["sha256"]) for each in wanted["decoded"]]


@pytest.mark.parametrize("served", ["1045810/*/nvda-20260302.htm", "796343/*/adbe-20230315.htm"])
def test_a_document_equals_the_file_that_edgar_serves(samples, served):
    (path,) = (samples / "sec/Archives/edgar/data").glob(served)
    with open_submission(next(path.parents[1].glob("*.txt"))) as filing:
        assert filing.documents[0].read() == path.read_bytes()
        assert filing.documents[0].media_type == "text/html"


def test_first_bytes_give_the_media_type(samples):
    folder = samples / "sec/Archives/edgar/data"
    with open_submission(folder / "796343/0000796343-23-000044.txt") as filing:
        types = {document.filename: document.media_type for document in filing.documents}
    assert (types["image.jpg"], types["R1.htm"]) == ("image/png", "text/html")
    with open_submission(folder / "320193/0000320193-94-000016.txt") as filing:
        assert {document.media_type for document in filing.documents} == {"text/plain"}


def test_header():
    header = split_submission(submission([b"x\n"], dots=True)).header
    assert header.accepted_at == datetime(2020, 7, 2, 0, 30, tzinfo=UTC)
    assert (header.filing_date, header.release_date) == (date(2020, 7, 1), date(2020, 7, 2))
    assert [party.role for party in header.parties] == ["reporting_owner", "issuer"]
    assert (header.cik, header.company.name) == ("0009000001", "Synthetic: One")


@pytest.mark.parametrize("window_bytes", [70, 257, 65536])
def test_what_is_filed_comes_back(monkeypatch, window_bytes):
    monkeypatch.setattr(envelope, "WINDOW_BYTES", window_bytes)
    words = [b".", b"..", b"-", b"- ", b"- -", b"\n", b"\n", b"\xe9", b"x" * 67, b"</DOCUMENT>x", b"end"]
    for seed in range(150):
        rng = random.Random(seed)
        eol = rng.choice([b"\n", b"\r", b"\r\n"])
        text = b"".join(rng.choices(words, k=rng.randrange(60))) + b"\n"
        size = rng.randrange(6) * 45 + rng.choice([0, 1, 13, 14, 44])
        binary = bytes(rng.choices([0, 0, 0x34, 0x38, rng.randrange(256)], k=size))
        encoded = uuencode(binary, strip=rng.random() < 0.5, backtick=rng.random() < 0.3)
        bodies = [text, b"<XBRL>\n%b</XBRL>\n" % text, encoded, b"<PDF>\n%b</PDF>\n" % encoded, b""]
        data = submission(bodies, pem=rng.random() < 0.5, dots=rng.random() < 0.5, eol=eol)
        assert contents(data) == [*[text.replace(b"\n", eol)] * 2, binary, binary, b""], seed


def test_one_single_dot_shows_that_dots_are_not_doubled():
    bodies = [b"..two\n", b".one\n"]
    assert contents(submission(bodies).replace(b"20250102", b"20240801")) == bodies


@pytest.mark.parametrize(("size", "line", "escaped"), [(13, b"\n-", b"\n- -"), (14, b"\n.", b"\n..")])
def test_an_unannounced_escape_in_a_binary_is_undone(size, line, escaped):
    binary = b"x" * size
    assert contents(submission([uuencode(binary).replace(line, escaped)])) == [binary]


def test_a_repeated_sequence_loses_no_document():
    data = submission([b"a\n", b"b\n"]).replace(b"<SEQUENCE>2", b"<SEQUENCE>1")
    assert [document.sequence for document in split_submission(data).documents] == [1, 2]


def test_every_cut_is_refused():
    data = submission([b"text\n", uuencode(b"binary")])
    for size in range(len(data) - 1):
        with pytest.raises(BadObjectError):
            split_submission(data[:size])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"ACCESSION", b"X", "ACCESSION NUMBER"),
        (b"20200701203000", b"20201301203000", "ACCEPTANCE-DATETIME"),
        (b"\nM", b"M", "not as long"),
        (b"</TEXT>", b"", "<TEXT> tags"),
        (b"</SEC-DOCUMENT>\n", b"</SEC-DOCUMENT>\n<SEC-DOCUMENT>\n", "several filings"),
    ],
)
def test_damage_is_named(old, new, cause):
    data = submission([uuencode(b"x" * 200)])
    with pytest.raises(BadObjectError, match=re.escape(cause)):
        contents(new.join(data.rsplit(old, 1)))


def test_changed_bytes_raise_no_other_error():
    rng = random.Random(1)
    whole = submission([b".text\n", uuencode(rng.randbytes(149))], pem=True, dots=True)
    read = 0
    for _ in range(1500):
        data = bytearray(whole)
        at = rng.randrange(len(data))
        data[at : at + rng.randrange(4)] = rng.randbytes(rng.randrange(4))
        with contextlib.suppress(BadObjectError):
            read += all(each.media_type and each.read() for each in split_submission(bytes(data)).documents)
    assert 0 < read < 1500


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_one_huge_document_needs_little_memory(tmp_path):
    path = tmp_path / "filing.txt"
    path.write_bytes(submission([b"x" * 100_000_000]))
    script = """
import pathlib, sys
from rara_assets.providers.sec.splitter import open_submission
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
idle = peak()
with open_submission(pathlib.Path(sys.argv[1])) as filing:
    print(sum(map(len, filing.documents[0].pieces())), peak() - idle)
"""
    size, kilobytes = map(int, subprocess.check_output([sys.executable, "-c", script, path]).split())
    path.unlink()
    assert size == 100_000_000
    assert kilobytes < 50_000
