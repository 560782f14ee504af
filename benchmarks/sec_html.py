"""Real SEC HTML into Markdown."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.harness import PEERS, Bench, Contender, Result, Trial

_SAMPLES = Path(__file__).resolve().parents[2] / "shared/samples/documents/html"
_FILINGS = ("10k-1999", "8k-2003", "apple-10k", "buckle-8k", "buckle-8k-ex99-1", "oracle-8k")


def convert(bench: Bench) -> list[Result]:
    files = [_SAMPLES / f"{name}.html" for name in _FILINGS]
    if not all(file.exists() for file in files):
        print(f"SEC HTML is skipped: the real filings are not in {_SAMPLES}.")
        return []
    times = 20 if bench.large else 4
    scripts = {
        "RARA": [sys.executable, PEERS / "convert_html.py"],
        "markitdown": bench.peer("documents", "convert_html.py"),
        "edgartools": bench.peer("edgartools", "convert_html.py"),
    }
    figures = [_figures(re.sub(r"<[^>]*>", " ", file.read_text(errors="replace"))) for file in files]

    @contextmanager
    def prepare(name: str, output: Path) -> Iterator[Trial]:
        def keeps_the_figures() -> bool:
            texts = ((output / f"{number}.md").read_text() for number in range(len(files)))
            kept = sum(len(wanted & _figures(text)) for wanted, text in zip(figures, texts, strict=True))
            if kept < 0.95 * sum(map(len, figures)):
                raise SystemExit(f"{name} kept only {kept} of {sum(map(len, figures))} figures.")
            return True

        yield Trial([*scripts[name], name.lower(), output, *files * times], keeps_the_figures)

    megabytes = times * sum(file.stat().st_size for file in files) / 1e6
    title = f"SEC HTML to Markdown, {len(files)} real filings {times} times over, {megabytes:.0f} MB"
    return [(title, bench.compare([Contender(name, partial(prepare, name)) for name in scripts]))]


def _figures(text: str) -> set[str]:
    return set(re.findall(r"\d{1,3}(?:,\d{3})+", text))
