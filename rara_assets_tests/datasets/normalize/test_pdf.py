import random
import re
from collections import Counter

import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.markdown import page_mark
from rara_assets.datasets.normalize.pdf import read_pdf
from rara_assets.datasets.normalize.reader import Options
from rara_assets_tests.datasets.normalize.documents import headings, text_of
from rara_assets_tests.datasets.normalize.pdfs import PICTURE, at, book, cells, lines, rule

PROSE = (
    "Everyone has twenty-five days of leave each year, and days that",
    "are not taken by the end of December are carried over only if",
    "the manager agrees to it in writing before the year has ended.",
)


def read(*pages, **more):
    return text_of(book(*pages, **more), "a.pdf")


def draft_of(content):
    return read_pdf(content, Options(None, False))


def rows(text):
    return [line[2:-2].split(" | ") for line in text.splitlines() if line[:1] == "|" and "---" not in line]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("arabic-ligature/lam-alef", "\u0633\u0644\u0627\u0645"),
        ("form-values/form", "Employee: Robin Example\n\nDays: 14"),
        ("headings/numbered-bookmark", "# 1 Scope\n\nSome body text.\n\n# 2 Method"),
        ("page-furniture/report", "only if the manager agrees in writing.\n\n# Sick leave"),
        ("rotated-line-order/rotated", "power.\n\nSecond, open the cover.\n\nThird"),
        ("superscript/superscript", "250^1 and the limit is 10^6 units"),
        ("tables-and-columns/columns", "except on public holidays.\n\nThe south site opens at nine and"),
        ("tables-and-columns/sparse-table", "| Rent | 900 |  |\n| Refund |  | 900 |"),
        ("unmapped-glyph/minus", "was \ufffd4.25 points"),
    ],
)
def test_pdfs_of_other_makers_read_as_they_show(samples, name, expected):
    assert expected in text_of((samples.parent / f"faults/documents/pdf-{name}.pdf").read_bytes(), "a.pdf")


def test_heading_levels_follow_the_font_size():
    page = at(72, 150, "Leave", 18, "B") + at(72, 190, "Sick days", 10, "B") + lines(72, 210, *PROSE)
    assert headings(read(page)) == [(1, "Leave"), (2, "Sick days")]


def test_a_bookmark_makes_a_heading_of_a_plain_numbered_line():
    outline = ["<</First 4 0 R/Last 4 0 R>>", "<</Title(Scope)/Parent 3 0 R/Dest[5 0 R/Fit]>>"]
    text = read(lines(72, 200, "1.2 Scope", *PROSE), catalog="/Outlines 3 0 R", objects=outline)
    assert text == f"# 1.2 Scope\n\n{' '.join(PROSE)}\n"


def test_parts_and_items_are_the_headings_of_a_filing():
    pages = lines(72, 200, "PART I", "Item 1. Business", *PROSE), lines(72, 200, "Item 2. Properties", *PROSE)
    found = headings(text_of(book(*pages), "a.pdf", filing=True))
    assert found == [(1, "PART I"), (2, "Item 1. Business"), (2, "Item 2. Properties")]


def test_headers_that_alternate_and_page_numbers_go():
    pages = [
        at(72, 40, "A. Writer" if number % 2 else "On leave")
        + lines(72, 200, *PROSE)
        + at(300, 760, f"A-{number + 6}")
        for number in range(6)
    ]
    assert read(*pages).split() == " ".join(PROSE * 6).split()


def test_text_that_only_looks_like_a_running_header_stays():
    pages = [
        at(72, 70, f"{name} statement")
        + at(72, 95, "(In millions)")
        + lines(72, 200, *PROSE)
        + at(72, 700, f"Total {sum_}")
        for name, sum_ in [("Income", 45), ("Cash", 17), ("Equity", 90), ("Tax", 31)]
    ]
    text = read(*pages)
    assert text.count("(In millions)") == 4
    assert re.findall(r"Total (\d+)", text) == ["45", "17", "90", "31"]


def test_a_word_joins_across_pages_past_a_footnote_and_each_part_keeps_its_page():
    first = lines(72, 600, PROSE[0], "are not taken by the end of Decem-") + at(
        72, 650, "1 See the contract.", 7
    )
    assert draft_of(book(first, lines(72, 200, "ber are lost."))).text == (
        f"{page_mark(1)}1 See the contract.\n\n{PROSE[0]} "
        f"are not taken by the end of Decem{page_mark(2)}ber are lost."
    )


def test_columns_are_read_one_after_the_other_under_their_title():
    left = ["The north site opens at six in the", "morning and closes at two, except", "on public holidays."]
    right = ["The south site opens at nine in the", "morning and closes at five on every", "day of the year."]
    page = at(180, 150, "Opening hours of both sites", 16) + cells(
        [72, 310], 200, *zip(left, right, strict=True)
    )
    assert read(page) == f"# Opening hours of both sites\n\n{' '.join(left)}\n\n{' '.join(right)}\n"


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_turned_page_reads_like_an_upright_one(angle):
    assert read(lines(72, 200, *PROSE), page=f"/Rotate {angle}") == " ".join(PROSE) + "\n"


def test_a_table_without_rules_keeps_wrapped_labels_and_empty_cells():
    printed = [
        ("", "Net", "Net"),
        ("Item", "debit", "credit"),
        ("Rent for the office and", "", ""),
        ("the yard", "1,900", ""),
        ("Refund", "", "(900)"),
        ("Total", "1,900", "(900)"),
    ]
    assert rows(read(lines(72, 150, *PROSE) + cells([72, 250, 330], 220, *printed))) == [
        ["Item", "Net debit", "Net credit"],
        ["Rent for the office and the yard", "1,900", ""],
        ["Refund", "", "(900)"],
        ["Total", "1,900", "(900)"],
    ]


def test_a_ruled_table_keeps_each_cell_whole():
    grid = [rule(70, y, 400, y) for y in (200, 220, 252, 272)] + [
        rule(x, 200, x, 272) for x in (70, 200, 400)
    ]
    text = cells([74, 204], 214, ("Site", "Hours"), ("North", "Six to two"), step=20) + at(
        204, 246, "Not Sundays"
    )
    assert rows(read("".join(grid) + text + cells([74, 204], 266, ("South", "Nine to five")))) == [
        ["Site", "Hours"],
        ["North", "Six to two Not Sundays"],
        ["South", "Nine to five"],
    ]


def test_form_fields_give_what_they_show():
    fields = [
        "/FT/Tx/T(a)/V(Robin)",
        "/FT/Btn/T(b)/V/Yes/AS/Yes/AP<</N<</Yes<<>>>>>>",
        "/FT/Tx/T(c)/V(hunter2)/Ff 8192",
        "/FT/Tx/T(d)/V(internal)/F 2",
    ]
    widgets = [
        f"<</Type/Annot/Subtype/Widget{field}/DA(/F 10 Tf)/Rect[150 {588 - 30 * n} 250 {602 - 30 * n}]>>"
        for n, field in enumerate(fields)
    ]
    listed = "[3 0 R 4 0 R 5 0 R 6 0 R]"
    labels = cells([72], 200, ["Name:"], ["Agreed:"], ["Password:"], ["Code:"], step=30)
    text = read(labels, page=f"/Annots{listed}", catalog=f"/AcroForm<</Fields{listed}>>", objects=widgets)
    assert "Name: Robin" in text
    assert "Agreed: [x]" in text
    assert "hunter2" not in text
    assert "internal" not in text


def test_scanned_pages_are_named_and_a_file_of_stamped_scans_is_refused():
    scans = [PICTURE + at(480, 770, f"EX-00000{number}", 7) for number in (1, 2, 3)]
    (warning,) = draft_of(book(scans[0], scans[1], lines(72, 200, *PROSE), scans[2], "")).warnings
    assert "pages 1-2, 4 was not read" in warning
    with pytest.raises(BadObjectError, match="probably a scan"):
        read(*scans)


def test_a_font_that_gives_other_letters_than_it_shows_is_reported():
    font = b"/G<</Type/Font/Subtype/Type0/Encoding/Identity-H"
    font += b"/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/X/DW 500>>]>>"
    glyphs = "".join(f"{ord(letter) - 12:04X}" for letter in PROSE[0][:45])
    page = "".join(f"BT /G 10 Tf 72 {y} Td <{glyphs}> Tj ET " for y in range(400, 500, 12))
    assert "page 1 seems garbled" in draft_of(book(page).replace(b"/Font<<", b"/Font<<" + font)).warnings[0]


def test_a_picture_behind_a_page_of_text_is_no_scan():
    assert not draft_of(book(PICTURE + lines(72, 200, *PROSE, *PROSE))).warnings


def test_a_glyph_without_a_character_is_reported(samples):
    (warning,) = draft_of(
        (samples.parent / "faults/documents/pdf-unmapped-glyph/minus.pdf").read_bytes()
    ).warnings
    assert "page 1" in warning


def test_pages_past_the_thousandth_are_read():
    text = read(*(at(72, 300, f"Entry {number}.") for number in range(1010)))
    assert re.findall(r"\d+", text) == list(map(str, range(1010)))


@pytest.mark.parametrize("seed", range(60))
def test_no_layout_loses_or_repeats_a_word(seed):
    choose = random.Random(seed)
    words, page = [], ""
    for y in range(150, 640, choose.choice([12, 14, 24])):
        for x in range(60, 540, 80):
            if choose.random() < (seed % 5 + 1) / 6:
                words.append(choose.choice(["w", "W", "", "0."]) + str(1000 + len(words)))
                page += at(
                    x + choose.choice([0, 0, 9]),
                    y,
                    words[-1],
                    choose.choice([10, 10, 8]),
                    choose.choice("FFB"),
                )
        if choose.random() < seed % 3 / 3:
            page += rule(55, y + 3, choose.choice([295, 535]), y + 3)
    for x in range(55, 540, 80) if seed % 2 else ():
        page += rule(x, choose.choice([140, 300]), x, choose.choice([500, 650]))
    assert Counter(re.findall(r"[\w.]+", read(page))) == Counter(words)
