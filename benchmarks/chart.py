"""Draws the manual's chart from the manual's table: `python -m benchmarks.chart`."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

PAGE = Path(__file__).resolve().parents[1] / "docs/performance.md"
CHART = PAGE.parent / "images/speed.svg"
_ROW = re.compile(r"(?m)^\|([^|]*)\|[^|]*\|([^|]+)\|[^|]+\| ([\d.]+) times as fast")
_TICKS = [0.5, 1, 2, 5, 10, 20, 50, 100]


def ratios() -> dict[str, float]:
    """Return the ratio in each row of the table of peers. An empty job cell repeats the one above."""
    found, job = {}, ""
    for named, peer, ratio in _ROW.findall(PAGE.read_text()):
        job = re.sub(r" \(`.*", "", named).strip() or job
        found[f"{job}: {peer.strip()}"] = float(ratio)
    return found


def draw() -> None:
    shown = ratios()
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "rara", "font.size": 9})
    figure, axes = plt.subplots(figsize=(9, 0.8 + 0.24 * len(shown)), layout="constrained")
    colours = ["#2a6f97" if ratio >= 1 else "#c1553b" for ratio in shown.values()]
    bars = axes.barh(list(shown), [ratio - 1 for ratio in shown.values()], left=1, color=colours)
    axes.bar_label(bars, [f"{ratio:g}x" for ratio in shown.values()], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(
        xscale="log", xlim=(0.22, 250), ylim=(len(shown) - 0.4, -0.6), xlabel="The peer's time over RARA's"
    )
    axes.set_xticks(_TICKS, [f"{tick:g}x" for tick in _TICKS])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(CHART, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    draw()
