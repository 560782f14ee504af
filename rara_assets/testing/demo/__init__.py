"""The story that `rara demo` tells: a chapter for each source."""

from rara_assets.testing.demo import alpaca, documents, finra, fred, sec
from rara_assets.testing.demo.tour import Suggestion, Tour

__all__ = ["MARK", "Tour", "tour"]

MARK = "SYNTHETIC.txt"
_CHAPTERS = [
    finra.chapter,
    alpaca.chapter,
    sec.chapter,
    fred.chapter,
    documents.chapter,
]


def tour(demo: Tour) -> list[Suggestion]:
    (demo.home / MARK).write_text("`rara demo` made this home. All its data is synthetic.\n")
    (demo.home / "rara.toml").write_text("# The demo's stand-in servers only run while the demo does.\n")
    suggestions = [suggestion for chapter in _CHAPTERS for suggestion in chapter(demo)]
    demo.say("Where things stand:")
    demo.rara("status")
    return [(["up"], "the asset graph, runs and partitions in Dagster's UI"), *suggestions]
