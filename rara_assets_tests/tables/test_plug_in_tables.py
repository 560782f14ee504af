"""A plug-in's tables are read, versioned and derived like the built-in ones."""

import pkgutil
import re
import sys
import tomllib
from decimal import Decimal

import pytest
import time_machine

import rara_assets
from rara_assets.providers.registry import provider_spec
from rara_assets.providers.sec.provider import Sec
from rara_assets.testing.synthetic.sec import synthetic_company
from rara_assets_tests.docs.pages import ROOT, prose
from rara_assets_tests.providers.sec.scenario import filing
from rara_assets_tests.providers.test_plug_ins import (  # noqa: F401
    FILES,
    PROVIDER,
    RATE_COLUMN,
    SPEC,
    forget,
    package,
    rates,
)

# ruff: noqa: F811

SIZES = "rara_sizes/__init__.py"


@pytest.mark.parametrize("in_postgres", [True, False])
def test_a_table_is_read_by_both_clocks_wherever_it_is_stored(home, rates, package, in_postgres):
    later = 'Column("later", Kind.NUMBER, "Rewritten.", nullable=True, hindsight=True),'
    package.edit(SPEC, RATE_COLUMN, RATE_COLUMN + later)
    package.edit(SPEC, '=("rate_date",)', f'=("rate_date",), in_postgres={in_postgres}')
    package.edit(PROVIDER, "rate_date=day,", 'rate_date=day, later=pl.lit("0.1"),')
    home.backfill("rates", "2026-03-02", "2026-03-04")
    rates.files["2026-03-03"] = b"currency,rate\nEUR,0.75\nJPY,149.5\n"
    lake = rara_assets.open(home.root)

    def euros(**asked):
        return lake.table("exchange_rates", **asked).query("currency == 'EUR'")["rate"].tolist()

    with time_machine.travel("2026-03-10T12:00Z"):
        home.backfill("rates", "2026-03-03", refetch=True)
        assert euros() == euros(as_of="2026-03-10") == [0.5, 0.75, 0.5]
        assert euros(start="2026-03-03", end="2026-03-03") == [0.75]
        assert euros(as_of="2026-03-03") == [0.5, 0.5]
        assert (
            euros(ingested_by="2026-03-08")
            == euros(as_of="2026-03-10", ingested_by="2026-03-08")
            == [0.5] * 3
        )
        with pytest.warns(rara_assets.RaraWarning, match="no rows of exchange_rates"):
            assert euros(ingested_by="2026-03-06") == []
        assert set(lake.table("exchange_rates", exact=True)["later"]) == {Decimal("0.1")}
        assert lake.table("exchange_rates", as_of="2026-03-10")["later"].isna().all()
        shown = home.json("table", "exchange_rates", "--date", "2026-03-03", "--as-of", "2026-03-09")
        assert [(row["currency"], row["rate"]) for row in shown] == [("EUR", 0.5), ("JPY", 149.5)]
    assert "exchange_rates" in home.rara("table", "exchange_rate", exit_code=2).stderr
    assert "no date" in home.rara("table", "sec_tickers", "--from", "2026-03-03", exit_code=2).stderr


def test_a_table_from_an_earlier_release_gains_its_sql_functions(home, rates):
    home.backfill("rates", "2026-03-02", "2026-03-04")
    for kind in ("timestamptz", "date", "text"):
        home.execute(f"DROP FUNCTION exchange_rates_as_of({kind}, {kind})")
    home.execute("DROP FUNCTION exchange_rates_spans; UPDATE plug_in_tables SET shape = shape - 'hindsight'")
    home.backfill("rates", "2026-03-05")
    assert home.value("SELECT count(*) FROM exchange_rates_as_of('2026-03-03')") == 4


@pytest.fixture
def install(package):
    """Install the guide's `rara_sizes` with some edits to its code, or uninstall it."""

    def write(*edits, is_wanted=True):
        code = FILES[SIZES]
        for old, new in edits:
            assert old in code
            code = code.replace(old, new)
        metadata = package.folder / "rara_sizes-1.0.dist-info"
        metadata.mkdir(exist_ok=True)
        (metadata / "METADATA").write_text("Name: rara-sizes\nVersion: 1.0\n")
        ((group, points),) = tomllib.loads(FILES["rara-sizes/pyproject.toml"])["project"][
            "entry-points"
        ].items()
        point = f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
        (metadata / "entry_points.txt").write_text(point * is_wanted)
        (package.folder / SIZES).write_text(code)
        sys.modules.pop("rara_sizes", None)
        forget()

    yield write
    sys.modules.pop("rara_sizes", None)


def import_filing(home, number):
    file = home.root.parent / f"{number}.txt"
    file.write_bytes(filing(number))
    return home.load_files("sec", file)


def lines(home):
    return [row["lines"] for row in home.sql("SELECT lines FROM filing_sizes ORDER BY filing")]


def test_a_table_is_derived_from_stored_filings_and_kept_up(home, install, monkeypatch, tmp_path):
    (tmp_path / "CIK0009900001.json").write_bytes(synthetic_company().facts)
    home.load_files("sec", tmp_path / "CIK0009900001.json")
    import_filing(home, 1)
    parsed, parse = [], Sec.parse
    monkeypatch.setattr(
        Sec, "parse", lambda self, raw: parsed.append(raw.sidecar.object_type) or parse(self, raw)
    )
    counts = [filing(number).count(b"\n") for number in (1, 2, 3)]

    install()
    import_filing(home, 2)
    assert (lines(home), set(parsed)) == (counts[:2], {"sec_filing"})  # and not the facts
    first = rara_assets.open(home.root).table("filing_sizes").iloc[0]
    (traced,) = home.json("lineage", "filing_sizes", f"filing={first['filing']}")["raw"]
    assert home.rara("cat", traced["raw_path"]).stdout_bytes == filing(1)

    install(is_wanted=False)
    assert import_filing(home, 3).status == "completed"
    install(('"lines": raw', '"lines": 1 + raw'), ("parser=", "parser_version=2, parser="))
    import_filing(home, 3)
    assert lines(home) == [count + 1 for count in counts]
    assert set(parsed) == {"sec_filing"}

    home.rara("verify", "--every-row")
    home.execute("UPDATE filing_sizes SET lines = 0")
    assert "filing_sizes" in home.rara("verify", "--every-row", exit_code=1).output
    home.rara("rebuild")
    assert lines(home) == [count + 1 for count in counts]


def test_a_sync_fills_a_derived_table_without_a_download(home, rates, install, package):
    home.rara("sync")
    install(("sec_filing", "daily"))
    points = package.folder / "rara_sizes-1.0.dist-info/entry_points.txt"
    points.write_text(points.read_text().replace("sec.", "rates."))
    rates.requests.clear()
    home.rara("sync")
    assert (lines(home), list(rates.requests)) == ([3] * 5, [])
    assert home.json("sync")[0]["run_id"] is None


@pytest.mark.parametrize("mistake", ['"lines": 1 // 0', '"lines": None', '"words": 1'])
def test_a_faulty_derived_table_does_not_keep_the_filing_out(home, install, mistake):
    install((r'"lines": raw.read().count(b"\n")', mistake))
    assert import_filing(home, 1).status == "completed"
    assert home.value("SELECT count(*) FROM documents") == home.value("SELECT count(*) FROM quarantine") == 1
    assert lines(home) == []


def test_remake_drops_only_the_derived_table(home, install):
    install()
    import_filing(home, 1)
    documents = home.sql("SELECT xmin::text, * FROM documents")
    install(("Kind.INTEGER", "Kind.FLOAT"))
    with pytest.raises(rara_assets.UsageError, match="rara remake sec"):
        import_filing(home, 1)
    home.rara("remake", "sec")
    assert lines(home) == [filing(1).count(b"\n")]
    assert home.sql("SELECT xmin::text, * FROM documents") == documents
    home.rara("verify")


def test_the_guide_lists_every_type_of_object_that_a_source_parses():
    guide = prose(ROOT / "docs" / "writing-a-provider.md")
    for name in ("sec", "alpaca", "fred", "finra"):
        (row,) = re.findall(rf"^\| `{name}` \|(.*)", guide, re.MULTILINE)
        parsed = pkgutil.resolve_name(provider_spec(name).implementation).parsed_types
        assert set(re.findall(r"`(\w+)`", row)) == set(parsed)
