"""Markdown stays as written, but for underlined headings and front matter."""

import re

from rara_assets.datasets.normalize._decode import decode
from rara_assets.datasets.normalize._reader import Draft, Options
from rara_assets.datasets.normalize._syntax import fenced
from rara_assets.datasets.outline import FENCE, landmarks

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n((?:#[^\n]*+\n)*+[\w-]++ *+[:=].*?)\n\1 *+(?![^\n])", re.S)
_TITLE = re.compile(r"^title *[:=](.+)", re.M)
_UNDERLINE = re.compile(r"\n(?:==++|--++)[ \t]*+(?![^\n])")
_UNDERLINED = re.compile(
    r"(\A\n?|\n\n) {0,3}(?![-*+] |\d+[.)] |[#>|<\s]|[-=]++\n)([^\n]++)\n(==++|--++)[ \t]*+(?![^\n])"
)


def read_markdown(content: bytes, options: Options) -> Draft:
    text, charset = decode(content, options.charset)
    title = None
    if front := _FRONT_MATTER.match(text):
        text = fenced(front[2], "yaml" if front[1] == "---" else "toml") + text[front.end() :]
        if named := _TITLE.search(front[2]):
            title = named[1].strip(" \"'")
    if _UNDERLINE.search(text):
        text = _with_hash_headings(text)
    title = title or next((name for _, _, level, name in landmarks(text) if level != FENCE), None)
    return Draft(text, charset, title)


def _with_hash_headings(text: str) -> str:
    def rewrite(prose: str) -> str:
        return _UNDERLINED.sub(lambda m: f"{m[1]}{'#' if m[3][0] == '=' else '##'} {m[2].rstrip()}", prose)

    pieces: list[str] = []
    position = 0
    for start, end, _, _ in landmarks(text):
        pieces += rewrite(text[position:start]), text[start:end]
        position = end
    return "".join(pieces) + rewrite(text[position:])
