import random

import pytest

from rara_assets.contracts.errors import UsageError
from rara_assets.providers.name_lists import read_names

HEADERS = ("symbol", "ticker", "cik")
NAMES = ["AAPL", "BRK.B", "NA", "TRUE", "NAME"]


def read(folder, text, encoding="utf-8"):
    (folder / "list.csv").write_bytes(text.encode(encoding))
    return read_names("list.csv", folder, headers=HEADERS)


def test_a_list_is_tidied(tmp_path):
    assert read_names([" aapl", "AAPL", "", "brk.b "], tmp_path, headers=HEADERS) == ["AAPL", "BRK.B"]


def test_every_way_of_saving_gives_the_same_names(tmp_path):
    choose = random.Random(1).choice
    for _ in range(300):
        separator, pad, case = choose(",;\t|"), choose(["", " "]), choose([str.upper, str.lower])
        header = choose(["", "Symbol", "TICKER", "ticker symbol", "Symbols"])
        form = choose(["{}", '"{}"', "{}" + separator, *[f'"A, Inc."{separator}{{}}'] * bool(header)])
        lines = [choose(["", "My watchlist, 2026", "Watchlist", "# held names"]), ""]
        lines = lines[1:] if "," in lines[0] and not header else lines
        lines += [form.format(header)] * bool(header)
        for name in NAMES:
            lines += [form.format(pad + case(name) + pad), *choose([[], [""], [" "]])]
        text = choose(["\n", "\r\n", "\r"]).join(lines)
        assert read(tmp_path, text, choose(["utf-8", "utf-8-sig", "utf-16"])) == NAMES, text


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("aapl, msft,GOOG\n", ["AAPL", "MSFT", "GOOG"]),
        ("AAPL MSFT GOOG", ["AAPL", "MSFT", "GOOG"]),
        ("AAPL\nCIK\nMSFT\n", ["AAPL", "CIK", "MSFT"]),
        ("CIK\nMSFT\n", ["CIK", "MSFT"]),
        ("CIK\n0000320193\n789019\n", ["0000320193", "789019"]),
        ("AAPL,Apple Inc.\nMSFT,Microsoft\n", ["AAPL", "MSFT"]),
        ("Symbol|Name\nAAPL|Apple\nFile Creation Time: 0311|\n", ["AAPL"]),
        ("sep=;\nName;Symbol\nApple;AAPL\n", ["AAPL"]),
        ("BRK B\nAAPL  # held\nBF/B\n", ["BRK B", "AAPL", "BF/B"]),
    ],
)
def test_forms(tmp_path, text, names):
    assert read(tmp_path, text) == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no names"),
        ("Symbol\n", "holds no names"),
        ("AAPL,NASDAQ\nIBM,NYSE\n", "several columns"),
        ("Symbol,Symbol\nAAPL,IBM\n", "Two columns"),
        ("Growth\nAAPL\nIBM\n", "a title or a name"),
        ("Code,Company name\nAAPL,Apple Inc\n", "a header or a name"),
        ('Symbol\n"AAPL\nIBM\nMSFT\n', "quotation mark"),
    ],
)
def test_an_ambiguous_file_names_the_cause(tmp_path, text, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, text)


def test_a_name_where_a_path_belongs(tmp_path):
    with pytest.raises(UsageError, match=r'write names as \["AAPL"\]'):
        read_names("AAPL", tmp_path, headers=HEADERS)


def test_every_company_on_one_line(tmp_path):
    ciks = [f"{number:010}" for number in range(1, 15_000)]
    assert read(tmp_path, ", ".join(ciks)) == ciks
