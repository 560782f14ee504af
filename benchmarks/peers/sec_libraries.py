"""Each library's way to read a full submission: its header, and each document's type, name and content."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

Document = tuple[str, str, Callable[[], Iterable[bytes | str]]]
Filing = tuple[dict[str, str], list[Document]]

_NO_EXHIBIT = re.compile(r"GRAPHIC|XML|JSON|ZIP|EXCEL|EX-104|EX-10[01]|EX-.*\.(INS|SCH|CAL|DEF|LAB|PRE|REF)")


def becomes_file(number: int, filed_type: str) -> bool:
    return number == 0 or not _NO_EXHIBIT.fullmatch(filed_type.upper())


def as_bytes(pieces: Iterable[bytes | str]) -> bytes:
    return b"".join(each.encode() if isinstance(each, str) else each for each in pieces)


def _header(accession: str, form: str, filing_date: object) -> dict[str, str]:
    return {"accession": accession, "form_type": form, "filing_date": str(filing_date).replace("-", "")}


def rara(files: Iterable[Path]) -> Iterator[Filing]:
    from rara_assets.providers.sec.splitter import open_submission

    for file in files:
        with open_submission(file) as filing:
            header = _header(filing.header.accession, filing.header.form, filing.header.filing_date)
            yield header, [(each.type, each.filename or "", each.pieces) for each in filing.documents]


def secsgml(files: Iterable[Path]) -> Iterator[Filing]:
    from secsgml import parse_sgml_content_into_memory

    for file in files:
        found, contents = parse_sgml_content_into_memory(filepath=file)
        values = (found[key] for key in (b"accession-number", b"type", b"filing-date"))
        header = _header(*((each[0] if isinstance(each, list) else each).decode() for each in values))
        documents = [
            (tags[b"type"].decode(), tags.get(b"filename", b"").decode(), lambda content=content: [content])
            for tags, content in zip(found[b"documents"], contents, strict=True)
        ]
        yield header, documents


def edgartools(files: Iterable[Path]) -> Iterator[Filing]:
    """It decodes only the documents that are asked for. Its public list of them would parse much more."""
    from edgar.sgml import FilingSGML

    for file in files:
        filing = FilingSGML.from_source(file)
        documents = [
            (each.type, each.filename or "", lambda each=each: [each.content or ""])
            for group in filing._documents_by_sequence.values()
            for each in group
        ]
        yield _header(filing.accession_number, filing.form, filing.filing_date), documents


LIBRARIES = {"rara": rara, "secsgml": secsgml, "edgartools": edgartools}
