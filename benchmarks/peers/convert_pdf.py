"""Converts PDFs to Markdown: convert_pdf.py WAY OUTPUT_FOLDER FILE...

Beside each text it writes the CPU seconds that the conversion took.
"""

import os
import sys
import time
from pathlib import Path


def rara():
    import rara_assets.datasets.normalize.pdf  # noqa: F401
    from rara_assets.datasets.normalize import normalize

    return lambda file: normalize(file.read_bytes(), media_type=None, name=file.name).text


def liteparse():
    from liteparse import LiteParse

    parser = LiteParse(ocr_enabled=False, output_format="markdown", image_mode="off", quiet=True)
    return lambda file: parser.parse(file.read_bytes()).text


def pymupdf4llm():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from pymupdf4llm import to_markdown

    return lambda file: to_markdown(str(file), use_ocr=False, header=False, footer=False)


convert = {"rara": rara, "liteparse": liteparse, "pymupdf4llm": pymupdf4llm}[sys.argv[1]]()
for file in map(Path, sys.argv[3:]):
    started = time.process_time()
    text = convert(file)
    Path(sys.argv[2], f"{file.stem}.seconds").write_text(str(time.process_time() - started))
    Path(sys.argv[2], f"{file.stem}.md").write_text(text)
