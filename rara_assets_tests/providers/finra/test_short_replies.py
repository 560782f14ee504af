"""Empty, short and odd files: no held row is lost, and a rebuild agrees."""

import random
from datetime import date

import pytest
import time_machine

from rara_assets.testing.synthetic.finra import file_of
from rara_assets_tests.providers.rebuilding import assert_a_rebuild_agrees

DAY = date(2026, 3, 9)
ROWS = [f"S{number}|{number}|0|100|Q,N" for number in range(10)]


def sync(home, *more, exit_code=0):
    return home.rara("sync", "finra", "--from", DAY, "--to", DAY, *more, exit_code=exit_code)


def held(home):
    found = home.sql("SELECT symbol, short_volume FROM short_sale_volume_daily")
    return {row["symbol"]: row["short_volume"] for row in found}


@pytest.mark.parametrize("left", [0, 2])
def test_a_short_file_removes_nothing_until_it_is_confirmed(home, finra, left):
    finra.publish(DAY, file_of(DAY, ROWS))
    home.backfill("finra", DAY)
    finra.publish(DAY, file_of(DAY, ROWS[:left]))
    assert "--allow-deletes" in sync(home, "--refetch", exit_code=1).stderr
    sync(home, exit_code=1)
    assert (len(held(home)), len(finra.requests), len(home.json("quarantine"))) == (10, 3, 1)

    sync(home, "--allow-deletes")
    assert (len(held(home)), home.json("quarantine")) == (left, [])
    home.rara("rebuild")
    assert len(held(home)) == left and "Up to date" in sync(home).stdout


def test_rows_that_an_earlier_release_removed_come_back_at_the_next_sync(home, finra):
    for rows in (ROWS, ROWS[:1]):
        finra.publish(DAY, file_of(DAY, rows))
        sync(home, "--refetch", "--allow-deletes")
    # That release left the same, but with no confirmation in the sidecar.
    for file in home.root.glob("data/raw/finra/**/*.meta.json"):
        file.write_text(file.read_text().replace('"replace": true', '"replace": false'))
    home.execute("""UPDATE raw_objects SET parser_version = 1,
                        sidecar = replace(sidecar::text, '"replace":true', '"replace":false')::json""")
    assert len(held(home)) == 1
    sync(home, exit_code=1)
    assert len(held(home)) == 10 and not home.sql("SELECT FROM short_sale_volume_daily_history")


def test_a_healthy_poll_warns_of_nothing(home, finra):
    for day in (9, 10, 11):
        finra.publish(DAY.replace(day=day), file_of(DAY.replace(day=day), ROWS))
    home.configure((home.root / "rara.toml").read_text() + f"start = {DAY}\n")
    for now in ("2026-03-10T23:00Z", "2026-03-11T23:00Z"):
        with time_machine.travel(now):
            assert not home.rara("sync").stderr
    assert len(finra.requests) == 5


def test_an_odd_line_shows_in_quarantine_and_status_and_removes_nothing(home, finra):
    finra.publish(DAY, file_of(DAY, ROWS))
    home.backfill("finra", DAY)
    finra.publish(DAY, file_of(DAY, ["S0|n/a|0|100|Q", "S1|7|0|100|Q", *ROWS[1:], "NEW|1|0|2|Q"]))
    assert "Set aside 3 records" in sync(home, "--refetch").stderr
    assert held(home) == {f"S{number}": number for number in range(10)} | {"NEW": 1}
    (entry,) = home.json("quarantine")
    assert "S0|n/a" in (home.root / entry["path"]).read_text()
    assert home.json("status")[0]["quarantined"] == 1
    home.rara("verify")


@pytest.mark.parametrize("seed", range(3))
def test_any_history_of_replies_keeps_the_rows_and_a_rebuild_agrees(home, finra, seed):
    draw, truth = random.Random(seed), {f"S{number}": number for number in range(12)}
    for kind in ["whole", *draw.choices(["whole", "corrected", "empty", "short", "odd"], k=10)]:
        if kind == "corrected":
            del truth[draw.choice(sorted(truth))]
            truth[draw.choice(sorted(truth))] = truth[f"N{len(finra.requests)}"] = draw.randrange(100)
        lines = [f"{symbol}|{volume}|0|100|Q" for symbol, volume in truth.items()]
        if kind == "odd":
            lines[0] = lines[0].replace("|0|100", draw.choice(["|x|100", "|0|-1", "|0"]))
        lines = {"empty": [], "short": draw.sample(lines, 3)}.get(kind, lines)
        finra.publish(DAY, file_of(DAY, lines))
        run = home.backfill("finra", DAY, refetch=True)
        assert run.status == ("quarantined" if kind in ("empty", "short") else "completed"), run.cause
        assert held(home) == truth
    assert_a_rebuild_agrees(home, "short_sale_volume_daily")
