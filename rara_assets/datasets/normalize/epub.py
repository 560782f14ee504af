"""EPUB books: the pages in their reading order, each read as HTML."""

import re

from rara_assets.contracts.errors import BadObjectError
from rara_assets.datasets.normalize.html import html_to_markdown
from rara_assets.datasets.normalize.office import checked, office_package
from rara_assets.datasets.normalize.reader import Draft, Options, decode

# XHTML may close any tag by itself. In HTML such a tag would stay open.
_SELF_CLOSED = re.compile(r"<(?!br\b)([A-Za-z][\w:]*+)([^<>]*)(?<=/)>")


def read_epub(content: bytes, options: Options) -> Draft:
    pages, warnings = [], []
    with office_package(content, "epub") as package:
        name = package.parse("META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path", "")
        book = package.parse(name)
        locks = (package.parse(each) for each in package.named("meta-inf/encryption"))
        locked = {
            package.find("", each.get("URI", ""))
            for lock in locks
            for each in lock.iter("{*}CipherReference")
        }
        files = {item.get("id"): item.get("href", "") for item in book.iter("{*}item")}
        for target in dict.fromkeys(files.get(each.get("idref"), "") for each in book.iter("{*}itemref")):
            if not (part := package.find(name, target)):
                warnings.append(f"The chapter {target[:100]!r} is missing from the book.")
            elif part in locked:
                raise BadObjectError("it is encrypted (DRM). Use a copy without protection, or exclude it.")
            else:
                source = decode(package.read(part), options.charset)[0]
                pages.append(html_to_markdown(_SELF_CLOSED.sub(r"<\1\2></\1>", source)).text)
        title = book.findtext("{*}metadata//{*}title")
    return checked(Draft("\n\n".join(filter(None, pages)), title=title), warnings)
