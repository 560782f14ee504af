"""The UI, in real Chromium. RARA_SCREENSHOTS names a folder to keep a picture of each step in."""

import os
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from rara_assets.contracts import clock
from rara_assets.testing.synthetic.alpaca import sessions
from rara_assets_tests.orchestration.conftest import add_settings, small_file
from rara_assets_tests.orchestration.running import PATIENCE_SECONDS, Up

FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


@pytest.fixture
def page():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page = browser.new_page(viewport={"width": 1500, "height": 950}, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page
        browser.close()


def picture(page, name):
    if folder := os.environ.get("RARA_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png")


def test_browse_the_graph_backfill_a_source_and_find_why_a_day_failed(home, finra, page):
    from playwright.sync_api import expect

    days = [day for day in sessions() if clock.today() - timedelta(days=20) <= day <= clock.today()]
    for day in days:
        finra.publish(day, small_file(day))
    finra.cut_off(days[2])
    add_settings(home, f"start = {days[0]}\nunattended = false\n")
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))

    with Up(home) as up:
        page.goto(f"{up.url}/asset-groups/")
        for stage in ("raw", "staging", "structured"):
            expect(page.get_by_text(stage, exact=True).first).to_be_visible()
        picture(page, "graph")
        page.get_by_role("button", name="structured").first.click()
        expect(page.get_by_text("FINRA short volume merged into its tables").first).to_be_visible()
        picture(page, "asset")
        page.goto(f"{up.url}/asset-groups/")

        page.get_by_role("button", name=re.compile("Materialize all")).click()
        page.get_by_role("button", name="All", exact=True).click()
        picture(page, "launch")
        page.get_by_role("button", name="Launch backfill").click()
        ended = "SELECT run_id FROM dagster.runs WHERE status = 'FAILURE'"
        (run,) = up.until(lambda: home.sql(ended), "the backfill's end")

        per_partition = "SELECT count(partition) FROM dagster.asset_check_executions"
        assert home.value(per_partition) == 0

        page.goto(f"{up.url}/assets/finra/structured?view=partitions")
        expect(page.get_by_text(f"Materialized ({len(days) - 1})")).to_be_visible()
        expect(page.get_by_text("Failed (1)")).to_be_visible()
        page.get_by_text(str(days[2]), exact=True).first.click()
        picture(page, "partitions")

        page.get_by_role("link", name=run["run_id"][:8]).first.click()
        expect(page.get_by_text(re.compile(f"Quarantined .*{days[2]}.txt")).first).to_be_visible()
        picture(page, "failure")
    assert [each for each in addresses if not each.startswith((up.url, "data:", "blob:"))] == []
