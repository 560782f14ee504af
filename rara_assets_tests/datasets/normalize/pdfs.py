"""Writes small PDFs. Places are in points from the top left corner of a page of 612 by 792."""

FONTS = "".join(
    f"/{name}<</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>"
    for name, font in {"F": "Helvetica", "B": "Helvetica-Bold"}.items()
)
PICTURE = "q 612 0 0 792 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID FFFEFEFF> EI Q "


def at(x, y, text, size=10, font="F"):
    text = text.replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {x} {792 - y} Td ({text}) Tj ET "


def lines(x, y, *texts):
    return "".join(at(x, y + 12 * index, text) for index, text in enumerate(texts))


def cells(xs, y, *rows, step=12):
    return "".join(
        at(x, y + step * index, text)
        for index, row in enumerate(rows)
        for x, text in zip(xs, row, strict=True)
        if text
    )


def rule(x1, y1, x2, y2):
    return f"{x1} {792 - y1} m {x2} {792 - y2} l S "


def book(*pages, page="", catalog="", objects=()):
    """`objects` are numbered from 3, and the pages follow them."""
    first = 3 + len(objects)
    kids = " ".join(f"{first + 2 * index} 0 R" for index in range(len(pages)))
    bodies = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        *objects,
    ]
    for stream in pages:
        bodies += (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(bodies) + 2} 0 R"
            f"/Resources<</Font<<{FONTS}>>>>{page}>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        )
    numbered = "".join(f"{number} 0 obj{body}\nendobj\n" for number, body in enumerate(bodies, 1))
    return f"%PDF-1.4\n{numbered}trailer<</Root 1 0 R>>\n%%EOF".encode("latin-1")
