"""Traces and reads SEC filings and their artifacts, for `rara lineage` and `rara cat`."""

import hashlib
import re
from collections.abc import Iterator

from rara_assets.contracts.errors import ContractError, TerminalError
from rara_assets.contracts.states import RawState
from rara_assets.contracts.tables import LINEAGE_FIELDS, Table, names
from rara_assets.database.connections import Connection, Row, rows
from rara_assets.home import Home
from rara_assets.providers.sec.media_types import UNDECODED
from rara_assets.providers.sec.spec import ARTIFACTS, DOCUMENTS, PARTIES
from rara_assets.raw import raw_files, raw_objects
from rara_assets.raw.raw_files import RawFile
from rara_assets.storage.disk import Pieces


def trace_filing(home: Home, connection: Connection, key: str) -> Row:
    accession = _accession(key)
    documents = _select(connection, DOCUMENTS, "accession = %s", accession)
    if not documents:
        return {"raw": [_unloaded_path(connection, accession)]}
    (document,) = documents
    parties = _select(connection, PARTIES, "accession = %s ORDER BY role, cik", accession)
    artifacts = _select(connection, ARTIFACTS, "document_id = %s ORDER BY sequence", document["document_id"])
    filing_key = raw_objects.require(connection, document["raw_path"]).sidecar.object_key
    entry_key = f"{filing_key.rpartition('/')[0]}/submissions.json"
    entries = raw_objects.versions(connection, document["source"], [entry_key]).get(entry_key, [])
    raw_paths = [row["raw_path"] for row in (document, *parties, *artifacts)]
    raw_paths += [entry.sidecar.raw_path for entry in entries[-1:]]
    return {
        "steps": [
            _step(DOCUMENTS, document),
            *(_step(PARTIES, party, "cik", "role", "name") for party in parties),
            *(_step(ARTIFACTS, each, "artifact_id", "artifact_name", "raw_path") for each in artifacts),
        ],
        "raw": raw_paths,
    }


def trace_artifact(home: Home, connection: Connection, key: str) -> Row:
    artifact = _artifact(connection, key)
    (document,) = _select(connection, DOCUMENTS, "document_id = %s", artifact["document_id"])
    parent = raw_objects.require(connection, artifact["raw_path"]).sidecar.parent
    raw_paths = [artifact["raw_path"], *([parent.raw_path] if parent else [])]
    return {"steps": [_step(ARTIFACTS, artifact), _step(DOCUMENTS, document)], "raw": raw_paths}


def read_filing(home: Home, connection: Connection, key: str) -> Pieces:
    """Read the newest version that loaded, which may be later than the one that first gave its rows."""
    accession = _accession(key)
    documents = _select(connection, DOCUMENTS, "accession = %s", accession)
    sidecar = raw_objects.require(
        connection, documents[0]["raw_path"] if documents else _unloaded_path(connection, accession)
    ).sidecar
    for later in raw_objects.versions(connection, sidecar.source, [sidecar.object_key])[sidecar.object_key]:
        is_in_force = later.state is RawState.LOADED and not later.sidecar.fills_only
        if is_in_force and later.sidecar.version > sidecar.version:
            sidecar = later.sidecar
    return raw_files.open(home.disk, sidecar).pieces()


def read_artifact(home: Home, connection: Connection, key: str) -> Pieces:
    artifact = _artifact(connection, key)
    if artifact["raw_sha256"] == artifact["content_sha256"]:
        return raw_files.open(home.disk, raw_files.Ref(artifact["raw_path"], artifact["raw_sha256"])).pieces()
    return _cut_out(
        RawFile(home.disk, raw_objects.require(connection, artifact["raw_path"]).sidecar), artifact
    )


def _cut_out(filing: RawFile, artifact: Row) -> Iterator[bytes]:
    from rara_assets.providers.sec.header import listed_header
    from rara_assets.providers.sec.splitter import split_submission

    with filing.mapped() as data:
        documents = [
            each.undecoded() if artifact["mime_type"] == UNDECODED else each
            for each in split_submission(data, listed_header(filing.sidecar.parser_hint)).documents
            if each.sequence == artifact["sequence"]
        ]
        digest = hashlib.sha256()
        for piece in documents[0].pieces() if documents else ():
            digest.update(piece)
        if not documents or digest.hexdigest() != artifact["content_sha256"]:
            raise ContractError(
                f"{artifact['artifact_id']} does not match its recorded checksum. Run `rara rebuild sec`."
            )
        yield from documents[0].pieces()


def _accession(key: str) -> str:
    digits = re.sub(r"\D", "", key)
    return f"{digits[:10]}-{digits[10:12]}-{digits[12:]}"


def _select(connection: Connection, table: Table, where: str, value: str) -> list[Row]:
    return rows(
        connection, f"SELECT {', '.join(names(table.columns))} FROM {table.name} WHERE {where}", [value]
    )


def _step(table: Table, row: Row, *shown: str) -> Row:
    fields = shown or [name for name in row if name == "raw_path" or name not in LINEAGE_FIELDS]
    return {"step": table.name, **{name: row[name] for name in fields}}


def _artifact(connection: Connection, artifact_id: str) -> Row:
    for found in _select(connection, ARTIFACTS, "artifact_id = %s", artifact_id):
        return found
    accession = artifact_id.split(":")[1]
    raise TerminalError(
        f"There is no artifact {artifact_id!r}. `rara lineage {accession}` lists the filing's."
    )


def _unloaded_path(connection: Connection, accession: str) -> str:
    """Find a filing that is in raw but in no table, such as one in quarantine."""
    where = "source = 'sec' AND (state = 'saved' OR state = 'quarantined') AND object_key LIKE %s"
    if found := raw_objects.select(connection, where, [f"%/{accession}/filing.txt"]):
        return found[-1].sidecar.raw_path
    raise TerminalError(
        f"This home does not hold the filing {accession}. Add its company to [sec] and run `rara sync sec`, "
        "or load its file with `rara import sec`."
    )
