"""Which days a source's checkpoints cover."""

import random
from datetime import date, timedelta

from rara_assets.raw.checkpoints import Coverage

DAYS = [date(2025, 1, 1) + timedelta(days=number) for number in range(40)]


def test_a_day_is_covered_when_any_span_holds_it_in_whatever_order_and_overlap():
    chance = random.Random(0)
    for _ in range(300):
        spans = [sorted(chance.choices(range(len(DAYS)), k=2)) for _ in range(chance.randrange(6))]
        held = {day for first, last in spans for day in DAYS[first : last + 1]}
        coverage = Coverage(tuple((DAYS[first], DAYS[last]) for first, last in spans))
        assert coverage.missing(DAYS) == [day for day in DAYS if day not in held]
