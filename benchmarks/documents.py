"""A folder into chunks: cold, with no change, and with 1% changed."""

import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from benchmarks.document_inputs import Corpus, marks_in
from benchmarks.harness import PEERS, Bench, Contender, Result, Trial, query, rara_home
from rara_assets.datasets.reading import Dataset
from rara_assets.home import Home

# Set up as their own guides have it.
_DOCUMENTED = ("LlamaIndex-plain", "LlamaIndex-workers", "LangChain", "CocoIndex")
_PEERS = ("LlamaIndex", *_DOCUMENTED)
_IMPORT_DAGSTER = "import gc, os; gc.disable(); import dagster_postgres; os._exit(0)"


class _Store:
    """What one contender keeps from sync to sync."""

    def __init__(self, bench: Bench, corpus: Corpus, name: str) -> None:
        self.name = name
        self._bench = bench
        self._corpus = corpus
        self._folder = bench.folder / name
        self._opened = ExitStack()

    def close(self) -> None:
        self._opened.close()

    def empty(self) -> None:
        self.close()
        self._folder.mkdir()
        self._opened.callback(shutil.rmtree, self._folder)
        self._url = self._opened.enter_context(self._bench.database())
        if self.name == "RARA":
            settings = f'[documents.corpus]\nconnector = "folder"\npath = "{self._corpus.root}"'
            self.command = [*rara_home(self._folder, self._url, settings), "sync", "corpus"]
        else:
            script = self._bench.peer("documents", "sync_documents.py")
            self.command = [*script, self.name.lower(), self._corpus.root, self._folder, self._url]

    def contender(self, before: Callable[[], object] | None = None) -> Contender:
        @contextmanager
        def prepare(_: Path) -> Iterator[Trial]:
            if before:
                before()
            yield Trial(self.command, self._check)

        return Contender(self.name, prepare)

    def _check(self) -> int:
        """It has to hold the first and last words of each file as it is now, and of no other revision."""
        found = marks_in(self._chunks())
        if wrong := found ^ self._corpus.marks():
            raise SystemExit(
                f"{self.name} differs from the folder in {len(wrong):,} marks, such as {min(wrong)}."
            )
        return len(found)

    def _chunks(self) -> Iterable[tuple[str, str]]:
        if self.name == "RARA":
            return (
                (row["key"], row["text"]) for row in Dataset(Home(self._folder), "corpus").stream_chunks()
            )
        if self.name == "CocoIndex":
            return query(self._url, "SELECT key, text FROM chunks")
        with closing(sqlite3.connect(self._folder / "chunks.db")) as database:
            return database.execute("SELECT key, text FROM chunks").fetchall()


def folder(bench: Bench) -> Iterator[Result]:
    """Every peer runs on the small input. The fastest in any sync, tuned or not, go on to the large."""
    finalists = {"LlamaIndex-workers"}  # their start-up would rule them out on the small input
    for title, timings in _syncs(bench, 5000, _PEERS, repeats=1 if bench.large else None):
        seconds = {each.name: each.seconds for each in timings}
        finalists |= {min(peers, key=seconds.get) for peers in (_PEERS, _DOCUMENTED)}
        yield title + (", one run to pick the peers" if bench.large else ""), timings
    if bench.large:
        yield from _syncs(bench, 50_000, sorted(finalists))


def _syncs(bench: Bench, count: int, peers: Sequence[str], repeats: int | None = None) -> Iterator[Result]:
    """The later two syncs go on from what the last cold one stored."""
    corpus = Corpus(bench.folder / f"corpus-{count}", count, bench.seed)
    megabytes = sum(file.stat().st_size for file in corpus.root.rglob("*.*")) / 1e6
    title = f"{count:,} documents, {megabytes:.0f} MB"
    with ExitStack() as opened:
        stores = [opened.enter_context(closing(_Store(bench, corpus, name))) for name in ("RARA", *peers)]
        ours, *theirs = stores
        ours.empty()
        together = f"RARA's processes together peak at {_peak_together(ours.command):.0f} MB"
        yield (
            f"{title}, cold ({together})",
            bench.compare([each.contender(each.empty) for each in stores], repeats),
        )
        floor = _python("a stat of each file (the floor)", PEERS / "folder_floor.py", corpus.root)
        yield f"{title}, no change", bench.compare([*(each.contender() for each in stores), floor], repeats)
        turns = [ours.contender(partial(corpus.change, 0.01)), *(each.contender() for each in theirs)]
        floor = _python("importing Dagster and its storage (the floor)", "-c", _IMPORT_DAGSTER)
        yield f"{title}, 1% changed", bench.compare([*turns, floor], repeats)


def _python(name: str, *arguments: object) -> Contender:
    @contextmanager
    def prepare(_: Path) -> Iterator[Trial]:
        yield Trial([sys.executable, *arguments], None)

    return Contender(name, prepare)


def _peak_together(command: Sequence[object]) -> float:
    """The sum of resident megabytes. It has a run of its own, since sampling takes time."""
    peak = 0
    with subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            listed = subprocess.check_output(["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "rss="])
            sizes = ([*map(int, line.split())] for line in listed.splitlines())
            peak = max(peak, sum(1024 * size for *family, size in sizes if process.pid in family))
            time.sleep(0.05)
    if process.returncode:
        raise SystemExit(f"{command} failed.")
    return peak / 1e6
