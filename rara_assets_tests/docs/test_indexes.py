"""Runs the manual's indexes with the real libraries. Each test skips where its library is not installed."""

import hashlib
import runpy

import numpy as np
import pytest

from rara_assets_tests.datasets.lane.lanes import Lane
from rara_assets_tests.docs.pages import ROOT, blocks


@pytest.fixture
def lane(home):
    lane = Lane(home, "fake")
    lane.source.upsert("leave.md", "Everyone has 25 days of leave.", acl=["group:staff"])
    lane.source.upsert("pay.md", "A director earns 90,000 a year.", acl=["group:hr"])
    lane.source.upsert("parking.md", "Leave your car behind the building.")
    lane.sync()
    return lane


@pytest.fixture
def example():
    pytest.importorskip("lancedb")
    return runpy.run_path(ROOT / "examples/vector_index.py")


def test_the_vector_store_follows_the_dataset(lane, example, tmp_path):
    embedded = []

    def embed(texts):
        embedded.extend(text.strip() for text in texts)
        return [np.frombuffer(hashlib.shake_128(text.encode()).digest(384), np.uint8) / 255 for text in texts]

    def found(*principals):
        return sorted(row["key"] for row in index.search(lane.dataset(), "question", principals))

    def update():
        embedded.clear()
        index.update(lane.dataset())
        columns = ["chunk_id", "text", "acl_id"]
        held = index.table.to_arrow().select(columns).sort_by("chunk_id")
        assert (
            held.to_pylist()
            == lane.dataset().chunks(arrow=True).select(columns).sort_by("chunk_id").to_pylist()
        )
        return list(embedded)

    index = example["VectorIndex"](tmp_path / "vectors", embed)
    assert len(update()) == 3
    assert found() == ["parking.md"] and found("group:staff") == ["leave.md", "parking.md"]

    saved = index.position_file.read_text()
    lane.source.set_acl("pay.md", ["public"])
    lane.source.upsert("secret.md", "swordfish")
    lane.sync()
    assert update() == ["swordfish"] and found() == ["parking.md", "pay.md", "secret.md"]
    index.position_file.write_text(saved)  # as if it had died before it saved the new one

    lane.source.set_acl("pay.md", ["group:hr"])
    lane.source.delete("secret.md")
    lane.source.delete("leave.md")
    lane.source.upsert("time-off.md", "Everyone has 25 days of leave.", acl=["group:staff"])
    lane.sync()
    index = example["VectorIndex"](tmp_path / "vectors", embed)
    assert update() == [] and found("group:staff") == ["parking.md", "time-off.md"]

    for lose_position in (lambda: index.position_file.write_text("99"), index.position_file.unlink):
        index.table.add([index.table.head(1).to_pylist()[0] | {"chunk_id": "of a lost version"}])
        lose_position()
        assert len(update()) == 3


def test_the_vector_store_answers_a_question_with_its_model(lane, example, tmp_path, capsys):
    for library in ("onnxruntime", "tokenizers", "huggingface_hub"):
        pytest.importorskip(library)

    def answers(principal):
        example["main"](
            lane.home.root, "notes", tmp_path / "vectors", "What is the boss's salary?", principal
        )
        return [line.partition(":")[0] for line in capsys.readouterr().out.splitlines()]

    assert answers("group:hr") == ["pay.md", "parking.md"]
    assert sorted(answers("group:staff")) == ["leave.md", "parking.md"]


def run_block(library, **names):
    (block,) = (each for each in blocks(ROOT / "docs/indexes.md") if f"from {library}" in each.text)
    exec(block.text, names)
    return names["found"]


def ids_for_staff(lane):
    return {row["chunk_id"] for row in lane.chunks() if row["key"] != "pay.md"}


def test_langchain_takes_the_chunks(lane):
    embeddings = pytest.importorskip("langchain_core.embeddings").DeterministicFakeEmbedding(size=8)
    found = run_block("langchain_core", handbook=lane.dataset(), embeddings=embeddings)
    assert {each.id for each in found} == ids_for_staff(lane)


def test_llama_index_takes_the_chunks(lane):
    embeddings = pytest.importorskip("llama_index.core").MockEmbedding(embed_dim=8)
    found = run_block("llama_index", handbook=lane.dataset(), embeddings=embeddings)
    assert {each.node_id for each in found} == ids_for_staff(lane)
