"""What an index takes from a dataset: flat ACL ids, hashes of text, reads by name, and Parquet."""

import json
import random
from datetime import UTC, datetime
from hashlib import sha256
from itertools import combinations

import pytest

from rara_assets.connectors import Operation, Page, SourceChange, SourceCursor, allows
from rara_assets.contracts.documents import DocumentStage
from rara_assets.datasets.lease import Lease
from rara_assets.datasets.pages import PageLog
from rara_assets.datasets.permissions import encoded
from rara_assets_tests.datasets.lane.lanes import Lane


def test_filtering_by_acl_id_equals_allows(fake):
    draw, names = random.Random(3), ["user:a", "user:b", "group:c", "group:d", "group:'é\""]
    gates = {
        f"{number}.md": tuple(
            tuple(draw.sample([*names, "public"], draw.randint(1, 3))) for _ in range(draw.randint(0, 3))
        )
        for number in range(150)
    }
    changes = [
        SourceChange(key, Operation.UPSERT, "1", datetime.now(UTC), acl, b"text")
        for key, acl in gates.items()
    ]
    with fake.run() as run, run.home.database.connect() as connection, Lease(run, connection) as lease:
        log = PageLog(lease, "fake")
        log.permissions = encoded(run.home.document_source("notes"))
        log.commit(Page(tuple(changes), SourceCursor()))
    fake.sync(stages=set(DocumentStage) - {DocumentStage.RAW})
    dataset = fake.dataset()
    rows, sizes = dataset.chunks(), set()
    for reader in (list(each) for count in range(6) for each in combinations(names, count)):
        expected = {key for key, acl in gates.items() if allows(acl, reader)}
        assert set(rows["key"][rows["acl_id"].isin(dataset.acl_ids(reader))]) == expected
        sizes.add(len(expected))
    assert len(sizes) > 10
    listed = fake.home.rara("dataset", "acl-ids", "notes", "--principal", "user:a").stdout.split()
    assert listed == dataset.acl_ids(["user:a"])


def test_two_sources_share_no_acl_id(home):
    ids = []
    for name in ("wiki", "files"):
        lane = Lane(home, "fake", name)
        lane.source.upsert("private", "text", acl=["user:alice"])
        lane.source.upsert("open", "text")
        lane.sync()
        ids += lane.dataset().acl_ids(["user:alice"])
    assert len(set(ids)) == 4


def test_a_renamed_file_keeps_the_hashes_of_its_text(folder):
    file = folder.write("a.md", "# A\n\none\n\n# B\n\n둘")
    folder.sync()
    file.rename(file.with_name("b.md"))
    folder.sync(allow_deletes=True)
    added = folder.dataset().changes(1).query("change == 'added'")
    assert list(added["text_sha256"]) == [
        sha256(row["text"].encode()).hexdigest() for row in folder.chunks(1)
    ]


def test_reads_by_key_and_chunk_id(fake):
    fake.source.upsert("a.md", "# A\n\none\n\n# B\n\ntwo")
    fake.source.upsert("b.md", "secret", acl=["user:boss"])
    fake.source.upsert("c.md", "gone")
    fake.sync()
    fake.source.delete("c.md")
    fake.sync()
    dataset, (one, two, secret) = fake.dataset(), fake.chunks()
    assert list(dataset.stream_chunks(keys=["a.md", "c.md", "none"])) == [one, two]
    assert list(dataset.stream_chunks(keys="b.md", chunk_ids=[two["chunk_id"]])) == [two, secret]
    assert list(dataset.stream_chunks([], chunk_ids=[one["chunk_id"], secret["chunk_id"]])) == [one]
    assert dataset.chunks(keys=[]).empty and dataset.chunks(chunk_ids=[]).empty
    assert list(fake.dataset(1).documents(keys=["c.md"])["key"]) == ["c.md"]
    for options in (["--chunk-id", secret["chunk_id"]], ["--key", "b.md"], ["--key", "b.md", "--documents"]):
        assert json.loads(fake.home.rara("dataset", "export", "notes", *options).stdout)["key"] == "b.md"
    assert (
        "no chunk id" in fake.home.rara("dataset", "export", "notes", "--chunk-id", "a", exit_code=2).stderr
    )


def test_hugging_face_loads_the_parquet_exports(fake, tmp_path):
    datasets = pytest.importorskip("datasets")
    fake.source.upsert("a.md", "# A\n\none", acl=["group:staff"], metadata={"k": "v"})
    fake.source.upsert("b.md", "two")
    fake.sync()
    for number, command in enumerate((["export"], ["export", "--documents"], ["changes", "--since", 0])):
        fake.home.rara("dataset", *command, "notes", "-o", file := tmp_path / f"{number}.parquet")
        loaded = datasets.Dataset.from_parquet(str(file), cache_dir=str(tmp_path / "cache"))
        assert [dict(row["metadata"]) for row in loaded] == [{"k": "v"}, {}]
        assert loaded[0]["acl"] == [["notes/group:staff"]] and loaded[1]["text"].strip() == "two"
