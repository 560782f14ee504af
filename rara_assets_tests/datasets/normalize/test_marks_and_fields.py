"""Values that styles, form fields and attributes hold, and that the bare text lacks."""

import pytest

from rara_assets.datasets.normalize import normalize
from rara_assets_tests.datasets.normalize.documents import archive
from rara_assets_tests.datasets.normalize.test_more_formats import opendocument

OFFICE = "http://schemas.openxmlformats.org/"
WORD = f'xmlns:w="{OFFICE}wordprocessingml/2006/main"'


def read(content, name):
    return normalize(content, media_type=None, name=name).text.strip()


def link(kind, target):
    return (
        f'<Relationships xmlns="{OFFICE}package/2006/relationships"><Relationship Id="r" '
        f'Type="{OFFICE}officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>'
    )


def paragraph(runs, styles=""):
    parts = {
        "_rels/.rels": link("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": link("styles", "styles.xml"),
        "word/document.xml": f"<w:document {WORD}><w:body><w:p>{runs}</w:p></w:body></w:document>",
        "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
    }
    return read(archive(parts), "a.docx")


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(("own", "expected"), [("", "10^3"), ("superscript", "10^3"), ("baseline", "103")])
def test_a_number_raised_by_its_style(own, expected):
    style = '<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>'
    properties = '<w:rStyle w:val="Up"/>' + (own and f'<w:vertAlign w:val="{own}"/>')
    assert paragraph(run("10") + run("3", properties), style) == expected


CHOICES = '<w:listEntry w:val="Basic"/><w:listEntry w:val="Gold"/>'


@pytest.mark.parametrize(
    ("field", "properties", "expected"),
    [
        ('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>', "", "☒"),
        ('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>', "", "☐"),
        ('<w:checkBox><w:default w:val="1"/></w:checkBox>', "", "☒"),
        (f'<w:ddList><w:result w:val="1"/>{CHOICES}</w:ddList>', "", "Gold"),
        (f"<w:ddList>{CHOICES}</w:ddList>", "", "Basic"),
        (f"<w:ddList>{CHOICES}</w:ddList>", "<w:vanish/>", ""),
    ],
)
def test_word_form_fields_show_their_state(field, properties, expected):
    begin = f'<w:fldChar w:fldCharType="begin"><w:ffData>{field}</w:ffData></w:fldChar>'
    runs = f'<w:r><w:rPr>{properties}</w:rPr>{begin}</w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    assert paragraph(run("Plan:") + runs + run(";")) == f"Plan:{expected};"


def test_struck_text_in_an_opendocument_sheet():
    line = '<style:text-properties style:text-line-through-style="solid"/>'
    style = f'<style:style style:name="s">{line}</style:style>'
    cells = (
        '<table:table-cell><text:p>$<text:span text:style-name="s">900</text:span>950</text:p>'
        '</table:table-cell><table:table-cell table:style-name="s"><text:p>77</text:p></table:table-cell>'
    )
    sheet = f'<table:table table:name="S"><table:table-row>{cells}</table:table-row></table:table>'
    text = read(opendocument("spreadsheet", sheet, style), "a.ods")
    assert "$~~900~~950" in text
    assert "~~77~~" in text


def test_a_list_item_with_its_own_number():
    page = b'<ol start="0"><li>a<li value="7">b<li>c</ol><ul><li value="3">d</ul>'
    assert read(page, "a.html") == "0. a\n7. b\n8. c\n\n- d"
