"""Made-up economic series, each as the run of releases that built it."""

import random
from dataclasses import dataclass
from datetime import date, timedelta

from rara_assets.contracts import clock


@dataclass(frozen=True)
class SyntheticSeries:
    id: str
    title: str
    frequency: str
    units: str
    releases: dict[date, dict[str, str]]  # on each day, the new or revised values by observation date


def revised_series(
    id: str = "SYNOUTPUT", *, years: range = range(2016, 2026), seed: int = 0
) -> SyntheticSeries:
    """Make a series whose quarters are estimated three times. Each July revises an old quarter too."""
    rng = random.Random(f"{seed}/{id}")
    releases: dict[date, dict[str, str]] = {}
    levels: dict[date, float] = {}
    level = 1000.0
    for year in years:
        for month in (1, 4, 7, 10):
            level = levels[date(year, month, 1)] = level * rng.uniform(0.995, 1.02)
            for estimate in range(3):
                later_years, month_index = divmod(month + 2 + estimate, 12)
                day = date(year + later_years, month_index + 1, 26)
                releases[day] = {str(date(year, month, 1)): f"{level + estimate * rng.uniform(1, 1.9):.3f}"}
        if (old := date(year - 1, 4, 1)) in levels:
            releases[date(year, 7, 26)][str(old)] = f"{levels[old] - rng.uniform(1, 5):.3f}"
    return SyntheticSeries(id, "Synthetic Output", "Quarterly", "Billions of Dollars", releases)


def daily_series(
    id: str = "SYNRATE", *, vintages: int = 2600, start: date = date(2016, 1, 4), seed: int = 0
) -> SyntheticSeries:
    """Make a series whose values come out the next weekday. Some are missing, and some corrected."""
    rng = random.Random(f"{seed}/{id}")
    days = clock.days_between(start, start + timedelta(2 * vintages + 6))
    weekdays = [day for day in days if day.weekday() < 5]
    releases = {}
    rate = 3.0
    for index in range(vintages):
        rate = abs(rate + rng.uniform(-0.05, 0.05))
        values = {str(weekdays[index]): "." if index % 29 == 28 else f"{round(rate, 2):g}"}
        if index % 100 == 99:
            values[str(weekdays[index - 50])] = f"{rate:.2f}5"
        releases[weekdays[index + 1]] = values
    return SyntheticSeries(id, "Synthetic Interest Rate", "Daily", "Percent", releases)
