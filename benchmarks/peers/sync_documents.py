"""Keeps a table of chunks in step with a folder: sync_documents.py WAY FOLDER STATE_FOLDER DATABASE_URL.

Every peer gets the fastest converters that we know, and a plain walk in place of its own slower loader.
Where a peer leaves the store to its user, that is one SQLite table. None of them keeps raw bytes or versions.
"""

import os
import sqlite3
import sys
import threading
from functools import cache
from pathlib import Path

os.environ |= {"COCOINDEX_DISABLE_USAGE_TRACKING": "1", "LANGSMITH_TRACING": "false"}

CHUNK_SIZE = 2000
way, root, state, url = sys.argv[1], sys.argv[2], Path(sys.argv[3]), sys.argv[4]
_pdfium = threading.Lock()


@cache
def _html_options():
    from html_to_markdown import ConversionOptions, PreprocessingOptions

    return ConversionOptions(
        compact_tables=True, extract_metadata=False, preprocessing=PreprocessingOptions(enabled=False)
    )


def text_of(key, content):
    if key.endswith(".html"):
        from html_to_markdown import convert

        return convert(content.decode(), _html_options()).content
    if key.endswith(".docx"):
        from office_oxide import Document

        return Document.from_bytes(content, "docx").to_markdown()
    if key.endswith(".pdf"):
        from pypdfium2 import PdfDocument

        with _pdfium, PdfDocument(content) as pdf:
            return "\n\n".join(page.get_textpage().get_text_range() for page in pdf)
    return content.decode()


def files():
    for folder, _, names in os.walk(root):
        for name in names:
            with open(path := f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                yield path[len(root) + 1 :], file.readall()


def chunk_table():
    database = sqlite3.connect(state / "chunks.db")
    database.executescript(
        """CREATE TABLE IF NOT EXISTS chunks (id text PRIMARY KEY, key text, text text);
           CREATE INDEX IF NOT EXISTS by_key ON chunks (key)"""
    )
    return database


def llamaindex():
    """Its docstore compares the files' bytes, so that only those that changed are converted."""
    from llama_index.core.schema import Document

    documents = [Document(id_=key, text=content.decode("latin-1")) for key, content in files()]
    _llamaindex(documents, lambda node: text_of(node.id_, node.text.encode("latin-1")))


def _llamaindex(documents, convert):
    from llama_index.core.ingestion import DocstoreStrategy, IngestionPipeline
    from llama_index.core.schema import (
        NodeRelationship,
        RelatedNodeInfo,
        TextNode,
        TransformComponent,
    )
    from llama_index.core.storage.docstore import SimpleDocumentStore
    from llama_index.core.vector_stores import SimpleVectorStore
    from semantic_text_splitter import TextSplitter

    table, split, saved = chunk_table(), TextSplitter(CHUNK_SIZE).chunks, state / "docstore.json"

    class Split(TransformComponent):
        def __call__(self, nodes, **_):
            return [
                TextNode(
                    id_=f"{node.id_}#{number}",
                    text=chunk,
                    relationships={NodeRelationship.SOURCE: RelatedNodeInfo(node_id=node.id_)},
                )
                for node in nodes
                for number, chunk in enumerate(split(convert(node)))
            ]

    class Store(SimpleVectorStore):
        def delete(self, ref_doc_id, **_):
            table.execute("DELETE FROM chunks WHERE key = ?", [ref_doc_id])

    class Hashes(SimpleDocumentStore):
        def delete_document(self, doc_id, raise_error=False):  # without its text, a document counts as absent
            super().delete_document(doc_id, raise_error)

    pipeline = IngestionPipeline(
        transformations=[Split()],
        docstore=Hashes.from_persist_path(str(saved)) if saved.exists() else Hashes(),
        vector_store=Store(),
        docstore_strategy=DocstoreStrategy.UPSERTS_AND_DELETE,
        disable_cache=True,
    )
    nodes = pipeline.run(documents=documents, store_doc_text=False)
    table.executemany("INSERT INTO chunks VALUES (?, ?, ?)", ((n.id_, n.ref_doc_id, n.text) for n in nodes))
    table.commit()
    if table.total_changes:
        pipeline.docstore.persist(str(saved))


class Convert:
    """A reader, at the top of the module so that LlamaIndex can send it to its workers."""

    def load_data(self, file, extra_info=None):
        from llama_index.core.schema import Document

        return [Document(text=text_of(str(file), Path(file).read_bytes()))]


def llamaindex_plain(workers=None):
    """As its guide to document management has it: its own reader, and a docstore over the converted text."""
    from llama_index.core import SimpleDirectoryReader

    readers = dict.fromkeys((".html", ".docx", ".pdf"), Convert())
    documents = SimpleDirectoryReader(
        root, recursive=True, filename_as_id=True, file_extractor=readers
    ).load_data(num_workers=workers)
    for document in documents:
        document.id_ = document.id_[len(root) + 1 :].removesuffix("_part_0")
    _llamaindex(documents, lambda node: node.text)


def langchain():
    from langchain_classic.indexes import SQLRecordManager
    from langchain_core.documents import Document
    from langchain_core.indexing import index
    from langchain_core.vectorstores import VectorStore
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    table = chunk_table()

    class Store(VectorStore):
        from_texts = similarity_search = None

        def add_documents(self, documents, ids, **_):
            found = (
                (i, each.metadata["source"], each.page_content)
                for i, each in zip(ids, documents, strict=True)
            )
            table.executemany("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?)", found)
            return ids

        def delete(self, ids, **_):
            table.executemany("DELETE FROM chunks WHERE id = ?", ([each] for each in ids))

    split = RecursiveCharacterTextSplitter(chunk_size=CHUNK_SIZE, chunk_overlap=0).split_text
    records = SQLRecordManager("chunks", db_url=f"sqlite:///{state}/records.db")
    records.create_schema()
    chunks = (
        Document(chunk, metadata={"source": key})
        for key, content in files()
        for chunk in split(text_of(key, content))
    )
    index(
        chunks,
        records,
        Store(),
        batch_size=2000,
        cleanup="full",
        source_id_key="source",
        key_encoder="sha256",
    )
    table.commit()


def cocoindex():
    from dataclasses import dataclass

    import asyncpg
    import cocoindex as coco
    from cocoindex.connectors import localfs, postgres
    from semantic_text_splitter import TextSplitter

    database, split = coco.ContextKey[asyncpg.Pool]("database"), TextSplitter(CHUNK_SIZE).chunks

    @dataclass
    class Chunk:
        key: str
        number: int
        text: str

    @coco.lifespan
    async def lifespan(builder):
        builder.settings.db_path = state / "cocoindex"
        async with asyncpg.create_pool(url, min_size=1) as pool:
            builder.provide(database, pool)
            yield

    @coco.fn(memo=True)
    async def process(file, table):
        key = str(file.file_path.resolve())[len(root) + 1 :]
        for number, chunk in enumerate(split(text_of(key, await file.read()))):
            table.declare_row(row=Chunk(key, number, chunk))

    @coco.fn
    async def main():
        schema = await postgres.TableSchema.from_class(Chunk, primary_key=["key", "number"])
        table = await postgres.mount_table_target(database, "chunks", schema)
        await coco.mount_each(process, localfs.walk_dir(Path(root), recursive=True).items(), table)

    coco.App("documents", main).update_blocking()


if __name__ == "__main__":
    {
        "llamaindex": llamaindex,
        "llamaindex-plain": llamaindex_plain,
        "llamaindex-workers": lambda: llamaindex_plain(os.cpu_count()),
        "langchain": langchain,
        "cocoindex": cocoindex,
    }[way]()
