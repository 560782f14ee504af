"""Plain text and source code."""

from rara_assets.datasets.normalize._decode import decode
from rara_assets.datasets.normalize._filing_text import is_text_filing, text_filing_to_markdown
from rara_assets.datasets.normalize._reader import Draft, Options
from rara_assets.datasets.normalize._syntax import verbatim


def read_text(content: bytes, options: Options) -> Draft:
    text, charset = decode(content, options.charset)
    if options.filing or is_text_filing(text):
        return Draft(text_filing_to_markdown(text), charset)
    return Draft(verbatim(text), charset)
