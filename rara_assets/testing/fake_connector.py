"""A scriptable source with a change feed.

    [documents.notes]
    connector = "fake"
    script = "notes.jsonl"

The script is a file, so a test can write it with `FakeSource` while another process syncs it.
"""

from collections.abc import Generator, Iterable, Iterator, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rara_assets.connectors import (
    Acl,
    ConnectorSettings,
    Content,
    CursorExpiredError,
    Entry,
    Event,
    FeedConnector,
    Held,
    Listing,
    Page,
    SourceCursor,
    SyncRequest,
    any_of,
)
from rara_assets.contracts.errors import BadObjectError, RefusedError, UnavailableError


class _Document(Struct, frozen=True):
    content: Content
    acl: Acl
    problem: str | None = None


class _Change(Struct, frozen=True, tag="change"):
    key: str
    document: _Document | None


class _Expiry(Struct, frozen=True, tag="expiry"):
    pass


class _Failure(Struct, frozen=True):
    page: int
    times: int
    terminal: bool


class FakeSource:
    """Writes the script that a FakeConnector plays. One object at a time may write a script."""

    def __init__(self, script: Path) -> None:
        self.script = script
        self._failure_file = script.with_name(script.name + ".failure")
        lines = self._lines()
        self._length = len(lines)
        self._documents = _documents_after(lines)

    def upsert(
        self,
        key: str,
        content: bytes | str,
        *,
        acl: Iterable[str] | None = None,
        media_type: str | None = None,
        metadata: Mapping[str, str] | None = None,
        problem: str | None = None,
    ) -> None:
        """Add or edit. With no `acl`, a new document is public. With a `problem`, it cannot be read."""
        data = content.encode() if isinstance(content, str) else content
        old = self._documents.get(key)
        new_acl = old.acl if old and acl is None else any_of(*(["public"] if acl is None else acl))
        body = Content(data, dict(metadata or {}), f"r{self._length + 1}", media_type)
        self._change(key, _Document(body, new_acl, problem))

    def set_acl(self, key: str, principals: Iterable[str]) -> None:
        self._change(key, replace(self._documents[key], acl=any_of(*principals)))

    def delete(self, key: str) -> None:
        self._change(key, None)

    def expire_cursors(self) -> None:
        """Refuse every cursor given so far, so that the next sync lists in full."""
        self._append(_Expiry())

    def fail_on_page(self, page: int, *, times: int = 1, terminal: bool = False) -> None:
        """Make the next `times` syncs raise when they reach this page. Pages count from 1."""
        self._failure_file.write_bytes(msgspec.json.encode(_Failure(page, times, terminal)))

    def _fail_if_due(self, page: int) -> None:
        if not self._failure_file.exists():
            return
        failure = msgspec.json.decode(self._failure_file.read_bytes(), type=_Failure)
        if failure.page == page and failure.times > 0:
            self.fail_on_page(page, times=failure.times - 1, terminal=failure.terminal)
            error = RefusedError if failure.terminal else UnavailableError
            raise error(f"The fake source failed on page {page}, as its script says.")

    def _change(self, key: str, document: _Document | None) -> None:
        self._append(_Change(key, document))
        if document is None:
            self._documents.pop(key, None)
        else:
            self._documents[key] = document

    def _append(self, line: _Change | _Expiry) -> None:
        with self.script.open("ab") as script:
            script.write(msgspec.json.encode(line) + b"\n")
        self._length += 1

    def _lines(self) -> list[_Change | _Expiry]:
        text = self.script.read_bytes() if self.script.exists() else b""
        return _DECODER.decode_lines(text[: text.rfind(b"\n") + 1])  # the last may be half written


class FakeSettings(ConnectorSettings, frozen=True, kw_only=True):
    script: str


class FakeConnector(FeedConnector[FakeSettings]):
    settings_type = FakeSettings

    def pages(self, request: SyncRequest) -> Generator[Page, None, None]:
        source = self._source()
        for number, page in enumerate(super().pages(request), start=1):
            source._fail_if_due(number)
            yield page

    def events(self, cursor: SourceCursor) -> Iterator[Event]:
        lines = self._source()._lines()
        start = int(cursor.state or 0)
        if start > len(lines) or _Expiry() in lines[start:]:
            raise CursorExpiredError("The fake source no longer knows this cursor.")
        for position, line in enumerate(lines[start:], start=start + 1):
            if isinstance(line, _Change):
                yield Event(
                    line.key, _entry(line.key, line.document) if line.document else None, _at(position)
                )

    def list_documents(self, held: Mapping[str, Held]) -> Listing:
        source = self._source()
        return Listing([_entry(*item) for item in source._documents.items()], _at(source._length))

    def read(self, entry: Entry) -> Content:
        document: _Document = entry.locator
        if document.problem:
            raise BadObjectError(document.problem)
        return document.content

    def _source(self) -> FakeSource:
        return FakeSource(self.context.home / self.settings.script)


_DECODER: msgspec.json.Decoder[_Change | _Expiry] = msgspec.json.Decoder(_Change | _Expiry)


def _documents_after(lines: list[_Change | _Expiry]) -> dict[str, _Document]:
    latest = {line.key: line.document for line in lines if isinstance(line, _Change)}
    return {key: document for key, document in latest.items() if document}


def _entry(key: str, document: _Document) -> Entry:
    return Entry(key, str(document.content.revision), document.acl, len(document.content.data), document)


def _at(position: int) -> SourceCursor:
    return SourceCursor(f"r{position}", str(position))
