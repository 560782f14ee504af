"""Decides which files are skipped before raw: secrets, and files that are no documents."""

import re
from base64 import b64decode
from collections.abc import Callable

import stringzilla

from rara_assets.datasets.normalize.reader import format_of

SECRET = "secret"
NO_DOCUMENT = "not a document"

_NEVER_READ = """png jpg jpeg gif bmp tif tiff webp heic heif avif ico icns psd cr2 nef dng
    mp4 m4v mov avi mkv webm wmv flv mpg mpeg m2ts mp3 m4a wav flac ogg opus aac wma aiff
    zip tar tgz bz2 xz zst 7z rar jar war whl deb rpm iso dmg
    exe dll so dylib class pyc wasm ttf otf woff woff2 sqlite parquet npy onnx safetensors"""
_NEVER_READ_SUFFIXES = frozenset(_NEVER_READ.split())
_VIDEO_OR_CODE = ("ts", "mts")
# Binary formats use these too, so binary content under one of them is no sign of damage.
_TEXT_OR_BINARY = ("", *_VIDEO_OR_CODE, "pub", "crt", "cer", "csr", "lock", "in")


def skip_reason_unread(key: str, size: int, max_bytes: int = 100_000_000) -> str | None:
    """Return `NO_DOCUMENT` if a listed file need not even be read. None leaves it to `skip_reason`.

    A file with an unknown suffix is read if it may be, since its source may declare a media type.
    """
    suffix = _suffix_of(key)
    if suffix in _NEVER_READ_SUFFIXES:
        return NO_DOCUMENT
    if size > max_bytes and (suffix in _VIDEO_OR_CODE or format_of(None, key) is None):
        return NO_DOCUMENT
    return None


def skip_reason(key: str, content: bytes, media_type: str | None) -> str | None:
    """Return `SECRET` or `NO_DOCUMENT` for a file that must not be stored. A damaged document gives None."""
    if holds_secret(content):
        return SECRET
    format_name = format_of(media_type, key)
    if format_name == "text" and _suffix_of(key) in _TEXT_OR_BINARY and _is_binary(content):
        return NO_DOCUMENT
    return None if format_name else NO_DOCUMENT


def _is_binary(content: bytes) -> bool:
    # A PDF or an Office file that has lost its suffix is a document, and its owner should hear of it.
    if content.startswith(b"%PDF-") or (content.startswith(b"PK") and b"[Content_Types].xml" in content):
        return False
    return b"\0" in content[:8000] and not wide_encoding(content)


def _suffix_of(key: str) -> str:
    stem, _, suffix = key.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem else ""


_LARGEST_CREDENTIAL_FILE = 1 << 20
_contains: Callable[[bytes, bytes], bool] = stringzilla.contains

# A DER key or a PKCS#12 store begins with its version, and an encrypted key with its cipher.
_BINARY_KEY = re.compile(
    rb"\x30(?:[\x00-\x80]|\x81.|\x82..|\x83...)"
    rb"(?:\x02\x01[\x00\x01\x03][\x02\x04\x30]|\x30\x81?.\x06.\x2a\x86\x48\x86\xf7\x0d\x01[\x05\x0c])"
    rb"|\xfe\xed\xfe\xed\x00\x00\x00[\x01\x02]",
    re.DOTALL,
)
_ARMOR = re.compile(rb"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-*((?:(?!----).){0,2000})", re.DOTALL)
_BASE64 = re.compile(rb"[A-Za-z0-9+/]{16,}")
_ELISION = re.compile(rb"\.\.\.|\xe2\x80\xa6|xxxxx|XXXXX|\*\*\*")
_ENCODED_ARMOR = re.compile(rb"LS0tLS1CRUdJTi[A-Za-z0-9+/]{42}")  # "-----BEGIN", in base64
# For each of these, a text that is quick to find, and a pattern whose group is the secret itself.
_OTHER_KEYS = {
    b"Private-Lines:": re.compile(rb"Private-Lines: \d+\W{1,20}([A-Za-z0-9+/]{40,})"),
    b"AGE-SECRET-KEY-": re.compile(rb"AGE-SECRET-KEY-1([A-Z0-9]{58})"),
    b'"kty"': re.compile(rb'"d"\s*:\s*"([\w-]{40,})"'),
}
_AWS_KEY_ID = re.compile(rb"AKIA[A-Z0-9]{16}\b")
_AWS_SECRET = re.compile(rb"(?<![\w+/])[A-Za-z0-9+/]{40}(?![\w+/])")

_COMMENTS = rb"(?:\s*+[#;].*+)*+\s*+"
_SETTING = (
    rb"\[[^\]\n]++\]\s*?$|---|set [-+]\w|(?:export |set |- )?[\w.@/:$-]++[ \t]*+=|(?:- )?[\w.-]++:(?:\s|$)"
    rb"|(?:machine|login|password|account)\s++\S++\s*?(?:$|login|password|port)|default\b"
    rb"|[\w.*/-]++:(?:\d{4,5}|\*):|\w++://"
)
_BEGINS_AS_SETTINGS = re.compile(_COMMENTS + rb"(?:\{|" + _SETTING + rb")", re.MULTILINE)
_IS_SETTING = re.compile(_SETTING)
_SECRET_NAME = (
    rb"(?:pass(?:word|wd|phrase)|[_.]pass|_pwd|secret|token|(?:\b|_)auth|key_base|client-key-data"
    rb"|(?:api|access|secret|private|account|app|master|encryption|signing)[_-]?key)"
)
_VALUE = rb"""[ \t]*+["']?([^\s"']{6,}+)(?:["']|;?[ \t]*+(?:#|\r?$))"""
_PASSWORDS = [
    re.compile(pattern, re.MULTILINE | re.IGNORECASE)
    for pattern in (
        _SECRET_NAME + rb"[ \t]*+=" + _VALUE,  # .env, AWS, .npmrc, .pypirc
        rb"\blogin\s++\S++\s++password\s++(\S++)|^(?:machine|default)\s[^#]{0,200}?\bpassword\s++(\S++)",
        rb"^[\w.*/-]++:(?:\d{4,5}|\*):[^:\s]++:[^:\s]++:(\S++)\r?$",  # .pgpass
        rb"^(?:[\w .-]++=[ \"']*+)?[\w+]++://[^\s:/@]*+:([^\s/@]++)@",  # git-credentials, DATABASE_URL
        rb"^https?://([\w-]{20,}+)(?::x-oauth-basic|:)?@",
    )
]
# JSON and YAML also hold data and schemas with fields named "token", so the file must say what it is.
_LOGIN_FILE = re.compile(
    rb"""["']?kind["']?: *["']?Config\b|^current-context:|"auths"\s*:|"client_secret"\s*:|"""
    rb'"SecretAccessKey"(?!.{0,50}EXAMPLE)|oauth_token:',
    re.MULTILINE,
)
_FIELD = re.compile(_SECRET_NAME + rb"""["']?[ \t]*+:""" + _VALUE, re.MULTILINE | re.IGNORECASE)
_KUBERNETES_SECRET = re.compile(rb"^kind: Secret\r?$", re.MULTILINE)
_KUBERNETES_DATA = re.compile(rb"^(?:data|stringData):\s++[\w.-]++:" + _VALUE, re.MULTILINE)
_PLACEHOLDER = re.compile(
    rb"""(?x) ^[<\[{] | \$[{(] | \{\{ | %\( | ^\$[A-Z_]+$ | ^%\w+%$ | \.\.\. | \*\*\* | ^\d+$
    | ^[a-z_.]+[(\[] | ^[a-z_]+(?:\.[a-zA-Z_]+)+$ | ^[~.]*/[a-z]+/ | ^https?://  # code, a path or a URL
    | ^[A-Z][a-z]+:?$ | ^\D*[\x80-\xff]\D*$  # a label in a translation
    | (?i: xxxx | (?<![a-z0-9])(?:your|example|sample|dummy|placeholder|redacted|todo|insert)
         | (?:change|replace)[_-]?(?:me|this|it|with) | [_-]here$
         | ^(?:my|the|some|test)?[_-]?(?:pass(?:word)?|secret|token|(?:api|secret)?[_-]?key|postgres)$
         | ^(?:required|optional|enabled|disabled|string)$ )"""
)


def holds_secret(content: bytes) -> bool:
    """Whether the content holds a private key or is a credential file."""
    if _BINARY_KEY.match(content):
        return True
    if encoding := wide_encoding(content):
        content = content.decode(encoding, "replace").encode()
    content = content.removeprefix(b"\xef\xbb\xbf")
    return holds_key(content) or _is_credential_file(content)


def holds_key(content: bytes) -> bool:
    """Whether a private key or a pair of AWS keys stands anywhere in this UTF-8 text."""
    return _has_private_key(content) or _has_aws_keys(content)


def wide_encoding(content: bytes) -> str | None:
    """Return the form of UTF-16 or UTF-32 that the content begins in, if it does."""
    if content.startswith((b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
        return "utf-32" if b"\0\0" in content[:4] else "utf-16"
    if 0 in content[:2] and (unmarked := re.match(rb"(\0)?(?:[\t-~]\0){3}", content)):
        return "utf-16-be" if unmarked[1] else "utf-16-le"
    return None


def _has_private_key(content: bytes) -> bool:
    if _contains(content, b"PRIVATE KEY"):
        for armor in _ARMOR.finditer(content):
            body = armor[1].replace(b"\\/", b"/")
            length = sum(len(run) for run in _BASE64.findall(body) if _looks_random(run))
            # The shortest key is one line of 64 letters. A manual shows a line or two, then stops.
            ends = re.match(rb"-+ ?END", content[armor.end() : armor.end() + 9])
            if length >= (60 if ends and not _ELISION.search(body) else 200):
                return True
    if _contains(content, b"LS0tLS1CRUdJTi") and any(
        b"PRIVATE KEY" in b64decode(start) for start in _ENCODED_ARMOR.findall(content)
    ):
        return True
    for sign, pattern in _OTHER_KEYS.items():
        if _contains(content, sign) and any(len(set(key)) > 12 for key in pattern.findall(content)):
            return True
    return False


def _has_aws_keys(content: bytes) -> bool:
    """Whether a key id has its secret beside it, in any layout. AWS's own samples say EXAMPLE."""
    return _contains(content, b"AKIA") and any(
        _looks_random(secret) and b"EXAMPLE" not in secret and not _ELISION.search(secret)
        for key_id in _AWS_KEY_ID.finditer(content)
        for secret in _AWS_SECRET.findall(content[max(key_id.start() - 200, 0) : key_id.end() + 200])
    )


def _is_credential_file(content: bytes) -> bool:
    """Whether the content is settings rather than prose, and gives a password that is no placeholder."""
    if len(content) > _LARGEST_CREDENTIAL_FILE or not _BEGINS_AS_SETTINGS.match(content):
        return False
    patterns = [_FIELD] if _LOGIN_FILE.search(content) else []
    if not content.lstrip().startswith(b"{"):
        lines = [line for line in map(bytes.strip, content.splitlines()) if line and line[0] not in b"#;"]
        if b"\n```" in content or 3 * sum(1 for line in lines if _IS_SETTING.match(line)) < 2 * len(lines):
            return False
        patterns += _PASSWORDS + [_KUBERNETES_DATA] * bool(_KUBERNETES_SECRET.search(content))
    values = (found[found.lastindex or 0] for pattern in patterns for found in pattern.finditer(content))
    return any(not _PLACEHOLDER.search(value[:200]) for value in values)


def _looks_random(run: bytes) -> bool:
    return len(set(run)) > 10 and not run.islower() and not run.isupper()
