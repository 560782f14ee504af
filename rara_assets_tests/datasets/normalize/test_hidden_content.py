"""What a file holds but does not show. HIDDEN and COMMENT mark the two kinds, in files from real writers."""

import io
import re

import docx
import openpyxl
import pptx
import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ed25519
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from pptx.opc.package import Part as SlidePart
from pptx.opc.packuri import PackURI as SlideURI

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.recipe import Recipe
from rara_assets_tests.datasets.lane.lanes import Lane
from rara_assets_tests.datasets.normalize.documents import pdf, text_of

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TYPES = "application/vnd.openxmlformats-officedocument"


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def word():
    document, w = docx.Document(), nsdecls("w")
    paragraph = document.add_paragraph("shown1 ")
    document.add_comment(paragraph.runs[0], text="COMMENT1", author="Ann")
    hidden = paragraph.add_run("HIDDEN1 ")
    hidden.font.hidden = True
    hidden._r.append(parse_xml(f'<w:footnoteReference {w} w:id="2"/>'))
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>HIDDEN2</w:t></w:r></w:p></w:footnote>'
    notes = f"<w:footnotes {w}>{note}</w:footnotes>"
    kind = f"{TYPES}.wordprocessingml.footnotes+xml"
    document.part.relate_to(Part(PackURI("/word/footnotes.xml"), kind, notes.encode()), f"{LINKS}/footnotes")
    document.styles.add_style("Aside", 1).font.hidden = True
    document.add_paragraph("HIDDEN3", style="Aside")
    paragraph._p.append(parse_xml(f'<w:del {w} w:id="1"><w:r><w:delText>DELETED</w:delText></w:r></w:del>'))
    paragraph._p.append(parse_xml(f'<w:ins {w} w:id="3"><w:r><w:t>shown2</w:t></w:r></w:ins>'))
    table = document.add_table(2, 1)
    table.cell(0, 0).text, table.cell(1, 0).text = "shown3", "HIDDEN4"
    table.rows[1]._tr.get_or_add_trPr().append(parse_xml(f"<w:hidden {w}/>"))
    return saved(document)


def slides():
    deck = pptx.Presentation()
    for title, body, notes in (
        ("shown1", "HIDDEN1", "shown2"),
        ("HIDDEN2", "HIDDEN3", "HIDDEN4"),
        ("shown3", "", ""),
    ):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
        slide.notes_slide.notes_text_frame.text = notes
    first, second, _ = deck.slides
    first.placeholders[1]._element.nvSpPr.cNvPr.set("hidden", "1")
    first.shapes.title.click_action.target_slide = second
    second._element.set("show", "0")
    comments = (
        '<p:cmLst xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main">'
        '<p:cm authorId="0" idx="1"><p:pos x="1" y="1"/><p:text>COMMENT1</p:text></p:cm></p:cmLst>'
    )
    name, kind = SlideURI("/ppt/comments/comment1.xml"), f"{TYPES}.presentationml.comments+xml"
    first.part.relate_to(SlidePart(name, kind, deck.part.package, comments.encode()), f"{LINKS}/comments")
    return saved(deck)


def workbook():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["shown1", "HIDDEN1", "HIDDEN2", "shown2"])
    sheet.append(["HIDDEN3"])
    sheet.append(["HIDDEN4", "shown3"])
    sheet.column_dimensions.group("B", "C", hidden=True)
    sheet.row_dimensions[2].hidden = True
    sheet["A3"].number_format = ";;;"
    sheet.merge_cells("B3:D3")
    sheet["A1"].comment = Comment("COMMENT1", "Ann")
    sheet["B1"].comment = Comment("BOTH", "Ann")
    for state, name, value in (("hidden", "HIDDEN5", "HIDDEN6"), ("veryHidden", "HIDDEN7", "HIDDEN8")):
        other = book.create_sheet(name, 0)
        other.sheet_state, other["A1"] = state, value
    chart = BarChart()
    chart.title = "HIDDEN9"
    chart.add_data(Reference(other, 1, 1))
    other.add_chart(chart)
    book.active = sheet
    return saved(book)


def annotated_pdf():
    note = b"/Annots[<</Type/Annot/Subtype/FreeText/Rect[9 9 200 90]/DA(/F 9 Tf)/Contents(COMMENT1)>>]"
    return pdf("shown1 shown2 shown3").replace(b"/Contents 4", note + b"/Contents 4")


def marks(text):
    return set(re.findall(r"shown\d|HIDDEN\d|COMMENT\d|DELETED|BOTH", text))


SHOWN = {"shown1", "shown2", "shown3"}


@pytest.mark.parametrize(
    ("make", "name", "hidden"),
    [(word, "a.docx", 4), (slides, "a.pptx", 4), (workbook, "a.xlsx", 9), (annotated_pdf, "a.pdf", 0)],
)
def test_each_kind_stays_out_until_its_own_setting_asks(make, name, hidden):
    content = make()
    assert marks(text_of(content, name)) == SHOWN
    assert marks(text_of(content, name, review_comments=True)) == SHOWN | {"COMMENT1"}
    everything_hidden = {f"HIDDEN{number + 1}" for number in range(hidden)}
    assert marks(text_of(content, name, hidden_content=True)) == SHOWN | everything_hidden


def test_the_columns_beside_a_hidden_one_keep_their_values():
    book = openpyxl.Workbook()
    for row in (["Name", "Salary", "Team"], ["Ann", 90_000, "Sales"], ["Bo", 80_000, "Law"], ["Cy", 1, "IT"]):
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[3].hidden = True
    assert text_of(saved(book), "a.xlsx") == "## Sheet\n\n" + text_of("Name,Team\nAnn,Sales\nCy,IT", "a.csv")


def test_a_deck_of_hidden_slides_is_an_empty_document():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = "HIDDEN1"
    slide._element.set("show", "false")
    assert text_of(saved(deck), "a.pptx") == ""


def test_a_key_pasted_into_word_is_refused():
    key = ed25519.Ed25519PrivateKey.generate()
    document = docx.Document()
    for line in key.private_bytes(
        forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption()
    ).splitlines():
        document.add_paragraph(line.decode())
    with pytest.raises(BadObjectError, match="private key"):
        text_of(saved(document), "a.docx")


def test_what_was_published_leaves_the_next_version_when_the_settings_no_longer_ask(home):
    lane = Lane(home, "folder", hidden_content=True, review_comments=True)
    lane.write("a.xlsx", workbook())
    lane.sync()
    assert marks(lane.texts()["a.xlsx"]) > {"HIDDEN1", "COMMENT1", "BOTH"}
    del lane.settings["hidden_content"], lane.settings["review_comments"]
    lane.configure()
    lane.sync()
    assert marks(" ".join(chunk["text"] for chunk in lane.chunks())) == SHOWN


def test_a_recipe_stored_before_these_settings_reads_back_the_same():
    stored = (
        '{"charset":null,"chunk_overlap":0,"chunk_size":2000,"chunk_unit":"characters","chunker_version":"1",'
        '"filing":false,"libraries":{},"normalizer_version":"1"}'
    )
    assert Recipe.decode(stored).description == stored
