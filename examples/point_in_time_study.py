"""How far off is a backtest that uses revised data? Growth as it was first published, and as it reads today.

    rara demo
    python examples/point_in_time_study.py rara-demo study.png [SERIES]

It needs matplotlib. With real data, try the series GDP.
"""

import sys

import pandas as pd
from matplotlib.figure import Figure

import rara_assets


def growth(observations: pd.DataFrame) -> pd.Series:
    return observations.set_index("observation_date")["value"].pct_change().dropna() * 100


def main(home: str, picture: str, series: str = "SYNOUTPUT") -> None:
    lake = rara_assets.open(home)
    today = growth(lake.series(series))

    first_seen: dict[pd.Timestamp, float] = {}
    for month_end in pd.date_range(today.index[-20], periods=66, freq="ME"):
        known = growth(lake.series(series, as_of=month_end))
        first_seen.setdefault(known.index[-1], known.iloc[-1])

    study = pd.DataFrame({"as first published": pd.Series(first_seen), "as revised": today}).dropna()
    gap = (study["as revised"] - study["as first published"]).abs().mean()
    print(f"Over {len(study)} periods, hindsight moves {series}'s growth by {gap:.3f} points on average.")

    figure = Figure(figsize=(8, 4), layout="constrained")
    study.plot(ax=figure.subplots(), marker="o", title=f"Growth of {series}", ylabel="percent")
    figure.savefig(picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
