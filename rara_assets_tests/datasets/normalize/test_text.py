import subprocess
import sys

import pytest

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize import format_of, normalize
from rara_assets_tests.datasets.normalize.documents import headings, text_of

KOREAN = "오늘 회의에서는 내년 예산과 새 사무실의 위치를 논의하였다.\n똠양꿍은 점심으로 먹었다.\n"
ENGLISH = "The committee met on Monday and agreed to publish the report next week.\n" * 40


@pytest.mark.parametrize(
    ("media_type", "name", "expected"),
    [
        (None, "a/B.HTM", "html"),
        ("Text/HTML; charset=utf-8", "page", "html"),
        ("text/plain", "notes.md", "markdown"),
        ("application/vnd.ms-excel", "prices.csv", "csv"),
        ("application/octet-stream", "deck.pptx", "pptx"),
        ("video/mp2t", "index.ts", "text"),
        (None, "v1.2/LICENSE", "text"),
        (None, "LICENSE.APACHE", "text"),
        (None, "main.py", "text"),
        ("image/png", "logo", None),
        (None, "logo.png", None),
        (None, "old.wpd", None),
    ],
)
def test_format_of(media_type, name, expected):
    assert format_of(media_type, name) == expected


def test_libraries_load_only_for_their_format():
    script = (
        "import sys; from rara_assets.datasets import normalize as n, chunker\n"
        "assert n.library_versions()['chardet']\n"
        "chunker.Chunker().split(n.normalize('# é'.encode(), media_type=None, name='a.md').text)\n"
        "print({'chardet', 'selectolax', 'pypdfium2', 'office_oxide', 'semantic_text_splitter'}"
        " & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    "charset", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp949"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_charsets_and_line_ends_give_one_text(charset, line_end):
    assert text_of(KOREAN.replace("\n", line_end).encode(charset), "a.txt") == KOREAN


@pytest.mark.parametrize(
    ("ending", "charset"),
    [("사용자 이름을 확인한다", "cp949"), ("café, Größe", "cp1252"), ("ファイルを開きます", "cp932")],
)
def test_a_few_foreign_words_in_english_text(ending, charset):
    assert text_of((ENGLISH + ending).encode(charset), "a.txt") == ENGLISH + ending + "\n"


def test_the_charset_setting_is_for_files_that_are_not_unicode():
    result = normalize("£5".encode("cp1252"), media_type=None, name="a.txt", charset="Windows-1252")
    assert (result.text, result.charset) == ("£5\n", "cp1252")
    for charset in ("utf-8", "utf-16"):
        assert text_of("£5".encode(charset), "a.txt", charset="cp1252") == "£5\n"


@pytest.mark.parametrize(
    ("content", "name", "charset", "cause"),
    [
        (b"a,b\n1,\xa35\n", "a.csv", None, "tell its charset"),
        ((ENGLISH + "café crème").encode() + b"\x92s", "a.txt", None, "UTF-8 with"),
        (b"caf\xe9", "a.txt", "utf-8", "not valid utf-8"),
        (b"caf\xe9", "a.txt", "klingon", "not a known charset"),
        (bytes(range(256)) * 4, "a.txt", None, "binary data"),
        (b"%PDF-1.4 text", "a.md", None, "under another name"),
        (("a" + "\u0301\u0316" * 300).encode(), "a.txt", None, "accents on one letter"),
        (b"x", "a.png", None, "not supported"),
    ],
)
def test_refusals_name_the_file_and_the_cause(content, name, charset, cause):
    with pytest.raises(BadObjectError, match=f"{name}.*{cause}"):
        text_of(content, name, charset=charset)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.html"])
@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf"])
def test_an_empty_file_is_an_empty_document(name, content):
    assert text_of(content, name) == ""


def test_canonical_form():
    assert text_of("\n \n  cafe\u0301\x07\r\n\x1b[32mb \n\n", "a.txt") == "  café\nb\n"


def test_source_code_stays_as_written_and_has_no_headings():
    code = "# a comment\nx = '''\n```\n# more\n'''"
    assert text_of(code, "a.py") == f"````\n{code}\n````\n"


def test_markdown_front_matter_and_underlined_headings():
    source = (
        "---\n# note\ntitle: 'Guide'\n---\n\nOne\n===\n\n```\n\ncode\n---\n```\n\nTwo\n---\n\n- item\n---\n"
    )
    result = normalize(source.encode(), media_type=None, name="a.md")
    assert (result.title, headings(result.text)) == ("Guide", [(1, "One"), (2, "Two")])
    assert "code\n---" in result.text


@pytest.mark.parametrize(
    "source",
    [
        'name,price\n"Kim, J","1,5"\n"a|b",2\n',
        "name;price\r\nKim, J;1,5\r\na|b;2",
        "name\tprice\nKim, J\t1,5\n\n\na|b\t2\n",
        'sep=;\n;name;price;\n;;;\n;"Kim,\nJ";1,5;\n;a|b;2;\n',
    ],
)
def test_csv_as_people_save_it(source):
    assert text_of(source, "a.csv") == "| name | price |\n| --- | --- |\n| Kim, J | 1,5 |\n| a\\|b | 2 |\n"


def test_csv_title_stays_text_above_the_table():
    assert text_of("# Prices, 2024\n\na;b\n1;2\n", "a.csv").startswith("\\# Prices, 2024\n\n| a | b |\n")


def test_csv_with_an_unclosed_quote_is_refused():
    with pytest.raises(BadObjectError, match="stray quote"):
        text_of('a,b\n"1,2\n3,4\n', "a.csv")


def test_mail_in_korean_with_an_attachment():
    mail = (
        "Subject: =?ks_c_5601-1987?B?yLjAxw==?=\nFrom: 총무팀 <a@example.com>\n"
        'Content-Type: multipart/mixed; boundary="b"; charset=euc-kr\n\n--b\n'
        f"Content-Type: text/plain; charset=ks_c_5601-1987\n\n{KOREAN}--b\n"
        'Content-Type: application/pdf\nContent-Disposition: attachment; filename="q.pdf"\n\nAAAA\n--b--\n'
    )
    result = normalize(mail.encode("cp949"), media_type=None, name="a.eml")
    assert result.text == f"# 회의\n\nFrom: 총무팀 <a@example.com>\n\n{KOREAN}\nAttachment: q.pdf\n"
    assert (result.title, result.charset) == ("회의", "cp949")


@pytest.mark.parametrize(
    ("mail", "cause"),
    [
        ("Content-Type: text/plain" + ";" * 200_000, "one mail header"),
        ("just some words", "no mail headers"),
        ("Content-Type: application/pkcs7-mime\n\nAAAA", "encrypted"),
        ("Content-Type: message/rfc822\n\n" * 60, "inside one another"),
        ("Content-Type: message/rfc822\n\n" * 3000, "inside one another"),
        ("Content-Type: multipart/mixed; boundary=b\n\n" + "--b\n\nx\n" * 30_000, "message parts"),
    ],
    ids=range(6),
)
def test_mail_refusals(mail, cause):
    with pytest.raises(BadObjectError, match=cause):
        text_of(mail, "a.eml")
