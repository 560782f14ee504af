"""Splits filings and decodes every document. Saves each header with its documents' types."""

import json
import sys
from collections import deque
from pathlib import Path

from sec_libraries import LIBRARIES


def main(library: str, folder: str, files: str, passes: str) -> None:
    listed = []
    for header, documents in LIBRARIES[library](sorted(Path(files).iterdir()) * int(passes)):
        for _, _, content in documents:
            deque(content(), maxlen=0)
        listed.append([header, [filed_type for filed_type, _, _ in documents]])
    Path(folder, "listed.json").write_text(json.dumps(listed))


main(*sys.argv[1:])
