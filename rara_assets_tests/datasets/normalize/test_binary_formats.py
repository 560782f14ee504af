import struct

import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize import MAX_BYTES
from rara_assets_tests.datasets.normalize.documents import archive, docx, headings, pdf, text_of, xlsx

PARAGRAPH = "<w:p><w:r><w:t># one</w:t></w:r></w:p>"
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


def claiming_a_gigabyte():
    content = bytearray(docx(PARAGRAPH))
    struct.pack_into("<I", content, content.rindex(b"PK\x01\x02") + 24, 2**30)
    return bytes(content)


def test_docx_text_stays_text():
    assert text_of(docx(PARAGRAPH), "a.docx") == "\\# one\n"


def test_pdf_mends_words_broken_at_a_line_end():
    text = text_of(pdf("# a well-known informa-", "tion is well-", "known"), "a.pdf")
    assert text == "\\# a well-known information is well-known\n"


def test_a_long_sheet_keeps_every_row():
    text = text_of(xlsx({(row, column): row for row in range(12_000) for column in (1, 3)}), "a.xlsx")
    assert text.splitlines()[4:] == [f"| {row} | {row} |" for row in range(1, 12_000)]


def test_a_note_in_a_sheet_is_no_heading():
    notes = {(row, 0): "## " + "a long note " * 20 for row in range(4)}
    assert headings(text_of(xlsx(notes), "a.xlsx")) == [(2, "Sheet")]


def test_a_sheet_reads_like_the_same_csv():
    values = ["a | b", "*c*_d_", "e\\", "<br>", "[f](g)", "`h` & ~i~"]
    cells = {(row, column): value for row in range(2) for column, value in enumerate(values)}
    assert text_of(xlsx(cells), "a.xlsx") == "## Sheet\n\n" + text_of(("\t".join(values) + "\n") * 2, "a.csv")


@pytest.mark.parametrize(
    ("make", "name", "cause"),
    [
        (pdf, "a.pdf", "no text layer"),
        (lambda: pdf("a", trailer=LOCK), "a.pdf", "encrypted"),
        (lambda: pdf("a")[:60], "a.pdf", "damaged"),
        (bytes, "a.pdf", "damaged"),
        (lambda: bytes(MAX_BYTES + 1), "a.pdf", "limit of"),
        (lambda: docx(""), "a.docx", "no text"),
        (lambda: docx(PARAGRAPH)[:-40], "a.docx", "damaged"),
        (lambda: archive({"a": "b"}), "a.pptx", "damaged"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "a.xlsx", "encrypted"),
        (claiming_a_gigabyte, "a.docx", "once unpacked"),
        (lambda: archive(dict.fromkeys(map(str, range(20_001)), "")), "a.docx", "archive members"),
        (
            lambda: docx("<w:tbl><w:tr><w:tc>" * 400 + PARAGRAPH + "</w:tc></w:tr></w:tbl>" * 400),
            "a.docx",
            "nest|inside",
        ),
        (lambda: xlsx({(0, 16_000): 1} | {(row, 0): 1 for row in range(7000)}), "a.xlsx", "used ranges"),
    ],
)
def test_refusals(make, name, cause):
    with pytest.raises(BadObjectError, match=cause):
        text_of(make(), name)
