"""Limits on one document, all set above real use."""

from rara_assets.contracts.errors import BadObjectError

MAX_BYTES = 256 * 2**20
MAX_TEXT_CHARACTERS = 256 * 2**20
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_ARCHIVE_MEMBERS = 20_000
MAX_PDF_PAGES = 20_000
MAX_HTML_TAGS = 10_000_000
MAX_HTML_DEPTH = 10_000
MAX_COMBINING_MARKS = 500
MAX_NESTING = 50
MAX_MAIL_PARTS = 20_000
MAX_MAIL_HEADER_CHARACTERS = 100_000
MAX_TABLE_CELLS = 20_000_000
MAX_SHEET_AREA = 100_000_000
MAX_SPAN_COPIES = 500_000
MAX_SPAN_CHARACTERS = 20_000_000


def check_limit(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise BadObjectError(
            f"it is past the limit of {limit:,} {what}. "
            "Split it into smaller or simpler documents, or exclude it from the source."
        )
