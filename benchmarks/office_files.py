"""Real Word, Excel and PowerPoint files into Markdown."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.harness import PEERS, Bench, Contender, Result, Trial

_SAMPLES = Path(__file__).resolve().parents[2] / "shared/samples/documents"
_TIMES = {"docx": 1, "xlsx": 100, "pptx": 100}


def convert(bench: Bench) -> list[Result]:
    if not _SAMPLES.exists():
        print(f"Office files are skipped: the real files are not in {_SAMPLES}.")
        return []
    scripts = {
        "RARA": [sys.executable, PEERS / "convert_office.py"],
        "markitdown": bench.peer("office", "convert_office.py"),
    }
    words: dict[str, set[str]] = {}

    @contextmanager
    def prepare(name: str, files: list[Path], output: Path) -> Iterator[Trial]:
        def keeps_the_words() -> bool:
            text = " ".join(file.read_text() for file in output.glob("*.md"))
            words[name] = set(re.findall(r"[A-Za-z]{4,}", text))
            if len(words["RARA"] & words[name]) < 0.95 * len(words[name]):
                raise SystemExit(f"RARA lacks words that {name} has: {words[name] - words['RARA']}")
            return True

        yield Trial([*scripts[name], name.lower(), output, *files], keeps_the_words)

    results = []
    for kind, times in _TIMES.items():
        files = sorted((_SAMPLES / kind).glob(f"*.{kind}"))
        times *= 3 if bench.large else 1
        contenders = [Contender(name, partial(prepare, name, files * times)) for name in scripts]
        title = f"{kind.upper()} to Markdown, {len(files)} real files {times} times over"
        results.append((title, bench.compare(contenders)))
    return results
