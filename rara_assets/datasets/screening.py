"""Keeps secrets, and files that are no documents, out of raw and out of the next version."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from rara_assets.connectors import Note, Operation, Record, SourceChange, held_after, remember
from rara_assets.connectors.port import deletion
from rara_assets.datasets import document_pages
from rara_assets.datasets.held import held_among
from rara_assets.datasets.lease import Lease
from rara_assets.datasets.normalize import skip_reason
from rara_assets.datasets.packs import DamagedPackError, PackReader
from rara_assets.runs.run import Run

_BATCH = 5000
_UNREAD_DOCUMENTS = frozenset("doc xls ppt rtf odt ods odp epub msg pages numbers one wpd xps".split())  # noqa: SIM905


def screen(lease: Lease, records: Sequence[Record]) -> tuple[Record, ...]:
    """Put a note in place of each upsert that is skipped, after a tombstone if the key has content.

    A connector that does not know of skipping, or of `acl_rules`, repeats itself. Such records are left out.
    """
    screened = [_screened(record) for record in records]
    doubtful = {each.key for each in screened if _may_repeat(each)}
    if not doubtful:
        return tuple(screened)
    held = held_among(lease.connection, lease.source, doubtful)
    kept: list[Record] = []
    for record in screened:
        known = held.get(record.key)
        if _may_repeat(record) and held_after(known, record) == known:
            continue
        if isinstance(record, Note) and record.skipped:
            if known and known.revision is not None:
                kept.append(deletion(record.key, known.revision or record.skipped))
            _report(lease, record)
        remember(held, record)
        kept.append(record)
    return tuple(kept)


def second_look(lease: Lease) -> Iterator[Record]:
    """Under a new recipe, skip what is held and now refused, and have what was skipped read again."""
    connection, source = lease.connection, lease.source
    ids = document_pages.document_ids(connection, source)
    with PackReader(lease.run.home.root) as reader:
        for start in range(0, len(ids), _BATCH):
            documents = document_pages.documents(connection, source, ids[start : start + _BATCH]).values()
            paths = document_pages.page_paths(connection, source, {each.page for each in documents})
            for each in documents:
                if each.skipped:
                    yield Note(each.key)
                elif each.revision is not None:
                    with suppress(DamagedPackError):  # parsing meets it too, and says what to do
                        content = reader.read(
                            paths[each.page], each.raw_offset, each.raw_bytes, each.raw_sha256
                        )
                        if reason := skip_reason(each.key, content, each.media_type):
                            yield Note(each.key, "" if each.problem else each.fingerprint, skipped=reason)


@contextmanager
def counting_skipped(run: Run) -> Iterator[Counter[str]]:
    """Log the skipped files by extension at the end, as a warning if any of them are documents to a user."""
    skipped: Counter[str] = Counter()
    yield skipped
    ranked = sorted(skipped, key=lambda each: (each not in _UNREAD_DOCUMENTS, -skipped[each], each))
    listed = ", ".join(f"{skipped[each]:,} {'.' + each if each else 'with none'}" for each in ranked[:20])
    message = f"Skipped files in formats that RARA does not read, by extension: {listed}."
    if not _UNREAD_DOCUMENTS.isdisjoint(skipped):
        run.warn(f"{message} Save the documents among them as PDF, DOCX, XLSX or PPTX.")
    elif skipped:
        run.note(message)


def _screened(record: Record) -> Record:
    if isinstance(record, SourceChange) and record.operation is Operation.UPSERT:
        reason = skip_reason(record.key, record.content or b"", record.media_type)
        return Note(record.key, record.fingerprint, skipped=reason) if reason else record
    return record


def _may_repeat(record: Record) -> bool:
    return bool(record.skipped) if isinstance(record, Note) else record.operation is Operation.ACL_CHANGE


def _report(lease: Lease, note: Note) -> None:
    if note.skipped == "secret":
        lease.run.count(secrets_skipped=1)
        lease.run.warn(f"Skipped {note.key!r}: it holds a private key or credentials.")
    else:
        lease.run.count(skipped=1)
