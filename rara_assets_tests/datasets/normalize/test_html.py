import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets_tests.datasets.normalize.documents import headings, table, text_of

COVER = "<p>SECURITIES AND EXCHANGE COMMISSION<p>Washington, D.C. 20549<p>FORM 10-K"
PROSE = "The company makes and sells things. " * 12


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<h2>A <i>b</i></h2>c<div>d<br>e</div>f", "## A b\n\nc\n\nd\ne\n\nf"),
        ("<ol start=3><li>a<ul><li>b</ul><li>c</ol>d", "3. a\n  - b\n4. c\n\nd"),
        ("<pre>a\n  # b</pre>", "```\na\n  # b\n```"),
        (
            "<a href='https://x.org/a_(b)'>x</a> <a href='javascript:y'>y</a>",
            "[x](https://x.org/a_%28b%29) y",
        ),
        ("<p>a<script>b</script><span style='DISPLAY: none'>c</span><b hidden>d</b>", "a"),
        ("<body style='display:none'><form><nav>a</nav></form>", "a"),
        ("<?xml version='1.0'?><html><head><title/></head><body>a", "a"),
        ("100<sup>1</sup> 1<sup>st</sup>", "100^1 1st"),
        ("<p># a<br>```<br>| b<p>&#1;# c", "\\# a\n\\```\n\\| b\n\n\\# c"),
        ("&lt;img src=x&gt; [a](b) 1 < 2", "\\<img src=x> [a]\\(b) 1 < 2"),
        ("a\x80\x83h9\x80 &#128;&#131;h9", "a€ƒh9€ €ƒh9"),
        (table([("<h1>a</h1><p>b", ""), "c"]), "# a\n\nb\n\nc"),
        (table(["•", "a"], ["•", "b"]), "- a\n\n- b"),
        (table(["a", "b"], ["x|y", "z\\"]), "| a | b |\n| --- | --- |\n| x\\|y | z\\ |"),
        (
            table(["k", "v"], [("a", "rowspan=2"), "b"], ["c"]),
            "| k | v |\n| --- | --- |\n| a | b |\n| a | c |",
        ),
        ("<div>" * 4000 + "deep", "deep"),
    ],
    ids=range(16),
)
def test_pages(page, expected):
    assert text_of(page, "a.html") == expected + "\n"


def test_a_financial_table_keeps_numbers_under_their_headers():
    page = table(
        ["", "", ("Year ended", "colspan=7")],
        ["", "", ("2024", "colspan=3"), "", ("2023", "colspan=3")],
        ["Sales:"],
        ["Goods", "", "$", "1,200", "", "", "$", "(300", ")"],
        ["Other", "", "", "", "", "", ("45", "colspan=2"), ""],
        ["Margin", ("", "style='display:none'"), "", "", "3.5", "%", "", "", "(1", ")%"],
    )
    assert text_of(page, "a.html").splitlines() == [
        "|  | Year ended 2024 | Year ended 2023 |",
        "| --- | --- | --- |",
        "| Sales: |  |  |",
        "| Goods | $1,200 | $(300) |",
        "| Other |  | 45 |",
        "| Margin | 3.5% | (1)% |",
    ]


@pytest.mark.parametrize(
    "contents",
    [
        table(
            ["Part I"], ["Item 1.", "Business", "1"], ["Item 1A.", "Risks", "2"], ["Item 5.", "Market", "3"]
        ),
        "<p>PART I<p>Item 1. Business<p>Item 1A. Risks<p>PART II<p>Item 5. Market",
        "<p>PART I<p>Item 1. Business ..... 1<p>Item 1A. Risks 2<p>PART II<p>Item 5. Market 3",
    ],
)
def test_a_filing_is_known_by_its_cover_and_its_contents_are_no_headings(contents):
    page = (
        f"{COVER}<ix:header>us-gaap:Secret</ix:header>{contents}<p>{PROSE}<p>PART I<p>Item&nbsp;1.Business"
        f"<p>{PROSE}<p>Item 7 of this report says more.<hr><p>PART I<p>Item 1<p>{PROSE}"
        f"{table(['Item 1A.', 'Risks'])}<p>{PROSE}<p>PART II<p>Item 5. Market. {PROSE}"
    )
    text = text_of(page, "a.html")
    assert headings(text) == [
        (1, "PART I"),
        (2, "Item 1. Business"),
        (2, "Item 1A. Risks"),
        (1, "PART II"),
        (2, "Item 5. Market."),
    ]
    assert text.index("# PART I") > text.index("The company")
    assert "Secret" not in text


def test_items_are_headings_only_in_filings():
    assert headings(text_of("<p>Item 1. Milk", "a.html")) == []
    assert headings(text_of("<p>Item 1. Milk", "a.html", filing=True)) == [(1, "Item 1. Milk")]


def test_a_plain_text_filing():
    filing = (
        "Cover\n<PAGE>   2\n\n   PART I\nITEM 1.  BUSINESS\n-----------------\nWe sell.\n\n"
        "<TABLE>\n<CAPTION>\n          1995\n<S>     <C>\nSales   $   12\n</TABLE>\n"
    )
    assert text_of(filing, "a.txt") == (
        "Cover\n\n# PART I\n\n## ITEM 1. BUSINESS\n\nWe sell.\n\n```\n          1995\nSales      $12\n```\n"
    )


def test_a_whole_submission():
    submission = (
        "<SEC-DOCUMENT>1.txt\n<DOCUMENT>\n<TYPE>8-K\n<TEXT>\n<html><p>Item 8.01 Events<p>News</html>\n"
        "</TEXT>\n</DOCUMENT>\n<DOCUMENT>\n<TYPE>ZIP\n<TEXT>\nbegin 644 a.jpg\nM1234\n</TEXT>\n</DOCUMENT>"
    )
    assert text_of(submission, "a.txt").endswith("# 8-K\n\n# Item 8.01 Events\n\nNews\n")


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<img src=scan.png><script>draw()</script>", "no text"),
        ("<div>" * 200_000 + "x" + "</div>" * 200_000, "elements inside one another"),
        ("<table><tr><td>x" * 60, "tables inside one another"),
        ("<table><tr>" + "<td rowspan=0>x" * 1000 + "<tr><td>y" * 1000, "made by spans"),
        ("<table><tr><td rowspan=0>" + "x" * 100_000 + "<tr><td>y" * 1000, "repeated by table spans"),
        ("<table><tr>" + "<td>x" * 5000 + "<tr><td>y" * 5000, "table cells"),
    ],
    ids=range(6),
)
def test_refusals(page, cause):
    with pytest.raises(BadObjectError, match=cause):
        text_of(page, "a.html")
