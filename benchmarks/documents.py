"""A folder into chunks, publishing among many documents, and SEC HTML into Markdown."""

import random
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from benchmarks.document_inputs import Corpus, marks_in
from benchmarks.harness import PEERS, Bench, Contender, Timing, Trial, query, rara_home, run
from rara_assets.connectors import PUBLIC, Operation, Page, SourceChange, SourceCursor
from rara_assets.contracts.states import Mode
from rara_assets.core.run import Run
from rara_assets.datasets.lease import Lease
from rara_assets.datasets.pages import PageLog
from rara_assets.home import Home
from rara_assets.query.dataset import Dataset

Result = tuple[str, list[Timing]]
_PEERS = ("LlamaIndex", "LlamaIndex-plain", "LangChain", "CocoIndex")
_IMPORT_DAGSTER = "import gc, os; gc.disable(); import dagster_postgres; os._exit(0)"
_SAMPLES = Path(__file__).resolve().parents[2] / "shared/samples/documents/html"
_FILINGS = ("10k-1999", "8k-2003", "apple-10k", "buckle-8k", "buckle-8k-ex99-1", "oracle-8k")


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
    """Every peer runs on the small input. The fastest in any sync, and the usual one, go on to the large."""
    finalists = {"LlamaIndex-plain"}
    for title, timings in _syncs(bench, 5000, _PEERS, repeats=1 if bench.large else None):
        finalists.add(min((each for each in timings if each.name in _PEERS), key=lambda t: t.seconds).name)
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


def publish(bench: Bench) -> Result:
    """From durable pages to a version. Dagster's start is left out: it would only hide a difference."""
    with ExitStack() as databases:
        contenders = []
        for count in (500_000 if bench.large else 50_000, 5000):
            (home := bench.folder / str(count)).mkdir()
            url = databases.enter_context(bench.database())
            rara_home(home, url, '[documents.corpus]\nconnector = "folder"\npath = "unused"')
            command = [sys.executable, PEERS / "publish_pages.py", home, "corpus"]
            _commit_revisions(home, range(count))
            run(command)
            prepare = partial(_edits, home, url, command, count, random.Random(bench.seed))
            contenders.append(Contender(f"RARA, among {count:,}", prepare))
        return "Publishing 500 changes", bench.compare(contenders)


@contextmanager
def _edits(
    home: Path, url: str, command: list[object], count: int, draw: random.Random, _: Path
) -> Iterator[Trial]:
    _commit_revisions(home, draw.sample(range(count), 500))
    newest = f"""SELECT version, updates, documents - {count} FROM dataset_versions
                 WHERE kind = 'retrieval' ORDER BY version DESC LIMIT 1"""
    ((version, *_),) = query(url, newest)
    yield Trial(command, partial(query, url, newest))
    if query(url, newest) != [(version + 1, 500, 0)]:
        raise SystemExit("The 500 changes were not published.")


def _commit_revisions(home: Path, numbers: Sequence[int]) -> None:
    now = datetime.now(UTC)
    with (
        Run(Home(home), "corpus", "documents_poll", Mode.POLL) as filling,
        filling.home.database.connect() as connection,
        Lease(filling, connection) as lease,
    ):
        log = PageLog(lease, "folder")
        for start in range(0, len(numbers), 2000):
            revision = f"page {log.last_page + 1}"
            changes = (
                SourceChange(
                    f"{n}.md", Operation.UPSERT, revision, now, PUBLIC, f"# {n}\n\n{revision}".encode()
                )
                for n in numbers[start : start + 2000]
            )
            log.commit(Page(tuple(changes), SourceCursor()))


def sec_html(bench: Bench) -> list[Result]:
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
