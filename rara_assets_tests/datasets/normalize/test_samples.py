import csv
import io
import re

import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize import format_of
from rara_assets_tests.datasets.normalize.documents import headings, text_of


@pytest.fixture
def read(samples):
    return lambda name: text_of((samples / "documents" / name).read_bytes(), name)


def test_every_sample_gives_clean_text_or_a_refusal_that_names_its_cause(samples, read):
    refused = {}
    names = [
        f"{path.parent.name}/{path.name}" for path in (samples / "documents").glob("*/*") if path.is_file()
    ]
    for name in filter(lambda name: format_of(None, name), names):
        try:
            # A PDF's symbol font can give any code for a glyph.
            assert not re.search("\ufffe" if name.startswith("pdf") else "[\x80-\x9f\ufffe]", read(name)), (
                name
            )
        except BadObjectError as error:
            refused[name] = str(error)
    assert "no text layer" in refused["pdf/image-only.pdf"]
    assert {name: why for name, why in refused.items() if not re.search("no text|encrypted|HWP 3", why)} == {}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("html/table-inside-ix.html", "| Americas | $8,372 | $7,841 |"),
        ("html/buckle-8k-ex99-1.html", "| NET INCOME | $44,172 | $51,762 | $118,270 | $140,338 |"),
        ("html/spans.html", "| Year | Quarter | Month | Revenue | Cost |"),
        ("html/cp1252.html", "Der Preis betrug 15,50 €."),
        ("md/umlauts-non-utf8.md", "äöüß"),
        ("korean/extended.cp949.txt", "똠양꿍과 햏자, 뷁"),
        ("pdf/korean-tables.pdf", "| 제과점 | 파리바게뜨, 뚜레쥬르 |"),
        ("pdf/number-table.pdf", "| 400.01 | 3 |\n| 600.01 | 5 |\n"),
        ("docx/tables.docx", "| d | e, f; g&t, h | i |"),
        ("pptx/presentation.pptx", "\n    - This one is a sub-sub-bullet\n"),
        ("xlsx/table-with-title.xlsx", "per year\n\n| Year | Freshwater Ducks |"),
        ("xlsx/vodafone.xlsx", "Disclaimer\n\nFor convenience"),
        ("eml/alternative.eml", "This is the text/html part."),
        ("eml/digest.eml", "## Third Message"),
    ],
)
def test_what_a_reader_expects(read, name, expected):
    assert expected in read(name)


@pytest.mark.parametrize(("stem", "copies"), [("udhr", 7), ("passage", 3)])
def test_korean_encodings_give_one_text(samples, read, stem, copies):
    texts = [read(f"korean/{path.name}") for path in (samples / "documents/korean").glob(f"{stem}.*")]
    assert (
        texts == [(samples / f"documents/korean/{stem}.utf-8.txt").read_text("utf-8").strip() + "\n"] * copies
    )


@pytest.mark.parametrize(
    ("name", "saved_in"),
    [
        ("text/udhr-article-1.txt", "utf-8"),
        ("text/utf-16-le.txt", "utf-16-le"),
        ("korean/passage.utf-8.txt", "utf-8"),
        ("html/cp1252.html", "cp1252"),
        ("html/spans.html", "utf-8"),
        ("csv/comma-in-cell.csv", "utf-8"),
        ("csv/semicolon.csv", "utf-8"),
        ("csv/stanley-cups.csv", "utf-8"),
    ],
)
def test_a_sample_saved_again_gives_the_same_text_or_a_refusal(samples, read, name, saved_in):
    source = (samples / "documents" / name).read_text(saved_in).removeprefix("\ufeff")
    expected = read(name)
    for charset in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "cp949"):
        for line_end in ("\n", "\r\n", "\r"):
            try:
                text = text_of(source.replace("\n", line_end).encode(charset), name)
            except (UnicodeEncodeError, BadObjectError):
                assert charset not in ("utf-8", "utf-8-sig", "utf-16")
            else:
                assert text == expected, (charset, line_end)


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_sample_table_saved_with_another_separator(samples, read, separator):
    with (samples / "documents/csv/stanley-cups.csv").open(encoding="utf-8", newline="") as file:
        csv.writer(saved := io.StringIO(), delimiter=separator).writerows(csv.reader(file))
    text = text_of(saved.getvalue(), "a.csv")
    assert text == read("csv/stanley-cups.csv")
    assert text[text.index("|") :] in read("xlsx/stanley-cups.xlsx")


def test_the_apple_10k(read):
    text = read("html/apple-10k.html")
    items = [title.split()[1] for level, title in headings(text) if level == 2]
    assert (
        " ".join(items)
        == "1. 1A. 1B. 1C. 2. 3. 4. 5. 6. 7. 7A. 8. 9. 9A. 9B. 9C. 10. 11. 12. 13. 14. 15. 16."
    )
    assert (
        "|  | 2024 | Change | 2023 | Change | 2022 |\n| --- | --- | --- | --- | --- | --- |\n"
        "| Americas | $167,045 | 3% | $162,560 | (4)% | $169,658 |\n"
    ) in text
    assert "us-gaap:" not in text
    assert "Form 10-K | 17" not in text


@pytest.mark.parametrize(
    "accession", ["0000320193-94-000016", "0001047469-04-035975", "0001193125-09-214859"]
)
def test_each_item_of_an_older_10k_is_found_once(samples, accession):
    text = text_of((samples / f"sec/Archives/edgar/data/320193/{accession}.txt").read_bytes(), "a.txt")
    items = [title.split()[1] for _, title in headings(text) if title.startswith("Item")]
    assert len(items) == len(set(items))
    assert set(items) >= {f"{number}." for number in range(1, 15)}
    assert not re.search(r"\| (\$|\)|%) \|", text)
