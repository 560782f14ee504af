"""A full submission as a raw object with its exhibits, and as records.

Both follow from the bytes alone, so a filing is one object whether it was imported or fetched, and whichever
party's list led to it. Only one that has no header rests on its list too.
"""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

import msgspec

from rara_assets.contracts import clock
from rara_assets.contracts.errors import BadObjectError
from rara_assets.contracts.sidecar import Checkpoint, Sidecar
from rara_assets.providers.port import PART, Records, Row
from rara_assets.providers.sec.artifacts import Artifact, has_xbrl, list_artifacts
from rara_assets.providers.sec.header import LISTED, Header, listed_header
from rara_assets.providers.sec.media_types import UNDECODED
from rara_assets.providers.sec.spec import ARTIFACTS, DOCUMENTS, PARTIES
from rara_assets.providers.sec.splitter import DamagedBinaryError, open_submission, split_submission
from rara_assets.storage.disk import Pieces, Spooled
from rara_assets.storage.drafts import Draft, Payload
from rara_assets.storage.raw_files import RawFile

FILING = "sec_filing"
SEEN = "accessions"  # the stream of loaded filings, which is the cursor


def filing_folder(cik: str, accession: str) -> str:
    return f"cik_{cik}/{accession}"


def bare_filing(payload: Payload, cik: str, accession: str, filing_date: date) -> Draft:
    return Draft(
        key=f"{filing_folder(cik, accession)}/filing.txt",
        object_type=FILING,
        logical_date=filing_date,
        payload=payload,
        identifier={"cik": cik, "accession": accession},
        checkpoints=[Checkpoint(SEEN, (accession,), filing_date, filing_date)],
    )


def cut_filing(payload: Payload, spool: Callable[[Pieces], Spooled], listed: Header | None = None) -> Draft:
    """With its primary document and exhibits as parts. Raises BadObjectError."""
    with open_submission(payload.content.file, listed) as submission:
        header, parts = submission.header, []
        for artifact in list_artifacts(submission):
            if artifact.role != "other":
                with suppress(DamagedBinaryError):  # it stays in the filing, as it was filed
                    parts.append(_part(header, artifact, payload, spool(artifact.document.pieces())))
    hint = {LISTED: msgspec.to_builtins(listed)} if header is listed else {}
    filing = bare_filing(payload, header.cik, header.accession, header.filing_date)
    return replace(filing, parts=parts, hint=hint)


def _part(header: Header, artifact: Artifact, filing: Payload, content: Spooled) -> Draft:
    return Draft(
        key=f"{filing_folder(header.cik, header.accession)}/{artifact.file_name}",
        object_type=f"sec_{artifact.role}",
        logical_date=header.filing_date,
        payload=replace(filing, content=content, content_type=artifact.media_type),
        identifier={"cik": header.cik, "accession": header.accession, "artifact_id": artifact.id},
        is_cut=True,
    )


def released_at(header: Header) -> datetime:
    """A filing is public once accepted, unless it is held for the next day or, like a letter, for weeks."""
    day = max(header.filing_date, header.release_date or header.filing_date)
    if header.accepted_at and header.accepted_at.astimezone(clock.NEW_YORK).date() >= day:
        return header.accepted_at
    return clock.end_of_day(day)


def filing_records(raw: RawFile) -> list[Records]:
    with raw.mapped() as data:
        submission = split_submission(data, listed_header(raw.sidecar.parser_hint))
        artifacts = [_artifact_row(each, raw.sidecar) for each in list_artifacts(submission)]
    header, asked_for = submission.header, raw.sidecar.source_identifier["accession"]
    if header.accession != asked_for:
        raise BadObjectError(f"It was asked for as {asked_for}, but holds {header.accession}. Sync again.")
    accession, document_id = header.accession, f"sec:{header.accession}"
    shared = {"document_id": document_id, "accession": accession, "available_at": released_at(header)}
    document = shared | {
        "cik": header.cik,
        "company_name": header.company.name,
        "form_type": header.form,
        "filing_date": header.filing_date,
        "report_date": header.report_date,
        "acceptance_datetime": header.accepted_at,
        "primary_document": submission.documents[0].filename,
        "has_xbrl": has_xbrl(submission),
    }
    parties = [shared | {"cik": each.cik, "role": each.role, "name": each.name} for each in header.parties]
    return [
        Records(DOCUMENTS, [document], ("filing_headers", f"cik_{header.cik}")),
        Records(PARTIES, parties, ("filing_parties", accession), [{"accession": accession}]),
        Records(
            ARTIFACTS,
            [{**shared, **row} for row in artifacts],
            ("exhibit_inventory", accession),
            [{"document_id": document_id}],
        ),
    ]


def _artifact_row(artifact: Artifact, sidecar: Sidecar) -> Row:
    document, digest, size = artifact.document, hashlib.sha256(), 0
    try:
        for piece in document.pieces():
            digest.update(piece)
            size += len(piece)
    except DamagedBinaryError:
        return _artifact_row(replace(artifact, document=document.undecoded(), media_type=UNDECODED), sidecar)
    key = f"{sidecar.object_key.rpartition('/')[0]}/{artifact.file_name}"
    # An earlier parser may have cut the file differently. The filing itself always holds the bytes.
    is_file = key in sidecar.parts and sidecar.parts[key].sha256 == digest.hexdigest()
    return {
        "artifact_id": artifact.id,
        "sequence": document.sequence,
        "artifact_name": document.filename or artifact.file_name,
        "artifact_type": artifact.type,
        "role": artifact.role,
        "filed_type": document.type,
        "filed_name": document.filename,
        "description": document.description,
        "mime_type": artifact.media_type,
        "content_sha256": digest.hexdigest(),
        "content_bytes": size,
        PART: key if is_file else None,
    }
