"""Keeps a LanceDB vector store in step with a dataset, and searches it on behalf of a user.

    pip install lancedb onnxruntime tokenizers huggingface-hub
    rara demo
    python examples/vector_index.py rara-demo handbook vectors "How long is my holiday?" [PRINCIPAL...]

An update may be stopped at any point, and the next one repairs the store. Run one at a time.
"""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import lancedb
import numpy as np
import pyarrow as pa

import rara_assets

MODEL, DIMENSIONS = "Xenova/all-MiniLM-L6-v2", 384
SCHEMA = pa.schema(
    [(name, pa.string()) for name in ("chunk_id", "key", "text", "text_sha256", "acl_id")]
    + [("vector", pa.list_(pa.float32(), DIMENSIONS))]
)

Embed = Callable[[list[str]], Iterable[np.ndarray]]


class VectorIndex:
    """One dataset's chunks in a LanceDB table, and beside it a file with the feed's position."""

    def __init__(self, folder: Path, embed: Embed) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)  # it holds everyone's text
        self.table = lancedb.connect(folder).create_table("chunks", schema=SCHEMA, exist_ok=True)
        self.position_file = folder / "position"
        self.embed = embed

    def update(self, dataset) -> None:
        """Apply the feed, and only then save its position."""
        since = self.position_file.read_text() if self.position_file.exists() else 0
        try:
            changes = dataset.stream_changes(since)
        except rara_assets.StalePositionError:
            changes, since = dataset.stream_changes(0), 0
        if since == 0:
            self.table.delete("true")
        for batch in changes.batches(2000):
            rows = batch.select(["change", *SCHEMA.names[:-1]]).to_pylist()
            # A removed chunk is closed at once and deleted last, so that a renamed file finds its vectors.
            if removed := [row["chunk_id"] for row in rows if row["change"] == "removed"]:
                self.table.update(one_of("chunk_id", removed), {"acl_id": "removed"})
            if present := [row for row in rows if row["change"] != "removed"]:
                self._upsert(present)
        self.table.delete("acl_id = 'removed'")
        draft = self.position_file.with_suffix(".new")
        draft.write_text(dataset.position)
        draft.replace(self.position_file)

    def search(self, dataset, question: str, principals: list[str]) -> list[dict]:
        """Return the nearest chunks that this user may read."""
        if not (allowed := dataset.acl_ids(principals)):
            return []
        (vector,) = self.embed([question])
        return self.table.search(vector).where(one_of("acl_id", allowed), prefilter=True).limit(5).to_list()

    def _upsert(self, rows: list[dict]) -> None:
        """Embed only the texts that the table has no vector for."""
        texts = {row["text_sha256"]: row["text"] for row in rows}
        held = self.table.search().where(one_of("text_sha256", texts)).select(["text_sha256", "vector"])
        vectors = {row["text_sha256"]: row["vector"] for row in held.limit(None).to_list()}
        if new := [sha256 for sha256 in texts if sha256 not in vectors]:
            vectors.update(zip(new, self.embed([texts[sha256] for sha256 in new]), strict=True))
        table = pa.Table.from_pylist([row | {"vector": vectors[row["text_sha256"]]} for row in rows], SCHEMA)
        self.table.merge_insert("chunk_id").when_matched_update_all().when_not_matched_insert_all().execute(
            table
        )


def one_of(column: str, ids: Iterable[str]) -> str:
    """Return an SQL filter. RARA's ids and hashes never hold a quote."""
    return f"{column} IN ({', '.join(map(repr, ids))})"


def load_model() -> Embed:
    """Download a small public model. It reads the first 256 tokens of a text."""
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    model = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))

    def embed(texts: list[str]) -> Iterable[np.ndarray]:
        for encoded in tokenizer.encode_batch(texts):
            ids = np.array([encoded.ids])
            inputs = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            mean = model.run(None, inputs)[0][0].mean(axis=0)
            yield mean / np.linalg.norm(mean)

    return embed


def main(home: str, name: str, folder: str, question: str, *principals: str) -> None:
    dataset = rara_assets.open(home).dataset(name)
    index = VectorIndex(Path(folder), load_model())
    index.update(dataset)
    for row in index.search(dataset, question, list(principals)):
        print(f"{row['key']}: {' '.join(row['text'].split())[:100]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
