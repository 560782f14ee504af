import io
import zipfile

from rara_assets.datasets.normalize import normalize
from rara_assets.datasets.normalize.markdown import FENCE, landmarks


def text_of(content, name, **options):
    content = content.encode() if isinstance(content, str) else content
    return normalize(content, media_type=None, name=name, **options).text


def headings(text):
    return [(level, title) for _, _, level, title in landmarks(text) if level != FENCE]


def table(*rows):
    """An HTML table; a cell is its text, or its text and attributes."""
    cells = ([(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows)
    body = "".join("<tr>" + "".join(f"<td {more}>{text}</td>" for text, more in row) for row in cells)
    return f"<table>{body}</table>"


def archive(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in members.items():
            target.writestr(name, content)
    return buffer.getvalue()


def docx(body):
    schemas = "http://schemas.openxmlformats.org"
    return archive(
        {
            "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
            '<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-'
            'officedocument.wordprocessingml.document.main+xml"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship '
            f'Id="r1" Type="{schemas}/officeDocument/2006/relationships/officeDocument" '
            'Target="word/document.xml"/></Relationships>',
            "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        }
    )


def xlsx(cells):
    from office_oxide import XlsxWriter

    writer = XlsxWriter()
    writer.add_sheet("Sheet")
    for (row, column), value in cells.items():
        writer.set_cell(0, row, column, value)
    return writer.to_bytes()


def pdf(*lines, trailer=""):
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    stream = f"BT /F 12 Tf 14 TL 72 720 Td {shown} ET"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\n"
        f"trailer<</Root 1 0 R{trailer}>>\n%%EOF"
    ).encode()
