import io
import shutil

import pypdfium2 as pdfium
import pytest

from rara_assets.contracts.errors import BadObjectError, UsageError
from rara_assets.datasets.normalize import library_versions, ocr
from rara_assets.datasets.normalize.markdown import page_mark
from rara_assets.datasets.normalize.pdf import read_pdf
from rara_assets.datasets.normalize.reader import Options
from rara_assets_tests.datasets.normalize.pdfs import at, book

SENTENCE = "The rent is 950 dollars a month."
ENGLISH = Options(None, False, ocr="eng")
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="tesseract is not installed")


def picture(kind, pages=1):
    image = pdfium.PdfDocument(book(at(40, 60, SENTENCE, 14)))[0].render(2, crop=(0, 680, 300, 0)).to_pil()
    image.save(
        saved := io.BytesIO(), kind, resolution=144, save_all=pages > 1, append_images=[image] * (pages - 1)
    )
    return saved.getvalue()


@needs_tesseract
def test_only_the_scanned_page_of_a_pdf_is_read_by_ocr():
    document = pdfium.PdfDocument(book(at(72, 300, "The lease follows.")))
    document.import_pages(pdfium.PdfDocument(picture("PDF")))
    document.save(saved := io.BytesIO())
    draft = read_pdf(saved.getvalue(), ENGLISH)
    assert draft.text == f"{page_mark(1)}The lease follows.\n\n{page_mark(2)}{SENTENCE}"
    assert list(draft.warnings) == ["The text on page 2 was read by OCR and may hold errors."]


@needs_tesseract
def test_each_page_of_a_tiff_is_read():
    text = ocr.read_image(picture("TIFF", pages=2), ENGLISH).text
    assert text == f"{page_mark(1)}{SENTENCE}\n\n{page_mark(2)}{SENTENCE}"


@needs_tesseract
def test_korean_is_read(samples):
    try:
        library_versions("kor")
    except UsageError:
        pytest.skip("tesseract's Korean is not installed")
    image = (samples / "documents/scan/english-and-korean.png").read_bytes()
    assert "안녕하세요, 저희는" in ocr.read_image(image, Options(None, False, ocr="eng+kor")).text


@needs_tesseract
def test_a_missing_language_is_named_though_another_is_there():
    with pytest.raises(UsageError, match="no language 'klingon'"):
        ocr.read_image(picture("PNG"), Options(None, False, ocr="eng+klingon"))


@needs_tesseract
def test_the_version_of_tesseract_counts_only_where_ocr_is_on():
    assert library_versions("eng")["tesseract"][0].isdigit()
    assert "tesseract" not in library_versions()


@needs_tesseract
def test_a_damaged_image_is_refused():
    with pytest.raises(BadObjectError, match="tesseract failed"):
        ocr.read_image(picture("PNG")[:60], ENGLISH)


def test_text_under_the_name_of_an_image_never_reaches_tesseract(tmp_path):
    (other := tmp_path / "other.png").write_bytes(picture("PNG"))
    with pytest.raises(BadObjectError, match="not a PNG"):
        ocr.read_image(bytes(other), ENGLISH)


def test_an_image_is_refused_while_ocr_is_off():
    with pytest.raises(BadObjectError, match="OCR is off"):
        ocr.read_image(picture("PNG"), Options(None, False))


def test_a_missing_or_stuck_program_is_reported(tmp_path, monkeypatch):
    sleep = shutil.which("sleep")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="needs the program tesseract"):
        library_versions("eng")
    (tmp_path / "tesseract").write_text(f"#!/bin/sh\nexec {sleep} 60\n")
    (tmp_path / "tesseract").chmod(0o755)
    monkeypatch.setattr(ocr, "OCR_SECONDS", 0.1)
    with pytest.raises(BadObjectError, match=r"took over 0\.1 seconds"):
        ocr.read_image(picture("PNG"), ENGLISH)
