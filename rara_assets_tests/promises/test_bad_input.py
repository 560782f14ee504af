"""Whatever bytes arrive, they give records or a quarantine, and they stay within bounds."""

import gzip
import hashlib
import io
import os
import random
import re
import subprocess
import tracemalloc
import zipfile

import pytest
from msgspec.structs import replace

from rara_assets.database import binary_copy
from rara_assets.raw import raw_objects
from rara_assets.tables.parsing import parse
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.finra import FinraStandIn
from rara_assets.testing.server import Reply, StandIn
from rara_assets_tests.promises.scenarios import DAYS, MARKET, S3, Alpaca, Finra, Folder, run_sync
from rara_assets_tests.promises.states import faults

ODD_VALUES = [
    *(b"", b"null", b"true", b"[]", b"{}", b'""', b"-1", b"0", b"1e999", b"1e-999", b"NaN", b"9" * 400),
    *(
        b'"\\u0000"',
        b'"\\ud800"',
        b"\xff",
        b"\0",
        b'"0000-00-00"',
        b'"9999-12-31"',
        b'"0001-01-01T00:00:00Z"',
    ),
    *(b'"9999-12-31T23:59:59Z"', b'"../x"', b"[" * 5000, b'"' + b"x" * 5000 + b'"', b"99999999", b"|", b"\n"),
]


def mutated(content, draw):
    tokens = list(re.finditer(rb'"[^"]*"|[\w.+-]+', content))
    start, end = draw.choice(tokens).span()
    match draw.randrange(6):
        case 0:
            return content[:start] + bytes([draw.randrange(256)]) + content[start + 1 :]
        case 1:
            return content[:start] + content[draw.choice(tokens).start() :]
        case 2:
            return content[:start] + draw.choice(tokens)[0] + content[end:]
    return content[:start] + draw.choice(ODD_VALUES) + content[end:]


@pytest.mark.parametrize("cases", [25, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", MARKET)
def test_a_damaged_reply_gives_records_or_a_quarantine(play, home, kind, cases):
    scenario, opened, draw = play(kind), home.open(), random.Random(kind.source)
    scenario.change()
    scenario.sync()
    provider = opened.provider(kind.source)
    with opened.database.connect() as connection:
        stored = [raw.sidecar for raw in raw_objects.select(connection, "true", [])]
    by_type = {each.object_type: each for each in stored if each.object_type in provider.parsed_types}
    for sidecar in by_type.values():
        sound = (home.root / sidecar.raw_path).read_bytes()

        def attempt(content, sidecar=sidecar):
            (home.root / "data/raw/trial").write_bytes(content)
            sha256 = hashlib.sha256(content).hexdigest()
            trial = replace(sidecar, raw_path="data/raw/trial", sha256=sha256, payload_bytes=len(content))
            return parse(provider, opened.disk, [trial])

        assert not attempt(sound).rejected
        for _ in range(cases):
            parsed = attempt(mutated(sound, draw))
            assert not (parsed.rejected and parsed.tables)
            for table, records in parsed.tables.items():
                if table.in_postgres and records.versions.rows.height:
                    assert list(binary_copy.encode(table.columns, records.versions.rows))
        for _ in range(cases // 5):  # what is cut off is never taken for all there is
            assert attempt(sound[: draw.randrange(len(sound.rstrip()) - 1)]).rejected


def test_a_gigabyte_in_a_megabyte_is_refused_in_bounded_memory(play, home, tmp_path):
    scenario, zeros = play(Finra), gzip.compress(bytes(1 << 20))
    (tmp_path / "CNMSshvol20260303.txt.gz").write_bytes(zeros * 1024)
    nested = b""
    for name in ("a.txt", "b.zip", "c.zip"):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr(name, nested)
        nested = buffer.getvalue()
    (tmp_path / "nested.zip").write_bytes(nested)
    scenario.server.reply_next(Reply(gzip.compress(bytes(40 << 20)), headers={"Content-Encoding": "gzip"}))
    tracemalloc.start()
    try:
        assert "over the limit of 32 MB" in home.load_files("finra", *tmp_path.glob("*.gz")).cause
        assert "may nest 2 deep" in home.load_files("finra", tmp_path / "nested.zip").cause
        assert "over the limit of 32 MB" in home.backfill("finra", DAYS[0]).cause
        assert tracemalloc.get_traced_memory()[1] < 200 << 20
    finally:
        tracemalloc.stop()
    assert set(home.files()) == {"data/state/home.id"}


def test_odd_document_names_stay_inside_and_distinct(play, home):
    scenario = play(Folder)
    names = ["a.txt", "A.txt", "x" * 250 + ".txt", "%2E%2E/b.txt", "c\nd.txt", "'; DROP--.txt"]
    for name in names:
        scenario.origin.put(name, name.encode())
    scenario.sync()
    assert {row["key"] for row in home.sql("SELECT key FROM source_documents")} >= set(names)
    assert faults(home) == []


def test_keys_follow_no_redirect(play, home):
    scenario = play(Alpaca)
    with AlpacaStandIn() as elsewhere:
        scenario.server.reply_next(Reply(b"", 307, headers={"Location": f"{elsewhere.url}/v2"}), times=99)
        assert "follows no redirect" in run_sync(home.root, "alpaca", scenario.request).cause
    assert elsewhere.requests == []


@pytest.mark.parametrize("asks_first", [False, True])
def test_a_git_token_follows_no_redirect(home, monkeypatch, asks_first):
    class Moved(StandIn):
        target = None

        def answer(self, request):
            if self.target and (not asks_first or "authorization" in request.headers):
                return Reply(
                    b"", 302, headers={"Location": f"{self.target}{request.path}?service=git-upload-pack"}
                )
            return Reply(b"", 401, headers={"WWW-Authenticate": 'Basic realm="git"'})

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Moved() as origin, Moved() as elsewhere:
        origin.target = elsewhere.url
        settings = (
            f'[documents.git]\nconnector = "git"\nurl = "{origin.url}/repo"\ntoken_env = "DOCS_TOKEN"\n'
        )
        home.configure(settings, DOCS_TOKEN="a-token-for-one-host")
        home.rara("sync", "git", exit_code=1)
    assert any("authorization" in request.headers for request in origin.requests) == asks_first
    assert elsewhere.requests and not any("authorization" in each.headers for each in elsewhere.requests)


def test_s3_keys_follow_no_redirect(play, home, store, monkeypatch):
    play(S3)
    with FinraStandIn() as elsewhere:

        def moved(request, start_response):
            headers = {"Location": elsewhere.url + request["PATH_INFO"], "x-amz-bucket-region": "eu-west-1"}
            start_response("307 Temporary Redirect", [*headers.items()])
            return [
                f"<Error><Code>TemporaryRedirect</Code><Endpoint>{elsewhere.url}</Endpoint></Error>".encode()
            ]

        monkeypatch.setattr(store, "app", moved)
        assert "cannot be read" in home.rara("sync", "s3", exit_code=1).output
    assert elsewhere.requests == []


@pytest.mark.skipif(os.geteuid() != 0, reason="it takes root to be another user")
def test_another_user_cannot_read_stored_documents(play, home):
    folder = play(Folder)
    folder.origin.put("damaged.pdf", b"%PDF-1.7 and no more")
    assert run_sync(home.root, "folder", None).status == "quarantined"
    play(Finra).sync()

    def is_readable(path):
        # From inside the home, so that the test's own private folders play no part.
        nobody = {"user": 65534, "group": 65534, "extra_groups": []}
        return not subprocess.run(["cat", path], cwd=home.root, capture_output=True, **nobody).returncode

    readable = {path for path in home.files() if is_readable(path)}
    assert any(path.startswith("data/raw/finra/") for path in readable)
    of_documents = {path for path in home.files() if "/folder/" in path}
    assert {path.split("/")[1] for path in of_documents} == {"raw", "datasets", "quarantine"}
    assert not of_documents & readable
