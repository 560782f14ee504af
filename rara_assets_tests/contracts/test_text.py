import pytest

from rara_assets.contracts.text import decode, decode_text

TEXTS = {
    "late accent": "AAPL\n" * 100_000 + "# Nestlé\n",
    "like UTF-7": "KEY=+ZeVnLIqe-\n",
    "like HZ": "KEY=~{<:Ky2;S{#,NpJ)l6HK!#~}\n",
    "like a declaration": "# coding: latin-1\nfolder = 'Bücher'\n",
    "empty": "",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", TEXTS)
def test_unicode_is_read_as_it_was_written(name, encoding):
    is_same = decode_text(TEXTS[name].replace("\n", "\r\n").encode(encoding)) == TEXTS[name]
    assert is_same


@pytest.mark.parametrize("encoding", ["utf-16-le", "iso2022_jp", "shift_jis"])
def test_other_encodings_are_detected(encoding):
    text = "# これは日本語で書かれた設定のコメントです。\n[finra]\nstart = 2026-03-02\n"
    assert decode_text(text.encode(encoding)) == text


def test_only_a_guess_is_less_than_sure():
    content = "Příliš žluťoučký kůň úpěl ďábelské ódy".encode("cp1250")
    assert decode(content).text == decode(content, "cp1250").text
    assert 0 < decode(content).confidence < decode(content, "cp1250").confidence == 1


@pytest.mark.parametrize(
    ("text", "charset"),
    [("It costs £5.", "cp1252"), ("Antonín Dvořák wrote it.", "cp1250"), ("회의", "cp949")],
)
def test_one_foreign_line_in_english_text(text, charset):
    whole = "The committee met on Monday and agreed to publish the report.\n" * 40 + text
    assert decode(whole.encode(charset)).text == whole
