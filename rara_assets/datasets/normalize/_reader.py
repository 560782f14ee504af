"""What each format's `read_<format>(content, options)` takes and gives."""

from typing import NamedTuple


class Options(NamedTuple):
    charset: str | None
    filing: bool
    hidden_content: bool = False
    review_comments: bool = False


class Draft(NamedTuple):
    """Markdown whose line ends and Unicode form are not canonical yet."""

    text: str
    charset: str | None = None
    title: str | None = None
