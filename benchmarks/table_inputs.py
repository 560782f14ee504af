"""Synthetic FINRA days and company facts, at the size and in the shape of real ones."""

import json
import random
from datetime import date, timedelta
from pathlib import Path

import exchange_calendars

from rara_assets.testing.finra import file_name
from rara_assets.testing.synthetic.finra import daily_file

_WORDS = (
    *("Accrued", "Assets", "Cash", "Current", "Debt", "Deferred", "Equity", "Expense", "Income", "Interest"),
    *("Lease", "Liabilities", "Net", "Operating", "Other", "Payments", "Proceeds", "Revenue", "Stock", "Tax"),
)
FACTS_PER_COMPANY = 20_000


def write_finra_days(folder: Path, count: int, seed: int) -> list[date]:
    sessions = exchange_calendars.get_calendar("XNYS", start="2018-08-01", end="2025-12-31").sessions
    days = [session.date() for session in sessions[-count:]]
    for day in days:
        (folder / file_name(day)).write_bytes(daily_file(day, seed=seed))
    return days


def write_company_facts(folder: Path, companies: int, seed: int) -> None:
    for cik in range(9_000_001, 9_000_001 + companies):
        draw = random.Random(f"{seed} {cik}")
        names: set[str] = set()
        while len(names) < FACTS_PER_COMPANY // 50:
            names.add("".join(draw.sample(_WORDS, draw.randint(2, 9))))
        concepts = {name: _concept(draw, cik, name) for name in sorted(names)}
        company = {"cik": cik, "entityName": f"SYNTHETIC {cik}", "facts": {"us-gaap": concepts}}
        (folder / f"CIK{cik:010}.json").write_text(json.dumps(company, separators=(",", ":")))


def _concept(draw: random.Random, cik: int, name: str) -> dict[str, object]:
    """Twenty-five quarters, each reported again a year later."""
    is_instant, is_ratio, facts = draw.random() < 0.42, draw.random() < 0.08, []
    for quarter in range(25):
        end = date(2015, 3, 31) + timedelta(days=91 * quarter)
        value = round(draw.uniform(-2, 9), 2) if is_ratio else draw.randint(-(10**3), 10**5) * 10**6
        for later in (0, 4):
            filed = end + timedelta(days=35 + 91 * later)
            facts.append(
                ({} if is_instant else {"start": str(end - timedelta(days=90))})
                | {"end": str(end), "val": value, "accn": f"{cik:010}-{filed:%y}-{quarter + later:06}"}
                | {"fy": filed.year, "fp": f"Q{quarter % 3 + 1}", "form": "10-Q", "filed": str(filed)}
                | ({"frame": f"CY{end.year}Q{quarter % 4 + 1}"} if later else {})
            )
    return {"label": name, "description": name * 6, "units": {"USD/shares" if is_ratio else "USD": facts}}
