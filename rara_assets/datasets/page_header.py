"""The first line of a raw pack, which lists its page's records."""

from hashlib import sha256

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from rara_assets.connectors import Note, Operation, Record, SourceChange, SourceCursor
from rara_assets.contracts.errors import TerminalError

FORMAT_VERSION = 1


class UnstorablePageError(TerminalError):
    """A connector gave a value that no page can hold. Nothing was written."""


class Member(Struct, frozen=True, omit_defaults=True, gc=False):
    """One record. An upsert's content follows the header, in the order of the records."""

    change: SourceChange | None = None
    note: Note | None = None
    sha256: str = ""
    size: int = 0

    @property
    def record(self) -> Record:
        record = self.change or self.note
        assert record is not None
        return record


class Header(Struct, frozen=True):
    """With it, the page can be committed again from disk alone."""

    format_version: int
    connector: str
    page: int
    previous_sha256: str | None
    cursor: SourceCursor
    records: list[Member]
    permissions: str = ""  # the settings that the held ACLs obey after this page

    def encode(self) -> bytes:
        """A header that could not be read back is refused, since no later sync could get past its pack."""
        try:
            line = msgspec.json.encode(self)
            msgspec.json.decode(line, type=Header)
            if b"\\u0000" not in line or not any(map(_has_nul, self.records)):
                return line
        except (msgspec.ValidationError, TypeError) as error:
            raise UnstorablePageError(
                f"The {self.connector} connector gave a value of the wrong type: {error}. "
                "It has to give keys, fingerprints, revisions, metadata and cursors as text."
            ) from None
        except UnicodeEncodeError:
            pass
        raise UnstorablePageError(
            f"The {self.connector} connector gave text with a NUL or a lone surrogate, "
            "which cannot be stored. The connector has to escape them."
        )


def member_of(record: Record) -> Member:
    if isinstance(record, Note):
        return Member(note=record)
    if record.operation is not Operation.UPSERT:
        return Member(record)
    content = record.content or b""
    return Member(replace(record, content=None), None, sha256(content).hexdigest(), len(content))


def _has_nul(member: Member) -> bool:
    return any(isinstance(field, str) and "\0" in field for field in astuple(member.record))
