"""Reads scanned pages and images with the `tesseract` program."""

import os
import re
import subprocess

from rara_assets.contracts.errors import BadObjectError, UsageError
from rara_assets.datasets.normalize.markdown import escape, one_line, page_mark
from rara_assets.datasets.normalize.reader import Draft, Options

OCR_SECONDS = 120
TURN_ON_OCR = 'Set the source\'s ocr to its languages, such as "eng"'

# Tesseract takes any other input for a list of files and URLs to read.
_IMAGE = re.compile(rb"\x89PNG\r\n\x1a\n|\xff\xd8\xff|II\*\0|MM\0\*|P5\n")


def read_image(content: bytes, options: Options) -> Draft:
    """Read the text in a PNG, JPEG or TIFF image. A TIFF may hold several pages."""
    if not options.ocr:
        raise BadObjectError(f"it is an image, and OCR is off. {TURN_ON_OCR}, or exclude it.")
    pages = recognize(content, options.ocr)
    if not any(pages):
        raise BadObjectError(
            "OCR found no text in the image. Check the source's ocr languages, or exclude it."
        )
    texts = (
        page_mark(number) + "\n\n".join(escape(" ".join(lines)) for lines in page)
        for number, page in enumerate(pages, 1)
        if page
    )
    empty = [f"OCR found no text on page {number}." for number, page in enumerate(pages, 1) if not page]
    return Draft("\n\n".join(texts), warnings=["The text was read by OCR and may hold errors.", *empty])


def recognize(image: bytes, languages: str, dpi: int | None = None) -> list[list[list[str]]]:
    """Return the lines of each paragraph of each page. Pages that lie sideways are turned."""
    if len(image) < 16 or not _IMAGE.match(image):
        raise BadObjectError("it is damaged, or not a PNG, JPEG or TIFF image. Save it again.")
    _check_languages(languages)
    resolution = ["--dpi", str(dpi)] if dpi else []
    arguments = ["stdin", "stdout", "-l", languages, "--psm", "1", "-c", "preserve_interword_spaces=1"]
    return [
        [
            lines
            for paragraph in page.split("\n\n")
            if (lines := [line for line in map(one_line, paragraph.split("\n")) if line])
        ]
        for page in _tesseract([*arguments, *resolution], image).removesuffix("\f").split("\f")
    ]


def tesseract_version(languages: str) -> str:
    """Return the program's version, or raise `UsageError` if it or one of the languages is missing."""
    _check_languages(languages)
    return _tesseract(["--version"]).partition("\n")[0].removeprefix("tesseract ")


def _check_languages(languages: str) -> None:
    """Refuse languages that are not installed: tesseract would go on with the others, and misread."""
    installed = _tesseract(["--list-langs"]).splitlines()[1:]
    if missing := [name for name in languages.split("+") if name not in installed]:
        raise UsageError(
            f"tesseract has no language {missing[0]!r}; it has {', '.join(installed) or 'none'}. Correct the "
            f"source's ocr, or install the language (on Debian: apt install tesseract-ocr-{missing[0]})."
        )


def _tesseract(arguments: list[str], image: bytes = b"") -> str:
    try:
        done = subprocess.run(
            ["tesseract", *arguments],
            input=image,
            capture_output=True,
            timeout=OCR_SECONDS,
            # Its threads gain little, and would compete with the other parsers.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        )
    except FileNotFoundError:
        raise UsageError(
            "OCR needs the program tesseract, which is not on the PATH. Install it "
            "(apt install tesseract-ocr, or brew install tesseract), or remove ocr from the source."
        ) from None
    except subprocess.TimeoutExpired:
        raise BadObjectError(
            f"OCR took over {OCR_SECONDS:g} seconds. Save it at a lower resolution, or exclude it."
        ) from None
    if done.returncode:
        cause = one_line(done.stderr.decode(errors="replace"))[:200]
        raise BadObjectError(f"tesseract failed on it ({cause}). Save it again, or exclude it.")
    return done.stdout.decode(errors="replace")
