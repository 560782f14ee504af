"""A seeded folder of mixed documents. Each begins and ends with a mark that no other revision has."""

import io
import itertools
import random
import re
import textwrap
import zipfile
from collections.abc import Iterable
from pathlib import Path

_SHARES = {"md": 38, "txt": 24, "html": 30, "csv": 4, "docx": 2, "pdf": 2}
_REPORT_EVERY = 2500  # documents; a report is 1 MB of styled HTML, much of it tables
_MARK = re.compile(r"zq\d+[az]")
_STYLE = 'style="font-family:Helvetica,sans-serif;font-size:9pt;font-weight:400;line-height:120%"'
_SCHEMAS = "http://schemas.openxmlformats.org"

Section = tuple[str, list[str]]


def marks_in(chunks: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """Of (key, text) pairs."""
    return {(key, mark) for key, text in chunks for mark in _MARK.findall(text)}


class Corpus:
    def __init__(self, root: Path, count: int, seed: int) -> None:
        self.root = root
        self._random = draw = random.Random(seed)
        self._numbers, self._serials = itertools.count(), itertools.count()
        self._revisions: dict[str, int] = {}
        words = ["".join(draw.choices("etaoinshrdlucmfwyp", k=draw.randint(2, 9))) for _ in range(5000)]
        korean = ["".join(chr(draw.randint(0xAC00, 0xD7A3)) for _ in range(3)) for _ in range(2000)]
        self._words = words
        self._english, self._korean = (
            [" ".join(draw.choices(each, k=draw.randint(6, 22))).capitalize() + "." for _ in range(20_000)]
            for each in (words, korean)
        )
        for _ in range(count):
            self._add()

    def marks(self) -> set[tuple[str, str]]:
        return {(key, f"zq{serial}{end}") for key, serial in self._revisions.items() for end in "az"}

    def change(self, share: float) -> None:
        """Three fifths are edits, one fifth deletions and one fifth additions."""
        fifth = round(len(self._revisions) * share / 5)
        keys = self._random.sample(list(self._revisions), 4 * fifth)
        for key in keys[fifth:]:
            self._write(key)
        for key in keys[:fifth]:
            (self.root / key).unlink()
            del self._revisions[key]
            self._add()

    def _add(self) -> None:
        number = next(self._numbers)
        (suffix,) = self._random.choices(list(_SHARES), list(_SHARES.values()))
        name = f"{number}.{suffix}" if number % _REPORT_EVERY else f"{number}.report.html"
        folder = f"team{number // 2000}/topic{number // 100 % 20}"
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        self._write(f"{folder}/{name}")

    def _write(self, key: str) -> None:
        draw, suffix = self._random, key.partition(".")[2]
        serial = self._revisions[key] = next(self._serials)
        sentences = self._korean if suffix != "pdf" and draw.random() < 0.05 else self._english
        count = 100 if suffix == "report.html" else min(1 + int(draw.lognormvariate(0.7, 0.8)), 40)
        sections = [
            (
                " ".join(draw.choices(self._words, k=3)).title(),
                [" ".join(draw.choices(sentences, k=draw.randint(2, 6))) for _ in range(draw.randint(1, 4))],
            )
            for _ in range(count)
        ]
        sections[0][1].insert(0, f"zq{serial}a")
        sections[-1][1].append(f"zq{serial}z")
        content = getattr(self, f"_{suffix.replace('.', '_')}")(sections)
        (self.root / key).write_bytes(content.encode() if isinstance(content, str) else content)

    def _rows(self, count: int) -> list[list[str]]:
        draw = self._random
        return [
            [draw.choice(self._words), *(str(draw.randrange(10**5)) for _ in "123")] for _ in range(count)
        ]

    def _table(self, rows: int, style: str = "") -> str:
        lines = (
            "".join(f"<td {style}><span {style}>{cell}</span></td>" for cell in row)
            for row in self._rows(rows)
        )
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"

    def _md(self, sections: list[Section]) -> str:
        return "\n\n".join(f"## {title}\n\n" + "\n\n".join(body) for title, body in sections) + "\n"

    def _txt(self, sections: list[Section]) -> str:
        return "\n\n".join("\n\n".join([title, *body]) for title, body in sections) + "\n"

    def _html(self, sections: list[Section]) -> str:
        parts = [f"<!doctype html><html><head><title>{sections[0][0]}</title></head><body><main>"]
        for title, body in sections:
            parts += [f"<section><h2>{title}</h2>", *(f"<p>{each}</p>" for each in body)]
            if (kind := self._random.random()) < 0.15:
                parts.append(self._table(5))
            elif kind < 0.5:
                words = self._random.choices(self._words, k=4)
                parts += ["<ul>", *(f'<li><a href="/{w}">{w}</a> <b>{w}</b></li>' for w in words), "</ul>"]
            parts.append("</section>")
        return "\n".join([*parts, "</main></body></html>"])

    def _report_html(self, sections: list[Section]) -> str:
        parts = []
        for title, body in sections:
            parts += [f"<div><span {_STYLE}>{each}</span></div>" for each in (title, *body)]
            parts.append(self._table(10, _STYLE))
        return f"<html><body>{''.join(parts)}</body></html>"

    def _csv(self, sections: list[Section]) -> str:
        notes = [each for _, body in sections for each in body]
        rows = [[*row, note] for row, note in zip(self._rows(len(notes)), notes, strict=True)]
        return "name,units,price,total,note\n" + "".join(",".join(row) + "\n" for row in rows)

    def _docx(self, sections: list[Section]) -> bytes:
        body = "".join(
            f"<w:p><w:r><w:t>{each}</w:t></w:r></w:p>" for title, rest in sections for each in (title, *rest)
        )
        members = {
            "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            '<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-'
            'officedocument.wordprocessingml.document.main+xml"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship '
            f'Id="r1" Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" '
            'Target="word/document.xml"/></Relationships>',
            "word/document.xml": f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        }
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    def _pdf(self, sections: list[Section]) -> bytes:
        lines = [
            line for title, body in sections for each in (title, *body) for line in textwrap.wrap(each, 90)
        ]
        pages = [lines[start : start + 48] for start in range(0, len(lines), 48)]
        kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
        objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
        for page in pages:
            stream = f"BT /F 10 Tf 14 TL 72 740 Td {' '.join(f'({line}) Tj T*' for line in page)} ET"
            objects += [
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
                "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
                f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
            ]
        text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, each in enumerate(objects, 1):
            table += f"{len(text):010} 00000 n \n"
            text += f"{number} 0 obj{each} endobj\n"
        trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(text)}\n%%EOF"
        return (text + table + trailer).encode()
