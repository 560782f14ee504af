"""Mail: the headers that a reader sees, one body, and the messages inside it."""

from email.errors import MessageError
from email.headerregistry import HeaderRegistry
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from typing import cast

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.markdown import escape, heading, one_line, verbatim
from rara_assets.datasets.normalize.reader import (
    MAX_MAIL_HEADER_CHARACTERS,
    MAX_MAIL_PARTS,
    MAX_NESTING,
    Draft,
    Options,
    check_limit,
    decode,
)

_SHOWN_HEADERS = ("From", "To", "Cc", "Date")
# Every header is read as free text: the address parser raises on much real mail.
_AS_TEXT = HeaderRegistry(use_default_map=False)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# Mailers name these for text in their supersets.
_SUPERSETS = {
    "ks_c_5601-1987": "cp949",
    "euc-kr": "cp949",
    "iso-8859-1": "cp1252",
    "gb2312": "gb18030",
    "us-ascii": None,
    "unknown-8bit": None,
}


def read_eml(content: bytes, options: Options) -> Draft:
    check_limit(content.count(b"\n--"), MAX_MAIL_PARTS, "message parts")
    mail = _Mail(options.charset)
    try:
        message = BytesParser(policy=_BoundedHeaders()).parsebytes(content.removeprefix(b"\xef\xbb\xbf"))
        if not message.keys():
            raise BadObjectError(
                "it has no mail headers. Export the message again, or correct its extension."
            )
        blocks = mail.message_blocks(message, level=1, depth=0)
        subject = mail.header(message, "Subject")
    except RecursionError:
        check_limit(MAX_NESTING + 1, MAX_NESTING, "message parts inside one another")
        raise
    except (MessageError, ValueError, LookupError, TypeError) as error:
        raise BadObjectError(f"it is not a valid mail message ({error}). Export it again.") from None
    if not (text := "\n\n".join(filter(str.strip, blocks))):
        raise BadObjectError("the message has no text. Exclude it from the source.")
    return Draft(text, mail.body_charset, subject)


def _check_header_length(length: int) -> None:
    # The standard library's time to read a header grows with the square of its length.
    check_limit(length, MAX_MAIL_HEADER_CHARACTERS, "characters in one mail header")


class _BoundedHeaders(Compat32):
    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        _check_header_length(sum(map(len, sourcelines)))
        return super().header_source_parse(sourcelines)


class _Mail:
    def __init__(self, charset: str | None) -> None:
        self.source_charset = charset
        self.body_charset: str | None = None

    def header(self, message: Message, name: str) -> str:
        raw = ", ".join(value for key, value in message.raw_items() if key.lower() == name.lower())
        return self._header_text(raw, message)

    def _header_text(self, raw: str, message: Message) -> str:
        _check_header_length(len(raw))
        if not raw.isascii():
            raw = decode(raw.encode(errors="surrogateescape"), self._charset_of(message))[0]
        for label in ("ks_c_5601-1987", "euc-kr"):
            raw = raw.replace(f"=?{label}?", "=?cp949?").replace(f"=?{label.upper()}?", "=?cp949?")
        return one_line(str(_AS_TEXT("text", one_line(raw))))

    def _charset_of(self, part: Message) -> str | None:
        declared = part.get_content_charset() or "us-ascii"
        return _SUPERSETS.get(declared, declared) or self.source_charset

    def message_blocks(self, message: Message, level: int, depth: int) -> list[str]:
        subject = self.header(message, "Subject")
        headers = [f"{name}: {value}" for name in _SHOWN_HEADERS if (value := self.header(message, name))]
        title = heading(min(level, 6), subject) if subject else ""
        return [title, escape("\n".join(headers)), *self._part_blocks(message, level, depth)]

    def _part_blocks(self, part: Message, level: int, depth: int) -> list[str]:
        check_limit(depth, MAX_NESTING, "message parts inside one another")
        kind = part.get_content_type()
        if kind in _ENCRYPTED:
            raise BadObjectError("the message is encrypted. Save a decrypted copy, or exclude it.")
        if part.is_multipart():
            children = cast(list[Message], part.get_payload())
            if kind.startswith("message/"):
                return [b for child in children for b in self.message_blocks(child, level + 1, depth + 1)]
            if kind != "multipart/alternative":
                return [block for child in children for block in self._part_blocks(child, level, depth + 1)]
            # The last alternative is the richest, and the one that mail programs show.
            versions = (self._part_blocks(child, level, depth + 1) for child in reversed(children))
            return next((blocks for blocks in versions if any(map(str.strip, blocks))), [])
        readable = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
        if not readable or part.get_content_disposition() == "attachment":
            name = self._header_text(part.get_filename() or "", part)
            return [escape(f"Attachment: {name}")] if name else []
        text, charset = decode(cast(bytes, part.get_payload(decode=True)), self._charset_of(part))
        self.body_charset = self.body_charset or charset
        if kind != "text/html":
            return [verbatim(text).strip("\n")]
        from rara_assets.datasets.normalize.html import html_to_markdown

        return [html_to_markdown(text).text]
