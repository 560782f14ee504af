"""Everything, beside a document's bytes and format, that decides its text and chunks."""

from dataclasses import asdict, dataclass
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Literal

import msgspec

from rara_assets.datasets.chunker import CHUNKER_VERSION
from rara_assets.datasets.normalize import NORMALIZER_VERSION, library_versions

if TYPE_CHECKING:  # a parser process starts faster without the database driver
    from rara_assets.home.settings import DocumentSource

_LATER_OPTIONS = ("hidden_content", "review_comments", "ocr")


@dataclass(frozen=True, kw_only=True)
class Recipe:
    charset: str | None
    filing: bool
    hidden_content: bool = False
    review_comments: bool = False
    ocr: str | None = None
    chunk_size: int
    chunk_overlap: int
    chunk_unit: Literal["characters", "tokens"]
    normalizer_version: str = NORMALIZER_VERSION
    chunker_version: str = CHUNKER_VERSION
    libraries: dict[str, str]

    @classmethod
    def decode(cls, description: str | bytes) -> "Recipe":
        return msgspec.json.decode(description, type=cls)

    @property
    def description(self) -> str:
        # Options that are off are left out, so that a recipe stored before they existed keeps its digest.
        fields = {name: value for name, value in asdict(self).items() if value or name not in _LATER_OPTIONS}
        return msgspec.json.encode(fields, order="sorted").decode()

    @cached_property
    def digest(self) -> str:
        return sha256(self.description.encode()).hexdigest()[:16]

    def artifact_key(self, raw_sha256: str, format_name: str | None) -> str:
        """Return the key of a document's artifact. Documents with the same key share one."""
        return sha256(f"{self.digest} {format_name} {raw_sha256}".encode()).hexdigest()[:32]


def recipe_of(source: "DocumentSource") -> Recipe:
    return Recipe(
        charset=source.lane.codec,
        filing=source.connector == "edgar",
        hidden_content=source.lane.hidden_content,
        review_comments=source.lane.review_comments,
        ocr=source.lane.ocr,
        chunk_size=source.lane.chunk_size,
        chunk_overlap=source.lane.chunk_overlap,
        chunk_unit=source.lane.chunk_unit,
        libraries=library_versions(source.lane.ocr),
    )
