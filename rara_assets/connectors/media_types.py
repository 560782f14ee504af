"""Media types by file name. The table is fixed, since the system's differs between machines."""

UNKNOWN_MEDIA_TYPE = "application/octet-stream"

_OFFICE = "application/vnd.openxmlformats-officedocument"
_BY_SUFFIX = {
    "csv": "text/csv",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "eml": "message/rfc822",
    "htm": "text/html",
    "html": "text/html",
    "json": "application/json",
    "markdown": "text/markdown",
    "md": "text/markdown",
    "pdf": "application/pdf",
    "pptx": f"{_OFFICE}.presentationml.presentation",
    "tsv": "text/tab-separated-values",
    "txt": "text/plain",
    "xhtml": "application/xhtml+xml",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "xml": "application/xml",
}


def media_type_of(key: str) -> str:
    _, dot, suffix = key.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower(), UNKNOWN_MEDIA_TYPE) if dot else UNKNOWN_MEDIA_TYPE
