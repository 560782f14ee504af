"""Where each chunk is in its source, and where tables and code are cut."""

import json
import random
import re

import pytest

from rara_assets.contracts.errors import UsageError
from rara_assets.datasets.chunk_list import list_chunks
from rara_assets.datasets.chunker import Chunker
from rara_assets.datasets.normalize import Draft, normalize, normalize_with, page_mark
from rara_assets.datasets.normalize.markdown import escape

# Each word and each run of signs is one token. It asks to be cut off at 8, as real models' files do.
TOKENIZER = json.dumps(
    {
        "version": "1.0",
        "truncation": {"direction": "Right", "max_length": 8, "strategy": "LongestFirst", "stride": 0},
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
    }
)


def read(content, name):
    return normalize(content.encode() if isinstance(content, str) else content, media_type=None, name=name)


def chunks_of(document, **settings):
    listed, _ = list_chunks(document, Chunker(**settings).split(document.text, document.outline))
    return [(document.text[each.start : each.end], each) for each in listed]


def test_page_marks_become_page_numbers_and_leave_no_trace():
    one, two, three, four, five = map(page_mark, range(1, 6))
    text = (
        f"{one}\n\n# A\n\nIt goes {two}on.\n\n{three}# B\n\nb\n\n{four}\n\n# {five}C\n\nc\n\n{page_mark(6)}"
    )
    document = normalize_with(lambda: Draft(text), 0, "pdf")
    assert document.text == "# A\n\nIt goes on.\n\n# B\n\nb\n\n# C\n\nc\n"
    assert [(each.page_start, each.page_end) for _, each in chunks_of(document)] == [(1, 2), (3, 3), (5, 5)]
    assert normalize_with(lambda: Draft(escape(one + "# no")), 0, "pdf").text == "\\# no\n"


def test_private_use_characters_in_a_file_are_no_page_marks():
    text = "a " + "".join(map(chr, range(0x10FF00, 0x10FF80))) + "\U00100007 b\n"
    assert (read(text, "a.md").text, read(text, "a.md").pages) == (text, [])


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.py", "a.rst", "a.java"])
def test_lines_are_those_of_the_source_file(name):
    draw = random.Random(name)
    shapes = [
        *(
            "{} word",
            "{}\fword",
            "",
            "",
            "  ",
            "# {}",
            "\n{}\n=====\n",
            "```\n{}\n```",
            "def {}():\n    pass",
        ),
        *("| {} | a |", "\x07", '<img src="data:image/png;base64,AAAA\nBBBB\nCC=="> {}', "class {} {{\n}}"),
    ]
    for _ in range(150):
        start = draw.choice(["", "\n\n", "\f\n", "---\ntitle: T\n\n\n---\n"])
        parts = [draw.choice(shapes).format(f"zq{number}x") for number in range(draw.randint(1, 25))]
        source = start + "\n".join(parts)
        line_of = {
            mark: n for n, line in enumerate(source.split("\n"), 1) for mark in re.findall(r"zq\d+x", line)
        }
        document, seen = read(source.replace("\n", draw.choice(["\n", "\r\n"])), name), set()
        for text, chunk in chunks_of(document, size=draw.choice([60, 2000])):
            assert 1 <= chunk.line_start <= chunk.line_end <= source.count("\n") + 1
            marks = re.findall(r"zq\d+x", text)
            seen.update(marks)
            if first := re.match(r".*?(zq\d+x)", text):
                assert chunk.line_start == line_of[first[1]], source
            if last := re.search(r"(zq\d+x).*\Z", text):
                assert chunk.line_end == line_of[last[1]], source
            assert all(chunk.line_start <= line_of[mark] <= chunk.line_end for mark in marks)
        assert seen == line_of.keys()


def test_lines_of_a_csv_count_its_titles_empty_rows_and_long_cells():
    source = 'sep=,\nOrders,\n\nName,Note\nfirst,"two\nlines"\n,\n\nsecond,b\n'
    places = {
        text: (each.line_start, each.line_end) for text, each in chunks_of(read(source, "a.csv"), size=22)
    }
    assert places["Orders"] == (2, 2) and places["| Name | Note |"] == (4, 4)
    assert places["| first | two lines |"] == (5, 6) and places["| second | b |"] == (9, 9)


@pytest.mark.parametrize(
    ("width", "unit", "size"), [(5, "characters", 2000), (700, "characters", 2000), (5, "tokens", 300)]
)
def test_a_row_added_to_a_long_table_changes_few_chunks(width, unit, size):
    rows = [
        f"{number:05},Customer {number:05},{'x' * width}" for number in range(12_000 // (width + 5) + 150)
    ]

    def ids(lines):
        document = read("\n".join(["Order,Customer,Note", *lines]), "a.csv")
        return {each.digest for _, each in chunks_of(document, size=size, unit=unit)}

    before = ids(rows)
    changed = [
        len(ids([*rows[:at], f"new,Someone {at},{'y' * width}", *rows[at:]]) - before)
        for at in range(0, 100, 10)
    ]
    assert len(before) > 25 and sorted(changed)[5] <= 3 and max(changed) <= 10, changed


def test_a_line_that_begins_with_a_bar_is_no_table_row():
    for name in ("a.txt", "a.md"):
        assert max(len(text) for text, _ in chunks_of(read("Tree\n| " + "word " * 1200, name))) <= 2000
    assert max(len(text) for text, _ in chunks_of(read("| a " * 1200, "a.txt"))) <= 2000


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        (
            "a.py",
            'import os\n\n\n# About it.\nclass Cart:\n    """\ndef not_one():\n"""\n\n    @cached(\n'
            "        1\n    )\n"
            "    def total(\n        self,\n    ):\n        def inner(): ...\n\n\nLIMIT = 3\n",
            [(1, ()), (4, ("Cart",)), (10, ("Cart", "total")), (19, ())],
        ),
        (
            "A.java",
            "package a;\n\npublic class Shop {\n  int n = f(3);\n\n  /** Adds. */\n  List<T> add(int a,\n"
            "      int b) throws E {\n    if (a) {\n    }\n  }\n}\n",
            [(1, ()), (3, ("Shop",)), (6, ("Shop", "add"))],
        ),
        ("a.go", 'package a\n\nimport (\n\t"b"\n)\n\nfunc (s *S) Add() {\n}\n', [(1, ()), (7, ("Add",))]),
        (
            "a.ts",
            "export const load = async (id: T) => {\n};\nfunction main() {}\n",
            [(1, ("load",)), (3, ("main",))],
        ),
        (
            "a.c",
            "int f(void);\n\nstatic int\nadd(int a)\n{\nout:\n\treturn a;\n}\n",
            [(1, ()), (3, ("add",))],
        ),
        (
            "a.sql",
            "CREATE TABLE a (\n  b int\n);\ncreate or replace view v as\nselect 1;\n",
            [(1, ("a",)), (4, ("v",))],
        ),
        (
            "a.rst",
            "=====\nGuide\n=====\n\nIntro.\n\nUse\n===\n\nText.\n\nMore\n~~~~\n\nText.\n\nEnd\n===\n\nText.\n",
            [(1, ("Guide",)), (7, ("Guide", "Use")), (12, ("Guide", "Use", "More")), (17, ("Guide", "End"))],
        ),
    ],
)
def test_code_is_cut_between_definitions_and_rst_at_its_titles(name, source, expected):
    assert [(each.line_start, each.heading_path) for _, each in chunks_of(read(source, name))] == expected


def test_tokens_are_counted_by_the_given_tokenizer():
    text = "antidisestablishmentarianism " * 50
    assert len(Chunker(50, unit="tokens", tokenizer=TOKENIZER).split(text)) == 1
    assert len(Chunker(49, unit="tokens", tokenizer=TOKENIZER).split(text)) == 2
    assert len(Chunker(50, unit="tokens").split(text)) > 3
    with pytest.raises(UsageError, match="tokenizer cannot be read"):
        Chunker(unit="tokens", tokenizer="{}")


def test_a_placeholder_is_no_title():
    titles = [read(f"<title>{title}</title><p>a", "a.html").title for title in ("Untitled", "Untitled Poem")]
    assert titles == [None, "Untitled Poem"]


def test_an_inline_image_is_no_text():
    image = "data:image/png;base64," + "iVBORw0KGgo+/" * 6000 + "=="
    assert (
        read(f"Before ![Our logo]({image}) after.", "a.md").text
        == "Before ![Our logo](data:image/png) after.\n"
    )
    assert image in read(f"```\n{image}\n```", "a.md").text


def test_a_stray_quote_in_a_csv_is_kept_as_typed():
    text = read(
        'Part,Size,Note\nPipe,3" wide,"Best, by far" seller\n"Bolt, M3","1" x,"a ""b"""\n', "a.csv"
    ).text
    assert text.splitlines()[2:] == [
        '| Pipe | 3" wide | "Best, by far" seller |',
        '| Bolt, M3 | "1" x | a "b" |',
    ]


@pytest.mark.parametrize(
    ("text", "charset"),
    [
        ("氏名,部署,内線\n山田花子,営業,101\n鈴木一郎,総務,102\n田中次郎,経理,103\n", "shift_jis"),
        ("Встреча состоится в пятницу утром. Участники собираются в главном здании.\n", "mac-cyrillic"),
        ("The concert opens with music by Dvořák and ends at nine.\n", "cp1250"),
    ],
)
def test_a_guessed_charset_is_a_warning(text, charset):
    guessed = read(text.encode(charset), "a.txt")
    assert guessed.text == text and f"guessed to be {guessed.charset}" in guessed.warnings[0]
    assert read(text, "a.txt").warnings == ()
    assert normalize(text.encode(charset), media_type=None, name="a.txt", charset=charset).warnings == ()
