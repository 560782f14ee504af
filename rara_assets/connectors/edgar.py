"""The filings and exhibits that this home's SEC source has stored. It asks the SEC for nothing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from urllib.parse import quote

import psycopg

from rara_assets import raw
from rara_assets.connectors.listing import Content, Entry, Listing, ListingConnector
from rara_assets.connectors.permissions import PUBLIC
from rara_assets.connectors.port import ConnectorSettings, Held, SourceCursor
from rara_assets.contracts.errors import BadObjectError, ContractError, UnavailableError
from rara_assets.database.connections import Connection, Database
from rara_assets.providers.sec.spec import form_spellings
from rara_assets.raw import raw_objects
from rara_assets.storage.disk import Disk

_METADATA = (
    *("cik", "company_name", "accession", "form_type", "filing_date", "acceptance_datetime"),
    *("artifact_type", "raw_path"),
)
_LISTING_VERSION = 2  # raise it when the metadata changes, so that held documents are listed again
_LISTING = """
    SELECT artifact_id, content_sha256, content_bytes, mime_type,
        cik, company_name, accession, form_type, filing_date::text,
        to_char(acceptance_datetime, 'YYYY-MM-DD"T"HH24:MI:SS"Z"'), artifact_type, artifact.raw_path,
        filed_name, CASE WHEN role = 'exhibit' THEN filed_type END
    FROM document_artifacts artifact JOIN documents filing USING (document_id)
    WHERE role = ANY(%(roles)s) AND (mime_type LIKE 'text/%%' OR mime_type ~ '/(pdf|xml|json|xhtml.xml)$')
        AND mime_type <> 'text/x-uuencode'  -- a damaged binary, which has no file
        AND (%(forms)s::text[] = '{}' OR upper(form_type) = ANY(%(forms)s)
            OR accession IN (SELECT accession FROM document_forms WHERE upper(form_type) = ANY(%(forms)s)))
        AND (%(ciks)s::text[] = '{}' OR cik = ANY(%(ciks)s))
"""


class EdgarSettings(ConnectorSettings, frozen=True, kw_only=True):
    forms: tuple[str, ...] = ()
    ciks: tuple[str | int, ...] = ()
    exhibits: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        for cik in self.ciks:
            if not (str(cik).strip().isdecimal() and len(str(cik).strip()) <= 10):
                raise ValueError(f"{cik!r} is not a CIK. Write its digits, such as 320193")


class EdgarConnector(ListingConnector[EdgarSettings]):
    settings_type = EdgarSettings

    def list_documents(self, held: Mapping[str, Held]) -> Listing:
        filters = {
            "roles": ["primary", "exhibit"] if self.settings.exhibits else ["primary"],
            "forms": [form + ending for form in form_spellings(self.settings.forms) for ending in ("", "/A")],
            "ciks": [f"{int(cik):010}" for cik in self.settings.ciks],
        }
        with self._database() as connection:
            cursor = self._cursor(connection)  # first, so that it is never ahead of the listing
            found = connection.execute(_LISTING, filters).fetchall()
        entries = [
            Entry(row[0], sha256(repr(row).encode()).hexdigest()[:32], PUBLIC, row[2], row) for row in found
        ]
        return Listing(entries, cursor)

    def read(self, entry: Entry) -> Content:
        _, content_sha256, _, media_type, *values, filed_name, exhibit = entry.locator
        metadata = {name: each for name, each in zip(_METADATA, values, strict=True) if each is not None}
        named = [metadata.get(name) for name in ("company_name", "form_type", "filing_date")]
        metadata["title"] = ", ".join(filter(None, [*named, exhibit]))
        # Before mid-2000 a filing's documents had no names, and EDGAR serves only the whole of it.
        accession = metadata["accession"]
        file = f"{accession.replace('-', '')}/{quote(filed_name, '')}" if filed_name else f"{accession}.txt"
        metadata["url"] = f"https://www.sec.gov/Archives/edgar/data/{int(metadata['cik'])}/{file}"
        try:
            data = raw.open(Disk(self.context.home), raw.Ref(metadata["raw_path"], content_sha256)).read()
        except ContractError as error:
            raise BadObjectError(str(error)) from None
        return Content(data, metadata, media_type=media_type)

    def is_current(self, cursor: SourceCursor) -> bool:
        with self._database() as connection:
            return cursor == self._cursor(connection)

    def _cursor(self, connection: Connection) -> SourceCursor:
        # The SEC's tables only change in a transaction that also marks one of its raw objects.
        return SourceCursor(state=f"{_LISTING_VERSION} {raw_objects.load_stamp(connection, 'sec')}")

    @contextmanager
    def _database(self) -> Iterator[Connection]:
        try:
            with Database(self.context.database_url, self.context.home / ".rara").connect() as connection:
                yield connection
        except psycopg.OperationalError as error:
            raise UnavailableError(f"The SEC's tables cannot be read: {error}. Sync again.") from None
