"""Converts filings to Markdown: convert_html.py WAY OUTPUT_FOLDER FILE..."""

import io
import sys
from pathlib import Path


def rara():
    from rara_assets.datasets.normalize import normalize

    return lambda content: normalize(content, media_type="text/html", name="filing", filing=True).text


def markitdown():
    """Its HTML converter alone, which spares it guessing the format."""
    from markitdown import StreamInfo
    from markitdown.converters import HtmlConverter

    converter, described = HtmlConverter(), StreamInfo(extension=".html", charset="utf-8")
    return lambda content: converter.convert(io.BytesIO(content), described).markdown


def edgartools():
    from edgar.documents import parse_html

    return lambda content: parse_html(content.decode(errors="replace")).to_markdown()


convert = {"rara": rara, "markitdown": markitdown, "edgartools": edgartools}[sys.argv[1]]()
for number, name in enumerate(sys.argv[3:]):
    Path(sys.argv[2], f"{number}.md").write_text(convert(Path(name).read_bytes()))
