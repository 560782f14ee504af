"""Facts of enough companies to be read in parts, on several connections."""

import random
from datetime import UTC, date, datetime, timedelta

import pytest

import rara_assets
from rara_assets.contracts import clock

COMPANIES = 25


def fill(home, draw):
    """Filings share days, are held or not, and have accessions in no order. Returns the facts with ranks."""
    facts = []
    with home.open().database.connect() as connection, connection.pipeline():
        for cik in (f"{number:010}" for number in range(1, COMPANIES + 1)):
            for accession in (f"{cik}-{number}" for number in range(4)):
                filed = date(2024, draw.choice((2, 7)), 1)
                day_end = clock.end_of_day(filed)
                released = draw.choice((None, day_end - timedelta(hours=draw.choice((7, 9)))))
                if released:
                    connection.execute(
                        """INSERT INTO documents VALUES (%s, %s, 'n', %s, '10-K', %s, NULL, NULL, NULL, true,
                               %s, 'sec', 'r', 'p', 's', '2024-08-01')""",
                        [accession, cik, accession, filed, released],
                    )
                for concept in draw.sample(["A", 'B,"\n', "é"], 2):
                    start, value = draw.choice((None, date(2023, 1, 1))), draw.randrange(10**6)
                    connection.execute(
                        """INSERT INTO xbrl_facts VALUES (%s, 'us-gaap', %s, 'USD', %s, '2023-12-31', %s, %s,
                               NULL, NULL, NULL, %s, NULL, %s, 'sec', 'r', %s, 's', '2024-08-01')""",
                        [cik, concept, start, accession, value, filed, day_end, accession],
                    )
                    row = {"cik": cik, "concept": concept, "period_start": start, "value": value}
                    row |= {"raw_path": accession, "available_at": released or day_end}
                    facts.append(((row["available_at"], accession), row))
    return facts


@pytest.mark.parametrize("seed", [1, 2])
def test_each_period_has_its_latest_filing_in_the_documented_order(home, seed):
    facts = sorted(fill(home, random.Random(seed)), key=lambda fact: fact[0])
    lake = rara_assets.open(home.root).arrow
    for as_of in (None, datetime(2024, 7, 1, 20, tzinfo=UTC), datetime(2024, 2, 1, 23, tzinfo=UTC)):
        latest = {
            (row["cik"], row["concept"], row["period_start"] or date.min): row
            for _, row in facts
            if as_of is None or row["available_at"] <= as_of
        }
        found = lake.facts(as_of=as_of).select(list(facts[0][1])).to_pylist()
        assert found == [latest[key] for key in sorted(latest)]


def test_all_parts_see_one_state_of_the_database(home, monkeypatch):
    fill(home, random.Random(0))
    lake = rara_assets.open(home.root).arrow
    before, connect, connections = lake.facts(), lake._home.database.connect, []

    def connect_after_a_commit():
        if connections:
            home.execute("DELETE FROM xbrl_facts")
        connections.append(connect())
        return connections[-1]

    monkeypatch.setattr("os.cpu_count", lambda: 3)
    monkeypatch.setattr(lake._home.database, "connect", connect_after_a_commit)
    assert lake.facts() == before
    assert [each.closed for each in connections] == [True] * 3
    assert lake.facts().num_rows == 0
