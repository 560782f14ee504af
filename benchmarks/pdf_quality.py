"""Scores real PDFs as Markdown against their ground truth, and times their conversion."""

import re
import shutil
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2 as pdfium
from tabulate import tabulate

from benchmarks.harness import PEERS, Bench, Result, run

SAMPLES = Path(__file__).resolve().parents[2] / "shared/samples/documents"
# The bookmarks of these files are the truth for their headings, so the contenders get copies without them.
_BOOKMARKED = ("book-chapter", "numbered-headings")
_MARKUP = re.compile(r"</?(?:br|sup|sub|u|mark)>|<!--.*?-->")


def score(bench: Bench) -> list[Result]:
    if not (SAMPLES / "pdf").exists() or not shutil.which("pdftotext"):
        print(f"PDF quality is skipped: it needs the program pdftotext and the real PDFs in {SAMPLES}.")
        return []
    files = sorted(file for file in SAMPLES.glob("pdf*/*.pdf") if file.stem != "image-only")
    inputs = [_without_bookmarks(file, bench.folder) if file.stem in _BOOKMARKED else file for file in files]
    here = [sys.executable, PEERS / "convert_pdf.py"]
    commands = {"rara": here, "liteparse": here, "pymupdf4llm": bench.peer("pdf", "convert_pdf.py")}
    for name, command in commands.items():
        (bench.folder / name).mkdir()
        run([*command, name, bench.folder / name, *inputs])
    print(report(files, [bench.folder / name for name in commands]))
    return []


def report(files: list[Path], outputs: list[Path]) -> str:
    """A table of scores, with a row for each folder that convert_pdf.py has filled."""
    pages = {file: _plain_pages(file) for file in files}
    count = sum(map(len, pages.values()))
    rows = []
    for output in outputs:
        sums: Counter[str] = Counter()
        for file in files:
            sums.update(tally(file, pages[file], (output / f"{file.stem}.md").read_text()))
            sums["seconds"] += float((output / f"{file.stem}.seconds").read_text())
        shares = {
            "words kept": ("words kept", "words"),
            "word triples in order": ("triples kept", "triples"),
            "running lines removed": ("running removed", "running"),
            "whole table rows": ("rows kept", "rows"),
            "headings found": ("headings found", "headings"),
            "headings right": ("headings found", "headings given"),
        }
        row = {title: f"{sums[a] / max(sums[b], 1):.1%} of {sums[b]:,}" for title, (a, b) in shares.items()}
        rows.append({"": output.name, **row, "CPU ms a page": f"{1000 * sums['seconds'] / count:.1f}"})
    return (
        f"\nPDF to Markdown, {len(files)} real files of {count} pages\n\n{tabulate(rows, 'keys', 'github')}"
    )


def tally(file: Path, pages: list[str], markdown: str) -> dict[str, int]:
    """Count what the truth holds, and how much of it the Markdown has."""
    markdown = _MARKUP.sub(" ", markdown)
    running = _running_lines(pages)
    body = "\n".join(line for page in pages for line in page.splitlines() if _masked(line) not in running)
    words = Counter(_words(re.sub(r"(?<=[a-z])-\n(?=[a-z])", "", body)))
    # A running line may also stand in the body, as a title does: only the copies beyond those are left over.
    everywhere, written = _masked("\n".join(pages)), _masked(markdown)
    left = sum(
        min(n, max(0, written.count(line) - everywhere.count(line) + n)) for line, n in running.items()
    )
    triples, rows, headings = _true_triples(file), true_rows(file), true_headings(file)
    given = Counter(map(_title, re.findall(r"^#+ (.*)", markdown, re.M))) if headings else Counter()
    return {
        "words": words.total(),
        "words kept": (words & Counter(_words(markdown))).total(),
        "triples": triples.total(),
        "triples kept": (triples & _triples(markdown)).total(),
        "running": running.total(),
        "running removed": running.total() - left,
        "rows": rows.total(),
        "rows kept": (rows & table_rows(markdown)).total(),
        "headings": headings.total(),
        "headings given": given.total(),
        "headings found": (headings & given).total(),
    }


def true_rows(file: Path) -> Counter[tuple[str, ...]]:
    """The rows of two or more cells in the ICDAR 2013 truth. A merged cell counts in its first row."""
    rows: Counter[tuple[str, ...]] = Counter()
    if (truth := file.with_name(f"{file.stem}-str.xml")).exists():
        for region in ElementTree.parse(truth).iter("region"):
            cells: dict[str, list[str]] = {}
            for cell in sorted(region.iter("cell"), key=lambda cell: int(cell.attrib["start-col"])):
                cells.setdefault(cell.attrib["start-row"], []).append(cell.findtext("content", ""))
            rows.update(row for row in map(_row, cells.values()) if len(row) > 1)
    return rows


def table_rows(markdown: str) -> Counter[tuple[str, ...]]:
    return Counter(_row(re.split(r"(?<!\\)\|", line)) for line in markdown.splitlines() if line[:1] == "|")


def true_headings(file: Path) -> Counter[str]:
    if file.stem in _BOOKMARKED:
        return Counter(_title(bookmark.get_title()) for bookmark in pdfium.PdfDocument(file).get_toc())
    return Counter(map(_title, re.findall(r"^#+ (.*)", _true_text(file), re.M)))


def _true_text(file: Path) -> str:
    truth = file.with_suffix(".truth.md")
    return _MARKUP.sub(" ", truth.read_text()) if truth.exists() else ""


def _true_triples(file: Path) -> Counter[tuple[str, ...]]:
    return _triples(_true_text(file))


def _triples(text: str) -> Counter[tuple[str, ...]]:
    words = _words(text)
    return Counter(zip(words, words[1:], words[2:], strict=False))


def _running_lines(pages: list[str]) -> Counter[str]:
    """The first and last lines of pages that, digits aside, have words and come on three pages or more."""
    edges: Counter[str] = Counter()
    for page in pages:
        lines = [line for line in page.splitlines() if line.strip()]
        edges.update({_masked(line) for line in lines[:1] + lines[-1:]})
    return Counter({line: count for line, count in edges.items() if count >= 3 and len(line) > 3})


def _plain_pages(file: Path) -> list[str]:
    return subprocess.check_output(["pdftotext", "-layout", file, "-"], text=True).split("\f")[:-1]


def _without_bookmarks(file: Path, folder: Path) -> Path:
    copy = pdfium.PdfDocument.new()
    copy.import_pages(pdfium.PdfDocument(file))
    copy.save(folder / file.name)
    return folder / file.name


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


def _masked(text: str) -> str:
    return re.sub(r"\d", "", "".join(_words(text)))


def _title(text: str) -> str:
    return "".join(_words(text)).lstrip("0123456789")


def _row(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, ("".join(_words(cell)) for cell in cells)))
