"""RTF, OpenDocument, EPUB, notebooks, the binary Office formats, HWP, and mail with attachments."""

import io
import json
import struct
from email.message import EmailMessage

import olefile
import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ed25519

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize import format_of, normalize
from rara_assets_tests.datasets.normalize.documents import archive, docx, text_of
from rara_assets_tests.datasets.normalize.test_binary_formats import claiming_a_gigabyte
from rara_assets_tests.datasets.normalize.test_hidden_content import marks, workbook

PREFIXES = {"office": "", "text": "", "style": "", "table": "", "presentation": "", "draw": "drawing"}
NOTE = "<office:annotation><text:p>COMMENT1</text:p></office:annotation>"


def opendocument(kind, body, styles="", more=()):
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name or prefix}:1.0"'
        for prefix, name in PREFIXES.items()
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    return archive(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content, **dict(more)}
    )


def odt():
    style = '<style:style style:name="h"><style:text-properties text:display="none"/></style:style>'
    body = (
        "<text:tracked-changes><text:p>DELETED</text:p></text:tracked-changes>"
        f'<text:p>{NOTE}<text:span text:style-name="h">HIDDEN1</text:span> shown1</text:p>'
    )
    return opendocument("text", body, style)


def odp():
    hidden = '<style:drawing-page-properties presentation:visibility="hidden"/>'
    box = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>".format
    body = f'<draw:page draw:style-name="h">{box("HIDDEN1")}</draw:page>'
    body += f"<draw:page>{box('shown1')}{NOTE}</draw:page>"
    return opendocument("presentation", body, f'<style:style style:name="h">{hidden}</style:style>')


def ods(repeats=1):
    row = "<table:table-row {}><table:table-cell>{}</table:table-cell></table:table-row>".format
    rows = row(f'table:number-rows-repeated="{repeats}"', f"{NOTE}<text:p>shown1</text:p>")
    rows += row('table:visibility="collapse"', "<text:p>HIDDEN1</text:p>")
    return opendocument("spreadsheet", f'<table:table table:name="S">{rows}</table:table>')


def rtf():
    return rb"{\rtf1 shown1 {\v HIDDEN1 }{\deleted DELETED}\chatn{\*\annotation COMMENT1}\par}"


@pytest.mark.parametrize("make", [odt, odp, ods, rtf])
def test_hidden_content_and_comments_stay_out_until_asked_for(make):
    name = f"a.{make.__name__}"
    assert marks(text_of(make(), name)) == {"shown1"}
    assert marks(text_of(make(), name, hidden_content=True)) == {"shown1", "HIDDEN1"}
    assert marks(text_of(make(), name, review_comments=True)) == {"shown1", "COMMENT1"}


def test_rtf_keeps_powers_and_ties_notes_to_their_marks():
    content = rb"{\rtf1 10{\super 3} m{\chftn{\footnote Rounded.}}\par Next\par}"
    assert text_of(content, "a.rtf") == "10^3 m[^1]\n\n[^1]: Rounded.\n\nNext\n"


def test_a_book_is_read_in_its_order_and_a_missing_chapter_is_a_warning():
    items = "".join(f'<item id="{each}" href="{each}.xhtml"/>' for each in "abc")
    order = "".join(f'<itemref idref="{each}"/>' for each in "bac")
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="x/book.opf"/></container>',
        "x/book.opf": f"<package><metadata><title>T</title></metadata>{items}{order}</package>",
        "x/a.xhtml": "<p><span hidden=''/>second</p>",
        "x/b.xhtml": "<h1>First</h1>",
    }
    result = normalize(archive(members), media_type=None, name="a.epub")
    assert (result.text, result.title, len(result.warnings)) == ("# First\n\nsecond\n", "T", 1)


def test_a_notebook():
    outputs = [{"text": ["2\n"]}, {"data": {"image/png": "AAAA"}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Sums\n", "Text"]},
        {"cell_type": "code", "source": "# add\n1 + 1", "outputs": outputs},
    ]
    content = json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}})
    assert (
        text_of(content, "a.ipynb") == "# Sums\nText\n\n```python\n# add\n1 + 1\n```\n\n```output\n2\n```\n"
    )


def test_old_extensions_on_other_formats():
    assert text_of(rtf(), "a.doc") == "shown1\n"
    assert text_of("a\tb\n1\t2\n", "a.xls") == text_of("<table><tr><td>a<td>b<tr><td>1<td>2", "a.xls")
    assert format_of("application/vnd.ms-excel", "a.csv") == "csv"


@pytest.mark.parametrize(
    "kind", ["doc", "xls", "ppt", "rtf", "odt", "ods", "odp", "epub", "msg", "ipynb", "hwp", "hwpx"]
)
@pytest.mark.parametrize(
    "content", [b"", b"\xd0\xcf\x11\xe0" + bytes(2000), archive({"a": "b"})], ids=range(3)
)
def test_a_file_of_another_kind_is_refused(kind, content):
    with pytest.raises(BadObjectError):
        text_of(content, f"a.{kind}")


@pytest.mark.parametrize("kind", ["odt", "ods", "odp", "epub", "hwpx"])
def test_the_limit_on_unpacked_size_covers_every_package(kind):
    with pytest.raises(BadObjectError, match="once unpacked"):
        text_of(claiming_a_gigabyte(), f"a.{kind}")


def test_repeated_rows_have_a_limit():
    with pytest.raises(BadObjectError, match="limit of"):
        text_of(ods(10**9), "a.ods")


def mail(**files):
    message = EmailMessage()
    message["Subject"] = "Lease"
    message.set_content("See attached.")
    for name, content in files.items():
        message.add_attachment(content, "application", "octet-stream", filename=name.replace("_", "."))
    return message.as_bytes()


def test_attachments_are_read_under_their_names_and_the_same_settings():
    content = mail(
        a_md=b"# Terms\n\nRent", b_xlsx=workbook(), c_docx=docx("")[:50], d_eml=mail(e_txt=b"Deep")
    )
    result = normalize(content, media_type=None, name="a.eml")
    assert "## Attachment: a.md\n\n### Terms\n\nRent\n" in result.text
    assert result.text.endswith("#### Attachment: e.txt\n\nDeep\n")
    assert marks(result.text) == {"shown1", "shown2", "shown3"}
    assert "HIDDEN1" in text_of(content, "a.eml", hidden_content=True)
    assert ["'c.docx' was not read: it is damaged" in each for each in result.warnings] == [True]


def test_an_attached_secret_stays_out():
    key = ed25519.Ed25519PrivateKey.generate()
    pem = key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    result = normalize(mail(a_txt=pem, b_ini=b"DB_PASSWORD=x7Gq29LmZp41Rt\n"), media_type=None, name="a.eml")
    assert result.text.endswith("See attached.\n\nAttachment: a.txt\n\nAttachment: b.ini\n")
    assert len(result.warnings) == 2


def test_attachments_have_a_limit():
    content = mail(**{f"{number}_txt": b"word" for number in range(201)})
    result = normalize(content, media_type=None, name="a.eml")
    assert result.text.count("word") == 200
    assert "limit of 200 attachments" in result.warnings[0]


@pytest.mark.parametrize(
    ("label", "charset", "text"),
    [
        ("iso-8859-8-i", "iso-8859-8", "שלום"),
        ("windows-874", "cp874", "สวัสดี"),
        ("shift_jis", "cp932", "①会議"),
        ("utf-8", "cp1252", "Hola, la reunión de mañana será en la oficina pequeña."),
    ],
)
def test_charset_labels_as_mailers_write_them(label, charset, text):
    content = f"Content-Type: text/plain; charset={label}\n\n{text}".encode(charset)
    assert text_of(content, "a.eml") == text + "\n"


def test_mail_saved_as_utf_16():
    assert text_of("Subject: Note\r\n\r\nCafé".encode("utf-16"), "a.eml") == "# Note\n\nCafé\n"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("doc/various.doc", "Here is a text box\n\nFootnote appears here[^1]\n\n[^1]: This is a footnote."),
        ("doc/numbered-list.doc", "1) This\n\na) Is\n\ni) A multi"),
        ("xls/formats.xls", "| Time Format: h:mm AM/PM | 6:15 AM | 6:15 PM |"),
        ("ppt/slides.ppt", "| R1 | True | False |  | False | True | True |"),
        ("odf/slides.odp", "## Slide 3\n\n1. List item4"),
        ("msg/big5.msg", "( MSG 格式測試 )\n"),
        ("msg/nested.msg", "## Test Attachment\n"),
        ("msg/attachment.msg", "Hey this is a fake attachment!"),
        ("hwp/read-only-tender.hwp", "시설관리원 용역업체 선정 입찰공고"),
        ("hwp/outline.hwpx", "# 2. 개요 두 번째\n"),
        ("hwp/merged-cells.hwp", "| 1 2 | 4 5 |\n| 67 | 4 5 |"),
    ],
)
def test_real_files(samples, name, expected):
    assert expected in text_of((samples / "documents" / name).read_bytes(), name)


@pytest.mark.parametrize("name", ["doc/password.doc", "msg/encrypted.msg"])
def test_real_encrypted_files_are_refused(samples, name):
    with pytest.raises(BadObjectError, match="encrypted"):
        text_of((samples / "documents" / name).read_bytes(), name)


def test_hidden_text_and_comments_in_a_doc_file(samples):
    content = (samples / "documents/doc/comment.doc").read_bytes()
    assert "Here is a comment" not in text_of(content, "a.doc")
    assert "Here is a comment" in text_of(content, "a.doc", review_comments=True)
    # The sample's struck letters are made hidden ones.
    with olefile.OleFileIO(
        buffer := io.BytesIO((samples / "documents/doc/various.doc").read_bytes())
    ) as file:
        struck, hidden = (struct.pack("<HB", code, 1) for code in (0x0837, 0x083C))
        file.write_stream("WordDocument", file.openstream("WordDocument").read().replace(struck, hidden))
        content = buffer.getvalue()
    assert "\nundeline\n" in text_of(content, "a.doc")
    assert "\nunderline\n" in text_of(content, "a.doc", hidden_content=True)


def test_threaded_comments_come_once_and_in_one_order(samples):
    path = samples.parent / "faults/documents/xlsx-random-order/threads.xlsx"
    if not path.exists():
        pytest.skip("the workbook with threaded comments is absent")
    comments = text_of(path.read_bytes(), "a.xlsx", review_comments=True).rstrip().split("\n\n")[2:]
    assert comments == [f"Comment on B{row} by Robin: Query {row}" for row in range(2, 7)]


def test_an_embedded_equation_is_read_and_another_object_is_a_warning():
    frame = (
        '<draw:frame><draw:object xmlns:x="http://www.w3.org/1999/xlink" x:href="./{}"/></draw:frame>'.format
    )
    fraction = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
    objects = {
        "A/content.xml": f'<math xmlns="http://www.w3.org/1998/Math/MathML">{fraction}</math>',
        "B/content.xml": "<chart/>",
    }
    for name, text, warnings in (("A", "Take $\\frac{1}{2}$\n", 0), ("B", "Take\n", 1)):
        content = opendocument("text", f"<text:p>Take {frame(name)}</text:p>", more=objects)
        result = normalize(content, media_type=None, name="a.odt")
        assert (result.text, len(result.warnings)) == (text, warnings)
