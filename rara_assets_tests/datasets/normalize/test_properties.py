"""Seeded random input. Each test draws the same cases on every run."""

import csv
import html
import io
import random
import re
import unicodedata

import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets_tests.datasets.normalize.documents import docx, headings, pdf, text_of, xlsx

PIECES = [
    *("<table>", "</table>", "<tr>", "<td>", "<th>", "<td colspan=3>", "<td rowspan=2>", "<td rowspan=0>"),
    *("<td colspan=-1 rowspan=x>", "<caption>", "<thead>", "<p>", "</p>", "<div>", "<br>", "<hr>", "<ul>"),
    *("</ul>", "<ol start=9>", "<li>", "<h1>", "</h1>", "<pre>", "</pre>", "<sup>", "<img alt='&#131;1'>"),
    *(
        "<a href='http://a/b'>",
        "</a>",
        "<frameset>",
        "<svg>",
        "<b hidden>",
        "<PAGE>",
        "<TABLE>",
        "<DOCUMENT>",
    ),
    *("PART I", "Item 1.", "Item 2. Title", "SIGNATURES", "$", "(", ")", "%", "12", "(1)", "•", "word", " "),
    *(
        "\n",
        "\n\n",
        "\r",
        "\t",
        "#",
        "# ",
        "```",
        "---",
        "===",
        "|",
        ",",
        ";",
        '"',
        "\\",
        "\x83",
        "\x80",
        "\x01",
    ),
    *("e\u0301", "한", "\ufeff", "\u2028", "&#xD800;", "&#0;", "\xa0", "\u200b"),
]
MAIL = [
    *("Subject: ", "From: ", "=?utf-8?B?7ZWc?=", "=?x?Q?=FF?=", "=?utf-7?Q?+2AA-?=", "\n", "\n", "\n\n", "é"),
    *("\nContent-Type: multipart/alternative; boundary=b", "\nContent-Type: message/rfc822", "\n--b\n"),
    *("\nContent-Type: text/html", "; charset=utf-16", "; charset=hex", "; charset*=x''%00", "<p>x", "--"),
    *("\nContent-Transfer-Encoding: base64", "\nContent-Disposition: attachment; filename*0*=a''%FF"),
    *("; filename=é", "; filename*=b", "\nContent-Type: message/delivery-status"),
]


def assert_canonical_or_refused(content, name, **options):
    try:
        text = text_of(content, name, **options)
    except BadObjectError:
        return False
    assert unicodedata.is_normalized("NFC", text), content
    assert not re.search("[\0-\x08\x0b-\x1f\ud800-\udfff]", text), content
    assert text == "" or text == text.rstrip() + "\n", content
    assert not (name == "a.html" and re.search("[\x80\x82-\x84\x86]", text)), content
    return True


@pytest.mark.parametrize("name", ["a.html", "a.txt", "a.md", "a.csv", "a.eml"])
def test_any_text_gives_a_result_or_a_refusal(name, cases=1200):
    draw = random.Random(name)
    results = 0
    for _ in range(cases):
        source = "".join(draw.choices(MAIL if name == "a.eml" else PIECES, k=draw.randrange(60)))
        source = {"a.eml": "To: a\n", "a.html": draw.choice(["", "<table><td>"])}.get(name, "") + source
        results += assert_canonical_or_refused(source, name, filing=draw.random() < 0.5)
    assert results > cases // 4


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.pdf", "a.txt"])
def test_damaged_bytes_give_a_result_or_a_refusal(name, cases=150):
    whole = {
        "a.docx": docx("<w:p><w:r><w:t>a</w:t></w:r></w:p>"),
        "a.xlsx": xlsx({(0, 0): "a"}),
        "a.pdf": pdf("a b", "c"),
        "a.txt": "한국어 문서입니다".encode("utf-16"),
    }[name]
    draw = random.Random(name)
    outcomes = set()
    for _ in range(cases):
        content = bytearray(whole)
        for _ in range(draw.randrange(4)):
            content[draw.randrange(len(content))] = draw.randrange(256)
        outcomes.add(assert_canonical_or_refused(bytes(content), name))
    assert outcomes == {True, False}


def test_no_visible_word_is_lost_from_html(cases=1200):
    draw = random.Random(1)
    tags = [piece for piece in PIECES if piece not in ("<frameset>", "<svg>", "<b hidden>")]
    for _ in range(cases):
        words = [f"w{number}x" for number in range(draw.randrange(1, 12))]
        page = "<table><td>" + "".join(
            "".join(draw.choices(tags, k=draw.randrange(5))) + word for word in words
        )
        assert set(re.findall(r"w\d+x", text_of(page, "a.html", filing=draw.random() < 0.5))) == set(words), (
            page
        )


def test_outside_text_makes_no_heading_and_hides_none(cases=1200):
    draw = random.Random(2)
    pieces = [
        "#",
        "# ",
        "```",
        "~~~",
        "- ",
        "1. ",
        "\n",
        " ",
        "a",
        "\x01",
        "\x0c",
        "\ufeff",
        "\u1fef",
        "|",
        "•",
    ]
    for _ in range(cases):
        text = "".join(draw.choices(pieces, k=draw.randrange(8)))
        tag = draw.choice(["p", "li", "pre"])
        page = f"<{tag}>{html.escape(text).replace(chr(10), '<br>')}</{tag}><h1>End</h1>"
        assert headings(text_of(page, "a.html")) == [(1, "End")], page
        assert headings(text_of(text, "a.txt") + "# End") == [(1, "End")], text


def test_the_separator_does_not_change_a_table(cases=400):
    draw = random.Random(3)
    values = ["a", "1,5", "x; y", 'say "hi"', "two\nlines", "3.25", "한글", "p|q", ""]
    for _ in range(cases):
        width = draw.randrange(2, 5)
        rows = [
            [f"h{n}" for n in range(width)],
            *(draw.choices(values, k=width) for _ in range(draw.randrange(5))),
        ]
        texts = set()
        for separator in ",;\t|":
            buffer = io.StringIO()
            csv.writer(buffer, delimiter=separator).writerows(rows)
            texts.add(text_of(buffer.getvalue(), "a.csv"))
        assert len(texts) == 1, rows
