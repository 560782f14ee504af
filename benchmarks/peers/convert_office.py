"""Converts Office files to Markdown: convert_office.py WAY OUTPUT_FOLDER FILE..."""

import io
import sys
from pathlib import Path


def rara():
    from rara_assets.datasets.normalize import normalize

    return lambda path: normalize(path.read_bytes(), media_type=None, name=path.name).text


def markitdown():
    """Its converters alone, which spares it guessing the format."""
    from markitdown import StreamInfo
    from markitdown.converters import DocxConverter, PptxConverter, XlsxConverter

    converters = {".docx": DocxConverter(), ".pptx": PptxConverter(), ".xlsx": XlsxConverter()}

    def convert(path):
        described = StreamInfo(extension=path.suffix)
        return converters[path.suffix].convert(io.BytesIO(path.read_bytes()), described).markdown

    return convert


convert = {"rara": rara, "markitdown": markitdown}[sys.argv[1]]()
for number, name in enumerate(sys.argv[3:]):
    Path(sys.argv[2], f"{number}.md").write_text(convert(Path(name)))
