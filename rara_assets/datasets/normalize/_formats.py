"""Which format a name and a media type stand for. The machine's own MIME tables are never used."""

_EXTENSIONS = {
    "html": "html htm xhtml shtml",
    "pdf": "pdf",
    "docx": "docx docm dotx",
    "pptx": "pptx pptm ppsx potx",
    "xlsx": "xlsx xlsm xltx",
    "csv": "csv tsv",
    "eml": "eml",
    "markdown": "md markdown mdown mkd mdx rmd qmd",
    "text": """txt text log rst adoc asciidoc org tex bib srt vtt diff patch
        json jsonl ndjson json5 yaml yml toml ini cfg conf properties xml xsd xsl lock in
        py pyi pyx js mjs cjs jsx ts mts tsx vue svelte css scss sass less java kt kts scala groovy gradle
        c h cc cpp cxx hpp hh cu cs fs vb go rs swift m mm rb php pl pm lua r jl dart ex exs erl hs ml clj
        lisp el zig nim asm f90 sol sh bash zsh fish ps1 bat cmd sql graphql proto thrift tf hcl nix
        cmake mk bzl dockerfile j2 jinja tmpl po pem crt cer csr pub asc""",
}
_BY_EXTENSION = {extension: name for name, listed in _EXTENSIONS.items() for extension in listed.split()}
_OFFICE = "application/vnd.openxmlformats-officedocument."
_BY_MEDIA_TYPE = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    _OFFICE + "wordprocessingml.document": "docx",
    _OFFICE + "presentationml.presentation": "pptx",
    _OFFICE + "spreadsheetml.sheet": "xlsx",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "message/rfc822": "eml",
    "text/markdown": "markdown",
    "text/x-markdown": "markdown",
}
_TEXT_MEDIA_TYPES = ("application/json", "application/xml", "application/yaml", "application/javascript")
# Uploaders put these on anything, so the name knows better.
_VAGUE_MEDIA_TYPES = ("", "application/octet-stream", "binary/octet-stream")
_TEXT_STEMS = ("license", "licence", "copying", "readme", "dockerfile", "makefile")


def format_of(media_type: str | None, name: str) -> str | None:
    """One of html, pdf, docx, pptx, xlsx, csv, eml, markdown and text, or None if unsupported."""
    media_type = media_type.partition(";")[0].strip().lower() if media_type else ""
    if found := _BY_MEDIA_TYPE.get(media_type):
        return found
    stem, _, extension = name.rpartition("/")[2].lower().rpartition(".")
    if stem and (found := _BY_EXTENSION.get(extension)):
        return found
    if extension == "rtf" or media_type == "text/rtf":
        return None
    if media_type.startswith("text/") or media_type in _TEXT_MEDIA_TYPES:
        return "text"
    if media_type in _VAGUE_MEDIA_TYPES and (not stem or stem.startswith(_TEXT_STEMS)):
        return "text"
    return None
