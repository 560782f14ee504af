"""What writing RARA's files costs at the least."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import PEERS, Bench, Contender, Trial


def note_files(bench: Bench, home: Path) -> None:
    """Call it after RARA's trial, which comes before the floor's."""
    files = sorted(file for file in (home / "data").rglob("*") if file.is_file())
    sizes = [(str(file.relative_to(home)), file.stat().st_size) for file in files]
    (bench.folder / "sizes.json").write_text(json.dumps(sizes))


def file_floor(bench: Bench) -> Contender:
    @contextmanager
    def prepare(folder: Path) -> Iterator[Trial]:
        yield Trial([sys.executable, PEERS / "file_floor.py", folder, bench.folder / "sizes.json"], None)

    return Contender("Floor: imports, and filler in the same files, flushed once", prepare)
