import csv
import io
import json
from decimal import Decimal

import pandas as pd
import pyarrow.parquet as pq

from rara_assets_tests.research.conftest import CIK, market  # noqa: F401

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-"]


def read_csv(result):
    return list(csv.reader(io.StringIO(result.stdout)))


def test_text_that_begins_like_a_formula_stays_text(home):
    texts = ", ".join(f"'{text}'" for text in [*FORMULAS, 'a,"b"\n=c'])
    query = f'SELECT unnest(ARRAY[{texts}]) AS "=title", -1.50 AS n, -2e-30::float8 AS f, NULL AS empty'
    header, *rows = read_csv(home.rara("sql", query, "--format", "CSV"))
    assert header == ["'=title", "n", "f", "empty"]
    assert [row[0] for row in rows] == [*(f"'{text}" for text in FORMULAS), 'a,"b"\n=c']
    assert {tuple(row[1:]) for row in rows} == {("-1.50", "-2e-30", "")}
    assert read_csv(home.rara("sql", "SELECT 1 AS a WHERE false", "--format", "csv")) == [["a"]]


def test_a_file_takes_its_format_from_its_name_and_survives_a_failure(home, tmp_path):
    file = tmp_path / "out.PARQUET"
    home.rara("sql", """SELECT 1.10 AS n, date '2024-01-02' AS d, '{"a": 1}'::json AS j""", "-o", file)
    (row,) = pq.read_table(file).to_pylist()
    assert (row["n"], str(row["d"]), row["j"]) == (Decimal("1.10"), "2024-01-02", '{"a":1}')
    home.rara("sql", "SELECT 1 / (3 - n) FROM generate_series(1, 5) n", "-o", file, exit_code=2)
    assert pq.read_table(file).to_pylist() == [row] and not list(tmp_path.glob(".*partial"))
    for options in (
        ["-o", tmp_path / "a.xlsx"],
        ["-o", tmp_path / "no/a.csv"],
        ["--json", "--format", "csv"],
    ):
        home.rara("sql", "SELECT 1", *options, exit_code=2)


def test_a_private_file_stays_private(home, tmp_path):
    (file := tmp_path / "out.csv").touch(0o600)
    home.rara("sql", "SELECT 1 AS a", "-o", file)
    assert (file.read_text(), file.stat().st_mode & 0o777) == ("a\n1\n", 0o600)


def test_every_read_in_every_format(market, tmp_path):  # noqa: F811
    home, day = market.home, "2024-06-03"
    market.closes("AAA", {day: 1.5})
    market.shorts(day, {"AAA": 10, "TpC": 20, "TPC": 30, "=CMD": 1})
    market.file("2024-02-01 09:00", ("Loss", "2023-01-01", "2023-12-31", -(10**20) - 1))
    market.load("sec")
    for source in ("alpaca", "finra"):
        market.load(source, day)
    reads = {
        ("bars", CIK): ("close", 1.5),
        ("short-volume", "aaa"): ("short_volume", 10),
        ("facts", "AAA", "--concept", "Loss"): ("value", -(10**20) - 1),
        ("filings", "AAA", "--form", "10-q"): ("form_type", "10-Q"),
        ("panel", CIK, "--date", day, "--fact", "Loss"): ("Loss", -(10**20) - 1),
    }
    for command, (column, expected) in reads.items():
        assert str(expected) in home.rara(*command).stdout
        (row,) = home.json(*command)
        assert row[column] == expected and row["raw_sha256"]
        (cells,) = csv.DictReader(io.StringIO(home.rara(*command, "--format", "csv").stdout))
        assert cells[column].startswith(str(expected)) and list(cells) == list(row)
        home.rara(*command, "-o", tmp_path / "out.parquet")
        assert list(pd.read_parquet(tmp_path / "out.parquet")[column]) == [expected]
    assert json.loads(pq.read_schema(tmp_path / "out.parquet").metadata[b"rara"])["adjustment"] == "none"

    assert read_csv(home.rara("short-volume", "--all", "--format", "csv"))[1][1] == "'=CMD"
    (tmp_path / "names.csv").write_text("My list\n\nName;Ticker\nx;TpC\ny;nope\n")
    result = home.rara("short-volume", "--list", tmp_path / "names.csv", "--json")
    assert [row["symbol"] for row in json.loads(result.stdout)] == ["TpC"] and "of nope" in result.stderr
    assert "Give the CIK" in home.rara("facts", "NOPE", exit_code=1).stderr
    home.rara("facts", exit_code=2)


def test_a_missing_list_gets_advice_for_the_command_line(home, tmp_path):
    printed = home.rara("bars", "--list", tmp_path / "none.csv", exit_code=2).stderr
    assert "type the names without --list" in printed
