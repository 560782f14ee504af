"""Detects a filed document's media type. Filers misname files, so the first bytes outrank the name."""

import re

HEAD_BYTES = 1024
UNDECODED = "text/x-uuencode"  # a binary that was filed damaged

_SIGNATURES = {
    b"%PDF-": "application/pdf",
    b"\xff\xd8\xff": "image/jpeg",
    b"\x89PNG": "image/png",
    b"GIF8": "image/gif",
    b"II*\0": "image/tiff",
    b"MM\0*": "image/tiff",
    b"BM": "image/bmp",
    b"PK": "application/zip",
    b"\xd0\xcf\x11\xe0": "application/x-ole-storage",
}
# Office files share their first bytes with other containers.
_CONTAINED = {
    ("application/zip", "xlsx"): "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ("application/x-ole-storage", "xls"): "application/vnd.ms-excel",
}
_TEXT_BY_EXTENSION = {
    "htm": "text/html",
    "html": "text/html",
    "xml": "application/xml",
    "xsd": "application/xml",
    "json": "application/json",
    "css": "text/css",
    "js": "text/javascript",
}
_HTML = re.compile(rb"<(?:html[\s>]|!doctype html)", re.IGNORECASE)


def media_type_of(head: bytes, filename: str | None, *, binary: bool) -> str:
    extension = (filename or "").rpartition(".")[2].lower()
    if binary:
        for signature, media_type in _SIGNATURES.items():
            if head.startswith(signature):
                return _CONTAINED.get((media_type, extension), media_type)
        return "application/octet-stream"
    head = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    if head.startswith(b"<") and _HTML.search(head):
        return "text/html"
    by_name = _TEXT_BY_EXTENSION.get(extension)
    # Inline XBRL is HTML that opens like XML, sometimes with long comments before its first tag.
    if head.startswith(b"<?xml") and by_name != "text/html":
        return "application/xml"
    return by_name or "text/plain"
