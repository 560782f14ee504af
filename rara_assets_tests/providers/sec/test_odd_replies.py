"""Odd records cost only themselves, and empty or short replies cost nothing that is held."""

import json
import random
import shutil
from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

from rara_assets.contracts import clock
from rara_assets.contracts.states import Mode
from rara_assets.providers.port import Request
from rara_assets.raw import checkpoints
from rara_assets.testing.sec import NO_SUCH_KEY, SecStandIn
from rara_assets.testing.server import Reply
from rara_assets.testing.synthetic.sec import synthetic_company
from rara_assets_tests.providers.sec.scenario import CIK, TABLES, accessions, asked, filing, poll, turn_on

TICKERS = "/files/company_tickers.json"
SOUND = {
    "end": "2024-12-31",
    "val": 100,
    "accn": "0009900001-25-000001",
    "form": "10-K",
    "filed": "2025-03-03",
}
NO_FILINGS = b'{"filings": {"recent": {"accessionNumber": []}}}'


def facts_of(cik, **concepts):
    described = {name: {"units": {"USD": rows}} for name, rows in concepts.items()}
    return json.dumps({"cik": cik, "facts": {"us-gaap": described}}).encode()


def ticker_map(*rows):
    listed = [{"cik_str": cik, "ticker": ticker, "title": "A"} for ticker, cik in rows]
    return json.dumps(dict(enumerate(listed))).encode()


def count(home, table):
    return home.value(f"SELECT count(*) FROM {table}")


def has_news(home):
    return home.json("sync", "sec")[0]["run_id"] is not None


def confirm(home):
    today = clock.today()
    return home._ingest("sec", Mode.POLL, Request(Mode.POLL, today, today, allow_deletes=True))


def test_an_odd_fact_costs_only_itself(home, tmp_path):
    oddities = [
        *({"val": value} for value in (None, "n/a", [1])),
        *({name: "20241-12-31"} for name in ("start", "end", "filed")),
        *({"end": None}, {"accn": 5}, {"fy": "FY24"}, {"fy": 10**30}, {"filed": "9999-12-31"}),
    ]
    cases = [*([SOUND | each] for each in oddities), [SOUND, SOUND | {"val": 200}], [None], None]
    (tmp_path / "in").mkdir()
    for cik, cash in enumerate([*cases, [SOUND, SOUND | {"frame": "CY2024Q4I"}]], 1):
        (tmp_path / f"in/{cik}.json").write_bytes(facts_of(cik, Assets=[SOUND], Cash=cash))
    assert home.load_files("sec", tmp_path / "in").status == "completed"
    assert count(home, "xbrl_facts WHERE concept = 'Assets'") == len(cases) + 1
    assert home.value("SELECT frame FROM xbrl_facts WHERE concept = 'Cash'") == "CY2024Q4I"
    assert len(home.json("quarantine")) == len(cases)


def test_odd_rows_of_the_map_and_of_a_list_cost_only_themselves(home, edgar):
    edgar.files[TICKERS] = ticker_map((None, 5), ("SYN1", CIK), ("BAD", "x"))
    assert poll(home).status == "completed"
    assert home.value("SELECT ticker FROM sec_tickers") == "SYN1"
    odd, sound = edgar.add_filing(filing(1)), edgar.add_filing(filing(2))
    row = edgar._companies[CIK].rows[odd]
    row["filingDate"] = "20251-06-02"
    assert poll(home).status == "completed"
    assert {odd, sound} & accessions(home) == {sound} and len(home.json("quarantine")) == 2
    row["filingDate"] = "2025-06-02"
    assert poll(home).status == "completed"
    assert odd in accessions(home) and len(home.json("quarantine")) == 1


@pytest.mark.parametrize("short", [b"{}", synthetic_company(concepts=1).facts])
def test_short_facts_remove_nothing_until_confirmed(home, edgar, short):
    poll(home)
    edgar.facts[CIK] = short
    assert "--allow-deletes" in poll(home, refetch=True).cause
    asked(edgar)
    assert (poll(home).status, len(asked(edgar, "companyfacts"))) == ("quarantined", 1)
    assert count(home, "xbrl_facts") == 15
    assert confirm(home).status == "completed"
    assert count(home, "xbrl_facts") == (0 if short == b"{}" else 5)


def test_facts_that_are_gone_stay_until_confirmed(home, edgar):
    poll(home)
    del edgar.facts[CIK]
    assert "--allow-deletes" in poll(home, refetch=True).cause and count(home, "xbrl_facts") == 15
    assert (confirm(home).status, count(home, "xbrl_facts")) == ("completed", 0)
    assert poll(home, refetch=True).status == "completed"


def test_a_short_map_or_list_is_asked_for_again(home, edgar):
    edgar.files[TICKERS] = ticker_map(("SYN1", CIK), ("B", 2), ("C", 3))
    poll(home)
    for path, body in ((TICKERS, b"{}"), (TICKERS, ticker_map(("B", 2))), ("/submissions/", NO_FILINGS)):
        edgar.reply_next(Reply(body), path=path)
        assert "--allow-deletes" in poll(home, refetch=True).cause
        assert (count(home, "sec_tickers"), count(home, "documents")) == (3, 6)
        asked(edgar)
        assert poll(home).status == "completed" and asked(edgar, path)
    assert not has_news(home) and not home.json("quarantine")
    assert count(home, "job_run_logs WHERE message LIKE '%%left the ticker map%%'") == 0


@pytest.mark.parametrize("seed", [1, 2])
def test_no_history_of_bad_replies_loses_a_row_and_a_rebuild_agrees(home, edgar, make_home, seed):
    rng, tickers, facts = random.Random(seed), [("SYN1", CIK), ("A", 1), ("B", 2)], {"C0": [SOUND]}
    filings, held = set(edgar.listed(CIK)), {}

    def bad_replies():
        odd = {"C0": [SOUND | rng.choice([{"val": None}, {"end": "x"}, {"accn": None}])]}
        yield from ((TICKERS, Reply(body)) for body in (b"{}", ticker_map(tickers[1])))
        yield TICKERS, Reply(ticker_map(*tickers[:-1], (None, tickers[-1][1])))
        for body in (b"{}", facts_of(CIK, C0=[SOUND]), facts_of(CIK, **facts | odd)):
            yield "companyfacts", Reply(body)
        yield from (("companyfacts", NO_SUCH_KEY), ("/submissions/", Reply(NO_FILINGS)))
        yield "/Archives/", Reply(filing(99)[:-40])

    facts |= {"C1": [SOUND], "C2": [SOUND]}
    for step, bad in enumerate([None, *rng.sample(range(9), 6), None]):
        tickers.append((f"T{step}", 10 + step))
        facts[f"D{step}"] = [SOUND | {"val": rng.randrange(1000)}]
        filings.add(edgar.add_filing(filing(step)))
        edgar.files[TICKERS], edgar.facts[CIK] = ticker_map(*tickers), facts_of(CIK, **facts)
        if bad is not None:
            path, reply = list(bad_replies())[bad]
            edgar.reply_next(reply, path=path)
        run = poll(home, refetch=step < 7)
        for column, table in {
            "ticker": "sec_tickers",
            "concept": "xbrl_facts",
            "accession": "documents",
        }.items():
            now = {row[column] for row in home.sql(f"SELECT {column} FROM {table}")}
            assert now >= held.get(table, set()), (step, bad)
            held[table] = now
    assert run.status == "completed" and held["documents"] == filings
    poll(home, refetch=True)
    assert (count(home, "sec_tickers"), count(home, "xbrl_facts")) == (len(tickers), len(facts))
    assert count(home, "sec_tickers_history") == count(home, "xbrl_facts_history") == 0

    copy = make_home("copy")
    shutil.copytree(home.root / "data/raw", copy.root / "data/raw")
    turn_on(copy, edgar)
    copy.rara("rebuild", "sec")
    for table in (*TABLES, "sec_tickers", "sec_tickers_history", "xbrl_facts_history"):
        query = f"SELECT to_jsonb(held) - 'created_at' - 'updated_at' FROM {table} held ORDER BY 1"
        assert copy.sql(query) == home.sql(query)


def test_a_clock_that_runs_ahead_completes_nothing(home, edgar):
    edgar.provider_time = datetime(2026, 6, 1, 15, tzinfo=UTC)
    with time_machine.travel(datetime(2026, 6, 21, 15, tzinfo=UTC)):
        poll(home)
    with home.open().database.connect() as connection:
        for stream in ("submissions", "tickers"):
            (days,) = checkpoints.coverage(connection, "sec", stream).values()
            assert days.spans[-1][1] == date(2026, 6, 1)
    asked(edgar)
    with time_machine.travel(datetime(2026, 6, 10, 15, tzinfo=UTC)):
        poll(home)
    assert asked(edgar, "companyfacts")


@pytest.mark.parametrize("name", ["TpC", "T.PRC", "t-pc"])
def test_companies_take_every_spelling_that_reads_take(home, edgar, name):
    edgar.files[TICKERS] = ticker_map(("TPC", 5), ("T-PC", CIK))
    turn_on(home, edgar, companies=[name], start="2026-02-01", facts=False)
    assert poll(home).status == "completed" and count(home, "documents") == 1


def test_a_healthy_sync_warns_of_nothing(home, edgar):
    poll(home)
    edgar.add_filing(filing(1))
    edgar.add_company(synthetic_company(2))
    edgar.move_frame(CIK, "0009900001-26-000009", date(2026, 5, 4))
    for days in (8, 16):  # the map and the facts are due, and have changed only the first time
        with time_machine.travel(clock.now() + timedelta(days)):
            assert poll(home).status == "completed"
    assert home.sql("SELECT message FROM job_run_logs WHERE level <> 'info'") == []


def test_the_doctor_reads_one_object_of_every_kind_and_names_new_fields(home, edgar):
    edgar.move_to_older_page(CIK, 2)
    edgar.facts[CIK] = facts_of(CIK, Assets=[SOUND | {"scale": 3}])
    edgar._companies[CIK].profile["rating"] = "A"
    said = home.rara("doctor").stdout
    said = " ".join(said.split())
    assert all(word in said for word in ("ticker map", "older filings", "raw: scale", "raw: rating"))
    assert [path.count("/") for path in asked(edgar, "/Archives/")] == [6]
    assert count(home, "raw_objects") == 0


def test_the_real_files_have_no_unknown_fields(home, samples):
    with SecStandIn.from_samples(samples / "sec") as edgar:
        while edgar.step():
            pass
        turn_on(home, edgar, companies=["AAPL"])
        said = " ".join(home.rara("doctor").stdout.split())
    assert "Read the company facts file" in said and "only in raw" not in said and "odd" not in said


def test_a_filing_whose_listed_size_changes_is_fetched_again(home, edgar):
    accession = edgar.add_filing(filing(1))
    poll(home)
    edgar.add_filing(filing(1, text=b"Corrected news.\n"))
    assert poll(home).status == "completed"
    assert home.rara("cat", f"sec_artifact:{accession}:8_k").stdout == "Corrected news.\n"
    assert not has_news(home)
