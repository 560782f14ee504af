"""Describes the columns of a dataset's documents and chunks, with their Arrow types."""

from collections.abc import Sequence

from rara_assets.runs.source import TypedColumn

_NESTED_TEXT = "list<list<string>>"
_COLUMNS = {
    "chunk_id": ("string", "Stays the same while the chunk's text and headings do."),
    "key": ("string", "The document's name in its source."),
    "text": ("string", "Canonical, Markdown-like text."),
    "text_sha256": ("string", "The checksum of text."),
    "start": ("int64", "Where the chunk begins in the document's text."),
    "end": ("int64", "Where it ends."),
    "heading_path": ("list<string>", "The headings above the chunk, outermost first."),
    "format": ("string", "The format that the document was read as."),
    "charset": ("string", "The character set that it was decoded with."),
    "media_type": ("string", "The document's media type."),
    "chunks": ("int64", "How many chunks the document has."),
    "title": ("string", "The document's title."),
    "metadata": (_NESTED_TEXT, "What the source says of the document, as pairs of name and value."),
    "acl": (_NESTED_TEXT, "Who may read it: a reader needs one principal of each inner list."),
    "acl_id": ("string", "Names the ACL, for an index to filter by."),
    "stale": ("bool", "The source has, or may have, a newer revision that it would not give."),
    "revision": ("string", "The document's revision in its source."),
    "acl_revision": ("string", "The revision that gave its ACL."),
    "artifact_id": ("string", "Names the text and chunks that were made from its bytes."),
    "recipe": ("string", "The digest of the settings that made them."),
    "source": ("string", "The document source."),
    "run_id": ("string", "The run that fetched the document."),
    "raw_path": ("string", "The page that holds its bytes."),
    "raw_sha256": ("string", "The checksum of those bytes."),
    "ingested_at": ("timestamp[us, tz=UTC]", "When they were fetched."),
    "version": ("int64", "The dataset version that was read."),
    "version_digest": ("string", "That version's digest."),
    "url": ("string", "Where the document is on the web, if its source says."),
    "warnings": ("list<string>", "A sentence for each thing in the document that could not be read."),
    "context": ("string", "The title, headings and table header that the chunk needs to be read alone."),
    "page_start": ("int64", "The chunk's first page or slide, counted from 1."),
    "page_end": ("int64", "Its last page or slide."),
    "line_start": ("int64", "The chunk's first line in the source file."),
    "line_end": ("int64", "Its last line."),
}


def described(names: Sequence[str]) -> list[TypedColumn]:
    return [TypedColumn(name, *_COLUMNS[name]) for name in names]
